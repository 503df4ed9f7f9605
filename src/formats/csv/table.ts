import { UnhuskError } from '../../core/errors.js';
import { ConversionError } from '../documents/errors.js';
import { assertMaxCells } from '../documents/write/table.js';
import { readCsv } from './csv.js';

type CsvRow = readonly string[];

export interface CsvTable {
  columns: string[];
  rows: CsvRow[];
}

/** The number of rows sampled to estimate the table's width. */
const SAMPLE_ROW_COUNT = 50;

/** A Markdown code fence around a pasted table, or the DOS end-of-file character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the DOS end-of-file marker is a control character
const FENCE_OR_EOF_MARKER = /^```\w*\r?\n|\n```\s*$|\x1a$/g;

const countNonEmptyCells = (row: CsvRow = []) => row.filter(Boolean).length;

/** Parses a CSV file exported from a spreadsheet, omitting title rows, empty rows and empty columns. */
export function readCsvTable(text: string, source: string, hasHeader: boolean, names: CsvRow = []): CsvTable {
  try {
    return buildTable(parseRows(text), hasHeader, names);
  } catch (error) {
    throw error instanceof ConversionError
      ? new UnhuskError(error.code, `${source} ${error.message}`)
      : error;
  }
}

function buildTable(lines: readonly CsvRow[], hasHeader: boolean, names: CsvRow): CsvTable {
  const headerIndex = hasHeader ? findHeaderIndex(lines) : -1;
  const header = lines[headerIndex] ?? [];
  const hasMultipleColumns = countNonEmptyCells(header) > 1;
  // Concatenated exports repeat the header.
  const isHeader = (row: CsvRow) =>
    hasMultipleColumns && header.every((name, column) => name === row[column]);
  const rows = lines.slice(headerIndex + 1).filter((row) => row.some(Boolean) && !isHeader(row));
  const usedColumns = new Set(hasHeader ? [] : names.keys());
  for (const row of [header, ...rows])
    for (const [column, cell] of row.entries()) if (cell) usedColumns.add(column);
  const columnIndexes = [...usedColumns].sort((a, b) => a - b);
  // One very wide row would force padding of all other rows.
  assertMaxCells(rows.reduce((padding, row) => padding + Math.max(0, columnIndexes.length - row.length), 0));
  const getColumnName = (columnIndex: number, index: number) =>
    names[hasHeader ? index : columnIndex] || header[columnIndex];
  return {
    columns: makeNamesUnique(
      columnIndexes.map(
        (columnIndex, index) =>
          getColumnName(columnIndex, index) || `column${(hasHeader ? index : columnIndex) + 1}`,
      ),
    ),
    rows: rows.map((row) => columnIndexes.map((columnIndex) => row[columnIndex] ?? '')),
  };
}

const parseRows = (text: string): CsvRow[] =>
  readCsv(text.replace(FENCE_OR_EOF_MARKER, '')).map((row) =>
    row.map((cell) => cell.trim().replace(/\r\n?/g, '\n')),
  );

/**
 * Skips title rows. A title row is at most half as wide as the table, or is narrower and followed by an empty
 * row.
 */
function findHeaderIndex(lines: readonly CsvRow[]): number {
  const widths = lines.map(countNonEmptyCells).filter(Boolean).slice(0, SAMPLE_ROW_COUNT);
  const widthsBelowTitles = widths.slice(widths.findIndex((width) => width > 1));
  // Title rows may outnumber the rows of a short table, but one stray comma must not turn a one-column list
  // into titles.
  const sample = widthsBelowTitles.length > 1 && !widthsBelowTitles.includes(1) ? widthsBelowTitles : widths;
  const medianWidth = sample.toSorted((a, b) => a - b)[sample.length >> 1];
  return lines.findIndex(
    (row, rowIndex) =>
      countNonEmptyCells(row) >= medianWidth ||
      (countNonEmptyCells(row) > medianWidth / 2 && countNonEmptyCells(lines[rowIndex + 1]) > 0),
  );
}

function makeNamesUnique(names: CsvRow): string[] {
  const usedNames = new Set<string>();
  const counts = new Map<string, number>();
  return names.map((name) => {
    let uniqueName = name;
    while (usedNames.has(uniqueName)) {
      counts.set(name, (counts.get(name) ?? 1) + 1);
      uniqueName = `${name}_${counts.get(name)}`;
    }
    usedNames.add(uniqueName);
    return uniqueName;
  });
}
