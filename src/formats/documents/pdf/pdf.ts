import { setImmediate } from 'node:timers/promises';
import type { Element } from '../../../core/html/tree.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import {
  ConversionError,
  createDamagedError,
  createEncryptedError,
  createTruncatedError,
} from '../errors.js';
import { hasCorruptCrossReferences } from './cross-references.js';
import { hasDamagedStreams } from './integrity.js';
import { writePdfPages } from './layout.js';
import { readMetadata } from './metadata.js';
import { getOcrAdvice, loadOcrEngine } from './ocr/engine.js';
import { readPicturePages } from './ocr/picture-pages.js';
import type { Pdfium } from './pdfium.js';
import { withPdfium } from './pdfium.js';
import type { OpenPdf, PageContent } from './read-page.js';
import { readPage, withPage } from './read-page.js';

const MAX_PAGES = 10_000;
/** PDFium's FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY. */
const ENCRYPTION_ERRORS = new Set([4, 5]);
/** PDFium's FPDF_REMOVE_SECURITY. */
const REMOVE_SECURITY_FLAG = 4;
const PAGES_PER_YIELD = 8;

export async function convert(source: DocumentSource, body: Element): Promise<DocumentProperties> {
  const { damage, ...properties } = await writeFirstPages(source, body, MAX_PAGES);
  if (damage && !body.firstChild) throw damage;
  if (damage) source.reportDamage?.(damage.message);
  if (body.firstChild) return properties;
  const advice = (await loadOcrEngine(source.ocr)) ? 'OCR found no legible text' : getOcrAdvice(source.ocr);
  throw new ConversionError(
    'scanned_document',
    `has no text, only images or drawings, so it needs OCR: ${advice}`,
  );
}

/** Writes the text of the first `maxPages` pages. The returned properties describe the entire file. */
export async function writeFirstPages(
  source: Omit<DocumentSource, 'charset'>,
  body: Element,
  maxPages: number,
): Promise<DocumentProperties & { damage?: ConversionError }> {
  const data = Buffer.from(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
  assertReadable(data);
  const { pages, properties } = await withPdfium(source, (pdfium) =>
    withOpenPdf(pdfium, data, async (pdf) => {
      const pageCount = pdfium.api.FPDF_GetPageCount(pdf.document);
      if (pageCount > MAX_PAGES) throw new ConversionError('too_large', `has over ${MAX_PAGES} pages`);
      const pages: PageContent[] = [];
      for (let index = 0; index < Math.min(maxPages, pageCount); index++) {
        pages.push(withPage(pdf, index, (page) => readPage(pdf, page)));
        if (pages.length % PAGES_PER_YIELD === 0) await setImmediate();
      }
      const partialReason = await readPicturePages(pdf, pages, source.ocr);
      // A preview reads only the first pages, and does not check the whole file.
      const damage = maxPages < MAX_PAGES ? undefined : findDamage(pdf, data, source.maxUnpackedBytes);
      return { pages, properties: { ...readMetadata(pdf, data), pageCount, partialReason, damage } };
    }),
  );
  writePdfPages(pages, body, properties.title);
  return properties;
}

function findDamage(pdf: OpenPdf, data: Buffer, maxBytes: number): ConversionError | undefined {
  const isEncrypted = pdf.pdfium.api.FPDF_GetSecurityHandlerRevision(pdf.document) >= 0;
  return hasDamagedStreams(isEncrypted ? saveDecrypted(pdf) : data, maxBytes)
    ? createDamagedError('a stream is corrupt or missing, so text may be omitted')
    : undefined;
}

/** PDFium copies each compressed stream as it is, so a corrupt one stays corrupt. */
function saveDecrypted({ pdfium, document }: OpenPdf): Buffer {
  const { api } = pdfium;
  const writer = api.PDFiumExt_OpenFileWriter();
  api.FPDF_SaveAsCopy(document, writer, REMOVE_SECURITY_FLAG);
  const byteCount = api.PDFiumExt_GetFileWriterSize(writer);
  const address = api.malloc(byteCount);
  api.PDFiumExt_GetFileWriterData(writer, address, byteCount);
  const file = Buffer.from(pdfium.getBytes(address, byteCount));
  api.free(address);
  api.PDFiumExt_CloseFileWriter(writer);
  return file;
}

/** Rejects the files of which PDFium would silently read only a part. */
function assertReadable(data: Buffer): void {
  // An incrementally saved file has several end markers, so one must follow the last object.
  if (Math.max(data.lastIndexOf('%%EOF'), data.lastIndexOf('startxref')) <= data.lastIndexOf(' obj'))
    throw createTruncatedError();
  const offset = data.indexOf('/BrotliDecode');
  if (offset > 0 && /\/Filter[\s[]*$/.test(data.toString('latin1', Math.max(0, offset - 16), offset)))
    throw new ConversionError(
      'unsupported_type',
      'is a PDF with Brotli compression: save it again with standard compression',
    );
}

async function withOpenPdf<Result>(
  pdfium: Pdfium,
  data: Buffer,
  read: (pdf: OpenPdf) => Promise<Result>,
): Promise<Result> {
  const { api } = pdfium;
  const address = pdfium.copyBytes(data);
  // Without `startxref`, PDFium finds the objects by scanning the file.
  if (hasCorruptCrossReferences(data))
    pdfium.getBytes(address, data.length).write(' ', data.lastIndexOf('startxref'));
  const document = api.FPDF_LoadMemDocument(address, data.length, 0);
  if (!document)
    throw ENCRYPTION_ERRORS.has(api.FPDF_GetLastError())
      ? createEncryptedError()
      : createDamagedError('its PDF structure is invalid');
  const formInfo = api.FPDF_GetFormType(document) && api.PDFiumExt_OpenFormFillInfo();
  const form = formInfo && api.PDFiumExt_InitFormFillEnvironment(document, formInfo);
  const result = await read({ pdfium, document, form, isTagged: api.FPDFCatalog_IsTagged(document) !== 0 });
  if (form) api.PDFiumExt_ExitFormFillEnvironment(form);
  if (formInfo) api.PDFiumExt_CloseFormFillInfo(formInfo);
  api.FPDF_CloseDocument(document);
  api.free(address);
  return result;
}
