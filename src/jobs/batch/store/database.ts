import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { UnhuskError } from '../../../core/errors.js';

/** Version 1 was a journal file; see `journal-migration.ts`. */
const STATE_VERSION = 2;

const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

/**
 * The exclusive locking mode holds a file lock until the process closes the database or dies. It also lets
 * the write-ahead log work without shared memory, which network file systems lack.
 */
const SETTINGS = `
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA cache_size = -16000;
  PRAGMA temp.cache_size = -16000;
  BEGIN EXCLUSIVE;`;

/** A run's SQLite database. A transaction is always open, and closing discards it. */
export class StateDatabase {
  readonly #path: string;
  readonly #outputName: string;
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  /** After an error, SQLite may have rolled the transaction back, so nothing more may be written. */
  #error: unknown;

  /** With an empty `path`, the database is temporary. */
  constructor(path = '', outputName = '') {
    this.#path = path || 'the temporary state';
    this.#outputName = outputName;
    this.#database = this.#withErrors(() => new DatabaseSync(path));
    try {
      this.execute(SETTINGS);
      const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
      if (version > STATE_VERSION) {
        const message = `${outputName} has state in format ${version}, where this version of Unhusk reads format ${STATE_VERSION}. Upgrade Unhusk, or choose another output`;
        throw new UnhuskError('bad_state', message);
      }
      this.execute(`PRAGMA user_version = ${STATE_VERSION}`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  execute(sql: string): void {
    this.#withErrors(() => this.#database.exec(sql));
  }

  /** Returns the number of changed rows. */
  run(sql: string, ...parameters: SQLInputValue[]): number {
    return this.#withErrors(() => Number(this.#prepare(sql).run(...parameters).changes));
  }

  get<Result>(sql: string, ...parameters: SQLInputValue[]): Result | undefined {
    return this.#withErrors(() => this.#prepare(sql).get(...parameters) as Result | undefined);
  }

  all<Result>(sql: string, ...parameters: SQLInputValue[]): Result[] {
    return this.#withErrors(() => this.#prepare(sql).all(...parameters) as Result[]);
  }

  /** With `isDurable`, the transaction also survives a power failure. */
  commit(isDurable = false): void {
    this.execute(`COMMIT; ${isDurable ? 'PRAGMA wal_checkpoint(TRUNCATE);' : ''} BEGIN`);
  }

  close(): void {
    if (this.#database.isOpen) this.#database.close();
  }

  #prepare(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#database.prepare(sql));
  }

  #withErrors<Result>(callback: () => Result): Result {
    if (this.#error) throw this.#error;
    try {
      return callback();
    } catch (cause) {
      this.#error = this.#toStateError(cause as Error);
      throw this.#error;
    }
  }

  #toStateError(cause: Error & { errcode?: number }): Error {
    if (cause.errcode === undefined) return cause;
    // The low byte of an extended result code is the primary code.
    const code = cause.errcode & 0xff;
    if (code === SQLITE_BUSY)
      return new UnhuskError('output_busy', `Another run is writing ${this.#outputName}`, { cause });
    if (code === SQLITE_CORRUPT || code === SQLITE_NOTADB) {
      const message = `${this.#path} is damaged. Choose another output, or delete it and add --overwrite`;
      return new UnhuskError('bad_state', message, { cause });
    }
    return new UnhuskError('unwritable_file', `Cannot write ${this.#path}: ${cause.message}`, { cause });
  }
}
