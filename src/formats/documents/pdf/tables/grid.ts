import type { PdfLine } from '../lines.js';
import { groupIntoLines } from '../lines.js';
import type { Interval, PdfCell, PdfSpan, PdfTable } from '../page.js';
import { findColumnRange } from './columns.js';
import { isNumeric } from './rows.js';

interface GridCell {
  spans: PdfSpan[];
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
}

const PAGE_REFERENCE = /^(?:\d{1,4}|[ivxl]{1,6})$/;
const MAX_CONTENTS_COLUMNS = 3;

/** The cells of a table. A merged cell occupies several positions. */
export class Grid {
  readonly cells: GridCell[][];

  /** Text that overlaps several of `columns` merges their cells. */
  constructor(rows: readonly (readonly PdfSpan[])[], columns: readonly Interval[]) {
    this.cells = rows.map((_, row) =>
      columns.map((_, column) => ({ spans: [], row, column, rowSpan: 1, columnSpan: 1 })),
    );
    rows.forEach((spans, row) => {
      for (const span of spans) {
        const [first, last] = findColumnRange(span, columns);
        this.cells[row][first].spans.push(span);
        for (let column = first; column < last; column++)
          this.merge(this.cells[row][column], this.cells[row][column + 1]);
      }
    });
  }

  /** Merges `next` into `cell`, which is to its left or above it, if they form a rectangle. */
  merge(cell: GridCell, next: GridCell): void {
    if (cell === next) return;
    if (cell.row === next.row && cell.rowSpan === next.rowSpan) cell.columnSpan += next.columnSpan;
    else if (cell.column === next.column && cell.columnSpan === next.columnSpan) cell.rowSpan += next.rowSpan;
    else return;
    cell.spans.push(...next.spans);
    for (const row of this.cells.slice(next.row, next.row + next.rowSpan))
      row.fill(cell, next.column, next.column + next.columnSpan);
  }

  toTable(): PdfTable {
    const rows = this.cells.map((cells, row) =>
      cells
        .filter((cell, column) => cell.row === row && cell.column === column)
        .map(({ spans, rowSpan, columnSpan }) => ({ spans: groupIntoLines(spans), rowSpan, columnSpan })),
    );
    return { rows, headerRowCount: countHeaderRows(rows) };
  }
}

export const getLineCells = (lines: readonly PdfLine[]) => lines.flatMap(({ cells }) => cells);

/** The first row is a header, unless it has the style of the second and numbers in the same columns. */
export function countHeaderRows([first, second = []]: readonly PdfCell[][]): number {
  const isData = first.some(({ spans: [span] }, column) => {
    const below = second[column]?.spans[0];
    return (
      span &&
      below &&
      isNumeric(span) &&
      isNumeric(below) &&
      span.font === below.font &&
      !/^(?:19|20)\d\d$/.test(span.text)
    );
  });
  return isData ? 0 : Math.max(...first.map(({ rowSpan }) => rowSpan));
}

/** Whether the first row has words in every cell, except perhaps the corner. */
export function hasFullHeader({ rows: [header] }: PdfTable): boolean {
  return (
    header.filter(({ spans }) => spans.some((span) => !isNumeric(span))).length >=
    Math.max(2, header.length - 1)
  );
}

/** Returns the fraction of the cells that have text. */
export function computeFillRatio({ rows }: PdfTable): number {
  const cells = rows.flat();
  return cells.filter(({ spans }) => spans.length > 0).length / cells.length;
}

/** Whether `lines` are titles followed by ascending page numbers, with no header. */
export function isTableOfContents(lines: readonly PdfLine[]): boolean {
  const entries = lines.filter(({ cells }) => cells.length > 1);
  const references = entries
    .map(({ cells }) => cells[cells.length - 1].text)
    .filter((text) => PAGE_REFERENCE.test(text));
  const numbers = references.map(Number).filter(Boolean);
  return (
    references.length >= Math.max(3, 0.8 * entries.length) &&
    PAGE_REFERENCE.test(entries[0].cells.at(-1)?.text ?? '') &&
    entries.every(({ cells, text }) => cells.length <= MAX_CONTENTS_COLUMNS && /\p{L}/u.test(text)) &&
    numbers.every((number, index) => index === 0 || number >= numbers[index - 1])
  );
}
