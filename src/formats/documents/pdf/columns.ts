import type { PdfLine } from './lines.js';
import {
  findWeightedMode,
  getRoundedSize,
  getTextLength,
  groupByBaseline,
  groupIntoLines,
  splitBetween,
} from './lines.js';
import type { PdfSpan } from './page.js';

/** A newspaper column is wider than this, and most table cells are narrower. */
const MIN_TEXT_COLUMN_WIDTH_EM = 10;
const MIN_COLUMN_LINES = 3;
/** A book index has short lines, but many of them. */
const MIN_INDEX_LINES = 15;
/** Bounds the work on a map or a chart, whose labels align at many positions. */
const MAX_GUTTERS = 12;
const MAX_DEPTH = 8;
const OUTLIER_RATIO = 0.15;
const MAX_FOOTNOTE_SIZE_RATIO = 0.92;
const FOOTNOTE_START = /^[\d⁰¹²³⁴-⁹*∗†]{1,3}\.? ?[\p{L}“"]/u;

/** The rows from `start` to `end` (exclusive), divided at a gutter that no text crosses. */
interface ColumnSplit {
  start: number;
  end: number;
  left: PdfSpan[];
  right: PdfSpan[];
}

/**
 * Splits a page into text flows in reading order: the columns, and the full-width text above and below them.
 */
export function splitIntoFlows(segments: readonly PdfSpan[], depth = 0): PdfLine[][] {
  if (segments.length === 0) return [];
  const rows = groupByBaseline(segments);
  let best: ColumnSplit | undefined;
  for (const gutter of depth < MAX_DEPTH ? [...findGutters(segments), ...findStreamGutters(segments)] : [])
    for (const split of findSplitsAtGutter(gutter, rows))
      if ((!best || split.end - split.start > best.end - best.start) && isTextColumnSplit(split))
        best = split;
  if (!best) return [groupIntoLines(segments)];
  const parts = [rows.slice(0, best.start).flat(), best.left, best.right, rows.slice(best.end).flat()];
  return parts.flatMap((part) => splitIntoFlows(part, depth + 1));
}

/** Returns the x coordinates just left of where several lines start, in ascending order. */
function findGutters(segments: readonly PdfSpan[]): number[] {
  const startCounts = new Map<number, number>();
  for (const { left } of segments)
    startCounts.set(Math.floor(left), (startCounts.get(Math.floor(left)) ?? 0) + 1);
  return [...startCounts]
    .filter(([, count]) => count >= 2)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_GUTTERS)
    .map(([left]) => left - 1)
    .sort((a, b) => a - b);
}

/** Centred columns have no common edge, but the content stream jumps upwards between them. */
function findStreamGutters(segments: readonly PdfSpan[]): number[] {
  const runs = splitBetween(
    segments.toSorted((a, b) => a.order - b.order),
    (last, span) =>
      span.y < last.y - 2 * span.size ||
      span.left > last.right + span.size ||
      span.right < last.left - span.size,
  );
  return runs
    .filter(({ length }) => length >= MIN_COLUMN_LINES)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_GUTTERS / 2)
    .flatMap((run) => [
      run.reduce((min, { left }) => Math.min(min, left), run[0].left) - 1,
      run.reduce((max, { right }) => Math.max(max, right), run[0].right) + 1,
    ]);
}

/** Moves the footnotes at the bottom of each column after the text of all the columns. */
export function moveFootnotesToEnd(flows: readonly PdfLine[][]): PdfLine[][] {
  if (flows.length < 2) return [...flows];
  const footnotes: PdfLine[][] = [];
  const texts = flows.map((lines) => {
    const maxSize =
      MAX_FOOTNOTE_SIZE_RATIO *
      (findWeightedMode(lines.slice(0, MIN_INDEX_LINES), getRoundedSize, getTextLength) ?? 0);
    const start = lines.findLastIndex(({ size, table }) => size > maxSize || table) + 1;
    if (start === 0 || !FOOTNOTE_START.test(lines[start]?.text ?? '')) return lines;
    footnotes.push(lines.slice(start));
    return lines.slice(0, start);
  });
  return [...texts, ...footnotes];
}

