import type { DocumentVersion } from '../task.js';
import type { StateDatabase } from './database.js';
import type { RunState } from './saved-output.js';

/** The result of a completed unit. */
export interface UnitEntry {
  key: string;
  doneCount: number;
  failedCount: number;
  version?: DocumentVersion;
  /** The result may change even if the input does not, so a later run checks the unit again. */
  needsRevalidation?: boolean;
  isLast?: boolean;
}

/** A unit's entry, if it was completed with the current options. Unless `isDone`, it must be revalidated. */
export interface UnitStatus {
  entry?: UnitEntry;
  isDone: boolean;
  /** Whether this run has already come across the unit. */
  isClaimed: boolean;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS units (
    key TEXT PRIMARY KEY, claimed_run INTEGER, completed_run INTEGER, fingerprint TEXT, entry TEXT
  ) WITHOUT ROWID`;

/** Records which work can be skipped. Removing a record only causes its unit to be processed again. */
export class UnitTable {
  readonly #database: StateDatabase;
  readonly #state: RunState;
  readonly #fingerprint: string;

  constructor(database: StateDatabase, state: RunState, fingerprint: string) {
    this.#database = database;
    this.#state = state;
    this.#fingerprint = fingerprint;
    database.execute(SCHEMA);
  }

  getStatus(key: string): UnitStatus {
    const { run, fullRun, finishedRun } = this.#state;
    const record = this.#database.get<{ claimedRun: number; completedRun: number; json: string | null }>(
      `SELECT claimed_run AS claimedRun, completed_run AS completedRun,
         iif(fingerprint = ? AND completed_run >= ?, entry, NULL) AS json
       FROM units WHERE key = ?`,
      this.#fingerprint,
      fullRun,
      key,
    );
    const isClaimed = record?.claimedRun === run;
    if (!record?.json) return { isDone: false, isClaimed };
    const entry: UnitEntry = JSON.parse(record.json);
    const isResumed = record.completedRun > finishedRun && entry.failedCount === 0;
    return { entry, isDone: !entry.needsRevalidation || isResumed, isClaimed };
  }

  claim(key: string): void {
    const sql =
      'INSERT INTO units (key, claimed_run) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET claimed_run = ?2';
    this.#database.run(sql, key, this.#state.run);
  }

  complete(entry: UnitEntry): void {
    const values = [entry.key, this.#state.run, this.#fingerprint, JSON.stringify(entry)];
    this.#database.run('REPLACE INTO units VALUES (?1, ?2, ?2, ?3, ?4)', ...values);
  }

  invalidate(key: string): void {
    this.#database.run('UPDATE units SET entry = NULL WHERE key = ?', key);
  }

  /** Removes the unclaimed units that have no documents, or whose entries are invalid. */
  prune(): void {
    this.#database.run(
      `DELETE FROM units WHERE claimed_run < ?
       AND (entry IS NULL OR NOT EXISTS (SELECT 1 FROM documents WHERE unit_key = units.key))`,
      this.#state.run,
    );
  }
}
