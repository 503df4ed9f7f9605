import { MEDIA_TYPES } from '../../core/media-types.js';
import { detectBinaryType } from '../../formats/documents/binary-type.js';
import { detectType } from '../../formats/documents/detect.js';
import type { ResponseHead } from '../../runtime/net/response.js';
import type { LazyBody } from './download.js';

/** Enough for any file signature, and for the first lines of a text file. */
const SNIFFED_BYTES = 4100;
const STARTS_WITH_TAG = /^(?:\xef\xbb\xbf)?\s*</;
/** Many formats use one of these as their container, so a more specific declared type takes precedence. */
const CONTAINER_TYPES: readonly string[] = [
  MEDIA_TYPES.zip,
  MEDIA_TYPES.cfb,
  MEDIA_TYPES.xml,
  MEDIA_TYPES.json,
  MEDIA_TYPES.txt,
  MEDIA_TYPES.bin,
];

/**
 * Returns the MIME type of a response, from its first bytes if they are conclusive, and otherwise from
 * `Content-Type`.
 */
export async function sniffResponseType(
  { mimeType, charset }: ResponseHead,
  body: LazyBody,
): Promise<string> {
  const declaredType =
    mimeType === 'application/xhtml+xml' ? MEDIA_TYPES.html : (mimeType ?? MEDIA_TYPES.bin);
  // Does not wait for `SNIFFED_BYTES` of an HTML page, whose `<head>` may be shorter.
  if (
    declaredType === MEDIA_TYPES.html &&
    STARTS_WITH_TAG.test((await body.read(1)).toString('latin1', 0, SNIFFED_BYTES))
  )
    return declaredType;
  const bytes = (await body.read(SNIFFED_BYTES)).subarray(0, SNIFFED_BYTES);
  const detected = detectType(bytes, { mimeType, charset });
  const isText = detected.startsWith('text/');
  if (declaredType === MEDIA_TYPES.html && isText) return declaredType;
  const sniffedType =
    detected === MEDIA_TYPES.bin || (isText && /^(?:audio|video)\//.test(declaredType))
      ? await detectBinaryType(bytes)
      : detected;
  if (declaredType === MEDIA_TYPES.bin || declaredType === MEDIA_TYPES.html) return sniffedType;
  // An MP4, WebM or Ogg container may contain either audio or video.
  const isAmbiguous =
    CONTAINER_TYPES.includes(sniffedType) ||
    (declaredType.startsWith('audio/') && sniffedType.startsWith('video/'));
  return isAmbiguous ? declaredType : sniffedType;
}
