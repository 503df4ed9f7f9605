import { resolveUrl } from '../html/urls.js';
import type { PageMarkup } from './markup.js';
import type { SourcedValue } from './ranker.js';

const HTTP_URL = /^https?:\/\//;
const HOME_PAGE = /^https?:\/\/[^/]+\/?(?:index\.\w+)?(?:#.*|\?utm_.*)?$/;
const DEVELOPMENT_HOST = /^https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]/;

/** Returns the declared canonical URL, or else `url` without its credentials. */
export function readCanonical(
  markup: PageMarkup,
  url: string | undefined,
  baseUrl: string | undefined,
): SourcedValue<string> | undefined {
  const declared = [
    ['link canonical', markup.getLinkHref('canonical')],
    ['og:url', markup.getMeta('og:url')],
  ] as const;
  for (const [source, href] of declared) {
    const value = href && resolveUrl(href, baseUrl);
    if (!value || !HTTP_URL.test(value)) continue;
    // Some templates declare the home page or a development host as the canonical URL of every page.
    const isTemplateError =
      url && [HOME_PAGE, DEVELOPMENT_HOST].some((pattern) => pattern.test(value) && !pattern.test(url));
    if (!isTemplateError) return { value, source };
  }
  return url ? { value: url.replace(/^(https?:\/\/)[^/?#]*@/, '$1'), source: 'the address' } : undefined;
}
