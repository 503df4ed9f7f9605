import type { Results, ScrapeRecord, Value } from '../record.js';
import { flattenResults, isNestedRecord } from '../record.js';

export interface Table {
  /** `url`, then the dotted path of each element, such as `product.price`. */
  columns: string[];
  rows: string[][];
}

/** The cells of a row, by column name. */
export type TableRow = Map<string, string>;

const URL_COLUMN = 'url';
const VALUE_SEPARATOR = '; ';
/** Separates the values of one person, so that `VALUE_SEPARATOR` still separates people. */
const INNER_SEPARATOR = ' | ';
/** Beside a `title`, these records describe one work, and do not get their own rows. */
const PEOPLE_ELEMENT = /^(?:author|creator|editor|reviewer)s?$/i;

/**
 * Flattens scrape results to a table. Each nested record is a row that repeats the values of the levels above
 * it. A page without nested records is one row.
 */
export function toTable(records: Iterable<ScrapeRecord>): Table {
  const rows = Array.from(records, toTableRows).flat();
  const columns = collectColumns(rows);
  return { columns, rows: rows.map((row) => columns.map((column) => row.get(column) ?? '')) };
}

/** Returns the column names of `rows`, in order of first appearance. */
export function collectColumns(rows: Iterable<TableRow>): string[] {
  const columns = new Set([URL_COLUMN]);
  const filledColumns = new Set(columns);
  for (const row of rows) {
    for (const [column, cell] of row) {
      columns.add(column);
      if (cell) filledColumns.add(column);
    }
  }
  // An element with children has no column itself, although it looks like a field where it has no match.
  return [...columns].filter(
    (column) => filledColumns.has(column) || ![...columns].some((other) => other.startsWith(`${column}.`)),
  );
}

export function toTableRows({ url, results }: ScrapeRecord): TableRow[] {
  return flattenRecord(results, '').map((row) => {
    const cells = Array.from(row, ([column, cell]): [string, string] => [
      column === URL_COLUMN ? `${URL_COLUMN} (element)` : column,
      cell,
    ]);
    return new Map([[URL_COLUMN, url], ...cells]);
  });
}

function flattenRecord(results: Results, path: string): TableRow[] {
  const sharedCells: TableRow = new Map();
  const nestedRows: TableRow[][] = [];
  for (const [name, values] of flattenResults(results)) {
    const records = values.filter(isNestedRecord);
    if (records.length === 0) sharedCells.set(path + name, joinValues(values, VALUE_SEPARATOR));
    else if (PEOPLE_ELEMENT.test(name) && Object.hasOwn(results, 'title'))
      for (const [column, cell] of mergeRecords(records, `${path}${name}.`, VALUE_SEPARATOR))
        sharedCells.set(column, cell);
    else nestedRows.push(records.flatMap((record) => flattenRecord(record, `${path}${name}.`)));
  }
  return nestedRows.length === 0
    ? [sharedCells]
    : nestedRows.flat().map((row) => new Map([...sharedCells, ...row]));
}

/** Gives each column one entry per record, even an empty one, so that entries correspond across columns. */
function mergeRecords(records: Results[], path: string, separator: string): TableRow {
  const entriesByColumn = new Map<string, string[]>();
  for (const [index, record] of records.entries()) {
    for (const [name, values] of flattenResults(record, path)) {
      const children = values.filter(isNestedRecord);
      const cells =
        children.length > 0
          ? mergeRecords(children, `${name}.`, INNER_SEPARATOR)
          : [[name, joinValues(values, INNER_SEPARATOR)]];
      for (const [column, cell] of cells) {
        const entries = entriesByColumn.get(column) ?? records.map(() => '');
        entries[index] = cell;
        entriesByColumn.set(column, entries);
      }
    }
  }
  return new Map(
    Array.from(entriesByColumn, ([column, entries]) => [
      column,
      entries.some(Boolean) ? entries.join(separator) : '',
    ]),
  );
}

function joinValues(values: Value[], separator: string): string {
  return values
    .flat()
    .flatMap((value) => (typeof value === 'string' && value.trim()) || [])
    .join(separator);
}
