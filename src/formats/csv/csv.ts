import { pipeline } from 'node:stream';
import { parse as createParser } from 'csv-parse';
import type { Options } from 'csv-parse/sync';
import { CsvError, parse } from 'csv-parse/sync';
import { createDamagedError } from '../documents/errors.js';

/** In order of precedence on a tie. The comma ranks low because it also occurs in numbers. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 65_536;
const SAMPLE_ROWS = 50;
/** A quoted field may span several lines. */
const SAMPLE_LINES = 4 * SAMPLE_ROWS;
export const LENIENT_CSV_OPTIONS: Options = {
  relax_column_count: true,
  relax_quotes: true,
  // `\r\r\n` is written by Windows programs whose line endings are translated twice.
  record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'],
};

/**
 * Parses CSV into rows of fields, detecting the delimiter. With `onRecord`, rows are passed to it instead of
 * returned.
 */
export function readCsv(text: string, onRecord?: (fields: string[]) => undefined): string[][] {
  const [hint = '', declaredDelimiter] = /^"?sep=(.)"?[\r\n]+/i.exec(text) ?? [];
  const delimiter = declaredDelimiter ?? detectDelimiter(text);
  try {
    return parseLeniently(requoteFields(text.slice(hint.length), delimiter).text, {
      delimiter,
      on_record: onRecord,
    });
  } catch (error) {
    throw error instanceof CsvError ? createDamagedError(error.message) : error;
  }
}

/** Parses the start of a file, which may end inside a quoted field. That field's row is omitted. */
export function readCsvSample(text: string, delimiter: string): string[][] {
  return parseLeniently(requoteFields(text, delimiter).text, { delimiter, skip_records_with_error: true });
}

/** Parses `lines`, which have no terminators, as they arrive. Throws a `CsvError` if a quote is never closed. */
export function streamCsv(
  lines: Iterable<string> | AsyncIterable<string>,
  delimiter: string,
): AsyncIterable<string[]> {
  async function* generateRecords(): AsyncIterable<string> {
    let record = '';
    for await (const line of lines) {
      const isComplete = line.includes('"')
        ? !requoteFields(record ? `"${line}` : line, delimiter).endsInQuotes
        : !record;
      record += `${line}\n`;
      if (!isComplete) continue;
      yield record.includes('"') ? requoteFields(record, delimiter).text : record;
      record = '';
    }
    if (record) yield record;
  }
  return pipeline(generateRecords, createParser({ ...LENIENT_CSV_OPTIONS, delimiter }), () => {});
}

/**
 * Rewrites each field that continues after its closing quote, such as `"a"b`, as a valid field with the same
 * value. For each such field, csv-parse would copy a buffer as large as the longest field so far.
 */
function requoteFields(text: string, delimiter: string): { text: string; endsInQuotes: boolean } {
  const terminators = `${RegExp.escape(delimiter)}\\r\\n`;
  const openingQuote = new RegExp(`(?<![^${terminators}])"`, 'g');
  const fieldRemainder = new RegExp(`[^${terminators}]*`, 'y');
  let output = '';
  let copiedOffset = 0;
  let endsInQuotes = false;
  while (openingQuote.test(text)) {
    const start = openingQuote.lastIndex;
    let closingOffset = text.indexOf('"', start);
    while (closingOffset >= 0 && text[closingOffset + 1] === '"')
      closingOffset = text.indexOf('"', closingOffset + 2);
    endsInQuotes = closingOffset < 0;
    if (endsInQuotes) break;
    fieldRemainder.lastIndex = closingOffset + 1;
    const remainder = fieldRemainder.exec(text)?.[0];
    openingQuote.lastIndex = fieldRemainder.lastIndex;
    if (!remainder) continue;
    output += `${text.slice(copiedOffset, start)}""${text.slice(start, closingOffset)}""${remainder.replaceAll('"', '""')}"`;
    copiedOffset = fieldRemainder.lastIndex;
  }
  return { text: output + text.slice(copiedOffset), endsInQuotes };
}

/**
 * csv-parse creates an `Error` for each row of a different width, even in relaxed mode. Capturing their stack
 * traces would dominate the run time.
 */
function parseLeniently(text: string, options: Options): string[][] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parse(text, { ...LENIENT_CSV_OPTIONS, ...options });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Returns the delimiter that yields the most rows of equal width. */
export function detectDelimiter(text: string): string {
  const lines = text.slice(0, SAMPLE_LENGTH).split(/\r{0,2}\n|\r/, SAMPLE_LINES);
  const scores = DELIMITERS.map((delimiter) => {
    if (!lines.some((line) => line.includes(delimiter))) return 0;
    const widths = getValidRowWidths(lines, delimiter);
    return Math.max(
      0,
      ...widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0)),
    );
  });
  const bestScore = Math.max(...scores);
  return bestScore > 0 ? DELIMITERS[scores.indexOf(bestScore)] : ',';
}

/**
 * Parses strictly, because quotes are misplaced under a wrong delimiter, and resumes on the line after an error.
 * With `skip_records_with_error`, csv-parse would copy the field into a new error at each stray quote.
 */
function getValidRowWidths(lines: string[], delimiter: string): number[] {
  const widths: number[] = [];
  const recordWidth = (fields: string[]) => void widths.push(fields.length);
  for (let lineIndex = 0; lineIndex < lines.length && widths.length < SAMPLE_ROWS;) {
    try {
      parseLeniently(lines.slice(lineIndex).join('\n'), {
        delimiter,
        relax_quotes: false,
        on_record: recordWidth,
      });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      lineIndex += Number(error.lines);
    }
  }
  return widths.slice(0, SAMPLE_ROWS);
}
