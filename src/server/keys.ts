import { createHash, timingSafeEqual } from 'node:crypto';
import { UnhuskError } from '../core/errors.js';
import type { ApiKey } from '../jobs/feeds/subscription-url.js';
import { addSignature, signUrl } from '../jobs/feeds/subscription-url.js';
import type { RequestContext } from './services.js';
import type { ResolvedSettings } from './settings.js';

/** The credentials in a request's parameters, as opposed to its headers. */
export interface KeyParameters {
  /** A key's secret, or its index if `hash` is set. */
  key?: string;
  hash?: string;
  /** The URL that `hash` must sign. If undefined, signatures are not accepted. */
  url?: string;
}

/**
 * Returns the client's key, or undefined if none was supplied or the server has no keys. Throws if the key is
 * invalid.
 */
export function findApiKey(
  c: RequestContext,
  settings: ResolvedSettings,
  { key, hash, url }: KeyParameters,
): ApiKey | undefined {
  const { keys } = settings;
  if (keys.size === 0) return undefined;
  const bearer = /^Bearer +(.+)/i.exec(c.req.header('authorization') ?? '')?.[1];
  const supplied = bearer ?? c.req.header('x-api-key') ?? key;
  if (!supplied) return undefined;
  for (const [index, secret] of keys) {
    const isSigned = supplied === index && url && isUrlSigned(settings, { key: index, hash, url });
    if (isSigned || isEqualInConstantTime(supplied, secret)) return { index, secret };
  }
  throw new UnhuskError('key_invalid', 'The entered key is invalid');
}

export function requireApiKey(
  c: RequestContext,
  settings: ResolvedSettings,
  parameters: KeyParameters,
): ApiKey | undefined {
  const key = findApiKey(c, settings, parameters);
  if (!key && settings.keys.size > 0) throw new UnhuskError('key_required', 'A valid key must be supplied');
  return key;
}

/** Returns the text that a signature for `/v1/feed` signs. For a merged feed it covers every URL, in order. */
export function getSignedText(c: RequestContext): string {
  const urls = c.req.queries('url') ?? [];
  return urls.length === 1 ? urls[0] : JSON.stringify(urls);
}

/** Whether `hash` is the signature of `url` with the key whose index is `key`. */
export function isUrlSigned(
  { keys }: ResolvedSettings,
  { key = '', hash = '', url = '' }: KeyParameters,
): boolean {
  const secret = keys.get(key);
  return secret !== undefined && isEqualInConstantTime(hash, signUrl(secret, url));
}

/** Distinguishes the readers of one feed as far as possible: a reader's IP address may change at every poll. */
export function getSubscriptionId(c: RequestContext, subscriptionUrl: URL): string {
  return createHash('sha256')
    .update(`${subscriptionUrl} ${c.req.header('user-agent')}`)
    .digest('base64');
}

/**
 * Returns the public URL to subscribe to, signed for the feed `url` only. It contains no API key, but does
 * contain any credentials in `url`.
 */
export function createSubscriptionUrl(
  c: RequestContext,
  { publicUrl }: ResolvedSettings,
  key: ApiKey | undefined,
  url: string,
  search = new URL(c.req.url).search,
): URL {
  const { origin, pathname } = new URL(c.req.url);
  const base = new URL(publicUrl ?? origin);
  // A reverse proxy may or may not strip its prefix from the path.
  const prefix = base.pathname.replace(/\/$/, '');
  const selfUrl = new URL(
    base.origin + (pathname.startsWith(`${prefix}/`) ? '' : prefix) + pathname + search,
  );
  for (const name of ['key', 'hash', 'key_redirect']) selfUrl.searchParams.delete(name);
  if (key) addSignature(selfUrl, key, url);
  return selfUrl;
}

function isEqualInConstantTime(supplied: string, secret: string): boolean {
  const computeDigest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(computeDigest(supplied), computeDigest(secret));
}
