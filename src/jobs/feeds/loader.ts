import manifest from '../../../package.json' with { type: 'json' };
import { UnhuskError } from '../../core/errors.js';
import { findLinkInFeedItem } from '../../core/patterns/links.js';
import type { Patterns } from '../../core/patterns/patterns.js';
import { resolvePatterns } from '../../core/patterns/patterns.js';
import type { Item } from '../../formats/feeds/feed.js';
import { HttpClient } from '../../runtime/net/client.js';
import type { Deadline } from '../../runtime/net/deadline.js';
import { MAX_TIMER_DELAY_MS } from '../../runtime/net/deadline.js';
import { NetworkError } from '../../runtime/net/errors.js';
import { HostQueue } from '../../runtime/net/host-queue.js';
import { getValidators, type Validators } from '../../runtime/net/validators.js';
import { DiskCache, isPrivateResponse } from '../../runtime/storage/cache.js';
import type { ArticleResult, FetchedArticle } from './articles.js';
import { fetchArticle, toArticleResult } from './articles.js';
import type { FeedLimits, FeedsOptions } from './options.js';
import type { ItemPageOptions } from './page-options.js';
import { hashFingerprintPatterns, hashSitePatterns } from './pattern-hashes.js';
import type { FeedSource, FeedTasks, SourceOptions } from './tasks.js';

/** Part of every cache key. It names the release that introduced the format, and changes only with the format. */
const CACHE_FORMAT = [1, '0.3.0'];
/** A cached article is revalidated after this time. */
const ARTICLE_TTL_MS = 24 * 60 * 60 * 1000;
/** How long a fetch continues after the deadline. It bounds the host queue of an unresponsive site. */
const BACKGROUND_TIMEOUT_MS = 5 * 60 * 1000;
const ACCEPT_FEEDS = 'application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8';

interface CacheEntry {
  /** The release that wrote the entry. Another release reads the resource again, as its result may differ. */
  version?: string;
}
type CachedSource = CacheEntry & FeedSource & { validators: Validators; isPrivate?: boolean };
type CachedItem = CacheEntry & ArticleResult & { updated?: string; stamp: string };

/** Fetches source feeds and articles through the cache. */
export class FeedLoader {
  readonly cache: DiskCache;
  readonly #limits: FeedLimits;
  readonly #client: HttpClient;
  readonly #tasks: FeedTasks;
  readonly #patterns: Patterns;
  /** Part of every cache key, so that entries are never shared between different credentials or `allow` lists. */
  readonly #cacheScope: unknown;

  constructor(options: FeedsOptions, limits: FeedLimits, tasks: FeedTasks) {
    const { cache, max, deadline, perHost, refresh, queue, patterns, ...network } = options;
    this.#patterns = resolvePatterns(patterns);
    this.#limits = limits;
    this.cache = new DiskCache(cache);
    const hostQueue = queue ?? new HostQueue({ intervalMs: 0, concurrency: limits.perHost });
    this.#client = new HttpClient({ ...network, queue: hostQueue });
    this.#tasks = tasks;
    this.#cacheScope = [CACHE_FORMAT, network, hashFingerprintPatterns(this.#patterns)];
  }

