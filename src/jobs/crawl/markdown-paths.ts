import { unescape as decodeEscapes } from 'node:querystring';
import { computeKey } from '../batch/index.js';

/** In characters. File systems allow 255 bytes. */
const MAX_SEGMENT_LENGTH = 50;
const MAX_DIRECTORY_DEPTH = 12;
const HASH_LENGTH = 8;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const PAGE_EXTENSION = /\.(?:[sx]?html?|php|aspx?|jsp|md)$/i;

/**
 * Returns a relative `.md` path for `url` that is valid on every system and cannot leave its directory.
 * `isTaken` is given a candidate path.
 */
export function createMarkdownPath(url: URL, mainHost: string, isTaken: (path: string) => boolean): string {
  const segments = url.pathname
    .split('/')
    .slice(1)
    .map((segment) => decodeEscapes(segment));
  const stem = toSafeName(segments.pop()?.replace(PAGE_EXTENSION, '') || 'index');
  const directories = [...(url.host === mainHost ? [] : [url.host]), ...segments]
    .filter(Boolean)
    .slice(0, MAX_DIRECTORY_DEPTH)
    // A directory must not have the name of a file.
    .map((segment) => toSafeName(segment).replace(/\.(md|txt)$/i, '_$1'));
  const plainPath = [...directories, `${stem}.md`].join('/');
  if (!url.search && !isTaken(plainPath)) return plainPath;
  return [...directories, `${stem}-${computeKey(url.href).slice(0, HASH_LENGTH)}.md`].join('/');
}

function toSafeName(segment: string): string {
  const characters = [...segment.normalize().replace(/[^\p{L}\p{M}\p{N}_.-]/gu, '_')];
  const name = characters
    .slice(0, MAX_SEGMENT_LENGTH)
    .join('')
    .replace(/^[.-]|\.$/g, '_');
  return WINDOWS_DEVICE.test(name) ? `_${name}` : name;
}
