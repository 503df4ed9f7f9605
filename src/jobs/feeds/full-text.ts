import type { ContentOptions } from '../../core/extract/content-options.js';
import type { Feed, Item } from '../../formats/feeds/feed.js';
import { toUtcTimestamp } from '../../formats/feeds/read/values.js';
import { presentPage } from '../../pipeline/present.js';
import type { ArticleResult } from './articles.js';
import { chooseItemContent } from './item-content.js';

/**
 * Returns the item with its page's content. The feed's metadata takes precedence, and the page fills missing
 * fields.
 */
export function withFullText(item: Item, result: ArticleResult, options: ContentOptions): Item {
  if ('failure' in result) return { ...item, failure: result.failure };
  const { page } = result.article;
  return {
    ...item,
    content: presentPage(
      { content: chooseItemContent(item, result.article, options), comments: page.comments },
      'html',
    ),
    title: item.title ?? page.title ?? undefined,
    published: item.published ?? toUtcTimestamp(page.published),
    authors: item.authors.length > 0 ? item.authors : (page.authors ?? []).map((name) => ({ name })),
    language: item.language ?? page.language ?? undefined,
  };
}

/**
 * Returns a failure if the item links to the feed's home page. Many podcasts do that for every episode, and
 * that page must not replace the show notes.
 */
export function checkHomePageLink({ link, summary, content }: Item, feed: Feed): ArticleResult | undefined {
  const isHomePage = link && link.replace(/\/$/, '') === feed.link?.replace(/\/$/, '');
  if (!isHomePage || !(summary || content)) return undefined;
  return { failure: { code: 'no_link', message: `The item links only to the feed's site, ${link}` } };
}
