import { UnhuskError } from '../../core/errors.js';
import type { Feed } from '../../formats/feeds/feed.js';
import type { PageTasks, ReadPageInput } from '../../pipeline/tasks.js';
import type { FeedCandidate } from './discover.js';
import { findFeedCandidates } from './discover.js';

/** How a source is read. It is plain data, and is part of the cache key. */
export interface SourceOptions {
  /** The number of items to read. */
  max: number;
  /** If the source is a page, a feed is also created from its items. */
  pageItems?: { itemSelector?: string };
}

interface FeedSourceInput extends SourceOptions {
  bytes: Uint8Array;
  url: string;
  charset?: string;
}

/** A source that is not a feed. With `pageItems`, it has either `pageFeed` or `pageError`. */
export interface PageSource {
  candidates: FeedCandidate[];
  pageFeed?: Feed;
  /** Why no feed can be created from the page's items. */
  pageError?: string;
}

export type FeedSource = { feed: Feed } | PageSource;

/** A feed's CPU-bound work. Inputs and results are plain data, so a server can run it in worker threads. */
export interface FeedTasks {
  readPage(input: ReadPageInput, signal?: AbortSignal): ReturnType<PageTasks['readPage']>;
  readFeedSource: typeof readFeedSource;
}

export async function readFeedSource({
  bytes,
  url,
  charset,
  max,
  pageItems,
}: FeedSourceInput): Promise<FeedSource> {
  // Imported here because a server's main thread runs no task, and so needs no feed parser.
  const { readFeed } = await import('../../formats/feeds/read/read.js');
  try {
    return { feed: readFeed(bytes, { url, charset, max }) };
  } catch (error) {
    if (!(error instanceof UnhuskError && error.code === 'not_a_feed')) throw error;
  }
  const candidates = findFeedCandidates(bytes, url, charset);
  if (!pageItems) return { candidates };
  const { readPageFeed } = await import('./page-feed.js');
  try {
    return { candidates, pageFeed: readPageFeed(bytes, { url, charset, max, ...pageItems }) };
  } catch (error) {
    if (!(error instanceof UnhuskError)) throw error;
    return { candidates, pageError: error.message };
  }
}
