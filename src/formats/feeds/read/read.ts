import { parseAtomFeed, parseJsonFeed, parseRdfFeed, parseRssFeed } from 'feedsmith';
import { UnhuskError } from '../../../core/errors.js';
import type { Feed } from '../feed.js';
import { addOmittedCounts } from '../feed.js';
import { convertAtomFeed } from './atom.js';
import { decodeDocument, findRootElement } from './document.js';
import { convertJsonFeed } from './json.js';
import { normalizeFeed } from './normalize.js';
import { convertRssFeed } from './rss.js';
import type { RawFeed } from './values.js';
import { applyElementBases } from './xml-base.js';

export interface ReadFeedOptions {
  /** The URL of the feed. Relative links are resolved against it, or else against the feed's website. */
  url?: string | URL;
  /** For byte input: the `charset` parameter of the `Content-Type` header. */
  charset?: string;
  /** The maximum number of items to read, from the start of the feed. */
  max?: number;
}

/**
 * Parses RSS 0.9x, 1.0 or 2.0, Atom or JSON Feed. Throws with the code `not_a_feed` for other input, and with
 * `bad_feed` for a feed that is too malformed to parse.
 */
export function readFeed(input: string | Uint8Array, options: ReadFeedOptions = {}): Feed {
  const { charset, max } = options;
  const url = options.url?.toString();
  const text = decodeDocument(input, charset);
  const name = url ?? 'The input';
  let raw: RawFeed | undefined;
  try {
    raw = text.trimStart().startsWith('{') ? readJsonFeed(text, max) : readXmlFeed(text, url, max);
  } catch (cause) {
    throw new UnhuskError('bad_feed', `${name} is a feed, but it is empty or too malformed to parse`, {
      cause,
    });
  }
  if (!raw) throw new UnhuskError('not_a_feed', `${name} is not an RSS, Atom or JSON feed`);
  const feed = normalizeFeed(raw, url);
  return raw.items.length === max ? addOmittedCounts(feed, { capped: countItems(text) - max }) : feed;
}

/** The first two alternatives skip text that only looks like an item. */
const ITEM_START_TAG = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|<(item|(?:atom:)?entry)[\s>]/gis;

/** Counts without parsing the items, which is slow in a feed that has thousands. */
function countItems(text: string): number {
  if (text.trimStart().startsWith('{')) return JSON.parse(text.trim()).items?.length ?? 0;
  return text.matchAll(ITEM_START_TAG).reduce((count, [, tag]) => count + (tag ? 1 : 0), 0);
}

function readJsonFeed(text: string, maxItems?: number): RawFeed | undefined {
  if (!/jsonfeed\.org\\?\/version/.test(text)) return undefined;
  return convertJsonFeed(parseJsonFeed(JSON.parse(text.trim()), { maxItems }));
}

function readXmlFeed(text: string, url?: string, maxItems?: number): RawFeed | undefined {
  const { name: root, offset } = findRootElement(text) ?? {};
  if (!root || root === 'opml') return undefined;
  const { xml, channelBase } = applyElementBases(dropTruncatedItem(text.slice(offset), root), url);
  if (root === 'feed') return convertAtomFeed(parseAtomFeed(xml, { maxItems }));
  const feed = convertRssFeed((root === 'rss' ? parseRssFeed : parseRdfFeed)(xml, { maxItems }));
  return { ...feed, base: channelBase ?? feed.base };
}

/** Keeps only the complete items of a truncated feed, because an incomplete item would get the wrong ID. */
function dropTruncatedItem(xml: string, root: string): string {
  const endTag = root === 'feed' ? '</entry>' : '</item>';
  const offset = xml.lastIndexOf(endTag);
  return offset < 0 || /<\/(?:\w+:)?(?:rss|rdf|feed|channel)\s*>/i.test(xml.slice(offset))
    ? xml
    : xml.slice(0, offset + endTag.length);
}
