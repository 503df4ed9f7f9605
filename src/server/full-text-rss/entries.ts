import { UnhuskError } from '../../core/errors.js';
import type { Item } from '../../formats/feeds/feed.js';
import type { ArticleResult, FetchedArticle } from '../../jobs/feeds/articles.js';
import { toArticleResult } from '../../jobs/feeds/articles.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import type { Services } from '../services.js';
import { assertNotBlocked, isUrlBlocked } from '../url-rules.js';
import type { FeedChannel } from './channel.js';
import { parseAccept, parseMaxItems } from './parameters.js';
import type { ValidatedRequest } from './request.js';

type ChannelContent = Pick<FeedChannel, 'feed' | 'entries'>;

const BLOCKED_OUTCOME: ArticleResult = { failure: { code: 'forbidden', message: 'URL blocked' } };

/**
 * Returns a feed's items with their articles. A page becomes a single-item feed; there is no feed discovery.
 */
export async function fetchChannelContent(
  request: ValidatedRequest,
  services: Services,
  subscription: string,
): Promise<ChannelContent> {
  const { settings } = services;
  const { url, parameters } = request;
  const { feed, entries } =
    (await fetchFeedEntries(request, services, subscription)) ??
    toSingleItemFeed(url, await fetchRequestedArticle(request, services));
  const shouldInclude = ({ outcome }: ChannelContent['entries'][number]) => {
    if ('failure' in outcome)
      return parameters.exc !== '1' && !(outcome.failedUrl && isUrlBlocked(outcome.failedUrl, settings));
    const { url: finalUrl, page } = outcome.article;
    return !isUrlBlocked(finalUrl, settings) && !(page.nativeAd && settings.fullTextRss.dropNativeAds);
  };
  return { feed, entries: entries.filter(shouldInclude) };
}

export async function fetchRequestedArticle(
  { url, options, signal }: ValidatedRequest,
  { feeds, settings }: Services,
): Promise<FetchedArticle> {
  const article = await feeds.loader.fetchArticle(url, options, signal);
  assertNotBlocked(article.url, settings);
  return article;
}

async function fetchFeedEntries(
  request: ValidatedRequest,
  { feeds, settings }: Services,
  subscription: string,
): Promise<ChannelContent | undefined> {
  const { url, parameters, key, options } = request;
  const accept = parseAccept(parameters);
  if (accept === 'html') return undefined;
  return feeds.withDeadline(async (deadline) => {
    const source = await feeds.loader
      .fetchSource(url, { max: parseMaxItems(parameters, settings, key !== undefined) }, deadline)
      .catch((error) => {
        // A large file, such as a video, cannot be parsed as a feed but can still be linked.
        if (error.code === 'too_large' && accept === 'auto') return { candidates: [] };
        throw error;
      });
    if (!('feed' in source)) {
      if (accept === 'feed') throw new UnhuskError('not_a_feed', "Sorry, couldn't parse as feed");
      return undefined;
    }
    const { items, ...feed } = source.feed;
    assertNotBlocked(feed.url ?? url, settings);
    if (items.length === 0) throw new UnhuskError('no_items', 'Sorry, no feed items found');
    const hasBlockedLink = (item: Item) =>
      [item.link, feeds.loader.getArticleUrl(item)].some((link) => link && isUrlBlocked(link, settings));
    const entries = await feeds.heldItems.poll(
      source.isPrivate ? undefined : subscription,
      items,
      async (item) =>
        hasBlockedLink(item) ? BLOCKED_OUTCOME : feeds.loader.getArticleResult(item, options, deadline),
    );
    return { feed, entries };
  });
}

function toSingleItemFeed(url: string, article: FetchedArticle): ChannelContent {
  const link = redactCredentials(url);
  const title = article.page.title ?? undefined;
  const emptyFields = { authors: [], categories: [], modules: {} };
  return {
    feed: { url: link, link, title, description: `Content extracted from ${link}`, ...emptyFields },
    entries: [
      { item: { id: link, link, enclosures: [], ...emptyFields }, outcome: toArticleResult(article) },
    ],
  };
}
