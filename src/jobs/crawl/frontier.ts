import type { StateDatabase } from '../batch/index.js';
import type { SkipReason } from './options.js';
import type { CrawlUrl } from './urls.js';

export interface FrontierEntry extends CrawlUrl {
  /** The number of links from the start URL. */
  depth: number;
  /** The page or sitemap that has the link. Only the start URL and its redirect targets have none. */
  linkedFrom?: string;
  /** The number of redirects that led here from the link. */
  redirectCount?: number;
  /** The link narrows a list by one more filter; see `TrapDetector`. */
  isFacet?: boolean;
  /** The URL is in a sitemap or `llms.txt`, so it is no trap. */
  isListed?: boolean;
}

/** `alias` is the key of the URL that has this one's row: its redirect target, or the page that it duplicates. */
const SCHEMA = `
  CREATE TEMP TABLE frontier (id INTEGER PRIMARY KEY, key TEXT UNIQUE, depth INTEGER, pending TEXT, alias TEXT);
  CREATE INDEX temp.frontier_queue ON frontier (depth, id) WHERE pending IS NOT NULL;
  CREATE TEMP TABLE skipped_urls (key TEXT PRIMARY KEY, reason TEXT, is_final INTEGER) WITHOUT ROWID;
  CREATE TEMP TABLE page_keys (duplicate_key TEXT PRIMARY KEY, key TEXT) WITHOUT ROWID;`;

/**
 * The URLs that a crawl has found, in breadth-first order. It is temporary: a resumed crawl rebuilds it from
 * the stored links of its pages, and so takes the same decisions as an uninterrupted one.
 */
export class Frontier {
  readonly #database: StateDatabase;

  constructor(database: StateDatabase) {
    this.#database = database;
    database.execute(SCHEMA);
  }

  has(key: string): boolean {
    return this.#database.get('SELECT 1 FROM frontier WHERE key = ?', key) !== undefined;
  }

  /** Does nothing if the URL has been added before. */
  add(entry: FrontierEntry): void {
    const sql = 'INSERT OR IGNORE INTO frontier (key, depth, pending) VALUES (?, ?, ?)';
    this.#database.run(sql, entry.key, entry.depth, JSON.stringify(entry));
  }

  hasPending(): boolean {
    return this.#peek() !== undefined;
  }

  take(): FrontierEntry | undefined {
    const next = this.#peek();
    if (next) this.#database.run('UPDATE frontier SET pending = NULL WHERE id = ?', next.id);
    return next && JSON.parse(next.pending);
  }

  /** A URL that is not in the frontier stops counting as skipped if another link adds it. */
  recordSkipped(key: string, reason: SkipReason): void {
    this.#database.run('REPLACE INTO skipped_urls VALUES (?, ?, ?)', key, reason, Number(this.has(key)));
  }

  countSkipped(): Partial<Record<SkipReason, number>> {
    const counts = this.#database.all<{ reason: SkipReason; count: number }>(
      `SELECT reason, count(*) AS count FROM skipped_urls
       WHERE is_final OR key NOT IN (SELECT key FROM frontier) GROUP BY reason`,
    );
    return Object.fromEntries(counts.map(({ reason, count }) => [reason, count]));
  }

  /** Returns false, and does nothing, if the alias would close a loop. */
  trySetAlias(key: string, targetKey: string): boolean {
    if (this.resolveAlias(targetKey) === key) return false;
    this.#database.run('UPDATE frontier SET alias = ? WHERE key = ?', targetKey, key);
    return true;
  }

  resolveAlias(key: string): string {
    const alias = this.#database.get<{ alias: string | null }>(
      'SELECT alias FROM frontier WHERE key = ?',
      key,
    )?.alias;
    return alias ? this.resolveAlias(alias) : key;
  }

  /** Returns whether the page at `key` is the first to have any of `duplicateKeys`. */
  registerPage(key: string, duplicateKeys: readonly string[]): boolean {
    const sql = 'SELECT key FROM page_keys WHERE duplicate_key = ?';
    const [original] = duplicateKeys.flatMap(
      (duplicateKey) => this.#database.get<{ key: string }>(sql, duplicateKey) ?? [],
    );
    if (original) return !this.trySetAlias(key, original.key);
    for (const duplicateKey of duplicateKeys)
      this.#database.run('INSERT INTO page_keys VALUES (?, ?)', duplicateKey, key);
    return true;
  }

  #peek(): { id: number; pending: string } | undefined {
    return this.#database.get(
      'SELECT id, pending FROM frontier WHERE pending IS NOT NULL ORDER BY depth, id LIMIT 1',
    );
  }
}