  async fetchSource(
    url: string,
    options: SourceOptions,
    deadline: Deadline,
  ): Promise<FeedSource & { isPrivate?: boolean }> {
    this.#client.assertUrlAllowed(url);
    const promise = this.cache.getOrLoad<CachedSource>([this.#cacheScope, 'source', url, options], {
      isFresh: (cached, ageMs) => isCurrentVersion(cached) && ageMs < this.#limits.refresh,
      isMemoryOnly: ({ isPrivate }) => isPrivate === true,
      load: async (stale) => {
        const response = await this.#client.fetch(url, {
          headers: { accept: ACCEPT_FEEDS },
          ifChanged: stale && isCurrentVersion(stale) ? stale.validators : undefined,
          // A feed request is not queued behind slow page requests to its host.
          throttled: false,
        });
        const { status, bytes, charset } = response;
        const isPrivate = isPrivateResponse(response);
        if (stale && status === 304) return { ...stale, isPrivate: stale.isPrivate || isPrivate };
        const source = await this.#tasks.readFeedSource({ bytes, charset, url: response.url, ...options });
        return { ...source, validators: getValidators(response), isPrivate, version: manifest.version };
      },
    });
    return raceDeadline(deadline, url, promise);
  }

  /** Returns the item's link, unless the site pattern selects another URL in the item's HTML. */
  getArticleUrl({ link, summary, content }: Item): string | undefined {
    return (
      link && (findLinkInFeedItem(summary ?? content ?? '', link, this.#patterns.getRules(link)) ?? link)
    );
  }

  /**
   * Returns an item's article or its failure. A fetch that misses the deadline continues, and is cached for
   * the next poll.
   */
  async getArticleResult(item: Item, options: ItemPageOptions, deadline: Deadline): Promise<ArticleResult> {
    const link = this.getArticleUrl(item);
    if (!link) return { failure: { code: 'no_link', message: 'The item has no link' } };
    const key = [this.#cacheScope, 'item', link, options];
    let isLate = false;
    const loadResult = async () => {
      this.#client.assertUrlAllowed(link);
      const promise = this.cache.getOrLoad<CachedItem>(key, {
        isFresh: (cached, ageMs) => this.#isItemFresh(cached, ageMs, link, item.updated),
        isMemoryOnly: (cached) =>
          ('article' in cached && cached.article.isPrivate) || (isLate && !this.cache.hasDirectory),
        load: async (stale) => ({ ...(await this.#loadItem(link, options, stale)), updated: item.updated }),
      });
      return raceDeadline(deadline, link, promise);
    };
    return loadResult().catch(async (error) => {
      const result = toFailureResult(error);
      isLate = deadline.signal.aborted;
      if (!isLate) return result;
      const stale = await this.cache.peek<CachedItem>(key);
      return stale && 'article' in stale ? stale : { ...result, isPending: true };
    });
  }

  /** Fetches one article for a waiting caller, bypassing the cache. */
  fetchArticle(url: string, options: ItemPageOptions, callerSignal: AbortSignal): Promise<FetchedArticle> {
    const signal = AbortSignal.any([createTimeoutSignal(2 * this.#limits.deadline), callerSignal]);
    return this.#fetchArticle(url, options, signal);
  }

  /** Cancels in-flight requests, and waits until the cache is within its size limit. */
  close(): Promise<void> {
    this.#client.close();
    return this.cache.waitForEviction();
  }

  #isItemFresh(cached: CachedItem, ageMs: number, link: string, updated: string | undefined): boolean {
    const isComplete = 'article' in cached && !cached.article.page.partial;
    return (
      isCurrentVersion(cached) &&
      cached.updated === updated &&
      cached.stamp === this.#hashPatterns(link, cached) &&
      ageMs < (isComplete ? ARTICLE_TTL_MS : this.#limits.refresh)
    );
  }

  async #loadItem(link: string, options: ItemPageOptions, stale?: CachedItem): Promise<CachedItem> {
    let cachedArticle: FetchedArticle | undefined;
    if (stale && 'article' in stale && stale.stamp === this.#hashPatterns(link, stale))
      cachedArticle = isCurrentVersion(stale) ? stale.article : { ...stale.article, validators: {} };
    const signal = createTimeoutSignal(this.#limits.deadline + BACKGROUND_TIMEOUT_MS);
    const fetched = await this.#fetchArticle(link, options, signal, cachedArticle).then(
      toArticleResult,
      (error) => {
        // A task that `signal` cancelled is a timeout of this item, and not the end of the job.
        if (error.code === 'aborted' && !signal.aborted) throw error;
        return toFailureResult(error);
      },
    );
    // Keeps the cached article if the site fails, so that subscribers do not lose text that they already have.
    const result = cachedArticle && 'failure' in fetched ? { article: cachedArticle } : fetched;
    return { ...result, stamp: this.#hashPatterns(link, result), version: manifest.version };
  }

  /** `signal` limits the time in the host queue, which the client's timeout excludes. */
  #fetchArticle(url: string, options: ItemPageOptions, signal: AbortSignal, cached?: FetchedArticle) {
    const dependencies = { client: this.#client, tasks: this.#tasks, patterns: this.#patterns, signal };
    return fetchArticle(url, options, dependencies, cached);
  }

  #hashPatterns(link: string, result: ArticleResult): string {
    return hashSitePatterns(this.#patterns, 'article' in result ? [link, result.article.url] : [link]);
  }
}

const isCurrentVersion = ({ version }: CacheEntry) => version === manifest.version;

function createTimeoutSignal(timeoutMs: number): AbortSignal {
  return AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), MAX_TIMER_DELAY_MS));
}

function raceDeadline<Result>(deadline: Deadline, url: string, promise: Promise<Result>): Promise<Result> {
  return deadline.race(promise).catch((error) => {
    if (error !== deadline.signal.reason) throw error;
    throw new NetworkError('timeout', url, "the feed's deadline was exceeded");
  });
}

/** Any error, even an internal one, fails only the affected item. */
function toFailureResult(error: Error): ArticleResult {
  return {
    failure: { code: error instanceof UnhuskError ? error.code : 'internal', message: error.message },
    failedUrl: error instanceof NetworkError ? error.url : undefined,
  };
}
