import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Discovery, StateDatabase } from '../batch/index.js';

/** Stores the links of each page, so that a crawl can get past a page that is unchanged or down. */
export class DiscoveryTable {
  readonly #database: StateDatabase;

  constructor(database: StateDatabase) {
    this.#database = database;
    database.execute('CREATE TABLE IF NOT EXISTS discoveries (unit_key TEXT PRIMARY KEY, data BLOB)');
  }

  get(unitKey: string): Discovery | undefined {
    const record = this.#database.get<{ data: Uint8Array }>(
      'SELECT data FROM discoveries WHERE unit_key = ?',
      unitKey,
    );
    return record && JSON.parse(String(inflateRawSync(record.data)));
  }

  set(unitKey: string, discovery: Discovery | undefined): void {
    if (!discovery) return void this.#database.run('DELETE FROM discoveries WHERE unit_key = ?', unitKey);
    const data = deflateRawSync(JSON.stringify(discovery), { level: 1 });
    this.#database.run('REPLACE INTO discoveries VALUES (?, ?)', unitKey, data);
  }
}
