import { MEDIA_TYPES } from '../../core/media-types.js';
import { readRootStreams } from '../archives/compound-file.js';
import { readZipDirectory } from '../archives/zip-directory.js';
import { detectBinaryType } from './binary-type.js';
import { UNSUPPORTED_TEXT_FORMATS } from './detect-structured.js';
import { ConversionError, createDamagedError, createEncryptedError, createTruncatedError } from './errors.js';
import { listContainedFiles } from './unpack.js';

const createUnsupportedError = (reason: string) => new ConversionError('unsupported_type', reason);

/** Returns an error that identifies a file with no converter and suggests a remedy. */
export async function diagnoseUnsupportedFile(bytes: Uint8Array, type: string): Promise<ConversionError> {
  if (type === MEDIA_TYPES.cfb) {
    const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (data.includes('EncryptedPackage\0', 0, 'utf16le')) return createEncryptedError();
    if (!readRootStreams(bytes)) return createDamagedError('its directory of streams cannot be read');
  }
  if (type === MEDIA_TYPES.zip && !readZipDirectory(bytes)) return createTruncatedError();
  if (type === MEDIA_TYPES.zip || type === MEDIA_TYPES.tar) {
    const hasFiles = (await listContainedFiles(bytes, type)).length > 0;
    const advice = hasFiles
      ? ', not a document: unhusk run gives a row for each file in it'
      : ' with no documents';
    return createUnsupportedError(`is a ${type === MEDIA_TYPES.zip ? 'zip' : 'tar'} archive${advice}`);
  }
  const formatName = UNSUPPORTED_TEXT_FORMATS.find(([unsupported]) => unsupported === type)?.[2];
  if (formatName) return createUnsupportedError(`is in a format that cannot be read (${formatName})`);
  const detectedType = type === MEDIA_TYPES.bin ? await detectBinaryType(bytes) : type;
  if (detectedType.startsWith('image/'))
    return createUnsupportedError(`is an image (${detectedType}), but OCR reads only PNG and JPEG`);
  return createUnsupportedError(
    detectedType === MEDIA_TYPES.bin
      ? 'is binary data of an unknown type'
      : `is of a type that cannot be read (${detectedType})`,
  );
}
