import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import cacache from 'cacache';
import { LRUCache } from 'lru-cache';
import type { ResponseHead } from '../net/response.js';
import { getUserDirectory } from './user-directories.js';

export interface CacheOptions {
  /** The directory for entries. Without it, nothing is written to disk. */
  folder?: string;
  /** The oldest entries are evicted when the directory exceeds this size. */
  maxBytes?: number;
  /** Called once if the directory cannot be written. Values are still loaded and returned. */
  onError?: (error: Error) => void;
}

export interface CacheLoader<Value> {
  /** Whether a `value` stored `ageMs` ago may be returned without revalidation. */
  isFresh(value: Value, ageMs: number): boolean;
  load(staleValue: Value | undefined): Promise<Value>;
  /** Whether a loaded `value` is kept in memory instead of on disk. */
  isMemoryOnly?(value: Value): boolean;
}

interface StoredValue<Value> {
  value: Value;
  time: number;
}

const DEFAULT_MAX_CACHE_BYTES = 250_000_000;
const MAX_MEMORY_LENGTH = 16_000_000;
/** The name of the subdirectory. Increment it when the structure of `StoredValue` changes. */
const FORMAT_VERSION = 'v1';
/** An entry is two files, and each occupies at least one file system block. */
const ENTRY_OVERHEAD_BYTES = 8192;
/** Eviction lists the entire directory, so it reduces the size to this fraction of `maxBytes` in one pass. */
const EVICTION_TARGET_RATIO = 0.75;

/** Whether the `Cache-Control` of a response forbids storing it on disk or in a shared cache. */
export function isPrivateResponse({ headers }: Pick<ResponseHead, 'headers'>): boolean {
  // `private="Set-Cookie"` applies only to the named header.
  return /(?:^|[\s,;])(?:no-store|private)(?![\w=-])/i.test(headers['cache-control'] ?? '');
}

/** Returns the cache directory of the CLI and the server. */
export function getDefaultCacheDirectory(): string {
  return getUserDirectory('cache', 'cache');
}

/**
 * Caches JSON values on disk. Writes are atomic and reads are checksummed, so a corrupt entry is only a cache
 * miss.
 */
