import { parseListMarker } from '../write/blocks.js';
import type { PdfSpan, Ruling } from './page.js';
import { getMiddleY, hasRulingBetween } from './page.js';

/** Text on one baseline. `size` and `font` are those of its dominant span. */
export interface PdfLine extends PdfSpan {
  /** Its segments between wide gaps. In a table row, these are the cells. */
  cells: PdfSpan[];
}

const WORD_GAP_EM = 0.15;
/** Italic letters overhang a space character, so that little of it remains. */
const MIN_SPACE_EM = 0.02;
/** TeX separates page columns by one em, and table columns by slightly more. */
const CELL_GAP_EM = 0.85;
/** Superscripts rise less than this, and the next line is further away. */
const BASELINE_TOLERANCE_EM = 0.5;
const MAX_JUSTIFIED_GAP_EM = 4;
const MAX_SYMBOL_RISE_EM = 1.5;
const MIN_SUPERSCRIPT_RISE_EM = 0.2;
const MAX_SCRIPT_SIZE_RATIO = 0.85;
const MAX_SCRIPT_RISE_EM = 0.85;
const MAX_SCRIPT_LENGTH = 3;

const SUPERSCRIPT_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** TeX outputs an accent and its letter as two characters. */
const SPACING_ACCENT = /([¨´ˆ˜ˇ])([aceinorsuyzı])/gi;
const COMBINING_ACCENTS: Readonly<Record<string, string>> = {
  '¨': '\u0308',
  '´': '\u0301',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
};

export const ALPHANUMERIC = /[\p{L}\p{N}]/u;
/** The dots before a page number in a table of contents. */
export const DOT_LEADER = /(?: ?\.){5,200} ?(?=[\divx]+$)/;
export const CAPTION =
  /^(?:fig(?:ure|\.)?|table|listing|diagram|chart|exhibit|abbildung|tabelle) ?[A-Z]?[.-]?\d/i;
export const CHAPTER_LABEL = /^(?:chapter|part|section|appendix|unit|kapitel|chapitre) [\dA-Z]{1,4}\b/i;
export const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.))(?:\.\d{1,2})*\.?(?= |$)/;

/** Joins spans that are adjacent both in the content stream and on the page. */
export function joinIntoSegments(spans: readonly PdfSpan[], vertical: readonly Ruling[] = []): PdfSpan[] {
  const segments: PdfSpan[][] = [];
  spans.forEach((span, index) => {
    const segment = segments.at(-1);
    if (
      segment &&
      continuesSegment(span, spans[index - 1], segment[0]) &&
      !hasBorderBetween(spans[index - 1], span, vertical)
    )
      segment.push(span);
    else segments.push([span]);
  });
  const rows = splitBetween(
    segments.map(joinSpans),
    (last, span) => span.y !== last.y || span.left < last.right || hasBorderBetween(last, span, vertical),
  );
  return rows.flatMap((row) => (isJustifiedLine(row) ? joinSpans(row) : row));
}

/** Justification in a narrow column spaces words as widely as table cells, but with equal gaps. */
function isJustifiedLine(words: readonly PdfSpan[]): boolean {
  if (words.length < 3 || words.some(({ text }) => text.includes(' '))) return false;
  const gaps = words.slice(1).map(({ left, size }, index) => (left - words[index].right) / size);
  const isEven = gaps.every((gap) => gap < MAX_JUSTIFIED_GAP_EM && Math.abs(gap - gaps[0]) < WORD_GAP_EM);
  return isEven && words.some(({ text }) => /^\p{Ll}{2}/u.test(text));
}

function continuesSegment(span: PdfSpan, last: PdfSpan, first: PdfSpan): boolean {
  const em = Math.max(last.size, span.size);
  if (hasCellGap(last, span) || span.left < last.left - em) return false;
  const rise = Math.min(Math.abs(span.y - last.y), Math.abs(span.y - first.y));
  // Large brackets and operators in a formula are positioned well above its baseline.
  const isMathSymbol =
    Math.min(span.size, last.size) > MAX_SCRIPT_SIZE_RATIO * em &&
    span.left > last.right - WORD_GAP_EM * em &&
    !(ALPHANUMERIC.test(span.text) && ALPHANUMERIC.test(last.text));
  return rise <= (isMathSymbol ? MAX_SYMBOL_RISE_EM : BASELINE_TOLERANCE_EM) * em;
}

/** Groups segments into lines by baseline, from top to bottom. */
export function groupIntoLines(segments: readonly PdfSpan[], vertical: readonly Ruling[] = []): PdfLine[] {
  return groupByBaseline(segments).map((row) => {
    const cells = splitBetween(
      row.sort((a, b) => a.left - b.left),
      (last, span) => hasCellGap(last, span) || hasBorderBetween(last, span, vertical),
    ).map(joinSpans);
    const isLabel =
      cells.length === 2 &&
      SECTION_NUMBER.exec(cells[0].text)?.[0] === cells[0].text &&
      /^\D/.test(cells[1].text);
    const isBullet =
      cells.length > 1 && parseListMarker(`${cells[0].text} x`)?.length === cells[0].text.length + 1;
    const line = joinSpans(cells);
    if (cells.length > 1 && DOT_LEADER.test(line.text)) return { ...line, cells: [line] };
    return {
      ...line,
      cells:
        (isLabel || isBullet) && !hasBorderBetween(cells[0], cells[1], vertical)
          ? [joinSpans(cells.slice(0, 2)), ...cells.slice(2)]
          : cells,
    };
  });
}

