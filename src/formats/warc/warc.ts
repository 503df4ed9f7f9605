import { UnhuskError } from '../../core/errors.js';
import { createInputTooLargeError } from '../../core/extract/input.js';
import { decompressGzipPrefix, decompressGzipStream, GZIP_MAGIC, isGzip } from '../archives/gzip.js';
import { ByteReader } from '../streams/byte-reader.js';
import { MAX_HEADER_BYTES, type MessageHeader, parseMessageHeader } from './message-header.js';
import { decompressZstdWarc, isZstd, ZSTD_MAGIC_BYTES } from './zstd.js';

/** A record's `bytes`, still gzipped if it is a gzip member of its own, or the `error` that it exceeds `maxBytes`. */
export type WarcRecord = { source: string } & ({ bytes: Uint8Array } | { error: UnhuskError });

interface WarcRecordInfo {
  /** The size of the header and block, excluding the two trailing CRLFs. */
  byteLength: number;
  hasDocument: boolean;
}

const DOCUMENT_TYPES = new Set(['response', 'resource', 'conversion']);
const RECORD_END_BYTES = '\r\n\r\n'.length;
/**
 * Compressed prefix sizes to try when searching for the end of a header. The first is enough for almost all
 * records.
 */
const PEEK_SIZES_BYTES = [768, 16_384];
/** Deflate expands incompressible data by much less than this ratio. */
const MAX_DEFLATE_GROWTH_RATIO = 1.01;
const GZIP_FRAME_BYTES = 1024;

/** Yields the WARC records that may contain a document. Each task's `source` ends in the record number. */
export async function* readWarc(
  reader: ByteReader,
  source: string,
  maxBytes: number,
): AsyncIterable<WarcRecord> {
  let recordNumber = 0;
  if (isZstd(await reader.peek(ZSTD_MAGIC_BYTES)))
    return yield* readRecords(
      new ByteReader(decompressZstdWarc(reader, source)),
      source,
      maxBytes,
      recordNumber,
    );
  if (!isGzip(await reader.peek(GZIP_MAGIC.length)))
    return yield* readRecords(reader, source, maxBytes, recordNumber);
  while (true) {
    const member = await findGzipMember(reader, maxBytes);
    if (!member) break;
    recordNumber++;
    if (!member.hasDocument) await reader.skip(member.byteLength);
    else yield { source: `${source}#${recordNumber}`, bytes: await reader.read(member.byteLength) };
  }
  if (await reader.isAtEnd()) return;
  yield* readRecords(
    new ByteReader(decompressGzipStream(reader.readRemaining(), source)),
    source,
    maxBytes,
    recordNumber,
  );
}

/**
 * Finds the extent of a gzip member without decompressing its body. Crawlers gzip each record separately. The
 * WARC header gives the uncompressed size, and a gzip member ends with that size (ISIZE), so the member ends
 * where those 4 bytes precede the next member's 3 magic bytes. The worker thread verifies the CRC when it
 * decompresses the member. Returns undefined for any other layout, such as a single-member or truncated file;
 * the caller then decompresses the rest sequentially.
 */
async function findGzipMember(reader: ByteReader, maxBytes: number): Promise<WarcRecordInfo | undefined> {
  if (!isGzip(await reader.peek(GZIP_MAGIC.length))) return undefined;
  let header: MessageHeader | undefined;
  for (const length of PEEK_SIZES_BYTES)
    header ??= parseMessageHeader(decompressGzipPrefix(await reader.peek(length)));
  const record = header && toRecordInfo(header);
  if (!record || record.byteLength > Math.min(maxBytes, 2 ** 31)) return undefined;
  const sizeTrailer = Buffer.alloc(4);
  sizeTrailer.writeUInt32LE(record.byteLength + RECORD_END_BYTES);
  const maxMemberBytes = Math.ceil(record.byteLength * MAX_DEFLATE_GROWTH_RATIO) + GZIP_FRAME_BYTES;
  const trailerOffset = await reader.find(Buffer.concat([sizeTrailer, GZIP_MAGIC]), maxMemberBytes);
  if (trailerOffset >= 0) return { ...record, byteLength: trailerOffset + sizeTrailer.length };
  const rest = await reader.peek(maxMemberBytes);
  const isLast = rest.length < maxMemberBytes && sizeTrailer.equals(rest.subarray(-sizeTrailer.length));
  return isLast ? { ...record, byteLength: rest.length } : undefined;
}

async function* readRecords(
  reader: ByteReader,
  source: string,
  maxBytes: number,
  precedingRecordCount: number,
): AsyncIterable<WarcRecord> {
  for (let recordNumber = precedingRecordCount + 1; await skipLineBreaks(reader); recordNumber++) {
    const createTruncationError = () => {
      reader.throwIfFailed();
      return new UnhuskError('cut_off', `${source} is cut off in record ${recordNumber}`);
    };
    const prefix = await reader.peek(MAX_HEADER_BYTES);
    const header = parseMessageHeader(prefix);
    if (!header && 'WARC/'.startsWith(prefix.toString('latin1', 0, 5))) throw createTruncationError();
    const record = header && toRecordInfo(header);
    if (!record)
      throw new UnhuskError('damaged', `${source} is damaged: record ${recordNumber} has no WARC header`);
    if (record.hasDocument && record.byteLength <= maxBytes) {
      const bytes = await reader.read(record.byteLength);
      if (bytes.length < record.byteLength) throw createTruncationError();
      yield { source: `${source}#${recordNumber}`, bytes };
    } else if (!(await reader.skip(record.byteLength))) throw createTruncationError();
    else if (record.hasDocument)
      yield { source: `${source}#${recordNumber}`, error: createInputTooLargeError(maxBytes) };
  }
}

function toRecordInfo({ firstLine, fields, byteLength }: MessageHeader): WarcRecordInfo | undefined {
  const blockLength = fields.get('content-length') ?? '';
  if (!firstLine.startsWith('WARC/') || !/^\d+$/.test(blockLength)) return undefined;
  const hasDocument = DOCUMENT_TYPES.has(fields.get('warc-type')?.toLowerCase() ?? '');
  return { byteLength: byteLength + Number(blockLength), hasDocument };
}

/** Returns false at the end of the file. */
async function skipLineBreaks(reader: ByteReader): Promise<boolean> {
  while (!(await reader.isAtEnd())) {
    const [byte] = await reader.peek(1);
    if (byte !== 13 && byte !== 10) return true;
    await reader.skip(1);
  }
  return false;
}
