import type { RssFeed } from 'feedsmith';

/** A feed in any format, as plain data. Dates are ISO 8601 in UTC, and HTML is safe to embed. */
export interface Feed {
  /** The URL that the feed was read from. */
  url?: string;
  id?: string;
  title?: string;
  /** The URL of the feed's website. */
  link?: string;
  description?: string;
  language?: string;
  image?: string;
  copyright?: string;
  updated?: string;
  /** Minutes that the publisher asks readers to wait between polls. */
  ttl?: number;
  authors: Person[];
  categories: Category[];
  modules: Pick<RssFeed.Feed<string>, (typeof FEED_MODULES)[number]>;
  items: Item[];
  /** Set if the feed was created from the items of a web page. */
  isFromPage?: true;
  /** For a merged feed: the failure of each source that could not be read. */
  failures?: Failure[];
  /** Set if any item of the source is not in `items`. */
  omitted?: OmittedCounts;
}

/** The number of omitted items, by cause. A count of 0 is left out. */
export interface OmittedCounts {
  /** Past the maximum item count. */
  capped?: number;
  /** Rejected by the `keep` and `drop` rules. */
  filtered?: number;
  /** Without full text, under `dropFailed`. */
  failed?: number;
  /** Still being fetched, and held for the subscription's next poll. */
  pending?: number;
}

export interface Item {
  /** The ID in the source feed. Falls back to the link, then to a hash of the item's content. */
  id: string;
  /** Set only when `id` is an RSS `guid`. */
  isPermaLink?: boolean;
  title?: string;
  link?: string;
  /** HTML. */
  summary?: string;
  /** HTML. */
  content?: string;
  published?: string;
  updated?: string;
  language?: string;
  /** The URL of the item's comments. */
  comments?: string;
  authors: Person[];
  categories: Category[];
  enclosures: Enclosure[];
  modules: Pick<RssFeed.Item<string>, (typeof ITEM_MODULES)[number]>;
  /** The reason why a full-text feed has only the source feed's text for this item. */
  failure?: Failure;
}

export interface Failure {
  /** An error code, or the status of an unusable page. */
  code: string;
  message: string;
}

export interface Person {
  name?: string;
  email?: string;
  url?: string;
}

export interface Category {
  name: string;
  scheme?: string;
}

export interface Enclosure {
  url: string;
  type?: string;
  /** In bytes. */
  length?: number;
}

/** The XML namespaces that are passed through, by their feedsmith names. */
const SHARED_MODULES = [
  'itunes',
  'podcast',
  'googleplay',
  'spotify',
  'acast',
  'rawvoice',
  'media',
  'prism',
  'cc',
  'creativeCommons',
  'geo',
  'georss',
] as const;
export const FEED_MODULES = [...SHARED_MODULES, 'sy'] as const;
export const ITEM_MODULES = [...SHARED_MODULES, 'psc', 'arxiv', 'slash', 'wfw', 'thr'] as const;

export const FAILURE_NOTICE = '[unable to retrieve full-text content]';

/**
 * Returns the item's content, or else its summary, preceded by a notice if the full text could not be
 * retrieved.
 */
export function getItemHtml({ content, summary, failure }: Item): string {
  return (failure ? `<p><em>${FAILURE_NOTICE}</em></p>` : '') + (content ?? summary ?? '');
}

/** Returns `feed` with each of `counts` added to its `omitted`. */
export function addOmittedCounts(feed: Feed, ...counts: (OmittedCounts | undefined)[]): Feed {
  const omitted = { ...feed.omitted };
  for (const [name, count] of counts.flatMap((entry) => Object.entries(entry ?? {}))) {
    const cause = name as keyof OmittedCounts;
    if (count > 0) omitted[cause] = (omitted[cause] ?? 0) + count;
  }
  return Object.keys(omitted).length > 0 ? { ...feed, omitted } : feed;
}

export function getPersonName({ name, email }: Person): string {
  return name ?? email ?? '';
}

/** Every output format requires a title, which a source feed may lack. */
export function getTitleOrFallback({ title, link }: Pick<Item, 'title' | 'link'>): string {
  return title ?? link ?? 'Untitled';
}
