import { decodeLatin1, isBinary } from '../../core/bytes.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import type { TypeHints } from '../../core/media-types.js';
import { detectTypeBySignature, MEDIA_TYPES } from '../../core/media-types.js';
import { readRootStreams } from '../archives/compound-file.js';
import { readMimetypeEntry, readZipDirectory } from '../archives/zip-directory.js';
import { detectTextType } from './detect-text.js';

/**
 * The range in which PDF readers search for the header. It is also enough to classify the start of a text.
 */
const HEAD_BYTES = 1024;
const TAR_MAGIC_OFFSET = 257;

/**
 * Detects the media type of a file from its bytes. `hints` only distinguish text formats, such as Markdown
 * and plain text. Unrecognized binary data is `application/octet-stream`.
 */
export function detectType(bytes: Uint8Array, hints: TypeHints = {}): string {
  const head = decodeLatin1(bytes, 0, HEAD_BYTES);
  const signatureType = detectTypeBySignature(head);
  if (signatureType === MEDIA_TYPES.zip) return detectArchiveType(bytes);
  if (signatureType === MEDIA_TYPES.cfb) return detectCompoundFileType(bytes);
  if (signatureType) return signatureType;
  if (head.startsWith('ustar', TAR_MAGIC_OFFSET) && head.includes('\0')) return MEDIA_TYPES.tar;
  // Scripts and mail clients may prepend lines to a PDF.
  if (head.includes('%PDF-') && /startxref\s+\d+\s+%%EOF\s*$/.test(decodeLatin1(bytes, -HEAD_BYTES)))
    return MEDIA_TYPES.pdf;
  const readPrefix = (length: number) => decodeTextBytes(bytes.subarray(0, length), hints.charset);
  const text = readPrefix(HEAD_BYTES);
  return isBinary(text) ? MEDIA_TYPES.bin : detectTextType(text, readPrefix, hints);
}

const MAIN_PARTS: readonly (readonly [RegExp, string])[] = [
  [/^word\/document\d*\.xml$/, MEDIA_TYPES.docx],
  [/^ppt\/presentation\.xml$/, MEDIA_TYPES.pptx],
  [/^xl\/workbook\.xml$/, MEDIA_TYPES.xlsx],
  [/^xl\/workbook\.bin$/, MEDIA_TYPES.xlsb],
  [/^meta-inf\/container\.xml$/, MEDIA_TYPES.epub],
];

const OPEN_DOCUMENT_TYPES = [MEDIA_TYPES.odt, MEDIA_TYPES.ods, MEDIA_TYPES.odp];

function detectArchiveType(bytes: Uint8Array): string {
  const entries = readZipDirectory(bytes);
  if (!entries) return MEDIA_TYPES.zip;
  const names = [...entries.keys()];
  const type =
    readMimetypeEntry(entries) ?? MAIN_PARTS.find(([part]) => names.some((name) => part.test(name)))?.[1];
  // A template's or master document's type is that of its kind of document with a suffix.
  return OPEN_DOCUMENT_TYPES.find((base) => type?.startsWith(base)) ?? type ?? MEDIA_TYPES.zip;
}

const MAIN_STREAMS = [
  ['WordDocument', MEDIA_TYPES.doc],
  ['PowerPoint Document', MEDIA_TYPES.ppt],
  ['Workbook', MEDIA_TYPES.xls],
  ['Book', MEDIA_TYPES.xls],
  ['__properties_version1.0', MEDIA_TYPES.msg],
];

function detectCompoundFileType(bytes: Uint8Array): string {
  const streams = readRootStreams(bytes);
  return MAIN_STREAMS.find(([name]) => streams?.has(name))?.[1] ?? MEDIA_TYPES.cfb;
}
