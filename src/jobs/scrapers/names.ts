import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { redactCredentials } from '../../runtime/net/errors.js';
import { isFileUrl } from './inputs.js';

/** File systems allow 255 bytes; the rest is reserved for a number or suffix. */
const MAX_NAME_BYTES = 200;
const HASH_LENGTH = 10;
const EXTENSION = /\.[a-z][a-z\d]{0,7}$/i;
/** Windows treats these names as devices, regardless of the extension. */
const WINDOWS_DEVICE_NAME = /^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;

const EXTENSION_BY_TYPE: Record<string, string> = {
  'application/json': '.json',
  'application/pdf': '.pdf',
  'application/xml': '.xml',
  'application/zip': '.zip',
  'image/gif': '.gif',
  'image/jpeg': '.jpg',
  'image/png': '.png',
  'image/tiff': '.tif',
  'image/webp': '.webp',
  'text/csv': '.csv',
  'text/html': '.html',
  'text/xml': '.xml',
};

/**
 * Returns quickscrape's directory name for `url`. A hash of the URL is appended if `appendHash` is set or the
 * name is too long. A saved file's directory is named after the file.
 */
export function toDirectoryName(url: string, appendHash = false): string {
  const redactedUrl = redactCredentials(url);
  const location = isFileUrl(url) ? `file/${toDownloadFileName(url)}` : redactedUrl;
  const name = location.replace(/\/+/g, '_').replace(/[:?*"<>|\\\p{Cc}]/gu, '');
  if (!appendHash && Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const hash = createHash('sha256').update(redactedUrl).digest('hex').slice(0, HASH_LENGTH);
  return `${truncateToBytes(name, MAX_NAME_BYTES - HASH_LENGTH - 1)}-${hash}`;
}

/** Returns the last path segment of `url`. If it has no extension, one may be derived from `mimeType`. */
export function toDownloadFileName(url: string, mimeType = ''): string {
  const name = percentDecoded(new URL(url).pathname.split('/').findLast(Boolean) ?? 'index');
  return EXTENSION.test(name) || !Object.hasOwn(EXTENSION_BY_TYPE, mimeType)
    ? name
    : name + EXTENSION_BY_TYPE[mimeType];
}

/** Allocates file names that cannot escape their directory and are unique, ignoring case. */
export class FileNameAllocator {
  readonly #usedNames: Set<string>;

  constructor(reserved: readonly string[]) {
    this.#usedNames = new Set(reserved);
  }

  allocate(requestedName: string): string {
    const safeName =
      requestedName
        .normalize()
        .replace(/[/\\:?*"<>|\p{Cc}\p{Cf}]/gu, '_')
        .replace(/^[.\s-]+|(?<![.\s])[.\s]+$/g, '')
        .replace(WINDOWS_DEVICE_NAME, '_') || 'download';
    const extension = EXTENSION.test(safeName) ? extname(safeName) : '';
    const stem = truncateToBytes(
      safeName.slice(0, safeName.length - extension.length),
      MAX_NAME_BYTES - extension.length,
    );
    let name = stem + extension;
    for (let suffixNumber = 2; this.#usedNames.has(name.toLowerCase()); suffixNumber++)
      name = `${stem}-${suffixNumber}${extension}`;
    this.#usedNames.add(name.toLowerCase());
    return name;
  }
}

function truncateToBytes(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}
