import type { PdfLine } from '../lines.js';
import { groupIntoLines } from '../lines.js';
import type { PdfCell, PdfSpan, PdfTable, TaggedCell } from '../page.js';
import { findAlignedColumns } from './columns.js';
import { countHeaderRows, Grid } from './grid.js';

/** Returns the tables that the structure tree declares, each with the segments that it contains. */
export function findTaggedTables(segments: readonly PdfSpan[]): Map<PdfTable, PdfSpan[]> {
  const tables = new Map<PdfTable, PdfSpan[]>();
  for (const [taggedRows, members] of Map.groupBy(segments, ({ tag }) =>
    tag && 'table' in tag ? tag.table : undefined,
  )) {
    const spansByCell = Map.groupBy(members, ({ tag }) => tag as TaggedCell);
    const filledRows = taggedRows?.filter((cells) => cells.some((cell) => spansByCell.has(cell))) ?? [];
    const filledCellCount = filledRows.flat().filter((cell) => spansByCell.has(cell)).length;
    if (filledRows.length < 2 || filledCellCount < spansByCell.size) continue;
    const getLines = (cell: TaggedCell) => groupIntoLines(spansByCell.get(cell) ?? []);
    const rows = isCompleteGrid(filledRows)
      ? filledRows.map((cells) =>
          cells.map((cell) => ({
            spans: getLines(cell),
            columnSpan: cell.columnSpan,
            rowSpan: cell.rowSpan,
          })),
        )
      : alignCells(filledRows.map((cells) => cells.flatMap(getLines)));
    if (rows.every(({ length }) => length < 2)) continue;
    const firstDataRow = filledRows.findIndex((cells) =>
      cells.some((cell) => !cell.isHeader && spansByCell.has(cell)),
    );
    tables.set({ rows, headerRowCount: firstDataRow > 0 ? firstDataRow : countHeaderRows(rows) }, members);
  }
  return tables;
}

/** Assigns the lines of each row to columns by their positions. */
function alignCells(rows: readonly PdfLine[][]): PdfCell[][] {
  return new Grid(rows, findAlignedColumns(rows.map((cells) => ({ ...cells[0], cells })))).toTable().rows;
}

/**
 * Whether the cells fill a rectangle . PDFium omits cells without content, which
 * would shift the others into the wrong columns.
 */
function isCompleteGrid(rows: readonly TaggedCell[][]): boolean {
  const widths = rows.map(() => 0);
  rows.forEach((cells, row) => {
    for (const { columnSpan, rowSpan } of cells)
      for (let index = row; index < Math.min(row + rowSpan, rows.length); index++)
        widths[index] += columnSpan;
  });
  return widths.every((width) => width === widths[0]);
}
