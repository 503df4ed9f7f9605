import { toComparisonKey } from '../../../core/metadata/text.js';
import { CAPTION, CHAPTER_LABEL, DOT_LEADER } from './lines.js';
import type { PdfBlock, PdfParagraph } from './paragraphs.js';
import { getParagraphSize, getParagraphText } from './paragraphs.js';

const MIN_TITLE_SIZE_RATIO = 1.12;
/** A first page with at most this many blocks and no body paragraph is a cover. */
const MAX_COVER_BLOCKS = 8;
/** A letterhead or the name of a journal may precede the title. A section heading follows more text. */
const MAX_PREAMBLE_LENGTH = 200;

const INNER_TEXT = /^\d{1,3}(?: |$)|\D \d{1,3}$|\p{Ll}{3} \p{Ll}+[.:]$/u;

/**
 * Returns the paragraph near the start that has the declared title. Otherwise returns the largest of `candidates`,
 * if it is near the start, and the first page is a cover or no other heading is as large.
 */
export function findTitle(
  candidates: readonly PdfParagraph[],
  blocks: readonly PdfBlock[],
  bodySize: number,
  declaredTitle = '',
): PdfParagraph | undefined {
  const firstPage = blocks.filter(({ page }) => page === blocks[0].page);
  const paragraphs = firstPage.filter((block) => 'lines' in block);
  let preambleLength = 0;
  const leading = paragraphs.filter((paragraph) => {
    const isLeading = preambleLength <= MAX_PREAMBLE_LENGTH;
    preambleLength += getParagraphText(paragraph).length;
    return isLeading;
  });
  const declaredKey = toComparisonKey(declaredTitle);
  const declared = leading.filter(
    (paragraph) => declaredKey && toComparisonKey(getParagraphText(paragraph)) === declaredKey,
  );
  if (declared.length > 0) return declared.find((paragraph) => candidates.includes(paragraph)) ?? declared[0];

  const hasTableOfContents =
    'rows' in (blocks[1] ?? {}) ||
    paragraphs.some(({ lines }) => lines[0].cells.length > 1 || DOT_LEADER.test(lines[0].text));
  const isCover =
    !hasTableOfContents &&
    paragraphs.length <= MAX_COVER_BLOCKS &&
    paragraphs.every(({ lines }) => lines.length <= 2);
  const [first, second] = candidates
    .filter(({ page }) => !isCover || page === blocks[0].page)
    .sort((a, b) => getParagraphSize(b) - getParagraphSize(a));
  if (
    !(isCover ? paragraphs : leading).includes(first) ||
    getParagraphSize(first) < MIN_TITLE_SIZE_RATIO * bodySize
  )
    return undefined;
  // After a sentence, a caption, a page number or a chapter label, it is the heading of a part of a work.
  const preamble =
    isCover && blocks.length > firstPage.length
      ? []
      : paragraphs.slice(0, paragraphs.indexOf(first)).map(getParagraphText);
  if (preamble.some((text) => [INNER_TEXT, CAPTION, CHAPTER_LABEL].some((pattern) => pattern.test(text))))
    return undefined;
  const isNumbered = /^\d(?:\.\d)*\.? /.test(getParagraphText(first));
  const isTied = second && getParagraphSize(second) === getParagraphSize(first);
  return isNumbered || isTied ? undefined : first;
}
