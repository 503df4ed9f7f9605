// Text files that are not text to read: they have a converter of their own, or are rejected by name.
import type { TypeHints } from '../../core/media-types.js';
import { MEDIA_TYPES } from '../../core/media-types.js';

/** The media type, signature and name of each text format that has no converter. */
export const UNSUPPORTED_TEXT_FORMATS: readonly (readonly [type: string, signature: RegExp, name: string])[] =
  [
    ['application/postscript', /^%!PS/, 'PostScript'],
    ['text/calendar', /^BEGIN:VCALENDAR\n/i, 'iCalendar'],
    ['text/vcard', /^BEGIN:VCARD\n/i, 'vCard'],
    ['application/x-sylk', /^ID;P.*\n[A-Z];/, 'SYLK'],
    ['application/x-dif', /^TABLE\n0,1\n/, 'DIF'],
    ['application/vnd.mif', /^<MIFFile /, 'FrameMaker MIF'],
    ['image/vnd.dxf', /^(?:999\n.*\n)? *0\nSECTION\n/, 'AutoCAD DXF'],
    ['application/pgp-encrypted', /^-----BEGIN PGP MESSAGE-----/, 'PGP'],
    ['application/x-flat-opendocument+xml', /^<office:document\s/, 'flat OpenDocument XML'],
    [
      'application/x-office-document+xml',
      /^<(?:w:wordDocument|pkg:package|Workbook\s[^>]*office:spreadsheet)/,
      'Office XML',
    ],
    ['application/x-abiword+xml', /^<abiword[\s>]/, 'AbiWord'],
    ['application/x-fictionbook+xml', /^<FictionBook[\s>]/, 'FictionBook'],
  ];

const SIGNATURES: readonly (readonly [type: string, signature: RegExp, ...unknown[]])[] = [
  [MEDIA_TYPES.jats, /^(?:<pmc-articleset>\s*)?<article[\s>][\s\S]*?<(?:journal|article)-meta[\s>]/],
  [MEDIA_TYPES.vtt, /^WEBVTT(?:\s|$)/],
  [MEDIA_TYPES.srt, /^\d+[ \t]*\n\d+:\d\d:\d\d[,.]\d+\s*-->/],
  [MEDIA_TYPES.ssa, /^\[Script Info\]/i],
  [MEDIA_TYPES.mbox, /^From .*\n(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){2}/],
  ...UNSUPPORTED_TEXT_FORMATS,
];

const NOTEBOOK_START = /^\{\s*"(?:cells|metadata|nbformat|worksheets)"\s*:/;
const HEADER_BLOCK = /^(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+/;
/** A typed memo also starts with "From:" and "Subject:", but has none of these. */
const TRANSPORT_HEADER = /^(?:Received|Message-ID|MIME-Version|Return-Path|Delivered-To):/im;
const SAVED_PAGE_HEADER = /^(?:Snapshot-Content-Location:|From: .*Saved by|Content-Location:)/im;

/** `text` is the start of a text after any XML prolog. */
export function detectStructuredType(
  text: string,
  { name = '', mimeType = '' }: TypeHints,
): string | undefined {
  const root = text.replace(/\r\n?/g, '\n');
  const extension = /\.(\w+)(?:[?#]|$)/.exec(name.split('/').at(-1) ?? '')?.[1].toLowerCase();
  if (NOTEBOOK_START.test(root) && (/"cell_type"\s*:/.test(root) || extension === 'ipynb'))
    return MEDIA_TYPES.ipynb;
  const signatureType = SIGNATURES.find(([, signature]) => signature.test(root))?.[0];
  const headers = HEADER_BLOCK.exec(root)?.[0];
  if (signatureType || !headers) return signatureType;
  const hasSender = /^From:/im.test(headers);
  const isRelated = /^Content-Type:\s*multipart\/related/im.test(headers);
  if (extension?.startsWith('mht') || (isRelated && (!hasSender || SAVED_PAGE_HEADER.test(headers))))
    return MEDIA_TYPES.mhtml;
  const isLabelled = extension === 'eml' || mimeType === MEDIA_TYPES.eml;
  const isMail = TRANSPORT_HEADER.test(headers) && (hasSender || /^Received:/im.test(headers));
  return isLabelled || isMail ? MEDIA_TYPES.eml : undefined;
}

export function isUnsupportedTextType(type: string): boolean {
  return UNSUPPORTED_TEXT_FORMATS.some(([unsupported]) => unsupported === type);
}
