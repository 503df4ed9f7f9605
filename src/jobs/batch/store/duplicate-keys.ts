import type { Quality } from '../quality.js';
import type { StateDatabase } from './database.js';

/** The duplicate keys of one chunk, and whether it was written or dropped. */
export interface ChunkKeys {
  keys: string[];
  isWritten: boolean;
}

export interface KeyedDocument {
  quality: Quality;
  chunkKeys?: ChunkKeys[];
}

/** The duplicate keys of the rows that this run has written or reused. */
export class DuplicateKeys {
  readonly #database: StateDatabase;

  constructor(database: StateDatabase) {
    this.#database = database;
    database.execute(
      'CREATE TEMP TABLE duplicate_keys (key TEXT PRIMARY KEY, quality INTEGER) WITHOUT ROWID',
    );
  }

  /** A row is never dropped as the duplicate of a worse one. */
  isDuplicate(keys: readonly string[], quality: Quality): boolean {
    const sql = 'SELECT 1 FROM duplicate_keys WHERE key = ? AND quality >= ?';
    return keys.some((key) => this.#database.get(sql, key, quality));
  }

  register(document: KeyedDocument): void {
    const sql =
      'INSERT INTO duplicate_keys VALUES (?1, ?2) ON CONFLICT DO UPDATE SET quality = max(quality, ?2)';
    for (const key of listWrittenKeys(document)) this.#database.run(sql, key, document.quality);
  }

  /** Whether deduplicating the stored `documents` now would write and drop the same chunks. */
  isCurrent(documents: readonly KeyedDocument[]): boolean {
    const earlierKeys = new Set<string>();
    return documents.every((document) => {
      const isSame = (document.chunkKeys ?? []).every(({ keys, isWritten }) =>
        isWritten
          ? !this.isDuplicate(keys, document.quality)
          : this.isDuplicate(keys, document.quality) || keys.some((key) => earlierKeys.has(key)),
      );
      for (const key of listWrittenKeys(document)) earlierKeys.add(key);
      return isSame;
    });
  }

  /** Whether this run has a duplicate of every row of `document`. */
  isSuperseded({ chunkKeys, quality }: KeyedDocument): boolean {
    return chunkKeys?.every(({ keys, isWritten }) => !isWritten || this.isDuplicate(keys, quality)) ?? false;
  }
}

function listWrittenKeys({ chunkKeys = [] }: KeyedDocument): string[] {
  return chunkKeys.flatMap(({ keys, isWritten }) => (isWritten ? keys : []));
}
