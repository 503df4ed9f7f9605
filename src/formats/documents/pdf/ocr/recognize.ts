import type { OCREngine, TextItem } from 'tesseract-wasm';
import { ALPHANUMERIC, splitBetween } from '../lines.js';
import type { Box, PdfSpan } from '../page.js';
import { createPlainSpan, getMiddleY, getWidth, overlaps } from '../page.js';
import type { Pdfium } from '../pdfium.js';
import type { PageContent } from '../read-page.js';
import { rotateBox } from '../rulings.js';

const PIXELS_PER_POINT = 300 / 72;
/** An A4 page at 250 dpi. More pixels cost time and gain little. */
const MAX_PIXELS = 6_000_000;
/** PDFium's FPDF_ANNOT and FPDF_REVERSE_BYTE_ORDER, for RGBA. */
const RENDER_FLAGS = 0x11;
const OPAQUE_WHITE = 0xffffffff;
/** Tesseract's flag for the first word of a line. */
const START_OF_LINE_FLAG = 1;

/** Lines with a lower mean confidence are the texture of a photo, or are in another script. */
const MIN_LINE_CONFIDENCE = 0.55;
/** A page has illegible text if it has at least this many words, and most are discarded. */
const MIN_ILLEGIBLE_WORDS = 20;
const ASCENDER_EM = 0.72;
/** Smaller differences from the median font size are errors of measurement. */
const SIZE_TOLERANCE_RATIO = 0.3;
/** Recognized text follows the page's own text in the content order. */
const FIRST_ORDER = 2 ** 30;

const getQuantile = (values: number[], fraction: number) =>
  values.sort((a, b) => a - b)[Math.floor(values.length * fraction)];

/** Adds the text that OCR finds on `page` to `content`. Returns false if most of that text is illegible. */
export function recognizePage(
  engine: OCREngine,
  pdfium: Pdfium,
  page: number,
  content: PageContent,
): boolean {
  const box = rotateBox(content.box, content.quarterTurns);
  const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MAX_PIXELS / (getWidth(box) * (box.bottom - box.top))));
  engine.loadImage(renderPage(pdfium, page, box, scale, content.quarterTurns));
  const words = engine.getTextBoxes('word').filter(({ text }) => text.trim());
  engine.clearImage();
  const lines = splitBetween(words, (_, { flags }) => (flags & START_OF_LINE_FLAG) !== 0).filter(isLegible);
  const [ownSpans = [], ...otherDirections] = content.directions;
  const isOwnText = (word: PdfSpan) =>
    ownSpans.some(
      (span) =>
        overlaps(span, word) &&
        Math.abs(getMiddleY(span) - getMiddleY(word)) < 0.6 * Math.max(span.size, word.size),
    );
  const spans = [...ownSpans, ...toSpans(lines, box, scale).filter((word) => !isOwnText(word))];
  content.directions = [spans, ...otherDirections];
  return words.length < MIN_ILLEGIBLE_WORDS || lines.flat().length > words.length / 2;
}

/** Renders `page` so that text which runs at `quarterTurns` is upright. */
function renderPage(pdfium: Pdfium, page: number, box: Box, scale: number, quarterTurns: number) {
  const { api } = pdfium;
  const [width, height] = [getWidth(box), box.bottom - box.top].map((points) => Math.ceil(points * scale));
  const bitmap = api.FPDFBitmap_Create(width, height, 0);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, OPAQUE_WHITE);
  const rotation = (Math.round(quarterTurns) - api.FPDFPage_GetRotation(page) + 8) % 4;
  api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, rotation, RENDER_FLAGS);
  const data = new Uint8ClampedArray(pdfium.getBytes(api.FPDFBitmap_GetBuffer(bitmap), 4 * width * height));
  api.FPDFBitmap_Destroy(bitmap);
  return { data, width, height };
}

function isLegible(words: readonly TextItem[]): boolean {
  const meanConfidence = words.reduce((sum, { confidence }) => sum + confidence, 0) / words.length;
  return meanConfidence >= MIN_LINE_CONFIDENCE && words.some(({ text }) => ALPHANUMERIC.test(text));
}

/** Tesseract reports only the bounds of words, from which each line's baseline and font size are estimated. */
function toSpans(lines: readonly TextItem[][], box: Box, scale: number): PdfSpan[] {
  const baselines = lines.map((words) =>
    getQuantile(
      words.map(({ rect }) => rect.bottom),
      0.3,
    ),
  );
  const sizes = lines.map(
    (words, index) =>
      (baselines[index] -
        getQuantile(
          words.map(({ rect }) => rect.top),
          0.2,
        )) /
      ASCENDER_EM /
      scale,
  );
  const medianSize = getQuantile(
    lines.flatMap((words, index) => words.map(() => sizes[index])),
    0.5,
  );
  let order = FIRST_ORDER;
  return lines.flatMap((words, index) =>
    words.map(({ text, rect }) =>
      createPlainSpan({
        text,
        left: box.left + rect.left / scale,
        right: box.left + rect.right / scale,
        y: box.top + baselines[index] / scale,
        size: sizes[index] > (1 + SIZE_TOLERANCE_RATIO) * medianSize ? sizes[index] : medianSize,
        order: order++,
      }),
    ),
  );
}
