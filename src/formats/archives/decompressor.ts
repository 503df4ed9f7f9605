import type { Transform } from 'node:stream';
import type { Zlib } from 'node:zlib';
import { UnhuskError } from '../../core/errors.js';

/**
 * Drives a zlib stream one input chunk at a time. Output is produced only as it is read. Unlike a pipe, which
 * discards its buffer on error, it yields all readable data before it throws.
 */
export class Decompressor implements Disposable {
  readonly #stream: Transform & Zlib;
  #notifyReader = () => {};

  constructor(stream: Transform & Zlib) {
    this.#stream = stream;
    for (const event of ['readable', 'end', 'error']) stream.on(event, () => this.#notifyReader());
  }

  /** Less than the bytes written if the compressed data ended before them. */
  get consumedBytes(): number {
    return this.#stream.bytesWritten;
  }

  write(chunk: Uint8Array): AsyncIterable<Buffer> {
    let isWritten = false;
    this.#stream.write(chunk, () => {
      isWritten = true;
      this.#notifyReader();
    });
    return this.#readUntil(() => isWritten);
  }

  /** Throws if the compressed data ends before `chunks` do. */
  async *writeAll(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
    let writtenBytes = 0;
    for await (const chunk of chunks) {
      yield* this.write(chunk);
      writtenBytes += chunk.length;
      // zlib treats zero bytes as the end of the stream, but they indicate an incomplete download.
      if (this.consumedBytes < writtenBytes) throw new Error('unexpected bytes after the compressed data');
    }
  }

  /** Throws if the compressed data is incomplete. */
  end(): AsyncIterable<Buffer> {
    this.#stream.end();
    return this.#readUntil(() => this.#stream.readableEnded);
  }

  [Symbol.dispose](): void {
    this.#stream.destroy();
  }

  async *#readUntil(isDone: () => boolean): AsyncIterable<Buffer> {
    while (true) {
      const chunk = this.#stream.read();
      if (chunk) yield chunk;
      else if (this.#stream.errored) throw this.#stream.errored;
      else if (isDone()) return;
      else
        await new Promise<void>((resolve) => {
          this.#notifyReader = resolve;
        });
    }
  }
}

/** Converts a zlib error in `source`. An `UnhuskError` comes from the input stream, and is returned unchanged. */
export function toDecompressionError(error: unknown, source: string, formatName: string): UnhuskError {
  if (error instanceof UnhuskError) return error;
  const cause = error as NodeJS.ErrnoException;
  return cause.code === 'Z_BUF_ERROR'
    ? new UnhuskError('cut_off', `${source} is truncated: unexpected end of ${formatName} data`, { cause })
    : new UnhuskError('damaged', `${source} has damaged ${formatName} data: ${cause.message}`, { cause });
}