export function groupByBaseline(segments: readonly PdfSpan[]): PdfSpan[][] {
  const rows: PdfSpan[][] = [];
  let main: PdfSpan | undefined;
  for (const span of segments.toSorted((a, b) => a.y - b.y)) {
    // A drop cap, or a heading in the next column, must not merge two lines.
    const em = main ? Math.min(Math.max(main.size, span.size), 1.5 * Math.min(main.size, span.size)) : 0;
    const isScript =
      main && main.text.length <= MAX_SCRIPT_LENGTH && main.size < MAX_SCRIPT_SIZE_RATIO * span.size;
    if (
      main &&
      !main.table &&
      !span.table &&
      span.y - main.y <= (isScript ? MAX_SCRIPT_RISE_EM : BASELINE_TOLERANCE_EM) * em
    ) {
      rows[rows.length - 1].push(span);
      if (span.text.length > main.text.length) main = span;
    } else {
      rows.push([span]);
      main = span;
    }
  }
  return rows;
}

const hasCellGap = (last: PdfSpan, span: PdfSpan) =>
  span.left - last.right > CELL_GAP_EM * Math.max(last.size, span.size);

/** Whether two spans on one line are in different cells of a tagged or ruled table. */
function hasBorderBetween(last: PdfSpan, span: PdfSpan, vertical: readonly Ruling[]): boolean {
  if (last.tag && span.tag && last.tag !== span.tag) return true;
  return (
    span.left - last.right > WORD_GAP_EM * span.size &&
    hasRulingBetween(vertical, last.right - 1, span.left + 1, getMiddleY(span))
  );
}

/** Splits `items` between each adjacent pair for which `isBoundary` is true. */
export function splitBetween<Item>(
  items: readonly Item[],
  isBoundary: (last: Item, item: Item) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  items.forEach((item, index) => {
    if (index === 0 || isBoundary(items[index - 1], item)) groups.push([item]);
    else groups[groups.length - 1].push(item);
  });
  return groups;
}

function joinSpans(spans: readonly PdfSpan[]): PdfSpan {
  if (spans.length === 1 && spans[0].text.search(SPACING_ACCENT) < 0) return spans[0];
  const getWeight = ({ text, size }: PdfSpan) => (ALPHANUMERIC.test(text) ? text.length * size * size : 0);
  const main = spans.reduce((heaviest, span) => (getWeight(span) > getWeight(heaviest) ? span : heaviest));
  let text = '';
  let last: PdfSpan | undefined;
  let right = Number.NEGATIVE_INFINITY;
  for (const span of spans) {
    // Skips overprinted text, which simulates bold.
    if (span.text === last?.text && Math.abs(span.left - last.left) < WORD_GAP_EM * span.size) continue;
    if (
      last &&
      span.left - right > (span.followsSpace ? MIN_SPACE_EM : WORD_GAP_EM) * Math.min(span.size, last.size)
    )
      text += ' ';
    const isSuperscript =
      span.size < MAX_SCRIPT_SIZE_RATIO * main.size && main.y - span.y > MIN_SUPERSCRIPT_RISE_EM * main.size;
    text +=
      isSuperscript && /^[\d,]+$/.test(span.text)
        ? span.text.replace(/\d/g, (digit) => SUPERSCRIPT_DIGITS[+digit])
        : span.text;
    right = Math.max(right, span.right);
    last = span;
  }
  const isMonospaced =
    main.isMonospaced && spans.every((span) => span.isMonospaced || /^\P{ASCII}$/u.test(span.text));
  const isBold =
    main.isBold &&
    spans.every(
      ({ isBold, text, size }, index) =>
        isBold || size < main.size || !(index === 0 ? /\p{L}{2}/u : /\p{L}{2}|\d/u).test(text),
    );
  const { left, followsSpace } = spans[0];
  return { ...main, text: composeAccents(text), left, right, isBold, isMonospaced, followsSpace };
}

function composeAccents(text: string): string {
  return text.replace(SPACING_ACCENT, (pair, accent, letter) => {
    // An acute accent is also typed in place of an apostrophe.
    const composed = /^´[sS]/.test(pair)
      ? pair
      : `${letter.replace('ı', 'i')}${COMBINING_ACCENTS[accent]}`.normalize();
    return composed.length === 1 ? composed : pair;
  });
}

/** Returns the value with the greatest total weight. */
export function findWeightedMode<Item, Value>(
  items: readonly Item[],
  getValue: (item: Item) => Value,
  getWeight: (item: Item) => number = () => 1,
): Value | undefined {
  const weights = new Map<Value, number>();
  let mode: Value | undefined;
  let maxWeight = 0;
  for (const item of items) {
    const value = getValue(item);
    const weight = (weights.get(value) ?? 0) + getWeight(item);
    weights.set(value, weight);
    if (weight > maxWeight) [mode, maxWeight] = [value, weight];
  }
  return mode;
}

/** Rounds the font size to half a point, because smaller differences are unintentional. */
export const getRoundedSize = ({ size }: PdfSpan) => Math.round(size * 2) / 2;
export const getTextLength = ({ text }: PdfSpan) => text.length;
