import { gzipSync } from 'node:zlib';
import type { Row } from '../../filters/index.js';
import { Duplicates } from '../../filters/index.js';
import { computeKey } from '../keys.js';
import { rateRows } from '../quality.js';
import type { OutputFormat } from '../store/output.js';
import type { OutputChunk, TaskOutcome } from '../task.js';

/**
 * Encodes a document's rows for the output. Duplicates within the document are dropped here; the store drops
 * those across documents.
 */
export function encodeOutcome(
  source: string,
  allRows: readonly Row[],
  outputFormat: OutputFormat,
): TaskOutcome {
  const duplicates = new Duplicates();
  const rows = allRows.filter((row) => !duplicates.isRepeat(row));
  const error = rows.find((row) => row.error)?.error;
  return {
    status: error ? 'failed' : 'done',
    chunks: encodeChunks(rows, outputFormat),
    ...rateRows(rows),
    failure: error && { source, ...error },
  };
}

function encodeChunks(rows: readonly Row[], outputFormat: OutputFormat): OutputChunk[] {
  // Rows share one chunk, which compresses better, unless the store may need to drop a single row.
  const isChunkPerRow = outputFormat === 'files' || rows.some((row) => row.duplicateKey);
  const groups = isChunkPerRow || rows.length === 0 ? rows.map((row) => [row]) : [rows];
  return groups.map((group) => {
    const text = group.map((row) => `${JSON.stringify(row)}\n`).join('');
    const { duplicateKey } = group[0];
    return {
      bytes: outputFormat === 'gzip' ? new Uint8Array(gzipSync(text)) : new TextEncoder().encode(text),
      // The key of a part is its document's hash followed by part numbers.
      duplicateKeys: duplicateKey?.split(' ').map((key) => computeKey(key.split('.', 1)[0])),
    };
  });
}
