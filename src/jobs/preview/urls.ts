import { unescape as percentDecoded } from 'node:querystring';
import { resolveUrl } from '../../core/html/urls.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { MAX_LINE_LENGTH, truncateText } from './text.js';

/**
 * Resolves `href` against `base` and removes credentials. Returns `undefined` unless the scheme is `http:` or
 * `https:`.
 */
export function resolveHttpUrl(href: string | undefined, base?: string): string | undefined {
  const url = href?.trim() && resolveUrl(href.trim(), base);
  if (!url || !/^https?:\/\//.test(url)) return undefined;
  return url.includes('@') ? redactCredentials(url) : url;
}

export function getDisplayHost(url: string | undefined): string | undefined {
  return url && new URL(url).hostname.replace(/^www\d?\./, '');
}

export function getLastPathSegment(url: string | undefined): string | undefined {
  const segment = url && new URL(url).pathname.split('/').findLast(Boolean);
  return segment && truncateText(percentDecoded(segment), MAX_LINE_LENGTH);
}
