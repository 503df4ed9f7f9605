import type { Row } from '../../filters/index.js';

/** How rows are stored: as JSON Lines, as gzipped JSON Lines, or as one file per row. */
export type OutputFormat = 'lines' | 'gzip' | 'files';

/** The location of a document's rows: a byte range of the output file, or names in the output directory. */
export interface OutputRange {
  offset: number;
  length: number;
  names?: string[];
}

/** The committed state of the output. Bytes after `size` are discarded when a run resumes. */
export interface Checkpoint {
  size: number;
  /** A hash of the last bytes, used to verify that the output belongs to this state. */
  tail: string;
}

export const EMPTY_CHECKPOINT: Checkpoint = { size: 0, tail: '' };

/** Encoded rows. `name` is used only by an output directory. */
export interface NamedChunk {
  bytes: Uint8Array;
  name: string;
}

export interface RowWriter {
  write(chunks: readonly NamedChunk[]): OutputRange;
  /** Resolves when more rows can be written. */
  waitForDrain?(): Promise<void>;
}

/** A file or directory of rows. Only one thread writes to it. */
export interface RowOutput extends RowWriter {
  /** Whether the output has no data that could be lost. */
  isEmpty(): boolean;
  /** Whether the output is unchanged since `checkpoint`. Only an unfinished run leaves uncommitted rows. */
  matchesCheckpoint(checkpoint: Checkpoint, isFinished: boolean): boolean;
  /** Truncates the output to `size` and opens it for writing. */
  open(size: number): void;
  /** Returns how many bytes of `range` the output has now. */
  measureRange(range: OutputRange): number;
  /** Returns the chunks that were written to `range`. */
  readChunks(range: OutputRange): Iterable<OutputRange & { text: string }>;
  /** Syncs the rows to disk. */
  createCheckpoint(): Checkpoint;
  /** Starts removing all rows except those passed to `keepRange`, which total `liveBytes`. */
  createPruner(liveBytes: number): OutputPruner | undefined;
  /** Completes a pruning whose offsets are `isCommitted`, and otherwise discards it. It is idempotent. */
  resolvePruning(isCommitted: boolean): void;
  close(): void;
}

export function parseRows(jsonLines: string): Row[] {
  return jsonLines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
}

export interface OutputPruner {
  /** Returns the offset of the rows in the pruned output. */
  keepRange(range: OutputRange): number;
  finish(): Checkpoint;
}
