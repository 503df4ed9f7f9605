import { isMonospacedFont } from '../write/runs.js';
import type { Pdfium } from './pdfium.js';

export interface PdfFont {
  name: string;
  isBold: boolean;
  isItalic: boolean;
  isMonospaced: boolean;
  /** Whether its text runs downwards. PDFium does not report this, so it is set from glyph positions. */
  isVertical: boolean;
  /** Converts the nominal font size to points. `undefined` for a Type 3 font until it has been measured. */
  sizeScale: number | undefined;
}

// The font descriptor flags of ISO 32000-1, 9.8.2.
const ITALIC_FLAG = 1 << 6;
const FORCE_BOLD_FLAG = 1 << 18;

const SUBSET_PREFIX = /^[A-Z]{6}\+/;
const BOLD_NAME =
  /bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)(?:ss)?bx?(?:ti)?\d|[-.,](?:bd?|sb)(?:it?)?$/i;
/** Such as "CIDFont+F2", which says nothing about the weight. */
const GENERATED_NAME = /^(?:CIDFont\+F|F|T|TT|Font|Adv)[\dA-Z_]/;
const ITALIC_NAME = /ital|oblique|-\w*it$|^(?:cm|sf)(?:ti|mi|sl)\d/i;
const TEX_TYPEWRITER_NAME = /^(?:cm|sf|ec|tx)\w{0,2}tt|nimbusmon/i;
/** PDFium derives the weight from the stem width, which some applications set arbitrarily. */
const MIN_BOLD_WEIGHT = 650;
/** The "i" of a proportional font is about half as wide as this. */
const MIN_MONOSPACED_WIDTH_EM = 0.48;

export function readFont(pdfium: Pdfium, handle: number): PdfFont {
  const { api } = pdfium;
  const name = pdfium
    .readString((address, byteCount) => api.FPDFFont_GetBaseFontName(handle, address, byteCount), 'utf8')
    .replace(SUBSET_PREFIX, '');
  const flags = Math.max(api.FPDFFont_GetFlags(handle), 0);
  return {
    name: name || `Type 3 font ${handle}`,
    isBold:
      BOLD_NAME.test(name) ||
      (flags & FORCE_BOLD_FLAG) !== 0 ||
      (GENERATED_NAME.test(name) && api.FPDFFont_GetWeight(handle) >= MIN_BOLD_WEIGHT),
    isItalic: ITALIC_NAME.test(name) || (flags & ITALIC_FLAG) !== 0,
    isMonospaced: isMonospacedFont(name) || TEX_TYPEWRITER_NAME.test(name),
    isVertical: false,
    sizeScale: name ? 1 : undefined,
  };
}

/** Whether a glyph shows that its font is monospaced. Few files set the flag for that correctly. */
export const isMonospacedGlyph = (codePoint: number, widthEm: number) =>
  codePoint === 0x69 && widthEm > MIN_MONOSPACED_WIDTH_EM;
