/**
 * Reads a chunked stream by length or delimiter, buffering only the bytes that have been peeked but not
 * consumed.
 */
export class ByteReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #buffer: Buffer = Buffer.alloc(0);
  #hasEnded = false;
  #error: unknown;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Returns up to `length` bytes without consuming them. */
  async peek(length: number): Promise<Buffer> {
    await this.#fillBuffer(length);
    return this.#buffer.subarray(0, length);
  }

  /** Returns the bytes that have arrived, without consuming them or waiting for more. */
  peekBuffered(): Buffer {
    return this.#buffer;
  }

  /** Returns the offset of the next `needle`, or -1 if it does not start within `maxBytes`. */
  async find(needle: Uint8Array | string, maxBytes: number): Promise<number> {
    for (let searchOffset = 0; ;) {
      const { length } = this.#buffer;
      const index = this.#buffer.subarray(0, maxBytes + needle.length).indexOf(needle, searchOffset);
      if (index >= 0 || length >= maxBytes + needle.length || this.#hasEnded) return index;
      searchOffset = Math.max(0, length - needle.length);
      // Doubling the buffer keeps the total copying linear in the length of the search.
      await this.#fillBuffer(2 * length + 1);
    }
  }

  /**
   * Consumes up to `length` bytes. Returns a copy, because posting a view to a thread would clone its entire
   * `ArrayBuffer`.
   */
  async read(length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(await this.peek(length));
    this.#buffer = this.#buffer.subarray(bytes.length);
    return bytes;
  }

  /** Returns false if the stream ends before `length` bytes. */
  async skip(length: number): Promise<boolean> {
    let remainingBytes = length;
    while (remainingBytes > 0 && (await this.peek(1)).length > 0) {
      const skippedBytes = Math.min(remainingBytes, this.#buffer.length);
      this.#buffer = this.#buffer.subarray(skippedBytes);
      remainingBytes -= skippedBytes;
    }
    return remainingBytes === 0;
  }

  async *readRemaining(): AsyncIterable<Uint8Array> {
    while (!(await this.isAtEnd())) {
      const buffer = this.#buffer;
      this.#buffer = Buffer.alloc(0);
      yield buffer;
    }
  }

  async isAtEnd(): Promise<boolean> {
    if ((await this.peek(1)).length > 0) return false;
    this.throwIfFailed();
    return true;
  }

  /**
   * A stream error is first treated as the end of the stream, so that the preceding bytes can be read. This
   * method rethrows it.
   */
  throwIfFailed(): void {
    if (this.#error) throw this.#error;
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  async #fillBuffer(length: number): Promise<void> {
    if (this.#buffer.length >= length) return;
    const parts: Uint8Array[] = [this.#buffer];
    try {
      for (let bufferedBytes = this.#buffer.length; bufferedBytes < length && !this.#hasEnded;) {
        const { done, value } = await this.#chunks.next();
        if (done) this.#hasEnded = true;
        else bufferedBytes += parts[parts.push(value) - 1].length;
      }
    } catch (error) {
      this.#hasEnded = true;
      this.#error = error;
    }
    if (parts.length > 1) this.#buffer = Buffer.concat(parts);
  }
}
