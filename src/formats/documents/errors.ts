import { UnhuskError } from '../../core/errors.js';

type DocumentErrorCode =
  'unsupported_type' | 'encrypted_document' | 'scanned_document' | 'damaged_document' | 'too_large';

/** A file cannot be converted. `reason` is a predicate that follows the file name, such as "is truncated". */
export class ConversionError extends Error {
  readonly code: DocumentErrorCode;

  constructor(code: DocumentErrorCode, reason: string) {
    super(reason);
    this.code = code;
  }
}

export const createDamagedError = (detail: string) =>
  new ConversionError('damaged_document', `is damaged: ${detail}`);

export const END_IS_MISSING = 'is truncated: its end is missing';

export const createTruncatedError = () => new ConversionError('damaged_document', END_IS_MISSING);

export const createEncryptedError = () =>
  new ConversionError('encrypted_document', 'is encrypted: save a copy without the password');

export const createDecompressionLimitError = (maxBytes: number) =>
  new ConversionError(
    'too_large',
    `decompresses to more than ${maxBytes} bytes; raise maxUnpackedBytes (--max-unpacked-bytes) to read it`,
  );

/** Names the file in a `ConversionError`. Any other error is returned as it is. */
export function toUnhuskError(error: unknown, name: string): unknown {
  return error instanceof ConversionError ? new UnhuskError(error.code, `${name} ${error.message}`) : error;
}
