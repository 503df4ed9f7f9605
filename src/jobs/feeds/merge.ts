import type { Failure, Feed, Item } from '../../formats/feeds/feed.js';
import { getTitleOrFallback } from '../../formats/feeds/feed.js';
import { toHashId } from '../../formats/feeds/read/normalize.js';
import { toStableUrl } from './stable-url.js';

/** An ID with a URI scheme is unique across feeds. Any other, such as `17`, is unique only in its own feed. */
const GLOBAL_ID = /^(?:https?|tag|urn):/i;

interface MergeCandidate {
  item: Item;
  /** Two items from different feeds that share a key are duplicates. */
  keys: string[];
}

/**
 * Merges `feeds`, newest item first and undated items last. Of duplicates, the first that has its full text is
 * kept. `failures` are those of the sources that could not be read.
 */
export function mergeFeeds(feeds: readonly Feed[], failures: Failure[] = []): Feed {
  const candidates = feeds.flatMap(listCandidates);
  const seenKeys = new Set<string>();
  const items = candidates
    .toSorted((a, b) => Number(Boolean(a.item.failure)) - Number(Boolean(b.item.failure)))
    .filter(({ keys }) => {
      const isNew = !keys.some((key) => seenKeys.has(key));
      for (const key of keys) seenKeys.add(key);
      return isNew;
    })
    .map(({ item }) => item);
  const getDate = ({ published, updated }: Item) => published ?? updated ?? '';
  const title = [...new Set(feeds.map(getTitleOrFallback))].join(', ');
  const languages = new Set(feeds.map(({ language }) => language));
  return {
    id: toHashId(feeds.map(getFeedKey)),
    title,
    // RSS requires a link.
    link: feeds[0].link ?? feeds[0].url,
    // RSS and Atom have no other place for the failures.
    description: [`Merged from ${title}`, ...failures.map(({ message }) => message)].join('. '),
    language: languages.size === 1 ? feeds[0].language : undefined,
    authors: [],
    categories: [],
    modules: {},
    items: items.sort((a, b) => getDate(b).localeCompare(getDate(a))),
    ...(failures.length > 0 && { failures }),
  };
}

/**
 * An item's ID is its link where possible, so that it stays the same when the item leaves one feed and remains
 * in another.
 */
function listCandidates(feed: Feed): MergeCandidate[] {
  const itemsByLink = Map.groupBy(feed.items, ({ link }) => link && toStableUrl(link));
  return feed.items.map((item) => {
    const link = item.link && toStableUrl(item.link);
    const isOwnLink = link && itemsByLink.get(link)?.length === 1 && item.failure?.code !== 'no_link';
    const sourceId = GLOBAL_ID.test(item.id) ? item.id : toHashId([getFeedKey(feed), item.id]);
    const id = isOwnLink ? link : sourceId;
    const authors = item.authors.length > 0 ? item.authors : feed.authors;
    return {
      item: { ...item, id, isPermaLink: undefined, authors, language: item.language ?? feed.language },
      keys: [id, sourceId],
    };
  });
}

const getFeedKey = ({ url, id, link, title }: Feed) => url ?? id ?? link ?? title;
