import { decodeHtmlBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import type { Element } from '../../core/html/tree.js';
import { getBaseUrl } from '../../core/html/urls.js';
import { findElements, getTextContent, normalizeWhitespace } from '../../core/html/walk.js';
import { readMarkup } from '../../core/metadata/markup.js';
import { findDeclaredFeeds } from '../../formats/feeds/declared.js';
import { toAbsoluteUrl } from '../../formats/feeds/read/values.js';
import { isWebUrl } from '../../runtime/net/options.js';

const FEED_PATH = /(?:\/(?:feed|rss|atom)\/?|(?:feed|rss|atom|index)\.xml|feed\.json|\.(?:rss|atom))$/i;
const FEED_LABEL = /^(?:rss|atom|(?:rss|atom|json)[ -]feed)$/i;
/** The feed paths of common site generators. */
const COMMON_FEED_PATHS = ['/feed', '/rss.xml', '/atom.xml', '/feed.xml', '/index.xml', '/rss'];
/** Each candidate may cost a request. */
const MAX_PAGE_CANDIDATES = 4;

export interface FeedCandidate {
  url: string;
  /** Whether the page declares or links to this URL. Otherwise it is a guess. */
  isReferenced: boolean;
}

/**
 * Returns possible feed URLs for a page, in order of preference: declared feeds, linked feeds, then common
 * paths.
 */
export function findFeedCandidates(bytes: Uint8Array, url: string, charset?: string): FeedCandidate[] {
  const document = parseHtml(decodeHtmlBytes(bytes, charset));
  const base = getBaseUrl(document, url);
  const declared = findDeclaredFeeds(readMarkup(document));
  const linked = findElements(document.body, (element) => element.tag === 'a' && isFeedLink(element, url));
  const hrefs = [...declared, ...linked].slice(0, MAX_PAGE_CANDIDATES).map((link) => link.attribute('href'));
  const referencedUrls = new Set(hrefs.flatMap((href) => toAbsoluteUrl(href?.trim(), base) ?? []));
  const urls = new Set([...referencedUrls, ...COMMON_FEED_PATHS.map((path) => new URL(path, url).href)]);
  return [...urls]
    .filter(isWebUrl)
    .map((candidate) => ({ url: candidate, isReferenced: referencedUrls.has(candidate) }));
}

/** A cross-origin link qualifies only by its label, because a blogroll links to other sites' feeds. */
function isFeedLink(anchor: Element, url: string): boolean {
  const href = anchor.attribute('href') ?? '';
  const isSameOriginFeed =
    FEED_PATH.test(href) && toAbsoluteUrl(href, url)?.startsWith(`${new URL(url).origin}/`);
  return isSameOriginFeed || FEED_LABEL.test(normalizeWhitespace(getTextContent(anchor)));
}
