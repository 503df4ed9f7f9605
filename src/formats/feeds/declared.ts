import type { Element } from '../../core/html/tree.js';
import type { PageMarkup } from '../../core/metadata/markup.js';

const FEED_TYPE = /(?:rss|atom|rdf)\+xml|feed\+json/i;
const COMMENTS_KEYWORD = /\bcomments?\b/i;

/** Returns the `<link>` elements that declare a page's feeds, with comment feeds last. */
export function findDeclaredFeeds(markup: PageMarkup): Element[] {
  return markup
    .getLinks('alternate')
    .filter((link) => FEED_TYPE.test(link.attribute('type') ?? ''))
    .sort((a, b) => Number(isCommentFeed(a)) - Number(isCommentFeed(b)));
}

function isCommentFeed(link: Element): boolean {
  return COMMENTS_KEYWORD.test(`${link.attribute('title')} ${link.attribute('href')}`);
}
