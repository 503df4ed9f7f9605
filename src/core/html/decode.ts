import { legacyHookDecode, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';

/** Browsers honour a `<meta charset>` beyond the first 1,024 bytes, which is the limit in the standard. */
const MAX_SNIFF_BYTES = 65_536;
const SNIFF_CHUNK_BYTES = 1024;

/**
 * Decodes a page as a browser does: by its BOM, then the transport's `charset`, then its own declaration.
 * Without any of these, `bytes` are decoded as UTF-8 if valid, and otherwise as windows-1252.
 */
export function decodeHtmlBytes(bytes: Uint8Array, charset?: string): string {
  const sniffer = new Sniffer({ maxBytes: MAX_SNIFF_BYTES, transportLayerEncodingLabel: charset });
  const isUndeclared = () => sniffer.resultType === ResultType.DEFAULT;
  for (
    let offset = 0;
    offset < Math.min(bytes.length, MAX_SNIFF_BYTES) && isUndeclared();
    offset += SNIFF_CHUNK_BYTES
  ) {
    sniffer.write(bytes.subarray(offset, offset + SNIFF_CHUNK_BYTES));
  }
  return legacyHookDecode(bytes, isUndeclared() && isUtf8(bytes) ? 'utf-8' : sniffer.encoding.toLowerCase());
}

/** Like `decodeHtmlBytes`, for text that is not markup: a `<meta charset>` in it is ignored. */
export function decodeTextBytes(bytes: Uint8Array, charset?: string): string {
  const declaredEncoding = charset && normalizeEncoding(charset);
  return legacyHookDecode(bytes, declaredEncoding || (isUtf8(bytes) ? 'utf-8' : 'windows-1252'));
}

/** Unlike Node's `isUtf8`, this runs in a browser and accepts a truncated final character. */
function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}
