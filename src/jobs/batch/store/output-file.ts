import {
  closeSync,
  constants,
  existsSync,
  fdatasyncSync,
  ftruncateSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import { withFileErrors } from '../../../runtime/storage/files.js';
import { computeKey } from '../keys.js';
import type { Checkpoint, NamedChunk, OutputPruner, OutputRange, RowOutput } from './output.js';
import { createReplacementFile, getReplacementPath } from './replacement.js';

const TAIL_BYTES = 1024;
/** The sizes of the header that `gzipSync` writes, and of the checksum and length after the data. */
const GZIP_HEADER_BYTES = 10;
const GZIP_TRAILER_BYTES = 8;

/** A JSON Lines file. Gzip members can be concatenated and split like lines. */
export class FileOutput implements RowOutput {
  readonly #path: string;
  readonly #isGzip: boolean;
  #fileDescriptor: number | undefined;
  #size = 0;
  #prunedCopy: FileOutput | undefined;

  constructor(path: string, isGzip = false) {
    this.#path = path;
    this.#isGzip = isGzip;
  }

  isEmpty(): boolean {
    return this.#getSizeOnDisk() === 0;
  }

  matchesCheckpoint({ size, tail }: Checkpoint, isFinished: boolean): boolean {
    const actualSize = this.#getSizeOnDisk();
    return (isFinished ? actualSize === size : actualSize >= size) && this.#hashTail(size) === tail;
  }

  open(size: number): void {
    withFileErrors('write', this.#path, () => ftruncateSync(this.#descriptor, size));
    this.#size = size;
  }

  write(chunks: readonly Pick<NamedChunk, 'bytes'>[]): OutputRange {
    const bytes = Buffer.concat(chunks.map((chunk) => chunk.bytes));
    const offset = this.#size;
    withFileErrors('write', this.#path, () => {
      for (let writtenBytes = 0; writtenBytes < bytes.length;) {
        const remainingBytes = bytes.length - writtenBytes;
        writtenBytes += writeSync(
          this.#descriptor,
          bytes,
          writtenBytes,
          remainingBytes,
          offset + writtenBytes,
        );
      }
    });
    this.#size += bytes.length;
    return { offset, length: bytes.length };
  }

  measureRange({ length }: OutputRange): number {
    return length;
  }

  *readChunks({ offset, length }: OutputRange): Iterable<OutputRange & { text: string }> {
    for (let bytes = this.#readRange(offset, length); bytes.length > 0;) {
      const chunk = bytes.subarray(0, this.#isGzip ? measureGzipMember(bytes) : measureLine(bytes));
      const text = String(this.#isGzip ? gunzipSync(chunk) : chunk);
      yield { offset: offset + length - bytes.length, length: chunk.length, text };
      bytes = bytes.subarray(chunk.length);
    }
  }

  createCheckpoint(): Checkpoint {
    withFileErrors('write', this.#path, () => fdatasyncSync(this.#descriptor));
    return { size: this.#size, tail: this.#hashTail(this.#size) };
  }

  createPruner(liveBytes: number): OutputPruner | undefined {
    if (liveBytes === this.#size) return undefined;
    const copy = new FileOutput(createReplacementFile(realpathSync(this.#path)));
    this.#prunedCopy = copy;
    return {
      keepRange: ({ offset, length }) => copy.write([{ bytes: this.#readRange(offset, length) }]).offset,
      finish: () => copy.createCheckpoint(),
    };
  }

  resolvePruning(isCommitted: boolean): void {
    // The target of a symbolic link is replaced, so that the link remains.
    const realPath = existsSync(this.#path) ? realpathSync(this.#path) : undefined;
    const copyPath = getReplacementPath(realPath ?? this.#path);
    if (!existsSync(copyPath)) return;
    // Windows cannot rename over an open file.
    this.close();
    withFileErrors('write', this.#path, () =>
      isCommitted && realPath ? renameSync(copyPath, realPath) : rmSync(copyPath),
    );
  }

  close(): void {
    this.#prunedCopy?.close();
    if (this.#fileDescriptor !== undefined) closeSync(this.#fileDescriptor);
    this.#fileDescriptor = undefined;
  }

  /** Not opened for appending, because Windows could then not truncate the file. */
  get #descriptor(): number {
    this.#fileDescriptor ??= withFileErrors('write', this.#path, () =>
      openSync(this.#path, constants.O_RDWR | constants.O_CREAT),
    );
    return this.#fileDescriptor;
  }

  #getSizeOnDisk(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  #hashTail(size: number): string {
    const length = Math.min(size, TAIL_BYTES);
    return length ? computeKey(this.#readRange(size - length, length)) : '';
  }

  #readRange(offset: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    withFileErrors('read', this.#path, () => readSync(this.#descriptor, bytes, 0, length, offset));
    return bytes;
  }
}

function measureLine(bytes: Buffer): number {
  return bytes.indexOf('\n') + 1 || bytes.length;
}

/** `gunzipSync` continues into the next member, but raw inflation stops at the end of the first. */
function measureGzipMember(bytes: Buffer): number {
  const result: unknown = inflateRawSync(bytes.subarray(GZIP_HEADER_BYTES), { info: true });
  const { engine } = result as { engine: { bytesWritten: number } };
  return GZIP_HEADER_BYTES + engine.bytesWritten + GZIP_TRAILER_BYTES;
}
