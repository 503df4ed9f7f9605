import { toUtcTimestamp } from '../../formats/feeds/read/values.js';
import type { FetchedArticle } from '../../jobs/feeds/articles.js';
import { SOCIAL_TAGS } from '../../jobs/feeds/page-options.js';
import { formatBody } from './body.js';
import type { ItemFormatOptions } from './item-format.js';

/** Longer language codes are omitted, as in Full-Text RSS. */
const MAX_LANGUAGE_LENGTH = 6;

/** Serializes the response body of `extract.php`. Clients expect every key to be present. */
export function writeRecord({
  url,
  article,
  itemFormat,
}: {
  url: string;
  article: FetchedArticle;
  itemFormat: ItemFormatOptions;
}): string {
  const { page } = article;
  const { content, excerpt, wordCount } = formatBody(
    page.status === 'ok' ? page.content : '',
    url,
    itemFormat,
  );
  return JSON.stringify({
    title: page.title ?? null,
    excerpt,
    date: toUtcTimestamp(page.published)?.replace(/\.\d+Z$/, '+00:00') ?? null,
    author: page.authors?.[0] ?? null,
    language: formatLanguage(page.language, itemFormat) ?? null,
    url,
    effective_url: getEffectiveUrl(article),
    domain: new URL(article.url).hostname.replace(/^www\./, ''),
    word_count: wordCount,
    ...getSocialFields(article, null),
    content: content ?? excerpt,
  });
}

export function getSocialFields<Fallback = undefined>(
  article: FetchedArticle | undefined,
  fallback?: Fallback,
): Record<string, string | Fallback | undefined> {
  return Object.fromEntries(
    SOCIAL_TAGS.map((tag) => [tag.replace(':', '_'), article?.social?.[tag] ?? fallback]),
  );
}

export function formatLanguage(
  code: string | null | undefined,
  { language }: ItemFormatOptions,
): string | undefined {
  return code && code.length <= MAX_LANGUAGE_LENGTH && language !== 'none' ? code : undefined;
}

/** The article's URL without `utm_` parameters. The other parameters keep their original encoding. */
export function getEffectiveUrl({ url }: FetchedArticle): string {
  const parsedUrl = new URL(url);
  const pairs = parsedUrl.search.slice(1).split('&');
  parsedUrl.search = pairs.filter((pair) => !pair.startsWith('utm_')).join('&');
  return parsedUrl.href;
}
