import { isBinary } from '../bytes.js';
import { UnhuskError } from '../errors.js';
import { decodeHtmlBytes } from '../html/decode.js';
import { detectTypeBySignature } from '../media-types.js';
import type { ExtractOptions } from './options.js';

export const DEFAULT_MAX_BYTES = 50_000_000;

export function assertMaxBytes(byteLength: number, maxBytes = DEFAULT_MAX_BYTES): void {
  if (byteLength > maxBytes) throw createInputTooLargeError(maxBytes);
}

export function createInputTooLargeError(maxBytes: number): UnhuskError {
  return new UnhuskError(
    'too_large',
    `The input is over ${maxBytes} bytes; raise maxBytes (--max-bytes) to read it`,
  );
}

/** Decodes `input` to text. Returns an empty string for binary data and for documents such as PDFs. */
export function decodePageSource(
  input: string | Uint8Array | ArrayBuffer,
  { charset, maxBytes }: ExtractOptions,
): string {
  const data = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw new UnhuskError('bad_input', 'The page must be a string or bytes');
  }
  assertMaxBytes(data.length, maxBytes);
  const source = typeof data === 'string' ? data : decodeHtmlBytes(data, charset);
  return isBinary(source) || detectTypeBySignature(source) ? '' : source;
}
