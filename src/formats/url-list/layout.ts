import { isBinary } from '../../core/bytes.js';
import { UnhuskError } from '../../core/errors.js';
import { detectTypeBySignature } from '../../core/media-types.js';
import { detectDelimiter, readCsvSample } from '../csv/csv.js';

/** The position of the URLs in a list file. */
export interface UrlListLayout {
  /** Undefined for one URL per line, where a comma is part of the URL. */
  separator?: string;
  /** A row's entry is in the first of these columns that is not empty. */
  columns: number[];
  /** The fraction of the rows below any title and header that contain a URL in the first of `columns`. */
  urlRatio: number;
  /** The number of rows of titles and the header. */
  headerRowCount: number;
}

/** Used when no URL was detected. */
const DEFAULT_LAYOUT: UrlListLayout = { columns: [0], urlRatio: 0, headerRowCount: 0 };

const URL_LIKE = /^<?(?:https?:\/\/|www\.|[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24}\/)\S/i;
const URL_HEADER = /^(?:(?:page|article)[ _-]?)?(?:urls?|uri|links?|loc|address|href)$/i;
const TRAILING_COMMENT = /\s#(?:\s.*)?$/;

export const isIgnoredListLine = (line: string) => /^\s*"?(?:#|$)/.test(line);
export const splitContentLines = (text: string) =>
  text.split(/\r\n?|\n/).filter((line) => !isIgnoredListLine(line));
const isBlank = (row: string[]) => row.every((cell) => !cell.trim());

/** What counts as an entry when the layout is detected. */
export interface EntrySyntax {
  isEntry(cell: string): boolean;
  /** The headers of the columns that hold entries, in order of preference. */
  columnNames: RegExp[];
}

export const URL_SYNTAX: EntrySyntax = { isEntry: (cell) => URL_LIKE.test(cell), columnNames: [URL_HEADER] };

/** Returns undefined if `sample` contains no URL and is not the header of an empty list. */
export function detectUrlListLayout(sample: string, syntax = URL_SYNTAX): UrlListLayout | undefined {
  const { isEntry, columnNames } = syntax;
  const lines = splitContentLines(sample);
  const text = lines.join('\n');
  const separator = detectDelimiter(text);
  const table = readCsvSample(text, separator).filter((row) => !isBlank(row));
  const isTable = hasColumns(table, separator, text, syntax);
  const rows = isTable
    ? table.map((row) => row.map((cell) => cell.trim()))
    : lines.map((line) => [unquoteEntry(line)]);
  const firstEntryIndex = rows.findIndex((row) => row.some(isEntry));
  if (firstEntryIndex < 0) return detectEmptyListLayout(table, separator, syntax);
  const body = rows.slice(firstEntryIndex);
  const entryCounts: number[] = [];
  for (const row of body)
    for (const [index, cell] of row.entries())
      entryCounts[index] = (entryCounts[index] ?? 0) + Number(isEntry(cell));
  const findNamedColumns = (row: string[]) =>
    columnNames
      .map((pattern) => row.findIndex((name, index) => pattern.test(name) && entryCounts[index] > 0))
      .filter((index) => index >= 0);
  // The first rows below the header may have no entry.
  const headerIndex = rows.slice(0, firstEntryIndex).findLastIndex((row) => findNamedColumns(row).length > 0);
  const columns =
    headerIndex >= 0
      ? findNamedColumns(rows[headerIndex])
      : [entryCounts.indexOf(entryCounts.reduce((a, b) => Math.max(a, b)))];
  return {
    separator: isTable ? separator : undefined,
    columns,
    urlRatio: entryCounts[columns[0]] / body.length,
    headerRowCount: headerIndex >= 0 ? headerIndex + 1 : firstEntryIndex,
  };
}

/** Detects an export without data rows: a header with a URL column, optionally preceded by titles. */
function detectEmptyListLayout(
  rows: string[][],
  separator: string,
  { columnNames }: EntrySyntax,
): UrlListLayout | undefined {
  const header = rows.at(-1) ?? [];
  const titles = rows.slice(0, -1);
  if (titles.length > 0 && (header.length < 2 || titles.some((row) => !isBlank(row.slice(1)))))
    return undefined;
  const column = header.findIndex((name) => columnNames.some((pattern) => pattern.test(name.trim())));
  return column < 0 ? undefined : { separator, columns: [column], urlRatio: 1, headerRowCount: rows.length };
}

/**
 * Commas and semicolons also occur in URLs, so a table must have a header or a cell that cannot be part of a
 * URL.
 */
function hasColumns(rows: string[][], separator: string, text: string, { isEntry }: EntrySyntax): boolean {
  const firstUrlRow = rows.findIndex((row) => row.some((cell) => isEntry(cell.trim())));
  const body = rows.slice(firstUrlRow).filter((row) => row.length > 1);
  if (firstUrlRow < 0 || body.length <= (rows.length - firstUrlRow) / 2) return false;
  if (separator === '\t' || rows[firstUrlRow - 1]?.length > 1 || text.includes(`"${separator}`)) return true;
  return body.some(
    ([firstCell, ...rest]) =>
      !isEntry(firstCell.trim()) || rest.some((cell) => /^$|\s\S/.test(cell.replace(TRAILING_COMMENT, ''))),
  );
}

/** Strips spreadsheet quotes, email-style angle brackets and a trailing comment. */
function unquoteEntry(line: string): string {
  const text = line.trim().replace(TRAILING_COMMENT, '').trimEnd();
  return /^".*"$|^<.*>$/.test(text) ? text.slice(1, -1).trim() : text;
}

/**
 * Returns a function that takes the rows in order and returns each row's entry. Invalid URLs are returned
 * too, so that their errors name them.
 */
export function createEntryReader(
  { columns, headerRowCount }: UrlListLayout,
  onEmptyRow?: (row: string[]) => void,
): (row: string[]) => string | undefined {
  let rowCount = 0;
  return (row) => {
    if (isBlank(row) || rowCount++ < headerRowCount) return undefined;
    const entry = columns.map((column) => unquoteEntry(row[column] ?? '')).find(Boolean);
    if (!entry) onEmptyRow?.(row);
    return entry;
  };
}

/**
 * Returns the layout of an input that is declared to be a URL list. Throws for binary files such as
 * workbooks, which would parse as garbage rows.
 */
export function resolveUrlListLayout(sample: string, name: string, syntax?: EntrySyntax): UrlListLayout {
  if (detectTypeBySignature(sample) || isBinary(sample))
    throw new UnhuskError('unsupported_type', `${name} is not a list of URLs: save it as CSV or plain text`);
  return detectUrlListLayout(sample, syntax) ?? DEFAULT_LAYOUT;
}
