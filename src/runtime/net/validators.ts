import type { HeaderMap } from './options.js';

/** The headers with which a server can confirm that a stored response is still current. */
export interface Validators {
  /** The URL that issued them, after redirects. Version 0.3.0 stored none, and such validators are not sent. */
  url?: string;
  etag?: string;
  'last-modified'?: string;
}

export function getValidators({ url, headers }: { url: string; headers: HeaderMap }): Validators {
  const { etag, 'last-modified': lastModified } = headers;
  return etag || lastModified ? { url, etag, 'last-modified': lastModified } : {};
}

/** Another URL may have an equal `ETag` or an earlier date, and its 304 would confirm the wrong content. */
export function buildConditionalHeaders(url: URL, validators: Validators = {}): HeaderMap | undefined {
  const { url: issuerUrl, etag, 'last-modified': lastModified } = validators;
  if (issuerUrl !== url.href) return undefined;
  return {
    ...(etag && { 'if-none-match': etag }),
    ...(lastModified && { 'if-modified-since': lastModified }),
  };
}
