import type { PdfLine } from '../lines.js';
import { CAPTION, groupIntoLines, splitBetween } from '../lines.js';
import type { Box, Interval, PdfSpan, Ruling, Rulings } from '../page.js';
import { containsSpan, createEmptyBox, extendBox, getMiddleY, getWidth, overlaps } from '../page.js';
import { RULING_TOLERANCE_POINTS } from '../rulings.js';
import { findAlignedColumns } from './columns.js';
import { getLineCells } from './grid.js';

const MIN_RULE_LENGTH_POINTS = 50;
/** The height of a row that has only a label. A caption or a heading between two tables has more space. */
const MAX_LABEL_HEIGHT_EM = 2.4;
const MAX_LABEL_WIDTH_RATIO = 0.6;
const MAX_INDENT_EM = 3;
const MIN_PROSE_LINES = 10;
const MIN_PROSE_WIDTH_EM = 14;
const MAX_OPEN_ROW_GAP_EM = 2.5;

const touches = (a: Ruling, b: Ruling) =>
  a.position > b.start - RULING_TOLERANCE_POINTS && a.position < b.end + RULING_TOLERANCE_POINTS;

/** Returns the bounds of each connected set of horizontal and vertical rulings, smallest first. */
export function findFrames({ horizontal, vertical }: Rulings): Box[] {
  const frames: Box[] = [];
  const unvisited = [new Set(horizontal), new Set(vertical)];
  for (const first of unvisited[0]) {
    const frame = createEmptyBox();
    const queue: [Ruling, axis: number][] = [[first, 0]];
    unvisited[0].delete(first);
    for (const [ruling, axis] of queue) {
      for (const along of [ruling.start, ruling.end])
        if (axis === 0) extendBox(frame, along, ruling.position);
        else extendBox(frame, ruling.position, along);
      for (const other of unvisited[1 - axis])
        if (touches(ruling, other) && touches(other, ruling) && unvisited[1 - axis].delete(other))
          queue.push([other, 1 - axis]);
    }
    // A plain rectangle has four.
    if (queue.length > 4 || (queue.length > 2 && queue.filter(([, axis]) => axis === 1).length === 1))
      frames.push(frame);
  }
  return frames.sort((a, b) => getWidth(a) * (a.bottom - a.top) - getWidth(b) * (b.bottom - b.top));
}

/** Returns the regions in which horizontal rulings of the same extent enclose rows of cells. */
export function findRuledBands(horizontal: readonly Ruling[], segments: readonly PdfSpan[]): Box[] {
  const groups: Ruling[][] = [];
  const isNear = (a: number, b: number) => Math.abs(a - b) < 2 * RULING_TOLERANCE_POINTS;
  for (const ruling of horizontal.filter(({ start, end }) => end - start > MIN_RULE_LENGTH_POINTS)) {
    const group = groups.find(([{ start, end }]) => isNear(start, ruling.start) && isNear(end, ruling.end));
    if (group) group.push(ruling);
    else groups.push([ruling]);
  }
  return groups
    .filter(({ length }) => length > 1)
    .flatMap((group) => findTabularRuns(group, segments))
    .sort((a, b) => getWidth(b) - getWidth(a));
}

interface Band extends Box {
  lines: PdfLine[];
}

/** Vertically centred cells share no baseline, but stand beside the next or the previous line. */
function hasCells(line: PdfLine, index: number, lines: readonly PdfLine[]): boolean {
  const isBeside = (other: PdfLine | undefined) =>
    other !== undefined && !overlaps(line, other) && Math.abs(other.y - line.y) < line.size;
  return line.cells.length > 1 || isBeside(lines[index - 1]) || isBeside(lines[index + 1]);
}

const findLines = (box: Box, segments: readonly PdfSpan[]) =>
  groupIntoLines(segments.filter((segment) => containsSpan(box, segment)));

