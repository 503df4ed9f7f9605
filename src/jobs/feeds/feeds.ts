import { setMaxListeners } from 'node:events';
import { createOptionError, UnhuskError } from '../../core/errors.js';
import type { Feed } from '../../formats/feeds/feed.js';
import { addOmittedCounts } from '../../formats/feeds/feed.js';
import { createPageTasks } from '../../pipeline/tasks.js';
import { Deadline } from '../../runtime/net/deadline.js';
import { resolveLimits, scopeCredentials } from '../../runtime/net/options.js';
import { findFeed } from './find-feed.js';
import { checkHomePageLink, withFullText } from './full-text.js';
import { HeldItems } from './held-items.js';
import { compileItemFilter } from './item-filter.js';
import { FeedLoader } from './loader.js';
import { mergeFeeds } from './merge.js';
import type { FeedLimits, FeedRequest, FeedsOptions } from './options.js';
import { DEFAULT_FEED_LIMITS, readItemOptions } from './options.js';
import type { FeedTasks } from './tasks.js';
import { readFeedSource } from './tasks.js';

/** A parsed feed, or the URL of a feed or a page. */
export type FeedInput = string | URL | Feed;

/** Creates full-text feeds, which share connections, a cache and the per-host concurrency limit. */
export class Feeds {
  readonly limits: FeedLimits;
  readonly loader: FeedLoader;
  readonly heldItems: HeldItems;

  constructor(
    options: FeedsOptions = {},
    tasks: FeedTasks = { ...createPageTasks(options.patterns), readFeedSource },
  ) {
    this.limits = resolveLimits(options, DEFAULT_FEED_LIMITS);
    this.loader = new FeedLoader(options, this.limits, tasks);
    this.heldItems = new HeldItems(this.loader.cache);
  }

  /**
   * Creates a full-text feed from a parsed feed, or from the URL of a feed, a site or a page with a list of
   * items. Several sources are merged, and fail only if all of them do.
   */
  async fullText(sources: FeedInput | readonly FeedInput[], request: FeedRequest = {}): Promise<Feed> {
    const options = readItemOptions(request);
    const filter = compileItemFilter(request);
    const { max } = resolveLimits(request, this.limits);
    const sourceList = [sources].flat();
    if (sourceList.length === 0) throw createOptionError('There must be at least one feed');

    const createFeed = async (source: FeedInput, index: number, deadline: Deadline): Promise<Feed> => {
      const { feed, isPrivate } = isUrl(source)
        ? await findFeed(this.loader, String(source), { ...request, max }, deadline)
        : { feed: source, isPrivate: false };
      const firstItems = feed.items.slice(0, max);
      const candidates = firstItems.filter(filter.mayAccept);
      const entries = await this.heldItems.poll(
        // The items of a private feed cannot be stored, so they are not held.
        isPrivate ? undefined : request.subscription && `${request.subscription} ${index}`,
        candidates,
        async (item) =>
          checkHomePageLink(item, feed) ?? this.loader.getArticleResult(item, options, deadline),
      );
      const items = entries.map(({ item, outcome }) =>
        // An entry of a page that has no link is already complete.
        feed.isFromPage && !item.link ? item : withFullText(item, outcome, options),
      );
      const usableItems = items.filter((item) => !(request.dropFailed && item.failure));
      const acceptedItems = usableItems.filter(filter.accepts);
      const deliveredIds = new Set(entries.map(({ item }) => item.id));
      return addOmittedCounts(
        { ...feed, items: acceptedItems },
        {
          capped: feed.items.length - firstItems.length,
          filtered: firstItems.length - candidates.length + usableItems.length - acceptedItems.length,
          failed: items.length - usableItems.length,
          pending: candidates.filter(({ id }) => !deliveredIds.has(id)).length,
        },
      );
    };
    const results = await this.withDeadline((deadline) =>
      Promise.allSettled(sourceList.map((source, index) => createFeed(source, index, deadline))),
    );
    const feeds = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const errors = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []));
    const fatalError = errors.find((error) => feeds.length === 0 || !(error instanceof UnhuskError));
    if (fatalError) throw fatalError;
    if (sourceList.length === 1) return feeds[0];
    const failures = errors.map(({ code, message }) => ({ code, message }));
    return addOmittedCounts(mergeFeeds(feeds, failures), ...feeds.map(({ omitted }) => omitted));
  }

  /** Runs `task` with the deadline for one feed. */
  async withDeadline<Result>(task: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    const deadline = new Deadline(this.limits.deadline, []);
    setMaxListeners(0, deadline.signal);
    try {
      return await task(deadline);
    } finally {
      deadline.clear();
    }
  }

  /** Cancels in-flight requests, and waits until the cache is within its size limit. */
  close(): Promise<void> {
    return this.loader.close();
  }
}

/**
 * Reads one or more feeds, and adds the full text of each item's page. See `Feeds.fullText`.
 *
 * @example
 * const xml = writeFeed(await fullTextFeed('https://example.com/feed.xml'), { format: 'atom' });
 */
export async function fullTextFeed(
  sources: FeedInput | readonly FeedInput[],
  options: FeedsOptions & FeedRequest = {},
): Promise<Feed> {
  // These options do not affect an article, so they must not become part of its cache key.
  const { keep, drop, itemSelector, discover, subscription, ...feedsOptions } = options;
  const feeds = new Feeds(scopeCredentials([sources].flat().filter(isUrl).map(String), feedsOptions));
  try {
    return await feeds.fullText(sources, options);
  } finally {
    await feeds.close();
  }
}

const isUrl = (source: FeedInput) => typeof source === 'string' || source instanceof URL;
