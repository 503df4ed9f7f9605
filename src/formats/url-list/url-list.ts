import { CsvError } from 'csv-parse';
import { UnhuskError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import { streamCsv } from '../csv/csv.js';
import type { ByteReader } from '../streams/byte-reader.js';
import { readLines } from '../streams/text.js';
import {
  createEntryReader,
  type EntrySyntax,
  isIgnoredListLine,
  resolveUrlListLayout,
  splitContentLines,
  type UrlListLayout,
} from './layout.js';

const MAX_LINE_BYTES = 1_000_000;
const SAMPLE_LENGTH = 500_000;

export interface UrlListOptions {
  /** By default, only URLs are entries. */
  syntax?: EntrySyntax;
  /** Called with each row of a table that has cells but no entry. */
  onEmptyRow?: (row: string[]) => void;
}

/** Streams the entries of a URL list of any length. */
export function streamUrlList(
  reader: ByteReader,
  source: string,
  layout: UrlListLayout,
): AsyncIterable<string> {
  async function* decodeLines(): AsyncIterable<string> {
    for await (const bytes of readLines(reader, MAX_LINE_BYTES)) {
      if (!bytes)
        throw new UnhuskError('too_large', `${source} has a line longer than ${MAX_LINE_BYTES} bytes`);
      const line = decodeTextBytes(bytes).replace(/\r$/, '');
      if (!isIgnoredListLine(line)) yield line;
    }
  }
  return readEntries(decodeLines(), source, layout);
}

/** The entries of a URL list that is in memory. Its layout is detected from its first lines. */
export function parseUrlList(
  text: string,
  source: string,
  { syntax, onEmptyRow }: UrlListOptions = {},
): AsyncIterable<string> {
  const sampleEnd = text.indexOf('\n', SAMPLE_LENGTH);
  const layout = resolveUrlListLayout(sampleEnd < 0 ? text : text.slice(0, sampleEnd), source, syntax);
  return readEntries(splitContentLines(text), source, layout, onEmptyRow);
}

/** `decodeLines` excludes comment lines and line terminators. */
async function* readEntries(
  decodeLines: Iterable<string> | AsyncIterable<string>,
  source: string,
  layout: UrlListLayout,
  onEmptyRow?: UrlListOptions['onEmptyRow'],
): AsyncIterable<string> {
  const rows = layout.separator ? streamCsv(decodeLines, layout.separator) : decodeLines;
  const readEntry = createEntryReader(layout, onEmptyRow);
  try {
    for await (const row of rows) {
      const entry = readEntry(typeof row === 'string' ? [row] : row);
      if (entry) yield entry;
    }
  } catch (error) {
    throw error instanceof CsvError ? new UnhuskError('damaged', `${source}: ${error.message}`) : error;
  }
}
