import type { TableCell } from '../content.js';

/**
 * A grid is limited to `SLOTS_PER_CELL` slots per cell plus `EXTRA_SLOTS`. Real tables are far below this.
 */
const SLOTS_PER_CELL = 8;
const EXTRA_SLOTS = 200;

/**
 * Assigns each cell its column, clamps the spans to the table and returns the column count. Spans are ignored
 * if they would exceed the slot limit. Returns `undefined` if the grid exceeds it even without spans.
 */
export function layOutGrid(rows: readonly TableCell[][]): number | undefined {
  const cells = rows.flat();
  const maxColumns = (cells.length * SLOTS_PER_CELL + EXTRA_SLOTS) / rows.length;
  // `colspan="100"` is a common way to span the whole row.
  const maxRowLength = rows.reduce((max, row) => Math.max(max, row.length), 0);
  for (const row of rows) if (row.length === 1) row[0].columnSpan = Math.min(row[0].columnSpan, maxRowLength);

  let columns = assignColumns(rows, maxColumns);
  if (columns === undefined) {
    for (const cell of cells) cell.columnSpan = cell.rowSpan = 1;
    columns = assignColumns(rows, maxColumns);
  }
  return columns && dropUnusedColumns(cells, columns);
}

function assignColumns(rows: readonly TableCell[][], maxColumns: number): number | undefined {
  /** For each column, the first row not covered by a cell above. */
  const firstFreeRow: number[] = [];
  for (let y = 0; y < rows.length; y++) {
    let x = 0;
    for (const cell of rows[y]) {
      while (firstFreeRow[x] > y) x++;
      if (x + cell.columnSpan > maxColumns) return undefined;
      cell.column = x;
      cell.rowSpan = Math.min(cell.rowSpan, rows.length - y);
      const end = x + cell.columnSpan;
      while (x < end && !(firstFreeRow[x] > y)) firstFreeRow[x++] = y + cell.rowSpan;
      cell.columnSpan = x - cell.column;
    }
  }
  return firstFreeRow.length;
}

/** Removes columns in which no cell starts. They have zero width in a browser too. */
function dropUnusedColumns(cells: readonly TableCell[], columns: number): number {
  const usedBefore = new Array<number>(columns + 1).fill(0);
  for (const cell of cells) usedBefore[cell.column + 1] = 1;
  for (let x = 1; x <= columns; x++) usedBefore[x] += usedBefore[x - 1];
  for (const cell of cells) {
    cell.columnSpan = usedBefore[cell.column + cell.columnSpan] - usedBefore[cell.column];
    cell.column = usedBefore[cell.column];
  }
  return usedBefore[columns];
}
