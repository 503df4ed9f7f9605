import type { Failure, OmittedCounts } from '../../../../formats/feeds/feed.js';
import { fetchApi } from '../../api.js';
import { completeUrl } from '../../format.js';
import { useFlag, useParameter } from '../../state/hooks.js';
import { removeCredentials } from '../../state/job.js';

/** The JSON Feed fields that the panel uses. */
export interface JsonFeed {
  title: string;
  items: JsonFeedItem[];
  _unhusk?: { omitted?: OmittedCounts };
}

export interface JsonFeedItem {
  title?: string;
  url?: string;
  content_html: string;
  date_published?: string;
  authors?: { name: string }[];
  _unhusk?: { failure: Failure };
}

export interface BuiltFeed {
  feed: JsonFeed;
  /** The subscription URL without `url`. It has the server's public URL, and a signature instead of the API key. */
  subscriptionBase: string;
  /** Omitted if it has credentials, because the result is stored. */
  query?: string;
}

const queriesInMemory = new WeakMap<BuiltFeed, string>();

export function useFeedFields() {
  return {
    url: useParameter('url'),
    format: useParameter('format', 'rss'),
    max: useParameter('max'),
    links: useFlag('links', true),
    images: useFlag('images', true),
    keepFailed: useFlag('keepFailed', true),
    keep: useParameter('keep'),
    drop: useParameter('drop'),
    selector: useParameter('selector'),
    prune: useFlag('prune', false),
    strip: useParameter('strip'),
    itemSelector: useParameter('itemSelector'),
  };
}

export type FeedFields = ReturnType<typeof useFeedFields>;

/** Returns the query of `/v1/feed` for everything but the format. */
export function createFeedQuery(fields: FeedFields): URLSearchParams {
  const query = new URLSearchParams({ url: completeUrl(fields.url.value) });
  const appendText = (name: string, text: string) => text.trim() && query.append(name, text.trim());
  for (const name of ['max', 'selector', 'strip', 'itemSelector'] as const)
    appendText(name, fields[name].value);
  for (const name of ['keep', 'drop'] as const)
    for (const phrase of fields[name].value.split(/[,，、،]/)) appendText(name, phrase);
  if (fields.prune.value && query.has('selector')) query.set('prune', 'true');
  if (!fields.links.value) query.set('links', 'false');
  if (!fields.images.value) query.set('images', 'false');
  if (!fields.keepFailed.value) query.set('dropFailed', 'true');
  return query;
}

export async function fetchFeed(query: URLSearchParams, signal: AbortSignal): Promise<BuiltFeed> {
  const response = await fetchApi(`v1/feed?${query}&format=json`, { signal });
  const url = query.get('url') ?? '';
  const builtFeed = {
    feed: await response.json(),
    subscriptionBase: response.headers.get('unhusk-subscription-base') ?? response.url,
    query: removeCredentials(url) === url ? String(query) : undefined,
  };
  queriesInMemory.set(builtFeed, String(query));
  return builtFeed;
}

/** Returns undefined if `fields` no longer describe `builtFeed`. */
export function createSubscriptionUrl(builtFeed: BuiltFeed, fields: FeedFields): string | undefined {
  const query = createFeedQuery(fields);
  if (String(query) !== (builtFeed.query ?? queriesInMemory.get(builtFeed))) return undefined;
  const subscriptionUrl = new URL(builtFeed.subscriptionBase);
  subscriptionUrl.searchParams.set('url', query.get('url') ?? '');
  subscriptionUrl.searchParams.set('format', fields.format.value);
  return subscriptionUrl.href;
}
