import { createDamagedError } from '../errors.js';
import type { PageGraphics } from './graphics.js';
import { GraphicsReader } from './graphics.js';
import type { Box, PdfPage, PdfSpan } from './page.js';
import { containsSpan, createPlainSpan, getWidth } from './page.js';
import type { Pdfium } from './pdfium.js';
import { findRulings, rotateBox } from './rulings.js';
import { SpanReader } from './spans.js';
import { readStructureTags } from './structure-tree.js';

/** The handles of an open file. `form` is 0 if it has no form. */
export interface OpenPdf {
  pdfium: Pdfium;
  document: number;
  form: number;
  isTagged: boolean;
}

export interface PageContent extends PdfPage {
  /** The bounds of the page, with y increasing downwards. */
  box: Box;
  /** The counter-clockwise rotation of its main text direction. */
  quarterTurns: number;
  /** Whether images, or letters drawn as shapes, cover more of the page than text does. */
  isMostlyPictures: boolean;
}

const FIELD_TEXT_SIZE = 9;
// PDFium's FPDF_FORMFIELD_COMBOBOX, _LISTBOX and _TEXTFIELD, and FPDF_ANNOT_FLAG_HIDDEN.
const TEXT_FIELD_TYPES = new Set([4, 5, 6]);
const HIDDEN_FLAG = 2;

/** Smaller images, relative to the page, are logos and illustrations. */
const MIN_PICTURE_AREA_RATIO = 0.2;
const MIN_PICTURE_TO_TEXT_RATIO = 1.5;
/** An image with this much text on it is a background, or a scan with a text layer. */
const MIN_OVERLAY_LENGTH = 100;
const MIN_OUTLINED_GLYPHS = 100;

/** Loads the page at `pageIndex` for the duration of `use`. */
export function withPage<Result>(
  { pdfium: { api }, document }: OpenPdf,
  pageIndex: number,
  use: (page: number) => Result,
): Result {
  const page = api.FPDF_LoadPage(document, pageIndex);
  if (!page) throw createDamagedError(`page ${pageIndex + 1} cannot be read`);
  const result = use(page);
  api.FPDF_ClosePage(page);
  return result;
}

export function readPage({ pdfium, form, isTagged }: OpenPdf, page: number): PageContent {
  const { api } = pdfium;
  api.FPDF_GetPageBoundingBox(page, pdfium.scratch);
  const box = readRectangle(pdfium);
  const textPage = api.FPDFText_LoadPage(page);
  const directions = new SpanReader(
    pdfium,
    textPage,
    isTagged ? readStructureTags(pdfium, page) : new Map(),
  ).readDirections(box);
  api.FPDFText_ClosePage(textPage);
  const fields = form ? readFormFields(pdfium, form, page) : [];
  const upright = directions.find(({ quarterTurns }) => quarterTurns === 0);
  if (upright) upright.spans.push(...fields);
  else if (fields.length > 0) directions.push({ quarterTurns: 0, spans: fields, textLength: 0 });
  const graphics = new GraphicsReader(pdfium).readPage(page);
  const [{ quarterTurns = api.FPDFPage_GetRotation(page), spans = [] } = {}] = directions;
  return {
    directions: directions.map((direction) => direction.spans),
    rulings: findRulings(graphics, box, quarterTurns),
    box,
    quarterTurns,
    isMostlyPictures: isMostlyPictures(graphics, box, spans, quarterTurns),
  };
}

/** Reads the `FS_RECTF` in `scratch`. */
function readRectangle(pdfium: Pdfium): Box {
  const [left, top, right, bottom] = [0, 1, 2, 3].map((index) => pdfium.getFloat(index));
  return { left, right, top: -Math.max(top, bottom), bottom: -Math.min(top, bottom) };
}

/** The values of form fields are annotations, and are not in the page's text. */
function readFormFields(pdfium: Pdfium, form: number, page: number): PdfSpan[] {
  const { api } = pdfium;
  const spans: PdfSpan[] = [];
  for (let index = 0, count = api.FPDFPage_GetAnnotCount(page); index < count; index++) {
    const annotation = api.FPDFPage_GetAnnot(page, index);
    if (
      TEXT_FIELD_TYPES.has(api.FPDFAnnot_GetFormFieldType(form, annotation)) &&
      !(api.FPDFAnnot_GetFlags(annotation) & HIDDEN_FLAG)
    ) {
      const text = pdfium
        .readString((address, byteCount) =>
          api.FPDFAnnot_GetFormFieldValue(form, annotation, address, byteCount),
        )
        .trim();
      api.FPDFAnnot_GetRect(annotation, pdfium.scratch);
      const { left, right, top, bottom } = readRectangle(pdfium);
      const y = Math.min(bottom, top + 1.5 * FIELD_TEXT_SIZE);
      if (text)
        spans.push(
          createPlainSpan({
            text,
            left,
            right,
            y,
            size: FIELD_TEXT_SIZE,
            order: Number.MAX_SAFE_INTEGER - count + index,
          }),
        );
    }
    api.FPDFPage_CloseAnnot(annotation);
  }
  return spans;
}

function isMostlyPictures(
  { images, outlinedGlyphCount }: PageGraphics,
  page: Box,
  spans: readonly PdfSpan[],
  quarterTurns: number,
): boolean {
  const sumLengths = (members: readonly PdfSpan[]) => members.reduce((sum, { text }) => sum + text.length, 0);
  if (outlinedGlyphCount > Math.max(MIN_OUTLINED_GLYPHS, sumLengths(spans))) return true;
  const getVisibleArea = ({ left, top, right, bottom }: Box) =>
    Math.max(0, Math.min(right, page.right) - Math.max(left, page.left)) *
    Math.max(0, Math.min(bottom, page.bottom) - Math.max(top, page.top));
  const isBackground = (image: Box) => {
    const rotated = rotateBox(image, quarterTurns);
    return sumLengths(spans.filter((span) => containsSpan(rotated, span))) >= MIN_OVERLAY_LENGTH;
  };
  const pictureArea = images.reduce(
    (sum, image) => sum + (isBackground(image) ? 0 : getVisibleArea(image)),
    0,
  );
  const textArea = spans.reduce((sum, span) => sum + getWidth(span) * span.size, 0);
  return (
    pictureArea >
    Math.max(
      spans.length > 0 ? MIN_PICTURE_AREA_RATIO * getVisibleArea(page) : 0,
      MIN_PICTURE_TO_TEXT_RATIO * textArea,
    )
  );
}
