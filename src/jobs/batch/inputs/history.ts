import { computeInputKey } from '../keys.js';
import type { InputKind } from '../options.js';
import type { StateDatabase } from '../store/database.js';
import type { RowStore } from '../store/store.js';

/** What a run found in a directory, list or archive. */
export interface InputListing {
  /** The kind that was detected from the content, whatever `--as` says. */
  kind?: InputKind;
  hasEntries: boolean;
  hasFailed?: boolean;
  /** The device and inode of a subdirectory. They change if a disk that was mounted there is unmounted. */
  directoryId?: string;
}

interface StoredListing {
  kind: InputKind | null;
  wasComplete: number;
  directoryId: string | null;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS inputs (key TEXT PRIMARY KEY, kind TEXT, was_complete INTEGER) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS input_directories (key TEXT PRIMARY KEY, directory_id TEXT) WITHOUT ROWID`;

/** Remembers the directories, lists and archives that had entries, to tell an outage from a deletion. */
export class InputHistory {
  /** The reasons why documents that seem to have left the inputs may still exist. */
  readonly gaps: string[] = [];
  readonly #database: StateDatabase;

  constructor({ database, previousInputs }: Pick<RowStore, 'database' | 'previousInputs'>) {
    const hasTable = database.get("SELECT 1 FROM sqlite_schema WHERE name = 'inputs'");
    this.#database = database;
    database.execute(SCHEMA);
    // A migrated state has no history, so each of its inputs is assumed to have had entries.
    for (const key of hasTable ? [] : previousInputs)
      database.run('REPLACE INTO inputs VALUES (?, NULL, 1)', key);
  }

  /** Returns the kind of list or archive that `name` was when it last had entries. */
  getListKind(name: string): InputKind | undefined {
    const kind = this.#find(name)?.kind;
    return kind && kind !== 'document' ? kind : undefined;
  }

  record(name: string, { kind, hasEntries, hasFailed = false, directoryId }: InputListing): void {
    const previous = this.#find(name);
    const wasEmptied = !hasEntries && directoryId !== undefined && directoryId === previous?.directoryId;
    if (previous && !wasEmptied && (!hasEntries || (hasFailed && previous.wasComplete))) {
      this.gaps.push(`${name} ${hasFailed ? 'could not be read' : 'has no entries'}`);
    } else if (hasEntries) {
      const key = computeInputKey(name);
      const values = [key, kind ?? previous?.kind ?? null, Number(!hasFailed)];
      this.#database.run('REPLACE INTO inputs VALUES (?, ?, ?)', ...values);
      if (directoryId) this.#database.run('REPLACE INTO input_directories VALUES (?, ?)', key, directoryId);
    }
  }

  /** Records that `name` is one document. With `wasDocument`, an earlier run got a good row from it. */
  recordDocument(name: string, wasDocument: boolean): void {
    const kind = this.#find(name)?.kind;
    if (kind === 'document' || (!kind && wasDocument))
      this.#database.run('DELETE FROM inputs WHERE key = ?', computeInputKey(name));
    else this.record(name, { hasEntries: false });
  }

  #find(name: string): StoredListing | undefined {
    const sql = `SELECT kind, was_complete AS wasComplete, directory_id AS directoryId
      FROM inputs LEFT JOIN input_directories USING (key) WHERE key = ?`;
    return this.#database.get(sql, computeInputKey(name));
  }
}
