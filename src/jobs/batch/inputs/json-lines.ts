import { createInputTooLargeError } from '../../../core/extract/input.js';
import { readJsonLine } from '../../../formats/json/json-line.js';
import type { ByteReader } from '../../../formats/streams/byte-reader.js';
import { readLines } from '../../../formats/streams/text.js';
import { type BatchTask, createFailedTask, type WorkUnit } from '../task.js';
import { createFetchUnit } from './units.js';

/** A longer line is assumed to contain a document, and is parsed on a worker thread. */
const MAX_URL_LINE_BYTES = 8192;
const SPACE_BYTE = 32;

export async function* readJsonLines(
  reader: ByteReader,
  name: string,
  maxBytes: number,
): AsyncIterable<BatchTask | WorkUnit> {
  let lineNumber = 0;
  for await (const bytes of readLines(reader, maxBytes)) {
    const source = `${name}#${++lineNumber}`;
    if (!bytes) yield createFailedTask(source, createInputTooLargeError(maxBytes));
    else if (bytes.length > MAX_URL_LINE_BYTES) yield { kind: 'line', source, bytes };
    else if (bytes.some((byte) => byte > SPACE_BYTE))
      yield parseUrlLine(bytes, source) ?? { kind: 'line', source, bytes };
  }
}

function parseUrlLine(bytes: Uint8Array, source: string): WorkUnit | undefined {
  try {
    const line = readJsonLine(bytes, source);
    return 'url' in line ? createFetchUnit(line.url) : undefined;
  } catch {
    // The worker thread hits the same error and creates the error row.
    return undefined;
  }
}
