import type { PageAnalysis } from '../core/extract/analysis.js';
import { findClosest } from '../core/html/walk.js';
import { getMetaContent } from '../core/metadata/markup.js';
import { escapeHeaderUrl, type HeaderMap } from '../runtime/net/options.js';
import { toPageUrl } from './urls.js';

const REFRESH = /^(\d*)(?:\.[\d.]*)?\s?[;,\s]\s?(?:url\s?=\s?)?(["']?)(.+?)\2$/i;
/** A page with a longer delay is meant to be read first, and then to reload or log out. */
const MAX_DELAY_SECONDS = 1;
export const MAX_REFRESHES = 3;

/** The URL of another page that a `<meta http-equiv="refresh">` loads within `maxDelaySeconds`. */
export function findRefreshTarget(
  { markup, url, baseUrl }: Pick<PageAnalysis, 'markup' | 'url' | 'baseUrl'>,
  maxDelaySeconds = MAX_DELAY_SECONDS,
): string | undefined {
  // A refresh inside <noscript> leads to a notice that asks for JavaScript.
  const tag = markup.metaTags.find(
    ({ name, element }) => name === 'refresh' && !findClosest(element, ({ tag }) => tag === 'noscript'),
  );
  return tag && parseRefresh(getMetaContent(tag.element), url, baseUrl, maxDelaySeconds);
}

/** The URL of another page that the `Refresh` header of the response for `url` loads within `maxDelaySeconds`. */
export function findRefreshHeaderTarget(
  url: string,
  { refresh }: HeaderMap,
  maxDelaySeconds = MAX_DELAY_SECONDS,
): string | undefined {
  return refresh
    ? parseRefresh(escapeHeaderUrl(refresh).replace(/\s+/g, ' '), url, url, maxDelaySeconds)
    : undefined;
}

function parseRefresh(
  value: string,
  url: string | undefined,
  baseUrl: string | undefined,
  maxDelaySeconds: number,
): string | undefined {
  const [, delaySeconds, , href] = REFRESH.exec(value) ?? [];
  const target = toPageUrl(href, baseUrl);
  return target === url || Number(delaySeconds) > maxDelaySeconds ? undefined : target;
}
