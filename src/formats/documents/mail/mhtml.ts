import { decodeHtmlBytes } from '../../../core/html/decode.js';
import { parseHtml } from '../../../core/html/parse.js';
import type { Element } from '../../../core/html/tree.js';
import { readMarkup } from '../../../core/metadata/markup.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { createDamagedError, END_IS_MISSING } from '../errors.js';
import { findBoundary, getHeader, parseMime } from './eml.js';

/** With this header, the MIME parser returns a part's bytes, which may declare their encoding in a `<meta>`. */
const ATTACHMENT_HEADER = Buffer.from('Content-Disposition: attachment\r\n');
const MAX_HEADER_BYTES = 65_536;

/** Returns the page of an MHTML archive, without its frames and resources, and the URL that it was saved from. */
export async function readWebArchive(
  bytes: Uint8Array,
): Promise<{ html: string; url: string | undefined; isTruncated: boolean }> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const boundary = findBoundary(file.toString('latin1', 0, MAX_HEADER_BYTES));
  for (const partBytes of boundary ? splitParts(file, `\n--${boundary}`) : [file]) {
    const part = await parseMime(Buffer.concat([ATTACHMENT_HEADER, partBytes]));
    const [content] = part.attachments;
    if (!content?.mimeType.includes('html')) continue;
    const charset = /charset="?([\w-]+)/i.exec(getHeader(part, 'content-type') ?? '')?.[1];
    const location = getHeader(part, 'content-location') ?? '';
    return {
      html: decodeHtmlBytes(new Uint8Array(content.content as ArrayBuffer), charset),
      url: /^https?:/.test(location) && URL.canParse(location) ? location : undefined,
      isTruncated:
        Boolean(boundary) && partBytes.byteOffset + partBytes.length === file.byteOffset + file.length,
    };
  }
  throw createDamagedError('it contains no HTML page');
}

function* splitParts(file: Buffer, delimiter: string): Iterable<Buffer> {
  for (let offset = file.indexOf(delimiter); offset >= 0;) {
    const start = file.indexOf('\n', offset + 1) + 1;
    if (start === 0) return;
    offset = file.indexOf(delimiter, start - 1);
    yield file.subarray(start, offset < 0 ? undefined : offset);
  }
}

/** Gives the whole page. The pipeline calls `readWebArchive` instead, and extracts the page's main content. */
export async function convert(
  { bytes, reportDamage }: DocumentSource,
  body: Element,
): Promise<DocumentProperties> {
  const { html, isTruncated } = await readWebArchive(bytes);
  if (isTruncated) reportDamage?.(END_IS_MISSING);
  const page = parseHtml(html);
  const { title, language } = readMarkup(page);
  body.adoptChildren(page.body);
  return { title, language };
}
