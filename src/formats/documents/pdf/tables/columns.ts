import type { PdfLine } from '../lines.js';
import type { Interval } from '../page.js';
import { getWidth, overlaps } from '../page.js';

/** Parts of one column, such as a left-aligned header and right-aligned numbers, are at most this far apart. */
const MAX_COLUMN_HOLE_EM = 1.5;
/** Bounds the work on scattered labels. */
const MAX_COLUMNS = 100;

/** Returns the columns that the cells of `lines` form, from left to right. A cell may span several. */
export function findAlignedColumns(lines: readonly PdfLine[]): Interval[] {
  const columns: Interval[] = [];
  // Narrow cells go first, so that a spanning cell finds its columns already there.
  for (const { left, right } of lines
    .flatMap(({ cells }) => cells)
    .sort((a, b) => getWidth(a) - getWidth(b))) {
    const [column, ...others] = columns.filter((candidate) => overlaps(candidate, { left, right }));
    if (!column && columns.length < MAX_COLUMNS) columns.push({ left, right });
    else if (column && others.length === 0)
      Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
  }
  const merged: Interval[] = [];
  for (const column of columns.sort((a, b) => a.left - b.left)) {
    const last = merged.at(-1);
    if (last && !areSeparateColumns(last, column, lines)) last.right = column.right;
    else merged.push(column);
  }
  return merged;
}

function areSeparateColumns(a: Interval, b: Interval, lines: readonly PdfLine[]): boolean {
  let [spanningCount, pairCount, aCount, bCount] = [0, 0, 0, 0];
  for (const { cells } of lines) {
    const [aCell, bCell] = [
      cells.findLast((cell) => overlaps(cell, a)),
      cells.find((cell) => overlaps(cell, b)),
    ];
    if (aCell && aCell === bCell) spanningCount++;
    else if (aCell && bCell) pairCount++;
    else if (aCell) aCount++;
    else if (bCell) bCount++;
  }
  if (pairCount > 0 || spanningCount > 0) return pairCount >= spanningCount;
  return Math.min(aCount, bCount) > 1 && b.left - a.right > MAX_COLUMN_HOLE_EM * lines[0].size;
}

/** Returns the indexes of the first and last of `columns` that `cell` overlaps, or else of the nearest. */
export function findColumnRange(cell: Interval, columns: readonly Interval[]): [first: number, last: number] {
  const next = columns.findIndex(({ right }) => right > cell.left);
  if (next < 0) return [columns.length - 1, columns.length - 1];
  if (overlaps(columns[next], cell)) return [next, columns.findLastIndex(({ left }) => left < cell.right)];
  const nearest =
    next > 0 && cell.left - columns[next - 1].right < columns[next].left - cell.right ? next - 1 : next;
  return [nearest, nearest];
}
