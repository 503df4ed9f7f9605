import { decodeTextBytes } from '../../../core/html/decode.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { detectType } from '../../../formats/documents/detect.js';
import { detectUrlListLayout } from '../../../formats/url-list/layout.js';
import { isZstd } from '../../../formats/warc/zstd.js';
import type { InputKind } from '../options.js';

export const SAMPLE_BYTES = 16_384;
/** Text that only cites a few URLs is not a URL list. */
const MIN_URL_RATIO = 0.5;
const MAX_HEADER_ROWS = 5;

/** Matches the first element, after any XML declaration, comments or server warnings. */
const ROOT_ELEMENT = /<(?:\w+:)?([a-z]+)[\s>/]/i;
const KIND_BY_ROOT_TAG = new Map<string | undefined, InputKind>([
  ['urlset', 'sitemap'],
  ['sitemapindex', 'sitemap'],
  ['rss', 'feed'],
  ['feed', 'feed'],
  ['rdf', 'feed'],
]);

/**
 * Crawls also contain the images, stylesheets and scripts of pages. They are skipped, not reported as
 * failures.
 */
const NON_DOCUMENT_TYPE =
  /^(?:image|audio|video|font)\/|^text\/(?:css|dns)$|script$|font|^application\/(?:wasm|warc-fields)$/;

export function isNonDocumentType(mimeType = ''): boolean {
  return NON_DOCUMENT_TYPE.test(mimeType);
}

export function isWarcName(name: string): boolean {
  return /\.(?:warc|wet)(?:\.gz|\.zst)?$/i.test(name);
}

export function isWarcUrl(url: string): boolean {
  return isWarcName(URL.parse(url)?.pathname ?? '');
}

/** Decodes the first bytes of a file, dropping a truncated last line. */
export function decodeSample(prefix: Uint8Array): string {
  const text = decodeTextBytes(prefix.subarray(0, SAMPLE_BYTES));
  const end = prefix.length < SAMPLE_BYTES ? -1 : text.lastIndexOf('\n');
  return end < 0 ? text : text.slice(0, end);
}

/**
 * Detects the kind of an input from its decompressed `prefix`. A table with a URL column is a URL list unless
 * `hasChain` is true, because the chain may be meant to split the table.
 */
export function detectInputKind(prefix: Uint8Array, name: string, hasChain: boolean): InputKind {
  if (isZstd(prefix) && (name === '-' || isWarcName(name) || isWarcUrl(name))) return 'warc';
  const text = decodeSample(prefix).trimStart();
  if (/^WARC\/\d/.test(text) || (!text && isWarcName(name))) return 'warc';
  if (text.startsWith('<')) {
    const rootTag = ROOT_ELEMENT.exec(text.replace(/<!--.*?(?:-->|$)/gs, ''))?.[1].toLowerCase();
    if (rootTag) return KIND_BY_ROOT_TAG.get(rootTag) ?? 'document';
  }
  if (/^\{[^[]{0,200}jsonfeed\.org\\?\/version/.test(text)) return 'feed';
  if (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(name) || (name === '-' && /^(?:\{ *"|$)/.test(text)))
    return 'jsonl';
  if (/^\{.*"(?:html|content|text|url)" *:.*\}\s*\n\s*\{/.test(text)) return 'jsonl';
  const type = detectType(prefix, { name });
  const layout =
    (type === MEDIA_TYPES.txt || type === MEDIA_TYPES.csv || type === MEDIA_TYPES.md) &&
    detectUrlListLayout(text);
  const isList = layout && layout.urlRatio >= MIN_URL_RATIO && layout.headerRowCount <= MAX_HEADER_ROWS;
  return isList && !(layout.separator && hasChain) ? 'urls' : 'document';
}
