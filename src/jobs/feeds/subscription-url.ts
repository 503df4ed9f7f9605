import { createHash } from 'node:crypto';

export interface ApiKey {
  /** The key's number in the server's settings. */
  index: string;
  secret: string;
}

/** Uses Full-Text RSS's signature algorithm, so that existing subscriptions keep working. */
export function signUrl(secret: string, url: string): string {
  return createHash('sha1')
    .update(secret + url)
    .digest('hex');
}

/** Adds the parameters that authorize `subscriptionUrl` for the feed `url` only. */
export function addSignature(subscriptionUrl: URL, { index, secret }: ApiKey, url: string): void {
  subscriptionUrl.searchParams.set('key', index);
  subscriptionUrl.searchParams.set('hash', signUrl(secret, url));
}
