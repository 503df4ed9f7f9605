import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { RowWriter } from './output.js';

/** Writes the lines of each document to `stream` in one call. */
export function createStreamWriter(stream: Writable): RowWriter {
  let drained: Promise<unknown> | undefined;
  return {
    write(chunks) {
      const bytes = Buffer.concat(chunks.map((chunk) => chunk.bytes));
      if (bytes.length > 0) stream.write(bytes);
      return { offset: 0, length: bytes.length };
    },
    async waitForDrain() {
      if (!stream.writableNeedDrain) return;
      drained ??= once(stream, 'drain').finally(() => {
        drained = undefined;
      });
      await drained;
    },
  };
}
