import type { Box } from './page.js';
import { createEmptyBox, extendBox } from './page.js';
import type { Pdfium } from './pdfium.js';
import { readFillColor } from './spans.js';

export interface FilledBox extends Box {
  color: number;
}

/** What a page draws other than text. The y axis is inverted, so that y increases downwards. */
export interface PageGraphics {
  /** The bounds of stroked horizontal and vertical lines. */
  strokes: Box[];
  fills: FilledBox[];
  images: Box[];
  /** The number of filled subpaths that have the size and the curves of a letter. */
  outlinedGlyphCount: number;
}

type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

// PDFium's FPDF_PAGEOBJ_* and FPDF_SEGMENT_* constants.
const PATH_OBJECT = 2;
const IMAGE_OBJECT = 3;
const FORM_OBJECT = 5;
const BEZIER_SEGMENT = 1;
const MOVE_SEGMENT = 2;

const INVERT_Y: Matrix = [1, 0, 0, -1, 0, 0];
const MAX_SLANT_POINTS = 0.6;
const MAX_GLYPH_POINTS = 40;
/** A circle, such as a marker in a chart, has 12 Bézier points. */
const MIN_GLYPH_CURVE_POINTS = 15;
/** Bounds the work on a map. The largest tables have a tenth as many. */
const MAX_SEGMENTS = 200_000;

/** Collects the lines, rectangles and images of a page, including those in form XObjects. */
export class GraphicsReader {
  private readonly pdfium: Pdfium;
  private readonly graphics: PageGraphics = { strokes: [], fills: [], images: [], outlinedGlyphCount: 0 };
  private segmentCount = 0;

  constructor(pdfium: Pdfium) {
    this.pdfium = pdfium;
  }

  readPage(page: number): PageGraphics {
    const { api } = this.pdfium;
    for (let index = 0, count = api.FPDFPage_CountObjects(page); index < count; index++)
      this.readObject(api.FPDFPage_GetObject(page, index), INVERT_Y);
    return this.graphics;
  }

  private readObject(object: number, parentMatrix: Matrix): void {
    const { api } = this.pdfium;
    const type = api.FPDFPageObj_GetType(object);
    if (type !== PATH_OBJECT && type !== IMAGE_OBJECT && type !== FORM_OBJECT) return;
    const matrix = this.readMatrix(object, parentMatrix);
    if (type === PATH_OBJECT) this.readPath(object, matrix);
    else if (type === IMAGE_OBJECT) this.graphics.images.push(transformUnitSquare(matrix));
    else
      for (let index = 0, count = api.FPDFFormObj_CountObjects(object); index < count; index++)
        this.readObject(api.FPDFFormObj_GetObject(object, index), matrix);
  }

  private readMatrix(object: number, [a, b, c, d, e, f]: Matrix): Matrix {
    const { pdfium } = this;
    pdfium.api.FPDFPageObj_GetMatrix(object, pdfium.scratch);
    const getX = (index: number) => a * pdfium.getFloat(index) + c * pdfium.getFloat(index + 1);
    const getY = (index: number) => b * pdfium.getFloat(index) + d * pdfium.getFloat(index + 1);
    return [getX(0), getY(0), getX(2), getY(2), getX(4) + e, getY(4) + f];
  }

  private readPath(path: number, [a, b, c, d, e, f]: Matrix): void {
    const { pdfium, graphics } = this;
    const { api, scratch } = pdfium;
    const count = api.FPDFPath_CountSegments(path);
    this.segmentCount += count;
    if (this.segmentCount > MAX_SEGMENTS) return;
    api.FPDFPath_GetDrawMode(path, scratch, scratch + 4);
    const isStroked = pdfium.getInteger(1) !== 0;
    const color = pdfium.getInteger(0) === 0 ? undefined : readFillColor(pdfium, path);
    let bounds = createEmptyBox();
    let [lastX, lastY, slantedCount, curveCount] = [0, 0, 0, 0];
    const endSubpath = () => {
      if (color === undefined) return;
      if (slantedCount + curveCount === 0 && bounds.left <= bounds.right)
        graphics.fills.push({ ...bounds, color });
      else if (curveCount >= MIN_GLYPH_CURVE_POINTS && bounds.bottom - bounds.top < MAX_GLYPH_POINTS)
        graphics.outlinedGlyphCount++;
    };
    for (let index = 0; index < count; index++) {
      const segment = api.FPDFPath_GetPathSegment(path, index);
      const type = api.FPDFPathSegment_GetType(segment);
      api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
      const x = a * pdfium.getFloat(0) + c * pdfium.getFloat(1) + e;
      const y = b * pdfium.getFloat(0) + d * pdfium.getFloat(1) + f;
      if (type === MOVE_SEGMENT) {
        endSubpath();
        bounds = createEmptyBox();
        slantedCount = curveCount = 0;
      } else if (type === BEZIER_SEGMENT) curveCount++;
      else if (Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) > MAX_SLANT_POINTS) slantedCount++;
      else if (isStroked) {
        const stroke = { left: x, top: y, right: x, bottom: y };
        extendBox(stroke, lastX, lastY);
        graphics.strokes.push(stroke);
      }
      extendBox(bounds, x, y);
      lastX = x;
      lastY = y;
    }
    endSubpath();
  }
}

function transformUnitSquare([a, b, c, d, e, f]: Matrix): Box {
  return {
    left: e + Math.min(a, 0) + Math.min(c, 0),
    right: e + Math.max(a, 0) + Math.max(c, 0),
    top: f + Math.min(b, 0) + Math.min(d, 0),
    bottom: f + Math.max(b, 0) + Math.max(d, 0),
  };
}
