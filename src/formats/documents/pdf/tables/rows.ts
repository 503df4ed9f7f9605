import type { PdfLine } from '../lines.js';
import type { Interval, PdfSpan } from '../page.js';
import { findColumnRange } from './columns.js';

// Distances between baselines.
/** Lines that are closer than this interleave, as vertically centred cells do. */
const MIN_ROW_GAP_EM = 0.9;
const MAX_WRAP_GAP_EM = 1.6;
/** Rows that are this much further apart than wrapped lines are distinguishable by their spacing alone. */
const MIN_ROW_GAP_RATIO = 1.18;

interface RowSpacing {
  rowGapEm: number;
  /** Whether wrapped lines are closer together than rows. */
  isPadded: boolean;
}

export const isNumeric = ({ text }: Pick<PdfSpan, 'text'>) => /^[^\p{L}\d]*\d\P{L}*\p{L}{0,2}$/u.test(text);
const startsLowercase = ({ text }: PdfSpan) => /^[\p{Ll}(]/u.test(text);

/** Groups lines that no ruling separates into rows. A line of wrapped text continues the row above it. */
export function splitIntoRows(lines: readonly PdfLine[], columns: readonly Interval[]): PdfLine[][] {
  const gaps = lines.map((line, index) => (index > 0 ? (line.y - lines[index - 1].y) / line.size : 0));
  // The gap after the header, and the widest, may be exceptions.
  const bodyGaps = gaps.slice(2).sort((a, b) => b - a);
  const rowGapEm = bodyGaps[Math.floor(bodyGaps.length / 8)] ?? 0;
  const spacing = {
    rowGapEm,
    isPadded: bodyGaps.filter((gap) => gap > MIN_ROW_GAP_EM && gap * MIN_ROW_GAP_RATIO < rowGapEm).length > 1,
  };
  const rows: PdfLine[][] = [];
  /** The last cell in each column of the current row. */
  let cellsAbove = new Map<number, PdfSpan>();
  lines.forEach((line, index) => {
    const cells = new Map(line.cells.map((cell) => [findColumnRange(cell, columns)[0], cell]));
    if (index > 0 && continuesRow(cells, cellsAbove, gaps[index], spacing, columns.length)) {
      rows[rows.length - 1].push(line);
      for (const [column, cell] of cells) cellsAbove.set(column, cell);
    } else {
      rows.push([line]);
      cellsAbove = cells;
    }
  });
  return rows;
}

function continuesRow(
  cells: ReadonlyMap<number, PdfSpan>,
  cellsAbove: ReadonlyMap<number, PdfSpan>,
  gapEm: number,
  { rowGapEm, isPadded }: RowSpacing,
  columnCount: number,
): boolean {
  const stacked = [...cells].flatMap(([column, cell]) => {
    const above = cellsAbove.get(column);
    return above ? [{ above, cell }] : [];
  });
  const isTight = gapEm < MIN_ROW_GAP_EM || gapEm * MIN_ROW_GAP_RATIO < rowGapEm;
  const hasStackedNumbers = stacked.some(({ above, cell }) => isNumeric(above) && isNumeric(cell));
  if (gapEm > MAX_WRAP_GAP_EM || (hasStackedNumbers && (cells.has(0) || !isTight))) return false;
  if (isTight) return true;
  // In a table with padded rows, every wide gap starts one.
  if (isPadded) return false;
  if (stacked.some(({ above, cell }) => above.isBold !== cell.isBold) || stacked.length === 0) return false;
  const firstCell = cells.get(0);
  const firstCellAbove = cellsAbove.get(0);
  if (!firstCell) return ![...cells.values()].some(isNumeric);
  // A label that wraps may have its values on its first line or on its last.
  const isPartial = Math.min(cells.size, cellsAbove.size) < columnCount;
  return (
    startsLowercase(firstCell) &&
    firstCellAbove !== undefined &&
    (isPartial || !startsLowercase(firstCellAbove)) &&
    stacked.every(({ cell }) => !isNumeric(cell))
  );
}