function findTabularRuns(rulings: readonly Ruling[], allSegments: readonly PdfSpan[]): Box[] {
  const [left, right] = [
    rulings[0].start - RULING_TOLERANCE_POINTS,
    rulings[0].end + RULING_TOLERANCE_POINTS,
  ];
  const segments = allSegments.filter((segment) => overlaps(segment, { left, right }));
  const bands = rulings.slice(1).map(({ position: bottom }, index): Band => {
    const box = { left, right, top: rulings[index].position, bottom };
    return { ...box, lines: findLines(box, segments) };
  });
  const tabularBands = new Set(bands.filter(isTabularBand));
  return splitBetween(bands, (last, band) => !tabularBands.has(last) || !tabularBands.has(band)).flatMap(
    (run) => {
      const first = run.findIndex(({ lines }) => lines.some(hasCells));
      if (first < 0 || !tabularBands.has(run[0])) return [];
      // A form has a header and labels, but no values.
      const last = run.findLastIndex(
        ({ lines }, index) => lines.some(hasCells) || (index === first + 1 && lines.length > 1),
      );
      return { left, right, top: run[first].top, bottom: run[last].bottom };
    },
  );
}

function isTabularBand(band: Band): boolean {
  const { lines, top, bottom } = band;
  if (lines.length === 0) return bottom - top < 4 * RULING_TOLERANCE_POINTS;
  if (
    lines.some(
      ({ text, left, right, size }) =>
        CAPTION.test(text) || left < band.left - size || right > band.right + size,
    )
  )
    return false;
  const rowCount = lines.filter(hasCells).length;
  const fullLineCount = lines.filter(
    (line) =>
      line.cells.length === 1 &&
      line.left < band.left + MAX_INDENT_EM * line.size &&
      getWidth(line) > MAX_LABEL_WIDTH_RATIO * getWidth(band),
  ).length;
  if (rowCount > 0) return fullLineCount <= rowCount / 2 && !isProse(lines);
  return fullLineCount === 0 && bottom - top < (lines.length + 0.2) * MAX_LABEL_HEIGHT_EM * lines[0].size;
}

/** Whether `lines` are columns of running text. */
export function isProse(lines: readonly PdfLine[]): boolean {
  const rows = lines.filter(hasCells);
  const isWide = (cell: PdfSpan) => getWidth(cell) > MIN_PROSE_WIDTH_EM * cell.size;
  return (
    lines.length >= MIN_PROSE_LINES &&
    rows.filter(({ cells }) => isWide(cells[0])).length > 0.6 * rows.length &&
    getLineCells(lines).filter(isWide).length > 0.6 * getLineCells(lines).length
  );
}

/** Extends `region` to a header above its first ruling, and to rows below its last. */
export function includeOpenRows(region: Box, segments: readonly PdfSpan[]): Box {
  const columns = findAlignedColumns(findLines(region, segments));
  if (columns.length < 2) return region;
  const linesAbove = findLines({ ...region, top: Number.NEGATIVE_INFINITY, bottom: region.top }, segments);
  const linesBelow = findLines({ ...region, top: region.bottom, bottom: Number.POSITIVE_INFINITY }, segments);
  return {
    ...region,
    top: findOpenEdge(region.top, linesAbove.reverse(), columns),
    bottom: findOpenEdge(region.bottom, linesBelow, columns),
  };
}

/** Returns `edge`, moved past those of `outerLines` (nearest first) that fit `columns`. */
function findOpenEdge(edge: number, outerLines: readonly PdfLine[], columns: readonly Interval[]): number {
  const fitting: PdfLine[] = [];
  for (const line of outerLines) {
    const gap = Math.abs(
      getMiddleY(line) - (fitting.length > 0 ? getMiddleY(fitting[fitting.length - 1]) : edge),
    );
    const fits = line.cells.every((cell) => columns.filter((column) => overlaps(column, cell)).length <= 1);
    if (!fits || gap > MAX_OPEN_ROW_GAP_EM * line.size || CAPTION.test(line.text)) break;
    fitting.push(line);
  }
  const lastRow = fitting.findLastIndex(
    (line, index) => hasCells(line, index, fitting) && line.cells.length >= columns.length / 2,
  );
  if (lastRow < 0 || !fitting.slice(0, 3).some(hasCells)) return edge;
  const last = fitting.findLast((line, index) => index <= lastRow || line.left > columns[0].right) as PdfLine;
  return getMiddleY(last) + Math.sign(getMiddleY(last) - edge) * 0.5 * last.size;
}