export class DiskCache {
  readonly counts = { hits: 0, misses: 0 };
  readonly #directory: string | undefined;
  readonly #maxBytes: number;
  readonly #inFlight = new Map<string, Promise<unknown>>();
  /** The JSON of each memory-only entry. */
  readonly #memory = new LRUCache<string, string>({
    maxSize: MAX_MEMORY_LENGTH,
    sizeCalculation: (json) => json.length,
  });
  #onError: CacheOptions['onError'];
  /** Unknown until the first write. */
  #totalBytes: number | undefined;
  /** Serialises size accounting and eviction, which run in the background. */
  #evictionQueue: Promise<void> = Promise.resolve();

  constructor({ folder: directory, maxBytes = DEFAULT_MAX_CACHE_BYTES, onError }: CacheOptions = {}) {
    this.#directory = directory && join(directory, FORMAT_VERSION);
    this.#maxBytes = maxBytes;
    this.#onError = onError;
  }

  get hasDirectory(): boolean {
    return Boolean(this.#directory);
  }

  /**
   * Returns the cached value for `key` if it is fresh, and otherwise calls `loader.load` with any stale
   * value. Concurrent calls for one key share one load. Keys are stored as hashes, so they may contain
   * secrets.
   */
  getOrLoad<Value>(key: unknown, loader: CacheLoader<Value>): Promise<Value> {
    const name = hashKey(key);
    let promise = this.#inFlight.get(name) as Promise<Value> | undefined;
    if (!promise) {
      promise = this.#readOrLoad(name, loader).finally(() => this.#inFlight.delete(name));
      this.#inFlight.set(name, promise);
    }
    return promise;
  }

  /** Returns the stored value for `key`, fresh or not, without waiting for an in-flight load. */
  async peek<Value>(key: unknown): Promise<Value | undefined> {
    return (await this.#readEntry<Value>(hashKey(key)))?.value;
  }

  /** Stores `value` for `peek`. */
  put(key: unknown, value: unknown): Promise<void> {
    return this.#writeEntry(hashKey(key), { value, time: Date.now() }, false).catch(this.#reportError);
  }

  /** Resolves once pending evictions have finished and the directory is within `maxBytes`. */
  waitForEviction(): Promise<void> {
    return this.#evictionQueue;
  }

  async #readOrLoad<Value>(
    name: string,
    { isFresh, load, isMemoryOnly }: CacheLoader<Value>,
  ): Promise<Value> {
    const stored = await this.#readEntry<Value>(name);
    if (stored && isFresh(stored.value, Date.now() - stored.time)) {
      this.counts.hits++;
      return stored.value;
    }
    this.counts.misses++;
    const value = await load(stored?.value);
    const entry = { value, time: Date.now() };
    await this.#writeEntry(name, entry, isMemoryOnly?.(value) === true).catch(this.#reportError);
    return value;
  }

  async #readEntry<Value>(name: string): Promise<StoredValue<Value> | undefined> {
    try {
      const json =
        this.#memory.get(name) ?? (this.#directory && (await cacache.get(this.#directory, name)).data);
      return json ? JSON.parse(json.toString()) : undefined;
    } catch {
      return undefined;
    }
  }

  async #writeEntry(name: string, stored: StoredValue<unknown>, isMemoryOnly: boolean): Promise<void> {
    const directory = this.#directory;
    if (isMemoryOnly) this.#memory.set(name, JSON.stringify(stored));
    else this.#memory.delete(name);
    if (!directory) return;
    const previousEntry = await cacache.get.info(directory, name);
    if (previousEntry) await removeEntry(directory, previousEntry);
    let addedBytes = previousEntry ? -(previousEntry.size ?? 0) - ENTRY_OVERHEAD_BYTES : 0;
    if (!isMemoryOnly) addedBytes += (await putEntry(directory, name, stored)) + ENTRY_OVERHEAD_BYTES;
    this.#evictionQueue = this.#evictionQueue
      .then(() => this.#enforceMaxBytes(directory, addedBytes))
      .catch(this.#reportError);
  }

  async #enforceMaxBytes(directory: string, addedBytes: number): Promise<void> {
    if (this.#totalBytes !== undefined) this.#totalBytes += addedBytes;
    if (this.#totalBytes !== undefined && this.#totalBytes <= this.#maxBytes) return;
    const entries = Object.values(await cacache.ls(directory)).sort((a, b) => a.time - b.time);
    this.#totalBytes = entries.reduce((sum, { size }) => sum + size + ENTRY_OVERHEAD_BYTES, 0);
    if (this.#totalBytes <= this.#maxBytes) return;
    for (const entry of entries) {
      if (this.#totalBytes <= this.#maxBytes * EVICTION_TARGET_RATIO) break;
      await removeEntry(directory, entry);
      this.#totalBytes -= entry.size + ENTRY_OVERHEAD_BYTES;
    }
  }

  readonly #reportError = (error: Error): void => {
    this.#onError?.(error);
    this.#onError = undefined;
  };
}

function hashKey(key: unknown): string {
  return createHash('sha256').update(JSON.stringify(key)).digest('hex');
}

/** Returns the size of the entry in bytes. */
async function putEntry(directory: string, name: string, stored: StoredValue<unknown>): Promise<number> {
  // Including `name` makes the content unique, so no two entries share a content file and each can be
  // removed independently.
  const data = Buffer.from(JSON.stringify({ name, ...stored }));
  // Entries may contain pages fetched with credentials, so only the owner has access.
  await mkdir(directory, { recursive: true, mode: 0o700 });
  await cacache.put(directory, name, data);
  return data.length;
}

/**
 * Removes the content before the index entry, so that a crash leaves a cache miss rather than an orphaned
 * file.
 */
async function removeEntry(
  directory: string,
  { key, integrity }: { key: string; integrity: string },
): Promise<void> {
  await cacache.rm.content(directory, integrity);
  // cacache's types omit `removeFully`, which deletes the index file instead of appending to it.
  await Reflect.apply(cacache.rm.entry, undefined, [directory, key, { removeFully: true }]);
}
