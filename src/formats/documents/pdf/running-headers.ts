import { groupByBaseline } from './lines.js';
import type { PdfSpan } from './page.js';

/** The maximum number of lines in a header or footer. */
const MAX_HEADER_LINES = 3;
/** Baseline distances: one that always separates a header from the body, and the smallest that can. */
const CERTAIN_GAP_EM = 2.6;
const MIN_GAP_EM = 1.6;
/** Relative to the body text. Slides repeat their titles, which are larger and must be kept. */
const MAX_FONT_SIZE_RATIO = 1.2;
const UNSEPARATED_ROW_WEIGHT = 0.5;
const PAGE_NUMBER = /^(?:page |[-–—] ?)?(\d{1,4}|[ivx]{1,6})(?: ?[-–—]| ?(?:of|\/) ?\d+)?$/i;

interface HeaderCandidate {
  spans: PdfSpan[];
  page: number;
  text: string;
  /** Its quantized vertical position on the page. */
  yBucket: number;
}

/**
 * Finds running headers, footers and page numbers: lines at the top or bottom of a page that repeat on other
 * pages.
 */
export function findHeadersAndFooters(
  pages: readonly (readonly PdfSpan[])[],
  bodySize: number,
): Set<PdfSpan> {
  const candidates: HeaderCandidate[] = [];
  const outermost: HeaderCandidate[] = [];
  pages.forEach((segments, page) => {
    const rows = groupByBaseline(segments);
    const createCandidate = (spans: PdfSpan[]) => ({
      spans,
      page,
      text: spans
        .toSorted((a, b) => a.order - b.order)
        .map(({ text }) => text)
        .join(' '),
      yBucket: Math.round(spans[0].y / 3),
    });
    const edges = new Set([...findEdgeRows(rows, bodySize), ...findEdgeRows(rows.toReversed(), bodySize)]);
    for (const row of edges) candidates.push(createCandidate(row));
    for (const row of [rows[0], rows.at(-1)])
      if (row && !edges.has(row)) outermost.push(createCandidate(row));
  });
  const counts = new Map<string, number>();
  for (const key of candidates.flatMap(getMatchKeys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  // On a full page, the body may come close to a header that is well separated on other pages.
  for (const key of outermost.flatMap(getMatchKeys))
    if (counts.has(key)) counts.set(key, (counts.get(key) ?? 0) + UNSEPARATED_ROW_WEIGHT);
  const minOccurrences = pages.length > 5 ? 3 : 2;
  const isRepeated = (candidate: HeaderCandidate) =>
    getMatchKeys(candidate).some((key) => (counts.get(key) ?? 0) >= minOccurrences);

  // A header that names a short chapter never repeats, but has the same position as the other headers.
  const votes = new Map<number, number>();
  for (const candidate of candidates)
    votes.set(candidate.yBucket, (votes.get(candidate.yBucket) ?? 0) + (isRepeated(candidate) ? 1 : -2));
  const isHeaderOrFooter = (candidate: HeaderCandidate) =>
    (votes.get(candidate.yBucket) ?? 0) > pages.length / 4 ||
    (isRepeated(candidate) && (votes.get(candidate.yBucket) ?? 0) > -pages.length / 4) ||
    isPageNumber(candidate);
  const unseparatedHeaders = outermost.filter(
    (candidate) => isRepeated(candidate) && isHeaderOrFooter(candidate),
  );
  const headerSpans = new Set(
    [...candidates.filter(isHeaderOrFooter), ...unseparatedHeaders].flatMap(({ spans }) => spans),
  );
  // If the pages are identical, as with labels, the repeated text is the only content.
  return headerSpans.size < pages.flat().length ? headerSpans : new Set();
}

/**
 * Finds watermarks and margin notices among the rotated spans in `pages`: text that is the same on most
 * pages.
 */
export function findWatermarks(pages: readonly (readonly PdfSpan[])[]): PdfSpan[] {
  const counts = new Map<string, number>();
  for (const spans of pages)
    for (const text of new Set(spans.map((span) => span.text))) counts.set(text, (counts.get(text) ?? 0) + 1);
  return pages.flat().filter(({ text }) => (counts.get(text) ?? 0) > Math.max(1, pages.length / 2));
}

/**
 * Returns the leading rows if a gap separates them from the rest. The header row of a multi-page table has no
 * such gap.
 */
function findEdgeRows(rows: readonly PdfSpan[][], bodySize: number): PdfSpan[][] {
  const getGapAfter = (index: number) =>
    rows[index + 1] ? Math.abs(rows[index + 1][0].y - rows[index][0].y) : undefined;
  for (let index = 0; index < Math.min(rows.length, MAX_HEADER_LINES); index++) {
    if (rows[index].some(({ size }) => size > MAX_FONT_SIZE_RATIO * bodySize)) break;
    const gap = getGapAfter(index) ?? Number.POSITIVE_INFINITY;
    const nextGap = getGapAfter(index + 1) ?? 0;
    const isTableRow =
      rows[index].length > 1 && rows[index].length === rows[index + 1]?.length && gap < 1.25 * nextGap;
    if (
      !isTableRow &&
      gap > Math.min(CERTAIN_GAP_EM * bodySize, Math.max(MIN_GAP_EM * bodySize, 1.25 * nextGap))
    )
      return rows.slice(0, index + 1);
  }
  return [];
}

/**
 * Lines share a key if they are equal, or if they contain a number at the same offset from the page number.
 */
function getMatchKeys({ text, page, yBucket }: HeaderCandidate): string[] {
  const toPageOffset = (number: string) => `#${Number(number) - page}`;
  const numbers = Array.from(text.matchAll(/\d+/g)).slice(-4);
  const offsetKeys = numbers.map(
    ({ 0: number, index }) => text.slice(0, index) + toPageOffset(number) + text.slice(index + number.length),
  );
  const edgeNumberKeys = [/^\d+(?= )/.exec(text), / (\d+)$/.exec(text)].flatMap((end) =>
    end ? toPageOffset(end[0]) : [],
  );
  return [...new Set([text, ...offsetKeys, ...edgeNumberKeys])].map((key) => `${yBucket} ${key}`);
}

function isPageNumber({ text, page }: HeaderCandidate): boolean {
  const number = PAGE_NUMBER.exec(text)?.[1];
  return number !== undefined && (/^[ivx]/.test(number) || Number(number) === page + 1);
}
