import { existsSync, opendirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile, withFileErrors } from '../../../runtime/storage/files.js';
import type { StateDatabase } from './database.js';
import {
  type Checkpoint,
  EMPTY_CHECKPOINT,
  type NamedChunk,
  type OutputPruner,
  type OutputRange,
  type RowOutput,
} from './output.js';
import { writeOrReplaceFile } from './replacement.js';

/** Identifies row files. Other files in the directory belong to the user and are never removed. */
const ROW_FILE_SUFFIX = /-[\da-f]{16}(?:-\d+)?\.json$/;

/** Writes one file per row. A document's file names are stable, so its new rows overwrite its old ones. */
export class DirectoryOutput implements RowOutput {
  readonly #path: string;
  readonly #database: StateDatabase;

  constructor(path: string, database: StateDatabase) {
    this.#path = path;
    this.#database = database;
  }

  isEmpty(): boolean {
    const [first] = this.#listFileNames();
    return first === undefined;
  }

  matchesCheckpoint(): boolean {
    return true;
  }

  open(): void {}

  write(chunks: readonly NamedChunk[]): OutputRange {
    for (const { name, bytes } of chunks) writeOrReplaceFile(join(this.#path, name), bytes);
    const length = chunks.reduce((sum, { bytes }) => sum + bytes.length, 0);
    return { offset: 0, length, names: chunks.map(({ name }) => name) };
  }

  /** New files are not synced individually, and the user may delete some. */
  measureRange({ names = [] }: OutputRange): number {
    const getFileSize = (name: string) =>
      statSync(join(this.#path, name), { throwIfNoEntry: false })?.size ?? 0;
    return names.reduce((sum, name) => sum + getFileSize(name), 0);
  }

  *readChunks({ names = [] }: OutputRange): Iterable<OutputRange & { text: string }> {
    for (const name of names) {
      if (!existsSync(join(this.#path, name))) continue;
      const text = readTextFile(join(this.#path, name));
      yield { offset: 0, length: Buffer.byteLength(text), names: [name], text };
    }
  }

  createCheckpoint(): Checkpoint {
    return EMPTY_CHECKPOINT;
  }

  createPruner(): OutputPruner {
    const database = this.#database;
    database.execute('CREATE TEMP TABLE live_names (name TEXT PRIMARY KEY) WITHOUT ROWID');
    return {
      keepRange({ names = [] }) {
        for (const name of names) database.run('INSERT OR IGNORE INTO live_names VALUES (?)', name);
        return 0;
      },
      finish: () => {
        // The state must stop referring to a file before the file is removed.
        database.commit();
        for (const name of this.#listFileNames()) {
          if (ROW_FILE_SUFFIX.test(name) && !database.get('SELECT 1 FROM live_names WHERE name = ?', name))
            withFileErrors('write', this.#path, () => rmSync(join(this.#path, name)));
        }
        return EMPTY_CHECKPOINT;
      },
    };
  }

  resolvePruning(): void {}

  close(): void {}

  *#listFileNames(): Iterable<string> {
    const directory = withFileErrors('read', this.#path, () => opendirSync(this.#path));
    try {
      for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
        if (!entry.name.startsWith('.')) yield entry.name;
      }
    } finally {
      directory.closeSync();
    }
  }
}

const MAX_STEM_LENGTH = 100;

/** Returns an ASCII name that is safe in any file system and shell, made unique by `key`. */
export function createRowFileName(source: string, key: string, index: number): string {
  const words = source.replace(/^\w+:\/\//, '').match(/[a-z\d]+/gi) ?? ['document'];
  const stem = words.join('-').slice(-MAX_STEM_LENGTH).replace(/^-/, '');
  return `${stem}-${key.slice(0, 16)}${index ? `-${index + 1}` : ''}.json`;
}
