// The server's web page imports this module, so it uses no Node module.
import type { ScrapeRecord } from '../record.js';
import type { TableRow } from './table.js';
import { collectColumns, toTableRows } from './table.js';

export type { Table } from './table.js';
export { toTable } from './table.js';

/** Without it, Excel reads the file in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';
/** Excel truncates a cell at 32,767 UTF-16 code units. One is reserved for the apostrophe. */
const MAX_CELL_LENGTH = 32_766;

const NEGATIVE_NUMBER = /^-(?:0|[1-9]\d{0,14})(?:\.\d{1,14})?$/;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
/** Cells that a spreadsheet would evaluate, or convert to a value from which the text cannot be recovered. */
const CONVERTED_CELLS = [
  // A formula, also with a full-width sign
  /^\s*[=+\-@＝＋－＠]/,
  // A number that loses leading zeros or its 16th digit, an exponent, or a negative number in accounting format
  /^(?:0\d+(?:\.\d+)?|\d{16,}|\d+(?:\.\d+)?e[+-]?\d+|\(\d+\))$/i,
  // Read as a date: the pages 3-5 and 9-2014, the journal number 1/2, the section 1.2.3, the ISSN 2049-0002, the gene SEPT2
  /^(?:\d{1,2} ?[-/] ?\d{1,4}|\d{1,2}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}-00\d\d)$/,
  new RegExp(`^${MONTH}[- ]?\\d{1,2}$`, 'i'),
];

/** Formats the table of `records` (see `toTable`) as CSV for a spreadsheet. */
export function formatScrapeCsv(records: Iterable<ScrapeRecord>): string {
  return [...generateCsvLines([...records])].join('');
}

/** Holds one record in memory at a time, and iterates over `records` twice: first to find the columns. */
export function* generateCsvLines(records: Iterable<ScrapeRecord>): Generator<string> {
  function* generateRows(): Generator<TableRow> {
    for (const record of records) yield* toTableRows(record).map(splitLongCells);
  }
  // Each continuation column follows its first part, although a later row may have introduced it.
  const columnGroups = new Map<string, string[]>();
  for (const column of collectColumns(generateRows())) {
    const name = column.replace(/ \(\d+\)$/, '');
    columnGroups.set(name, [...(columnGroups.get(name) ?? []), column]);
  }
  const columns = [...columnGroups.values()].flat();
  yield BYTE_ORDER_MARK + formatLine(columns);
  for (const row of generateRows()) yield formatLine(columns.map((column) => row.get(column) ?? ''));
}

/** A long cell continues in the columns `name (2)`, `name (3)` and so on. */
function splitLongCells(row: TableRow): TableRow {
  const splitRow: TableRow = new Map();
  for (const [column, cell] of row) {
    for (let start = 0, partNumber = 1; partNumber === 1 || start < cell.length; partNumber++) {
      const splitsSurrogatePair = (cell.codePointAt(start + MAX_CELL_LENGTH - 1) ?? 0) > 0xffff;
      const end = start + MAX_CELL_LENGTH - Number(splitsSurrogatePair);
      splitRow.set(partNumber === 1 ? column : `${column} (${partNumber})`, cell.slice(start, end));
      start = end;
    }
  }
  return splitRow;
}

const formatLine = (cells: string[]) => `${cells.map(formatCell).join(',')}\r\n`;

/** Quotes do not stop a spreadsheet from converting a cell, but a leading apostrophe does. */
function formatCell(cell: string): string {
  const isConverted = !NEGATIVE_NUMBER.test(cell) && CONVERTED_CELLS.some((pattern) => pattern.test(cell));
  const text = isConverted ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
