/** The media types that `detectType` distinguishes, keyed by their usual file extension. */
export const MEDIA_TYPES = {
  html: 'text/html',
  txt: 'text/plain',
  md: 'text/markdown',
  csv: 'text/csv',
  json: 'application/json',
  xml: 'application/xml',
  pdf: 'application/pdf',
  docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  pptx: 'application/vnd.openxmlformats-officedocument.presentationml.presentation',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  odt: 'application/vnd.oasis.opendocument.text',
  ods: 'application/vnd.oasis.opendocument.spreadsheet',
  odp: 'application/vnd.oasis.opendocument.presentation',
  doc: 'application/msword',
  xls: 'application/vnd.ms-excel',
  xlsb: 'application/vnd.ms-excel.sheet.binary.macroenabled.12',
  ppt: 'application/vnd.ms-powerpoint',
  eml: 'message/rfc822',
  mbox: 'application/mbox',
  msg: 'application/vnd.ms-outlook',
  mhtml: 'multipart/related',
  ipynb: 'application/x-ipynb+json',
  jats: 'application/jats+xml',
  vtt: 'text/vtt',
  srt: 'application/x-subrip',
  ssa: 'text/x-ssa',
  tar: 'application/x-tar',
  epub: 'application/epub+zip',
  zip: 'application/zip',
  rtf: 'application/rtf',
  /**
   * Compound File Binary: the container of Office 97–2003 files and of all password-protected Office files.
   */
  cfb: 'application/x-cfb',
  svg: 'image/svg+xml',
  bin: 'application/octet-stream',
} as const;

/** Metadata supplied with the bytes. It is used only where the bytes do not determine the type. */
export interface TypeHints {
  /** A file name, path or URL. */
  name?: string | undefined;
  /** From `Content-Type`. */
  mimeType?: string | undefined;
  /** From `Content-Type`. */
  charset?: string | undefined;
}

const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^(?:\xef\xbb\xbf)?\s*%PDF-\d/, MEDIA_TYPES.pdf],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: signatures are bytes
  [/^PK\x03\x04/, MEDIA_TYPES.zip],
  [/^\xd0\xcf.\xe0\xa1\xb1/, MEDIA_TYPES.cfb],
  [/^\{\\rtf\d/, MEDIA_TYPES.rtf],
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8[79]a/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
];

/** Returns the media type whose signature `head` starts with. All ZIP-based formats are `application/zip`. */
export function detectTypeBySignature(head: string): string | undefined {
  return SIGNATURES.find(([signature]) => signature.test(head))?.[1];
}

/** Returns the lowercase media type without parameters such as `charset`. */
export const stripMediaTypeParameters = (type: string) => type.split(';', 1)[0].trim().toLowerCase();
