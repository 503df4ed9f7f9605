import { Quality } from '../quality.js';
import type { StateDatabase } from './database.js';
import type { KeyedDocument } from './duplicate-keys.js';
import type { OutputRange } from './output.js';

/** How a document is recognised in a later run. */
export interface DocumentIdentity {
  /** Independent of the content. Several records of an archive may have the same key. */
  key: string;
  /** The record number in an archive, or else 0. */
  position: number;
}

export interface NewDocument extends DocumentIdentity, OutputRange, KeyedDocument {
  unitKey: string;
}

export interface StoredDocument extends NewDocument {
  id: number;
}

type DocumentRecord = Omit<StoredDocument, 'names' | 'chunkKeys'> & { details: string };

/** `run` is the last run that found the document among its inputs. `id` ascends in output order. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, key TEXT, unit_key TEXT, position INTEGER, run INTEGER,
    quality INTEGER, offset INTEGER, length INTEGER, details TEXT
  );
  CREATE INDEX IF NOT EXISTS documents_by_key ON documents (key, run);
  CREATE INDEX IF NOT EXISTS documents_by_unit ON documents (unit_key);`;
const SELECT =
  'SELECT id, key, unit_key AS unitKey, position, quality, offset, length, details FROM documents';
const PAGE_SIZE = 1000;

/** The location and quality of each document's rows in the output. Any other rows are outdated. */
export class DocumentTable {
  readonly #database: StateDatabase;

  constructor(database: StateDatabase) {
    this.#database = database;
    database.execute(SCHEMA);
  }

  insert(document: NewDocument, run: number): void {
    const { key, unitKey, position, quality, offset, length, names, chunkKeys } = document;
    const values = [
      key,
      unitKey,
      position,
      run,
      quality,
      offset,
      length,
      JSON.stringify({ names, chunkKeys }),
    ];
    this.#database.run('INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
  }

  delete({ id }: StoredDocument): void {
    this.#database.run('DELETE FROM documents WHERE id = ?', id);
  }

  listByUnit(unitKey: string): StoredDocument[] {
    return this.#select(`${SELECT} WHERE unit_key = ? ORDER BY id`, unitKey);
  }

  /** Returns a document with `key` that `run` has not found yet. */
  findUnclaimed(key: string, run: number): StoredDocument | undefined {
    return this.#select(`${SELECT} WHERE key = ? AND run < ? LIMIT 1`, key, run)[0];
  }

  claimUnit(unitKey: string, run: number): void {
    this.#database.run('UPDATE documents SET run = ? WHERE unit_key = ?', run, unitKey);
  }

  moveToUnit({ id }: StoredDocument, unitKey: string, position: number, run: number): void {
    const sql = 'UPDATE documents SET unit_key = ?, position = ?, run = ? WHERE id = ?';
    this.#database.run(sql, unitKey, position, run, id);
  }

  setOffset({ id }: StoredDocument, offset: number): void {
    this.#database.run('UPDATE documents SET offset = ? WHERE id = ?', offset, id);
  }

  sumBytes(): number {
    return this.#database.get<{ sum: number }>('SELECT total(length) AS sum FROM documents')?.sum ?? 0;
  }

  /** Yields the documents that `run` has not found, or else all. The caller may change them meanwhile. */
  *iterate(run = Number.MAX_SAFE_INTEGER): Iterable<StoredDocument> {
    const sql = `${SELECT} WHERE id > ? AND run < ? ORDER BY id LIMIT ${PAGE_SIZE}`;
    for (let page = this.#select(sql, 0, run); page.length > 0;) {
      yield* page;
      page = this.#select(sql, page[page.length - 1].id, run);
    }
  }

  #select(sql: string, ...parameters: (string | number)[]): StoredDocument[] {
    return this.#database
      .all<DocumentRecord>(sql, ...parameters)
      .map(({ details, ...columns }) => ({ ...columns, ...JSON.parse(details) }));
  }
}

/** Whether removing `document` would lose anything but an error message. */
export function hasContent({ quality, length }: NewDocument): boolean {
  return quality > Quality.Error && length > 0;
}
