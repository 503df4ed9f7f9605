import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { appendLines, assertMaxCells, createCell, createTable } from './table.js';

/** A cell that has a value. */
export interface SheetCell {
  row: number;
  column: number;
  text: string;
  /** The last row and column that a merged cell covers. */
  end?: { row: number; column: number };
}

type SheetRow = readonly SheetCell[];

/**
 * Writes rows of cells as tables, omitting empty rows and columns. A title above a table or a note below it
 * becomes a paragraph. Returns `initialCellCount` plus the number of table cells written.
 */
export function writeSheet(rows: readonly SheetRow[], parent: Element, initialCellCount = 0): number {
  let cellCount = initialCellCount;
  for (const region of splitRegions(rows)) {
    const firstTableRow = region.findIndex((row) => row.length > 1 || row[0].column > region[0][0].column);
    const isList = firstTableRow < 0 && region.length > MAX_TITLE_ROWS;
    const titles =
      firstTableRow < 0 ? region : region.slice(0, firstTableRow <= MAX_TITLE_ROWS ? firstTableRow : 0);
    if (isList)
      parent.append(
        createElement(
          'ul',
          {},
          titles.map(([{ text }]) => appendLines(createElement('li'), text)),
        ),
      );
    else for (const [{ text }] of titles) parent.append(appendLines(createElement('p'), text));
    const grid = region.slice(titles.length);
    const columns = listUsedColumns(grid);
    cellCount += grid.length * columns.length;
    assertMaxCells(cellCount);
    if (grid.length > 0) parent.append(createSheetTable(grid, columns));
  }
  return cellCount;
}

const MAX_TITLE_ROWS = 4;
const hasNumbers = (row: SheetRow) => row.some(({ text }) => /^\W{0,3}\d/.test(text));

/** An empty row ends a table, unless the next row continues its data. */
function splitRegions(rows: readonly SheetRow[]): SheetRow[][] {
  const regions: SheetRow[][] = [];
  let width = 0;
  rows.forEach((row, index) => {
    const region = regions.at(-1);
    const isAdjacent = index > 0 && row[0].row === rows[index - 1][0].row + 1;
    const isHeader = () => !hasNumbers(row) && hasNumbers(rows[index + 1] ?? []);
    if (region && (isAdjacent || (row.length > 1 && row.length <= width && !isHeader()))) region.push(row);
    else {
      regions.push([row]);
      width = 0;
    }
    width = Math.max(width, row.length);
  });
  return regions;
}

function listUsedColumns(rows: readonly SheetRow[]): number[] {
  const columns = new Set<number>();
  for (const row of rows) for (const { column } of row) columns.add(column);
  return [...columns].sort((a, b) => a - b);
}

function createSheetTable(rows: readonly SheetRow[], columns: readonly number[]): Element {
  /** For each column, the last row that a merged cell covers. */
  const lastCoveredRows = columns.map(() => -1);
  return createTable(
    rows.map((row, rowIndex) => {
      const cells: Element[] = [];
      let cellIndex = 0;
      for (let columnIndex = 0; columnIndex < columns.length; columnIndex++) {
        const cell = row[cellIndex]?.column === columns[columnIndex] ? row[cellIndex++] : undefined;
        if (lastCoveredRows[columnIndex] >= rowIndex) continue;
        let [columnSpan, rowSpan] = [1, 1];
        if (cell?.end) {
          while (rows[rowIndex + rowSpan]?.[0].row <= cell.end.row) rowSpan++;
          while (columns[columnIndex + columnSpan] <= cell.end.column) columnSpan++;
          lastCoveredRows.fill(rowIndex + rowSpan - 1, columnIndex, columnIndex + columnSpan);
        }
        cells.push(appendLines(createCell(rowIndex === 0, columnSpan, rowSpan), cell?.text ?? ''));
      }
      return cells;
    }),
  );
}
