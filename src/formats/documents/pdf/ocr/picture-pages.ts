import { setImmediate } from 'node:timers/promises';
import { splitBetween } from '../lines.js';
import type { OpenPdf, PageContent } from '../read-page.js';
import { withPage } from '../read-page.js';
import { getOcrAdvice, loadOcrEngine } from './engine.js';
import { recognizePage } from './recognize.js';

/** OCR takes seconds for each page. */
const MAX_OCR_PAGES = 200;

/** Adds recognized text to those of `pages` that are mostly pictures. Returns which are left unread, and why. */
export async function readPicturePages(
  pdf: OpenPdf,
  pages: readonly PageContent[],
  ocr: boolean | undefined,
): Promise<string | undefined> {
  const indexes = [...pages.keys()].filter((index) => pages[index].isMostlyPictures);
  if (indexes.length === 0) return undefined;
  const engine = await loadOcrEngine(ocr);
  if (!engine) return describeUnreadPages(indexes, getOcrAdvice(ocr));
  const illegible: number[] = [];
  for (const index of indexes.slice(0, MAX_OCR_PAGES)) {
    if (!withPage(pdf, index, (page) => recognizePage(engine, pdf.pdfium, page, pages[index])))
      illegible.push(index);
    await setImmediate();
  }
  const skipped = indexes.slice(MAX_OCR_PAGES);
  if (illegible.length + skipped.length === 0) return undefined;
  return describeUnreadPages(
    [...illegible, ...skipped],
    skipped.length > 0 ? `OCR reads at most ${MAX_OCR_PAGES} pages` : 'OCR found it illegible',
  );
}

function describeUnreadPages(indexes: readonly number[], cause: string): string {
  const ranges = splitBetween(indexes, (last, index) => index > last + 1).map(({ 0: first, length }) =>
    length > 1 ? `${first + 1}–${first + length}` : first + 1,
  );
  return `has mostly pictures on ${indexes.length > 1 ? 'pages' : 'page'} ${ranges.join(', ')}, and any text in them is omitted: ${cause}`;
}
