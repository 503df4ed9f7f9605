import readHeader from 'probe-image-size/sync.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { detectType } from '../../../formats/documents/detect.js';
import { NetworkError } from '../../../runtime/net/errors.js';
import type { BufferedResponse } from '../../../runtime/net/response.js';
import type { PreviewSession } from '../session.js';

export interface ImageHeader {
  /** The MIME type, detected from the file's bytes. */
  type: string;
  width: number;
  height: number;
}

/**
 * `unknown` means that the server timed out or denied the request, but may still serve the image to the
 * card's viewer.
 */
export type ProbeResult = (ImageHeader & { bytes: number | undefined }) | 'broken' | 'unknown';

export const HEADER_BYTES = 65_536;
/** In a JPEG, the dimensions may follow a thumbnail, a colour profile and an edit history. */
export const JPEG_HEADER_BYTES = 524_288;
const INCONCLUSIVE_STATUSES = new Set([401, 403, 408, 429]);
/** Exif orientations from this value up swap the width and height. */
const MIN_TRANSPOSED_ORIENTATION = 5;

export function parseImageHeader(bytes: Uint8Array): ImageHeader | undefined {
  const header = readHeader(bytes);
  // probe-image-size reports any text that contains an <svg> tag as SVG.
  if (!header || (header.type === 'svg' && detectType(bytes) !== MEDIA_TYPES.svg)) return undefined;
  const { mime: type, width, height, orientation = 1 } = header;
  return orientation < MIN_TRANSPOSED_ORIENTATION
    ? { type, width, height }
    : { type, width: height, height: width };
}

export const isJpeg = (bytes: Uint8Array) => bytes[0] === 0xff && bytes[1] === 0xd8;

/** Reads an image's type and dimensions from its first bytes. */
export async function probeImage(
  session: PreviewSession,
  url: string,
  rangeBytes = HEADER_BYTES,
): Promise<ProbeResult> {
  const headers = { range: `bytes=0-${rangeBytes - 1}`, accept: 'image/*,*/*;q=0.5' };
  const response = await session.fetchSubresource(url, { headers, maxBytes: rangeBytes });
  if (response instanceof NetworkError)
    return response.code === 'timeout' || INCONCLUSIVE_STATUSES.has(response.status ?? 0)
      ? 'unknown'
      : 'broken';
  const { bytes, cutShort } = response;
  const header = parseImageHeader(bytes);
  if (header) return { ...header, bytes: getFileBytes(response) };
  if (cutShort?.code === 'timeout') return 'unknown';
  if (!isJpeg(bytes) || bytes.length < rangeBytes) return 'broken';
  return rangeBytes < JPEG_HEADER_BYTES ? probeImage(session, url, JPEG_HEADER_BYTES) : 'unknown';
}

function getFileBytes({ status, headers, bytes, cutShort }: BufferedResponse): number | undefined {
  if (status === 206) return Number(headers['content-range']?.split('/')[1]) || undefined;
  return cutShort ? Number(headers['content-length']) || undefined : bytes.length;
}
