import { UnhuskError } from '../../core/errors.js';
import type { Feed } from '../../formats/feeds/feed.js';
import type { Deadline } from '../../runtime/net/deadline.js';
import { NetworkError, redactCredentials } from '../../runtime/net/errors.js';
import type { FeedCandidate } from './discover.js';
import type { FeedLoader } from './loader.js';
import type { FeedRequest } from './options.js';

interface FoundFeed {
  feed: Feed;
  /** Whether its response must not be written to disk. */
  isPrivate?: boolean;
}

/** Returns the feed at `url`. For a page, returns its site's feed, or else a feed of the page's items. */
export async function findFeed(
  loader: FeedLoader,
  url: string,
  { max, itemSelector, discover = itemSelector === undefined }: FeedRequest & { max: number },
  deadline: Deadline,
): Promise<FoundFeed> {
  const source = await loader.fetchSource(url, { max, pageItems: { itemSelector } }, deadline);
  if ('feed' in source) return source;
  const siteFeed = discover ? await fetchFirstFeed(loader, source.candidates, max, deadline) : undefined;
  if (siteFeed) return siteFeed;
  if (source.pageFeed) return { feed: source.pageFeed, isPrivate: source.isPrivate };
  if (!discover) throw new UnhuskError('no_items', String(source.pageError));
  const message = `${redactCredentials(url)} is not a feed, and no feed was found for it. ${source.pageError}`;
  throw new UnhuskError('not_a_feed', `${message}. To choose its items, set itemSelector (--item-selector)`);
}

/**
 * Throws if a feed that the page references is temporarily unavailable. The page's items have other IDs, so a
 * reader would show them all as new.
 */
async function fetchFirstFeed(
  loader: FeedLoader,
  candidates: FeedCandidate[],
  max: number,
  deadline: Deadline,
): Promise<FoundFeed | undefined> {
  let transientError: NetworkError | undefined;
  for (const { url, isReferenced } of candidates) {
    try {
      const source = await loader.fetchSource(url, { max }, deadline);
      if ('feed' in source) return source;
    } catch (error) {
      if (!(error instanceof UnhuskError) || deadline.signal.aborted) throw error;
      if (isReferenced && error instanceof NetworkError && isTransient(error)) transientError ??= error;
    }
  }
  if (transientError) throw transientError;
  return undefined;
}

function isTransient({ code, status = 0 }: NetworkError): boolean {
  return code === 'timeout' || code === 'connection_failed' || status === 429 || status >= 500;
}
