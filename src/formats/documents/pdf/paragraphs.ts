import { parseListMarker } from '../write/blocks.js';
import type { PdfLine } from './lines.js';
import { DOT_LEADER, findWeightedMode, getRoundedSize, getTextLength, SECTION_NUMBER } from './lines.js';
import type { PdfSpan, PdfTable } from './page.js';
import { getWidth } from './page.js';
import { detectAlignedTables } from './tables/aligned.js';

export interface PdfParagraph {
  lines: PdfLine[];
  page: number;
  lastPage: number;
  /** The offset of its first line from the left edge of its column. */
  indentEm: number;
  isCode: boolean;
  /** Whether it runs in another direction than most of its page. */
  isRotated: boolean;
  /** Whether it is the first paragraph of its page, where a running header would be. */
  isPageEdge: boolean;
}

/** Lines that are read from top to bottom, such as a column. */
export interface TextFlow {
  lines: PdfLine[];
  isRotated: boolean;
}

export type PdfTableBlock = PdfTable & Pick<PdfParagraph, 'page' | 'lastPage'>;
export type PdfBlock = PdfParagraph | PdfTableBlock;

/** The dominant text style of a document. */
export interface BodyTextStyle {
  size: number;
  font: string;
  color: number;
  isBold: boolean;
  isMonospaced: boolean;
  /** The distance between baselines. */
  leadingEm: number;
}

/** The left and right edges of a column. */
interface ColumnBounds {
  left: number;
  right: number;
}

const MIN_INDENT_EM = 0.6;
const PARAGRAPH_GAP_EM = 0.22;
const MAX_CODE_GAP_EM = 2.8;
const MAX_LEADING_EM = 2.5;
const MIN_COLUMN_WIDTH_EM = 8;
/** The widest line spacing at which a sentence is followed from line to line. */
const MAX_WRAP_GAP_EM = 1.9;
const MIN_WRAPPED_LINE_LENGTH = 25;
const MIN_BODY_LINE_RATIO = 0.25;
const MAX_BODY_SIZE_RATIO = 1.6;

