import type { Block, TableBlock, TableCell } from './content.js';
import { flattenToInlines } from './inlines.js';
import { toPlainText } from './text.js';

/** Text up to this length in a cell that spans rows is repeated in each row. Longer text is written once. */
const MAX_REPEATED_LENGTH = 80;

/** Returns a table's rows with no spans and a cell in every column, so that each row is self-contained. */
export function expandCellSpans({ columns, headerRows, rows }: TableBlock): TableCell[][] {
  const grid = rows.map(() => new Array<TableCell | undefined>(columns).fill(undefined));
  rows.forEach((row, y) => {
    for (const cell of row) {
      const { blocks, column, header, rowSpan, columnSpan } = cell;
      grid[y][column] = rowSpan === 1 && columnSpan === 1 ? cell : createSingleCell(blocks, column, header);
      const label = rowSpan > 1 ? toPlainText(flattenToInlines(blocks, ' ')).replaceAll('\n', ' ') : '';
      if (!label || label.length > MAX_REPEATED_LENGTH) continue;
      const copy = createSingleCell([{ type: 'paragraph', content: [label] }], column, header);
      for (let rowIndex = Math.max(y + 1, headerRows); rowIndex < y + rowSpan; rowIndex++)
        grid[rowIndex][column] = copy;
    }
  });
  return grid.map((row, y) =>
    row.map((cell, column) => cell ?? createSingleCell([], column, y < headerRows)),
  );
}

function createSingleCell(blocks: Block[], column: number, header: boolean): TableCell {
  return { blocks, header, column, columnSpan: 1, rowSpan: 1 };
}
