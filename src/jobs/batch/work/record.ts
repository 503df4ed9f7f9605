import { Readable } from 'node:stream';
import { decodeLatin1, isBinary } from '../../../core/bytes.js';
import { UnhuskError } from '../../../core/errors.js';
import { assertMaxBytes } from '../../../core/extract/input.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { isGzip } from '../../../formats/archives/gzip.js';
import { type MessageHeader, parseMessageHeader } from '../../../formats/warc/message-header.js';
import { decompressStream } from '../../../runtime/net/compression.js';
import type { HeaderMap } from '../../../runtime/net/options.js';
import { parseContentTypeHeader } from '../../../runtime/net/response.js';
import { isNonDocumentType } from '../inputs/kind.js';
import type { TaskContent } from '../task.js';

export interface LoadedDocument {
  content: TaskContent;
  /** Added to each of the document's rows. */
  fields?: Record<string, unknown>;
}

/** URI schemes of crawler logs and of DNS and WHOIS lookups. */
const NON_PAGE_SCHEME = /^(?:dns|metadata|whois|urn):/i;

/** Returns the document in a WARC record, or undefined for redirects, error responses and subresources. */
export async function parseWarcRecord(
  record: Uint8Array,
  source: string,
  maxBytes: number,
): Promise<LoadedDocument | undefined> {
  const { fields, byteLength } = parseMessageHeader(record) as MessageHeader;
  const url = fields.get('warc-target-uri')?.replace(/^<(.*)>$/, '$1');
  if (NON_PAGE_SCHEME.test(url ?? '')) return undefined;
  let bytes = record.subarray(byteLength, byteLength + Number(fields.get('content-length')));
  let headers: HeaderMap = { 'content-type': fields.get('content-type') ?? '' };
  let status = 200;
  if (/^application\/http/i.test(headers['content-type'])) {
    ({ status, headers, bytes } = parseHttpResponse(bytes, source));
    if (status >= 300 || status < 200 || status === 204) return undefined;
  }
  const type = parseContentTypeHeader(headers);
  if (isNonDocumentType(type.mimeType)) return undefined;
  if (/chunked/i.test(headers['transfer-encoding'] ?? '')) bytes = decodeChunkedBody(bytes);
  if (headers['content-encoding'])
    bytes = await decompressBody(bytes, headers['content-encoding'], source, maxBytes);
  // A WET file contains the plain text of pages, under the URLs of those pages.
  const isText = fields.get('warc-type') === 'conversion' && type.mimeType === MEDIA_TYPES.txt;
  const partial = describeMissingPart(fields, status, headers);
  return {
    content: { bytes, url, ...type, type: isText ? MEDIA_TYPES.txt : undefined, metadata: headers },
    fields: {
      warc: { url, id: fields.get('warc-record-id'), date: fields.get('warc-date') },
      ...(partial && { partial }),
    },
  };
}

/** Returns the final response in `block`, after any interim ones such as 100 and 103. */
function parseHttpResponse(
  block: Uint8Array,
  source: string,
): { status: number; headers: HeaderMap; bytes: Uint8Array } {
  for (let bytes = block; ;) {
    const header = parseMessageHeader(bytes);
    const status = Number(/^HTTP\/[\d.]+ +(\d{3})/i.exec(header?.firstLine ?? '')?.[1]);
    if (!header || !status) throw new UnhuskError('damaged', `${source} does not contain an HTTP response`);
    bytes = bytes.subarray(header.byteLength);
    if (status >= 200 || status === 101 || bytes.length === 0)
      return { status, headers: Object.fromEntries(header.fields), bytes };
  }
}

/** Returns the row's `partial`, if the record holds only a part of its document. */
function describeMissingPart(
  fields: MessageHeader['fields'],
  status: number,
  { 'content-range': range = 'no Content-Range' }: HeaderMap,
): string | undefined {
  const truncation = fields.get('warc-truncated');
  if (truncation) return `The crawler kept only the start of it (${truncation})`;
  if (fields.has('warc-segment-number'))
    return 'The crawler split it into segments, and only the first was read';
  const [, lastOffset, totalBytes] = /^bytes +0-(\d+)\/(\d+)$/i.exec(range) ?? [];
  const isFullRange = Number(lastOffset) + 1 === Number(totalBytes);
  return status === 206 && !isFullRange ? `The server sent only a range of it (${range})` : undefined;
}

const CHUNK_SIZE_LINE = /^(?:\r?\n)?0*([\da-f]{1,8})[ \t]*(?:;[^\n]*)?\r?\n/i;
const MAX_CHUNK_LINE_BYTES = 256;
const SNIFFED_BYTES = 1024;

/**
 * Some crawlers decode the chunks but keep `Transfer-Encoding`, so a body that does not start with a chunk
 * size is returned unchanged.
 */
function decodeChunkedBody(bytes: Uint8Array): Uint8Array {
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunks: Uint8Array[] = [];
  for (let offset = 0; ;) {
    const line = CHUNK_SIZE_LINE.exec(body.toString('latin1', offset, offset + MAX_CHUNK_LINE_BYTES));
    if (!line && offset === 0) return bytes;
    const size = Number.parseInt(line?.[1] ?? '0', 16);
    if (!line || size === 0) return Buffer.concat(chunks);
    offset += line[0].length + size;
    chunks.push(body.subarray(offset - size, offset));
  }
}

/**
 * Some crawlers decompress the body but keep `Content-Encoding`, so a text body that fails to decompress is
 * returned unchanged.
 */
async function decompressBody(
  bytes: Uint8Array,
  encoding: string,
  source: string,
  maxBytes: number,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of decompressStream(Readable.from([bytes]), encoding, source)) {
      size += chunks[chunks.push(chunk) - 1].length;
      assertMaxBytes(size, maxBytes);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    if (size <= maxBytes && !isGzip(bytes) && !isBinary(decodeLatin1(bytes, 0, SNIFFED_BYTES))) return bytes;
    if (size > maxBytes) throw error;
    throw new UnhuskError('damaged', `${source} has a body in "${encoding}" that cannot be decompressed`, {
      cause: error,
    });
  }
}
