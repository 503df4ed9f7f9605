import type { PdfLine } from '../lines.js';
import { groupIntoLines, splitBetween } from '../lines.js';
import type { Box, Interval, PdfSpan, PdfTable, Ruling, Rulings } from '../page.js';
import { getMiddleY, getWidth, hasRulingBetween } from '../page.js';
import { RULING_TOLERANCE_POINTS } from '../rulings.js';
import { findAlignedColumns, findColumnRange } from './columns.js';
import { computeFillRatio, Grid, getLineCells, hasFullHeader, isTableOfContents } from './grid.js';
import { isProse } from './regions.js';
import { isNumeric, splitIntoRows } from './rows.js';

/** Closer rulings are a double line, or the padding of a shaded cell. */
const MIN_CELL_POINTS = 7;
/** Shorter vertical rulings, relative to the region, are the bars of a chart or decoration. */
const MIN_COLUMN_RULING_RATIO = 0.4;
const MIN_FILL_RATIO = 0.5;
const MAX_HEADER_LINES = 5;
const MIN_SINGLE_COLUMN_ROWS = 4;

const MAX_WRAP_GAP_EM = 1.5;

/** A range of coordinates between two rulings. */
type Slot = [start: number, end: number];

/** Builds the table in `region` from its rulings and, where those are missing, from the alignment of its text. */
export function buildRuledTable(
  region: Box,
  segments: readonly PdfSpan[],
  rulings: Rulings,
): PdfTable | undefined {
  const vertical = clipRulings(rulings.vertical, [region.left, region.right], [region.top, region.bottom]);
  const columnSlots = findSlots(
    vertical,
    [region.left, region.right],
    (group) => sumLengths(group) > MIN_COLUMN_RULING_RATIO * (region.bottom - region.top),
  );
  const isAtColumnEdge = (x: number) =>
    columnSlots.flat().some((edge) => Math.abs(edge - x) < MIN_CELL_POINTS);
  // Underlines are the rulings that end inside a cell.
  const horizontal = clipRulings(
    rulings.horizontal,
    [region.top, region.bottom],
    [region.left, region.right],
  ).filter(
    ({ start, end }) =>
      (isAtColumnEdge(start) && isAtColumnEdge(end) && !isUnderline(start, end)) ||
      end - start > 0.7 * getWidth(region),
  );
  function isUnderline(start: number, end: number) {
    return columnSlots.some(([left, right]) => start > left + 2 && end < right - 2);
  }
  const rowSlots = findSlots(horizontal, [region.top, region.bottom], () => true);
  const isLattice = columnSlots.length > 1;
  const bands = groupBySlot(segments, rowSlots, getMiddleY)
    .filter(({ length }) => length > 0)
    .map((band) => groupIntoLines(band, vertical));
  const lines = bands.flat();
  if (
    lines.length < 2 ||
    (!hasRulingBetween(vertical, region.right - MIN_CELL_POINTS, region.right + 1, getMiddleY(lines[0])) &&
      isTableOfContents(lines)) ||
    (bands.length < 3 && bands.some(isProse))
  )
    return undefined;

  const columns = isLattice
    ? columnSlots.flatMap((slot) => splitColumn(slot, segments))
    : findAlignedColumns(lines);
  const rows = splitBands(bands, columns, isLattice);
  const grid = new Grid(rows.map(getLineCells), columns);
  if (isLattice) mergeUnruledCells(grid, rows, columns, { horizontal, vertical });
  const table = grid.toTable();
  if (rows.length < 2) return undefined;
  if (columns.length < 2) {
    const isBoxedList =
      vertical.length > 1 && bands.length === rowSlots.length && lines.length < 2 * bands.length;
    return isBoxedList &&
      bands.length >= MIN_SINGLE_COLUMN_ROWS &&
      lines[0].font !== lines[lines.length - 1].font
      ? table
      : undefined;
  }
  // The gridlines of a chart enclose little text. So does a blank form, but it has a header.
  return hasFullHeader(table) ||
    (computeFillRatio(table) * bands.length) / rowSlots.length >= MIN_FILL_RATIO + (isLattice ? 0 : 0.15)
    ? table
    : undefined;
}

const sumLengths = (rulings: readonly Ruling[]) =>
  rulings.reduce((sum, { start, end }) => sum + end - start, 0);

function clipRulings(rulings: readonly Ruling[], [from, to]: Slot, [start, end]: Slot): Ruling[] {
  return rulings
    .filter(
      ({ position }) => position > from - RULING_TOLERANCE_POINTS && position < to + RULING_TOLERANCE_POINTS,
    )
    .map((ruling) => ({
      position: ruling.position,
      start: Math.max(ruling.start, start),
      end: Math.min(ruling.end, end),
    }))
    .filter((ruling) => ruling.end - ruling.start > RULING_TOLERANCE_POINTS);
}

