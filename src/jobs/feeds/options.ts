// Has no expensive imports, so that the CLI can load it at startup.

import { createOptionError } from '../../core/errors.js';
import type { ContentOptions, ItemOptionName } from '../../core/extract/content-options.js';
import {
  CONTENT_OPTION_ENTRIES,
  checkContentOptions,
  compileSelectors,
  ITEM_OPTION_NAMES,
  pickContentOptions,
} from '../../core/extract/content-options.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import type { ClientOptions } from '../../runtime/net/client.js';
import type { CacheOptions } from '../../runtime/storage/cache.js';

export interface FeedLimits {
  /** The maximum number of items, from the start of each source feed. */
  max: number;
  /** The time limit for one feed, in milliseconds. By default there is none, and every item is awaited. */
  deadline: number;
  /** The maximum number of concurrent requests to one host. */
  perHost: number;
  /** How long a source feed or an item's failure is cached, in milliseconds. */
  refresh: number;
}

export const DEFAULT_FEED_LIMITS: FeedLimits = { max: 100, deadline: Infinity, perHost: 5, refresh: 60_000 };

/** Options shared by all feeds of one `Feeds` instance. */
export interface FeedsOptions extends ClientOptions, Partial<FeedLimits> {
  patterns?: PatternsOption;
  /** With no `folder`, nothing is written to disk. */
  cache?: CacheOptions;
}

/** Per-feed options. */
export interface FeedRequest extends Pick<ContentOptions, ItemOptionName> {
  max?: number;
  /** Omits the items that have no full text. */
  dropFailed?: boolean;
  /**
   * Keeps only the items that match one of these rules. A rule is a word or phrase, which `title:`, `text:`,
   * `author:` or `category:` limits to that field.
   */
  keep?: string | readonly string[];
  /** Omits the items that match one of these rules, even if they match `keep`. */
  drop?: string | readonly string[];
  /** Creates the feed of a page from the elements that match this CSS selector. */
  itemSelector?: string;
  /** With false, a page's items are used even if its site has a feed. `itemSelector` implies false. */
  discover?: boolean;
  /**
   * Identifies one reader's subscription to this feed. An item that misses the deadline is then omitted until
   * that subscription's next poll, instead of being returned with its summary.
   */
  subscription?: string;
}

/** Validates the content options of `request`. One that cannot apply to an item is an error, not ignored. */
export function readItemOptions(request: FeedRequest & Omit<ContentOptions, 'format'>): ContentOptions {
  for (const [name, { isPageOnly, isOnByDefault }] of CONTENT_OPTION_ENTRIES) {
    // Callers pass one object here and to `writeFeed`, where `format` is the feed's.
    if (isPageOnly && name !== 'format' && (isOnByDefault ? request[name] === false : request[name]))
      throw createOptionError(
        `${name} does not apply to a feed, whose items are HTML. Extract the page itself for it`,
      );
  }
  // The caller's order of properties is kept, because it is part of the keys in existing caches.
  const names = (Object.keys(request) as ItemOptionName[]).filter((name) => ITEM_OPTION_NAMES.includes(name));
  const options = pickContentOptions(request, names);
  checkContentOptions(options);
  compileSelectors(request.itemSelector);
  return options;
}
