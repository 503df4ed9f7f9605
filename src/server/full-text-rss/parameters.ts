import { createOptionError } from '../../core/errors.js';
import { webUrlSchema } from '../fields.js';
import type { RequestContext } from '../services.js';
import type { ResolvedSettings } from '../settings.js';
import type { ItemFormatOptions } from './item-format.js';

export type RequestParameters = Partial<Record<string, string>>;

const KNOWN_PARAMETERS = new Set(
  `url format callback max accept html links images content summary exc use_extracted_title use_effective_url
  xss lang l inputhtml siteconfig parser proxy debug key hash key_redirect what`.split(/\s+/),
);

/**
 * FreshRSS appends a link to `url=` without encoding it, which would lose the link's own query string. The
 * unknown parameters that follow are therefore appended to the link. A signed link is left unchanged.
 */
export function readUnencodedUrl(c: RequestContext): string | undefined {
  const pairs = new URL(c.req.url).search.slice(1).split('&');
  const urlIndex = pairs.findIndex((pair) => /^url=https?:\/\//i.test(pair));
  if (urlIndex < 0 || c.req.query('hash')) return undefined;
  const link = pairs[urlIndex].slice('url='.length);
  if (/%3f/i.test(link) && !link.includes('?')) return undefined;
  const unknownPairs = pairs
    .slice(urlIndex + 1)
    .filter((pair) => pair && !KNOWN_PARAMETERS.has(pair.split('=')[0]));
  return [link, ...(link.includes('?') ? unknownPairs : [])].join('&');
}

/** Normalizes `input` as Full-Text RSS does, because the signature is computed over the result. */
export function normalizeRequestUrl(input: string | undefined): string {
  const text = input
    ?.trim()
    .replace(/^sec:\/\//i, 'https://')
    .replace(/^feed:\/\//i, 'http://');
  if (!text) throw createOptionError('No URL supplied');
  const url = /^[a-z][\w+.-]*:\/\//i.test(text) ? text : `http://${text}`;
  if (!webUrlSchema.safeParse(url).success) throw createOptionError('Invalid URL supplied');
  const { hostname } = new URL(url);
  return url.replace(/^(\w+:\/\/(?:[^/?#]*@)?)([^/?#:]+)/, (match, prefix, host) =>
    /[^ -~]/.test(host) ? prefix + hostname : match,
  );
}

/** Returns the query string that makes the same request as `parameters` with GET. */
export function toQueryString(parameters: RequestParameters): string {
  const entries = Object.entries(parameters).filter(
    ([name]) => KNOWN_PARAMETERS.has(name) && name !== 'inputhtml',
  );
  return `?${new URLSearchParams(entries.map(([name, value = '']) => [name, value]))}`;
}

/** Unknown values select the default, as in Full-Text RSS. */
export function parseItemFormat(parameters: RequestParameters): ItemFormatOptions {
  const { links, images, content, summary, lang = parameters.l } = parameters;
  const isEnabled = (value: string | undefined) => value !== undefined && value !== '0';
  return {
    links: links === 'footnotes' || links === 'remove' ? links : 'preserve',
    images: images !== '0' && images !== 'remove',
    content: content === '0' ? 'none' : content === 'text' || content === 'text80' ? content : 'html',
    summary: summary === '1',
    language: lang === '0' ? 'none' : lang === '2' || lang === '3' ? 'guessed' : 'declared',
    useExtractedTitle: isEnabled(parameters.use_extracted_title),
    useEffectiveUrl: isEnabled(parameters.use_effective_url),
  };
}

export function parseAccept({ accept, html }: RequestParameters): 'auto' | 'feed' | 'html' {
  if (accept === 'feed' || accept === 'html') return accept;
  return html === '1' || html === 'true' ? 'html' : 'auto';
}

export function parseMaxItems(
  { max }: RequestParameters,
  { fullTextRss: limits }: ResolvedSettings,
  hasKey: boolean,
): number {
  const defaultCount = (hasKey && limits.defaultItemsWithKey) || limits.defaultItems;
  const maxCount = (hasKey && limits.maxItemsWithKey) || limits.maxItems;
  const requestedCount = Number.parseInt(max ?? '', 10);
  return Math.min(requestedCount > 0 ? requestedCount : defaultCount, maxCount);
}

export function parseJsonpCallback({ callback, format }: RequestParameters): string | undefined {
  if (callback === undefined || format !== 'json') return undefined;
  if (!callback.split('.').every((name) => /^[a-z_$][\w$]*$/i.test(name)))
    throw createOptionError('Invalid JSONP callback');
  return callback;
}