/** Divides a range at each group of adjacent rulings for which `isDivider` is true. */
function findSlots(
  rulings: readonly Ruling[],
  [from, to]: Slot,
  isDivider: (group: Ruling[]) => boolean,
): Slot[] {
  const dividers = splitBetween(
    rulings,
    (last, ruling) => ruling.position - last.position > RULING_TOLERANCE_POINTS,
  )
    .filter(isDivider)
    .flatMap((group) => group.map(({ position }) => position));
  const edges = [from, ...dividers.sort((a, b) => a - b), to];
  return edges
    .slice(1)
    .map((end, index): Slot => [edges[index], end])
    .filter(([start, end]) => end - start >= MIN_CELL_POINTS);
}

function groupBySlot(
  segments: readonly PdfSpan[],
  slots: readonly Slot[],
  getPosition: (segment: PdfSpan) => number,
): PdfSpan[][] {
  const groups = slots.map((): PdfSpan[] => []);
  for (const segment of segments)
    groups.at(slots.findIndex(([, end]) => getPosition(segment) < end))?.push(segment);
  return groups;
}

/** Some tables rule only groups of columns. */
function splitColumn([left, right]: Slot, segments: readonly PdfSpan[]): Interval[] {
  const lines = groupIntoLines(
    segments.filter((segment) => segment.left > left - 1 && segment.right < right + 1),
  );
  const rows = lines.filter(
    ({ cells }) => cells.length > 1 && cells.every(({ text }) => /[\p{L}\p{N}]/u.test(text)),
  );
  const columns = rows.length > Math.max(2, 0.7 * lines.length) ? findAlignedColumns(lines) : [];
  return columns.length > 1
    ? columns
    : [{ left: left + RULING_TOLERANCE_POINTS, right: right - RULING_TOLERANCE_POINTS }];
}

/** A band between two rulings is one row, unless the table rules only its header or groups of rows. */
function splitBands(
  bands: readonly PdfLine[][],
  columns: readonly Interval[],
  isLattice: boolean,
): PdfLine[][] {
  const lineCount = bands.flat().length;
  return bands.flatMap((lines, index) => {
    const isSpanning = (line: PdfLine) =>
      line.cells.some((cell) => new Set(findColumnRange(cell, columns)).size > 1);
    if (index === 0 && bands.length > 1 && lines.length <= MAX_HEADER_LINES && !isRecordList(lines, columns))
      return splitBetween(lines, (last, line) => isSpanning(last) && !isSpanning(line));
    const isBody = bands.length > 1 ? bands.length < 4 && lines.length > 0.6 * lineCount : !isLattice;
    return isBody || isRecordList(lines, columns) ? splitIntoRows(lines, columns) : [lines];
  });
}

/** Whether several lines have a label and a number, or most have a cell in each of many columns. */
function isRecordList(lines: readonly PdfLine[], columns: readonly Interval[]): boolean {
  const records = lines.filter(
    ({ cells }) => cells.length > columns.length / 2 && cells.slice(1).some(isNumeric),
  );
  return records.length > 1 && records.length >= 0.5 * lines.length;
}

/** Merges neighbouring cells that have no ruling between them, if one is empty or their text runs on. */
function mergeUnruledCells(
  grid: Grid,
  rows: readonly PdfLine[][],
  columns: readonly Interval[],
  { horizontal, vertical }: Rulings,
): void {
  rows.forEach(([line], row) => {
    for (let column = 1; column < columns.length; column++) {
      const [cell, next] = [grid.cells[row][column - 1], grid.cells[row][column]];
      const [from, to] = [columns[column - 1].right, columns[column].left];
      const isRuledElsewhere = vertical.some(({ position }) => position >= from && position <= to);
      if (
        isRuledElsewhere &&
        !hasRulingBetween(vertical, from, to, getMiddleY(line)) &&
        !(cell.spans.length > 0 && next.spans.length > 0) &&
        hasRulingBetween(vertical, columns[0].left - MIN_CELL_POINTS, columns[0].left, getMiddleY(line))
      )
        grid.merge(cell, next);
    }
  });
  for (let row = 1; row < rows.length; row++) {
    const [from, to] = [getMiddleY(rows[row - 1][0]), getMiddleY(rows[row][rows[row].length - 1])];
    const isRuled = columns.map(({ left, right }) =>
      hasRulingBetween(horizontal, from, to, (left + right) / 2),
    );
    for (let column = 0; column < columns.length && isRuled.includes(true); column++) {
      const [cell, next] = [grid.cells[row - 1][column], grid.cells[row][column]];
      const [last, first] = [cell.spans.at(-1), next.spans[0]];
      if (!isRuled[column] && (!last || !first || first.y - last.y < MAX_WRAP_GAP_EM * first.size))
        grid.merge(cell, next);
    }
  }
}
