import probeImageSize from 'probe-image-size/sync.js';
import type { Converter } from '../../converter.js';
import { ConversionError } from '../../errors.js';
import { writePdfPages } from '../layout.js';
import type { Pdfium } from '../pdfium.js';
import { withPdfium } from '../pdfium.js';
import { readPage } from '../read-page.js';
import { getOcrAdvice, loadOcrEngine } from './engine.js';
import { recognizePage } from './recognize.js';

/** Treats an image as 150 dpi, so that the small text of a screenshot is enlarged for OCR. */
const POINTS_PER_PIXEL = 72 / 150;
/** The clockwise quarter turns that each Exif orientation needs. Cameras do not write the mirrored ones. */
const EXIF_ROTATIONS: Readonly<Record<number, number>> = { 3: 2, 6: 1, 8: 3 };

/** Reads a PNG or JPEG file by OCR, as a PDF page that shows only that image. */
export function createImageConverter(type: string): Converter {
  const createError = (reason: string) =>
    new ConversionError('unsupported_type', `is an image (${type})${reason}`);
  return {
    async convert(source, body) {
      const engine = await loadOcrEngine(source.ocr);
      if (!engine) throw createError(`: ${getOcrAdvice(source.ocr)}`);
      const { content, isLegible } = await withPdfium(source, async (pdfium) => {
        const document = pdfium.api.FPDF_CreateNewDocument();
        const page = createImagePage(pdfium, document, source.bytes);
        if (!page) throw createError(' that cannot be decoded');
        const content = readPage({ pdfium, document, form: 0, isTagged: false }, page);
        const isLegible = recognizePage(engine, pdfium, page, content);
        pdfium.api.FPDF_ClosePage(page);
        pdfium.api.FPDF_CloseDocument(document);
        return { content, isLegible };
      });
      writePdfPages([content], body);
      if (!body.firstChild) throw createError(' in which OCR found no text');
      return { partialReason: isLegible ? undefined : 'has text that OCR cannot read' };
    },
  };
}

/** Returns 0 if `bytes` cannot be decoded. */
function createImagePage(pdfium: Pdfium, document: number, bytes: Uint8Array): number {
  const { api } = pdfium;
  const header = probeImageSize(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (!header?.width || !header.height) return 0;
  const image = api.FPDFPageObj_NewImageObj(document);
  const address = pdfium.copyBytes(bytes);
  const setImage = header.type === 'png' ? api.EPDFImageObj_SetPng : api.EPDFImageObj_SetJpeg;
  if (!setImage(0, 0, image, address, bytes.length)) return 0;
  api.free(address);
  const [width, height] = [header.width * POINTS_PER_PIXEL, header.height * POINTS_PER_PIXEL];
  const page = api.FPDFPage_New(document, 0, width, height);
  api.FPDFPageObj_Transform(image, width, 0, 0, height, 0, 0);
  api.FPDFPage_InsertObject(page, image);
  api.FPDFPage_SetRotation(page, EXIF_ROTATIONS[header.orientation ?? 1] ?? 0);
  return page;
}