function findSplitsAtGutter(gutter: number, rows: readonly PdfSpan[][]): ColumnSplit[] {
  const splits: ColumnSplit[] = [];
  let split: ColumnSplit | undefined;
  rows.forEach((row, index) => {
    if (row.some(({ left, right }) => left < gutter && right > gutter)) {
      split = undefined;
      return;
    }
    if (!split || startsNewSplit(row, split, gutter)) {
      split = { start: index, end: index, left: [], right: [] };
      splits.push(split);
    }
    split.end = index + 1;
    for (const span of row) (span.left < gutter ? split.left : split.right).push(span);
  });
  return splits;
}

/** A short line below both columns crosses no gutter, but follows the second column in the content stream. */
function startsNewSplit(row: readonly PdfSpan[], { left, right }: ColumnSplit, gutter: number): boolean {
  const [lastLeft, lastRight] = [left.at(-1), right.at(-1)];
  if (!lastLeft || !lastRight || right.length < MIN_COLUMN_LINES || lastLeft.order > right[0].order)
    return false;
  return row.some((span) => span.left < gutter && span.order > lastRight.order);
}

/**
 * Distinguishes text columns, which are read one after the other, from table columns, which are read row by
 * row.
 */
function isTextColumnSplit({ left, right }: ColumnSplit): boolean {
  if (Math.min(left.length, right.length) < 2 || Math.max(left.length, right.length) < MIN_COLUMN_LINES)
    return false;
  // The alignment in a code listing is part of the code.
  if (
    [left, right].every((spans) => spans.every(({ isMonospaced }) => isMonospaced)) &&
    left.length < MIN_INDEX_LINES * 2 &&
    !isParagraphText(right)
  )
    return false;
  const getMiddleOrder = (spans: readonly PdfSpan[]) => spans[spans.length >> 1].order;
  const [first, second] = getMiddleOrder(left) < getMiddleOrder(right) ? [left, right] : [right, left];
  // A few lines, such as a caption or a footer, may be anywhere in the content stream.
  const secondStartOrder = second.map(({ order }) => order).sort((a, b) => a - b)[
    Math.floor(second.length * OUTLIER_RATIO)
  ];
  const isColumnMajor =
    computeMatchRatio(first, ({ order }) => order < secondStartOrder) >= 1 - OUTLIER_RATIO;
  if (!isColumnMajor) return isParagraphText(left) && isParagraphText(right);
  const baselines = new Set(left.map(({ y }) => Math.round(y)));
  const isAligned = computeMatchRatio(right, ({ y }) => baselines.has(Math.round(y))) > 0.8;
  const isIndex =
    left.length >= MIN_INDEX_LINES && computeMatchRatio(right, ({ text }) => /^\p{L}/u.test(text)) > 0.5;
  return !isAligned || isIndex || (computeWideLineRatio(left) > 0.5 && computeWideLineRatio(right) > 0.5);
}

/** Whether the lines are wide, closely spaced and break in mid-sentence. */
function isParagraphText(spans: readonly PdfSpan[]): boolean {
  const continuesSentence = (span: PdfSpan, index: number) =>
    index > 0 && span.y - spans[index - 1].y < 1.7 * span.size && /^[\p{Ll}\p{Lo}]/u.test(span.text);
  return (
    spans.length > 2 * MIN_COLUMN_LINES &&
    computeWideLineRatio(spans) > 0.8 &&
    computeMatchRatio(spans, continuesSentence) > 0.6
  );
}

/** Returns the fraction of the total width that is in spans at least `MIN_TEXT_COLUMN_WIDTH_EM` wide. */
function computeWideLineRatio(spans: readonly PdfSpan[]): number {
  let wideWidth = 0;
  let totalWidth = 0;
  for (const { left, right, size } of spans) {
    totalWidth += right - left;
    if (right - left >= MIN_TEXT_COLUMN_WIDTH_EM * size) wideWidth += right - left;
  }
  return wideWidth / totalWidth;
}

function computeMatchRatio(
  spans: readonly PdfSpan[],
  predicate: (span: PdfSpan, index: number) => boolean,
): number {
  return spans.filter(predicate).length / spans.length;
}
