import { NetworkError } from './errors.js';
import { escapeHeaderUrl, isWebUrl } from './options.js';
import type { RawResponse } from './transport.js';

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

export function parseHttpUrl(url: string | URL): URL {
  if (isWebUrl(String(url))) return new URL(url);
  throw new NetworkError('bad_url', url, 'it is not an http:// or https:// URL');
}

/** Returns only the origin, path and query of `url`. */
export function stripCredentialsAndFragment(url: URL): URL {
  return new URL(url.origin + url.pathname + url.search);
}

export function isRedirectResponse({ status, headers }: Pick<RawResponse, 'status' | 'headers'>): boolean {
  return REDIRECT_STATUSES.has(status) && Boolean(headers.location);
}

export function resolveRedirectLocation(
  { headers: { location } }: Pick<RawResponse, 'status' | 'headers'>,
  baseUrl: URL,
): URL {
  const escaped = escapeHeaderUrl(location);
  return stripCredentialsAndFragment(parseHttpUrl(URL.parse(escaped, baseUrl.href) ?? escaped));
}

export function redirectChangesToGet(status: number, method: string): boolean {
  return status === 303 ? method !== 'HEAD' : status <= 302 && method === 'POST';
}
