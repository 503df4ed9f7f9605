import type { NetworkError } from '../../runtime/net/errors.js';
import type { StreamedResponse } from '../../runtime/net/response.js';
import { toRecoverableError } from './session.js';

/** A marker may be split between two chunks. */
const OVERLAP_BYTES = 16;

/** A response body that is read only as far as needed. */
export class LazyBody {
  /** Whether the entire body has been read. */
  isComplete = false;
  /** The error that truncated the body, if any. */
  readError: NetworkError | undefined;
  readonly #body: AsyncIterator<Uint8Array>;
  #chunks: Uint8Array[] = [];
  #byteLength = 0;

  constructor(response: StreamedResponse) {
    this.#body = response.body[Symbol.asyncIterator]();
  }

  /** The bytes read so far. */
  get bytes(): Buffer {
    const bytes = Buffer.concat(this.#chunks);
    this.#chunks = [bytes];
    return bytes;
  }

  /** Reads until at least `minBytes` are buffered or the body ends. */
  async read(minBytes = Infinity): Promise<Buffer> {
    while (this.#byteLength < minBytes && (await this.#readChunk()));
    return this.bytes;
  }

  /**
   * Reads until the short ASCII `marker` matches. Returns the bytes before it, or `undefined` if the body
   * ends first.
   */
  async readUntil(marker: RegExp): Promise<Buffer | undefined> {
    let text = '';
    for (let chunk: Uint8Array | undefined = this.bytes; chunk; chunk = await this.#readChunk()) {
      text = text.slice(-OVERLAP_BYTES) + Buffer.from(chunk).toString('latin1');
      const offset = text.search(marker);
      if (offset >= 0) return this.bytes.subarray(0, this.#byteLength - text.length + offset);
    }
    return undefined;
  }

  async #readChunk(): Promise<Uint8Array | undefined> {
    if (this.isComplete || this.readError) return undefined;
    try {
      const { done, value } = await this.#body.next();
      this.isComplete = done === true;
      if (done) return undefined;
      this.#chunks.push(value);
      this.#byteLength += value.length;
      return value;
    } catch (error) {
      this.readError = toRecoverableError(error);
      return undefined;
    }
  }
}
