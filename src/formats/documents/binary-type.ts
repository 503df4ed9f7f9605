import { MEDIA_TYPES } from '../../core/media-types.js';

/**
 * Detects the media type of data that `detectType` reports only as binary. `file-type` is loaded on first
 * use.
 */
export async function detectBinaryType(bytes: Uint8Array): Promise<string> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  return type?.mime.split(';')[0] ?? MEDIA_TYPES.bin;
}
