import { createRequire } from 'node:module';
import { NetworkError } from './errors.js';
import type { BufferedResponse } from './response.js';

type RobotsParser = typeof import('robots-parser');
type RobotsRules = ReturnType<RobotsParser>;

/**
 * The result of loading an origin's robots.txt: its rules, `undefined` if it has none, or an error that
 * blocks the entire origin.
 */
type RobotsResult = RobotsRules | undefined | NetworkError;

interface RobotsCacheEntry {
  result: Promise<RobotsResult>;
  expiresAtMs: number;
  sizeBytes: number;
}

/** RFC 9309 requires crawlers to parse at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 512 * 1024;
/** Only at the end of a rule is `$` an anchor. */
const LITERAL_DOLLAR_SIGN = /\$(?=[^\s#])/g;
const PRODUCT_TOKEN = 'unhusk';
const RULES_TTL_MS = 24 * 3600_000;
const FAILURE_TTL_MS = 60_000;
const MAX_CRAWL_DELAY_MS = 60_000;
/** The cache size is the sum of its file sizes, plus `ENTRY_OVERHEAD_BYTES` per origin. */
const MAX_CACHE_BYTES = 8_000_000;
const ENTRY_OVERHEAD_BYTES = 500;

/** Enforces robots.txt as RFC 9309 specifies, with one download per origin. */
export class RobotsPolicy {
  readonly #download: (url: string) => Promise<BufferedResponse>;
  readonly #entries = new Map<string, RobotsCacheEntry>();
  #totalBytes = 0;

  constructor(download: (url: string) => Promise<BufferedResponse>) {
    this.#download = download;
  }

  /** Throws if `url` is disallowed. Otherwise returns its `Crawl-delay` in milliseconds. */
  async checkUrl(url: URL): Promise<number> {
    if (url.pathname === '/robots.txt') return 0;
    const result = await this.#getEntry(url.origin).result;
    if (result instanceof NetworkError) {
      const code = result.code === 'http_status' ? 'robots_disallowed' : result.code;
      const reason = `its robots.txt could not be read. ${result.message}`;
      throw new NetworkError(code, url, reason, { cause: result, retryAfter: result.retryAfter });
    }
    if (result?.isDisallowed(escapeSpecialCharacters(url), PRODUCT_TOKEN)) {
      throw new NetworkError('robots_disallowed', url, 'robots.txt disallows it');
    }
    return Math.min((result?.getCrawlDelay(PRODUCT_TOKEN) ?? 0) * 1000, MAX_CRAWL_DELAY_MS);
  }

  async listSitemaps(origin: string): Promise<string[]> {
    const result = await this.#getEntry(origin).result;
    return result instanceof NetworkError ? [] : (result?.getSitemaps() ?? []);
  }

  #getEntry(origin: string): RobotsCacheEntry {
    let entry = this.#entries.get(origin);
    if (!entry || entry.expiresAtMs <= Date.now()) {
      const newEntry: RobotsCacheEntry = {
        expiresAtMs: Date.now() + RULES_TTL_MS,
        sizeBytes: ENTRY_OVERHEAD_BYTES,
        result: this.#loadRules(`${origin}/robots.txt`).then(({ result, fileBytes }) => {
          if (result instanceof NetworkError) newEntry.expiresAtMs = Date.now() + FAILURE_TTL_MS;
          if (this.#entries.get(origin) === newEntry)
            this.#storeEntry(origin, { ...newEntry, sizeBytes: newEntry.sizeBytes + fileBytes });
          return result;
        }),
      };
      entry = newEntry;
    }
    this.#storeEntry(origin, entry);
    return entry;
  }

  /**
   * A `Map` iterates in insertion order, so reinserting on each use puts the least recently used entry first.
   */
  #storeEntry(origin: string, entry: RobotsCacheEntry): void {
    this.#deleteEntry(origin);
    this.#entries.set(origin, entry);
    this.#totalBytes += entry.sizeBytes;
    for (const oldest of this.#entries.keys()) {
      if (this.#totalBytes <= MAX_CACHE_BYTES) break;
      this.#deleteEntry(oldest);
    }
  }

  #deleteEntry(origin: string): void {
    this.#totalBytes -= this.#entries.get(origin)?.sizeBytes ?? 0;
    this.#entries.delete(origin);
  }

  async #loadRules(url: string): Promise<{ result: RobotsResult; fileBytes: number }> {
    try {
      const { bytes, cutShort } = await this.#download(url);
      if (cutShort && cutShort.code !== 'too_large') throw cutShort;
      const text = new TextDecoder().decode(bytes);
      // Drop a truncated last line, which would parse as a different rule.
      const completeLines = cutShort ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
      const parse: RobotsParser = createRequire(import.meta.url)('robots-parser');
      return {
        result: parse(url, completeLines.replace(LITERAL_DOLLAR_SIGN, '%24')),
        fileBytes: bytes.length,
      };
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      return { result: isRobotsUnavailable(error) ? undefined : error, fileBytes: 0 };
    }
  }
}

/** A rule matches a literal `*` or `$` as `%2A` or `%24` (RFC 9309, section 2.2.3). */
function escapeSpecialCharacters({ origin, pathname, search }: URL): string {
  return origin + (pathname + search).replaceAll('*', '%2A').replaceAll('$', '%24');
}

/** A missing file means that there are no rules. After a 5xx or 429 response, rules may still exist. */
function isRobotsUnavailable({ code, status = 0 }: NetworkError): boolean {
  return code === 'too_many_redirects' || (code === 'http_status' && status < 500 && status !== 429);
}
