import type { BufferedResponse } from '../net/response.js';

const MAX_BYTES = 30_000_000;
/** The estimated size of an entry, excluding its body or text. */
const ENTRY_OVERHEAD_BYTES = 100_000;
const RESPONSE_TTL_MS = 60_000;

/** Keeps values in memory for `ttlMs`. Over `MAX_BYTES`, it evicts the oldest, but never the only one. */
export class RecentCache<Value> {
  readonly #entries = new Map<string, { value: Value; sizeBytes: number; expiresAtMs: number }>();
  readonly #ttlMs: number;
  readonly #measureBytes: (value: Value) => number;
  #totalBytes = 0;

  constructor(ttlMs: number, measureBytes: (value: Value) => number) {
    this.#ttlMs = ttlMs;
    this.#measureBytes = measureBytes;
  }

  async get(key: string, load: (key: string) => Promise<Value>): Promise<Value> {
    this.#evictEntries();
    return this.#entries.get(key)?.value ?? this.reload(key, load);
  }

  async reload(key: string, load: (key: string) => Promise<Value>): Promise<Value> {
    const value = await load(key);
    const sizeBytes = this.#measureBytes(value) + ENTRY_OVERHEAD_BYTES;
    this.#deleteEntry(key);
    this.#entries.set(key, { value, sizeBytes, expiresAtMs: performance.now() + this.#ttlMs });
    this.#totalBytes += sizeBytes;
    this.#evictEntries();
    return value;
  }

  /** A Map iterates in insertion order, so the oldest entry is evicted first. */
  #evictEntries(): void {
    for (const [key, { expiresAtMs }] of this.#entries) {
      const isOverLimit = this.#totalBytes > MAX_BYTES && this.#entries.size > 1;
      if (!isOverLimit && expiresAtMs > performance.now()) return;
      this.#deleteEntry(key);
    }
  }

  #deleteEntry(key: string): void {
    this.#totalBytes -= this.#entries.get(key)?.sizeBytes ?? 0;
    this.#entries.delete(key);
  }
}

/** The key is the URL with any credentials, so an authenticated response is never served without them. */
export function createResponseCache(ttlMs = RESPONSE_TTL_MS): RecentCache<BufferedResponse> {
  return new RecentCache(ttlMs, ({ bytes }) => bytes.length);
}