export const SENTENCE_END = /[.!?:。！？…]["'”’)\]⁰¹²³⁴-⁹]*$/;
const LOWERCASE_START = /^\p{Ll}/u;

export const getParagraphText = ({ lines }: PdfParagraph) =>
  lines.length === 1 ? lines[0].text : lines.map(({ text }) => text).join(' ');
export const getParagraphSize = ({ lines }: PdfParagraph) => getRoundedSize(lines[0]);

/** Tables and footnotes may outweigh the body text, so it is the largest size in which much text continues a sentence. */
function detectBodySize(lines: readonly PdfSpan[]): number {
  const commonSize = findWeightedMode(lines, getRoundedSize, getTextLength) ?? 0;
  const wrappedLines = lines.filter(
    ({ text }) => LOWERCASE_START.test(text) && text.length > MIN_WRAPPED_LINE_LENGTH,
  );
  const sizes = [...Map.groupBy(wrappedLines, getRoundedSize)]
    .filter(
      ([size, { length }]) =>
        length > Math.max(2, MIN_BODY_LINE_RATIO * wrappedLines.length) &&
        size < MAX_BODY_SIZE_RATIO * commonSize,
    )
    .map(([size]) => size);
  return Math.max(commonSize, ...sizes);
}

export function detectBodyTextStyle(flows: readonly PdfLine[][]): BodyTextStyle {
  const lines = flows
    .flat()
    .flatMap((line): PdfSpan[] => line.table?.rows.flat().flatMap(({ spans }) => spans) ?? [line]);
  const size = detectBodySize(lines);
  const bodyLines = lines.filter((line) => getRoundedSize(line) === size);
  const font = findWeightedMode(bodyLines, (line) => line.font, getTextLength) ?? '';
  const gaps = flows.flatMap((flow) =>
    flow.flatMap((line, index) => {
      const gap =
        index > 0 && getRoundedSize(line) === size
          ? (line.y - flow[index - 1].y) / line.size
          : MAX_LEADING_EM;
      return gap < MAX_LEADING_EM && line.cells.length === 1 && !SENTENCE_END.test(flow[index - 1].text)
        ? gap
        : [];
    }),
  );
  const leadingEm = findWeightedMode(gaps, (gap) => Math.round(gap * 20) / 20) ?? 1.2;
  return {
    size,
    font,
    leadingEm,
    color: findWeightedMode(bodyLines, (line) => line.color, getTextLength) ?? 0,
    isBold: findWeightedMode(bodyLines, (line) => line.isBold, getTextLength) === true,
    isMonospaced: findWeightedMode(bodyLines, (line) => line.isMonospaced, getTextLength) === true,
  };
}

/**
 * Groups the lines of each page's flows into paragraphs and tables. A paragraph may continue across columns
 * and pages.
 */
export function groupIntoBlocks(pages: readonly TextFlow[][], body: BodyTextStyle): PdfBlock[] {
  const blocks: PdfBlock[] = [];
  /** The last paragraph of the previous column. Footnotes may precede its continuation. */
  let unfinished: { paragraph: PdfParagraph; isFull: boolean } | undefined;
  pages.forEach((flows, page) => {
    for (const { lines: flow, isRotated } of flows) {
      const bounds = computeColumnBounds(flow);
      let paragraph: PdfParagraph | undefined;
      let carriedOver = unfinished;
      for (const line of detectAlignedTables(flow)) {
        if ('rows' in line) {
          blocks.push({ ...line, page, lastPage: page });
          paragraph = unfinished = undefined;
          continue;
        }
        const indentEm = (line.left - bounds.left) / line.size;
        const isCode = line.isMonospaced && !body.isMonospaced;
        const isSmall = getRoundedSize(line) < body.size;
        if (
          carriedOver &&
          !isCode &&
          resumesParagraph(line, indentEm, carriedOver.paragraph, carriedOver.isFull)
        )
          paragraph = carriedOver.paragraph;
        else if (!paragraph || !continuesParagraph(line, isCode, paragraph, bounds, body)) {
          paragraph = {
            lines: [],
            page,
            lastPage: page,
            indentEm,
            isCode,
            isRotated,
            isPageEdge: blocks.at(-1)?.page !== page,
          };
          blocks.push(paragraph);
        }
        paragraph.lines.push(line);
        paragraph.lastPage = page;
        if (!isSmall || paragraph === carriedOver?.paragraph) carriedOver = undefined;
        if (!isSmall || !unfinished || paragraph === unfinished.paragraph)
          unfinished = {
            paragraph,
            isFull: bounds.right - line.right < 2 * line.size && flow.length > 2 && !isNarrow(bounds, line),
          };
      }
    }
  });
  return blocks;
}

/** Ignores the outermost 10% of lines, because long URLs and formulas overflow the column. */
function computeColumnBounds(flow: readonly PdfLine[]): ColumnBounds {
  const outlierCount = Math.floor(flow.length / 10);
  return {
    left: flow.map(({ left }) => left).sort((a, b) => a - b)[outlierCount],
    right: Math.max(
      flow.map(({ right }) => right).sort((a, b) => b - a)[outlierCount],
      flow.find(({ table }) => table)?.right ?? Number.NEGATIVE_INFINITY,
    ),
  };
}

/**
 * In a postal address or a sidebar, the longest line defines the bounds, so reaching them does not indicate
 * wrapping.
 */
const isNarrow = ({ left, right }: ColumnBounds, { size }: PdfLine) =>
  right - left < MIN_COLUMN_WIDTH_EM * size;

function resumesParagraph(
  line: PdfLine,
  indentEm: number,
  { lines, isCode }: PdfParagraph,
  isFull: boolean,
): boolean {
  const last = lines[lines.length - 1];
  if (
    isCode ||
    getRoundedSize(line) !== getRoundedSize(last) ||
    parseListMarker(line.text) ||
    DOT_LEADER.test(last.text)
  )
    return false;
  if (SENTENCE_END.test(last.text) || line.isBold !== last.isBold) return false;
  return LOWERCASE_START.test(line.text) || (isFull && indentEm < MIN_INDENT_EM && line.font === last.font);
}

function continuesParagraph(
  line: PdfLine,
  isCode: boolean,
  paragraph: PdfParagraph,
  bounds: ColumnBounds,
  body: BodyTextStyle,
): boolean {
  const { lines } = paragraph;
  const last = lines[lines.length - 1];
  const em = line.size;
  const gap = (line.y - last.y) / em;
  if (isCode && paragraph.isCode) return gap < MAX_CODE_GAP_EM;
  const isLarge = getRoundedSize(line) > body.size;
  if (line.tag !== last.tag && [line.tag, last.tag].some((tag) => tag && 'headingLevel' in tag)) return false;
  const continuesSentence = LOWERCASE_START.test(line.text) && !SENTENCE_END.test(last.text);
  if (
    gap >
    Math.max(
      Math.max(body.leadingEm, isLarge ? 1.3 : 1.15) + PARAGRAPH_GAP_EM,
      continuesSentence ? MAX_WRAP_GAP_EM : 0,
    )
  )
    return false;
  const isShort = hasRoomForFirstWord(line, last, bounds);
  // A URL or an identifier in a monospaced font may fill one line of an ordinary paragraph.
  if (isCode || paragraph.isCode) return !paragraph.isCode && !isShort && !SENTENCE_END.test(last.text);
  if (Math.abs(line.size - last.size) > 0.08 * em || DOT_LEADER.test(last.text)) return false;
  if (
    last.cells.length > 1 &&
    (DOT_LEADER.test(line.text) || (line.cells.length > 1 && /\d$/.test(last.text)))
  )
    return false;
  const isListItem = parseListMarker(lines[0].text) !== undefined;
  const endsSentence = SENTENCE_END.test(last.text);
  if (parseListMarker(line.text) && (isListItem || endsSentence || isShort || /^[^\d*+–-]/.test(line.text)))
    return false;
  // Text beside a figure is narrower than its column.
  const localBounds = { left: last.left, right: Math.max(line.right, lines.at(-2)?.right ?? line.right) };
  const fillsLine =
    last.text.length > MIN_WRAPPED_LINE_LENGTH &&
    !LOWERCASE_START.test(lines[0].text) &&
    !hasRoomForFirstWord(line, last, localBounds);
  if (continuesSentence && (!isShort || fillsLine || getWidth(last) > getWidth(bounds) / 2)) return true;
  // A bold line above or below plain text is a heading.
  if (
    line.isBold !== last.isBold &&
    (line.isBold ? endsSentence : lines.length <= 2 && lines[0].isBold && !endsSentence)
  )
    return false;
  if (isLarge)
    return line.font === last.font && !SECTION_NUMBER.test(line.text) && (!endsSentence || !isShort);
  if (isShort) return false;
  const shift = (line.left - last.left) / em;
  // Only the first line of a paragraph is indented or outdented relative to the others.
  if (lines.length > 1 && gap > 0) return Math.abs(shift) < MIN_INDENT_EM || !(endsSentence || shift < 0);
  return shift < MIN_INDENT_EM || isListItem || !endsSentence;
}

/** Whether `last` had room for the first word of `line`, which indicates an intentional line break. */
function hasRoomForFirstWord(line: PdfLine, last: PdfLine, bounds: ColumnBounds): boolean {
  if (isNarrow(bounds, line)) return true;
  const wordLength = /^[^\s\u3000-\u9fff]*/.exec(line.text)?.[0].length ?? 0;
  const requiredWidth = ((line.right - line.left) * (wordLength + 1)) / line.text.length + line.size;
  // A block quote or an abstract is indented on both sides.
  const inset = Math.min(Math.max(Math.min(last.left, line.left) - bounds.left, 0), 4 * line.size);
  return last.right + requiredWidth < bounds.right - inset;
}
