import { createOptionError } from '../../core/errors.js';
import type { FeedFormat } from '../../formats/feeds/formats.js';
import { mapOpmlUrls } from '../../formats/feeds/opml.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { compileItemFilter } from './item-filter.js';
import type { FeedRequest } from './options.js';
import { readItemOptions } from './options.js';
import type { ApiKey } from './subscription-url.js';
import { addSignature } from './subscription-url.js';

export interface RewriteOpmlOptions extends Omit<FeedRequest, 'subscription'> {
  /** The URL of an Unhusk server, such as `http://127.0.0.1:8080`. */
  server: string | URL;
  /** Signs each URL, for a server that has keys. The secret is not written. */
  key?: ApiKey;
  format?: FeedFormat;
}

export interface RewrittenOpml {
  opml: string;
  /** The feed URLs that are unchanged because they are not HTTP or HTTPS. */
  skippedUrls: string[];
}

/**
 * Returns the same OPML with each feed pointing at the server's `/v1/feed`. A feed that already points there
 * is unchanged. It makes no request.
 */
export function rewriteOpml(input: string | Uint8Array, options: RewriteOpmlOptions): RewrittenOpml {
  const { server, key, format, max, dropFailed, keep, drop, itemSelector, discover } = options;
  if (!isWebUrl(String(server)))
    throw createOptionError(`server must be an absolute HTTP or HTTPS URL, not "${server}"`);
  compileItemFilter(options);
  const parameters = {
    ...readItemOptions(options),
    format,
    max,
    dropFailed,
    keep,
    drop,
    itemSelector,
    discover,
  };
  const endpoint = new URL(server);
  endpoint.pathname = endpoint.pathname.replace(/\/?$/, '/v1/feed');
  endpoint.search = endpoint.hash = '';
  const skippedUrls: string[] = [];
  const opml = mapOpmlUrls(input, (xmlUrl) => {
    const url = xmlUrl.replace(/^feed:\/\//i, 'http://').replace(/^feed:/i, '');
    if (url && !isWebUrl(url)) skippedUrls.push(xmlUrl);
    if (!isWebUrl(url) || url.startsWith(`${endpoint}?`)) return xmlUrl;
    const subscriptionUrl = new URL(endpoint);
    for (const [name, values] of Object.entries({ url, ...parameters }))
      for (const value of [values ?? []].flat()) subscriptionUrl.searchParams.append(name, String(value));
    if (key) addSignature(subscriptionUrl, key, url);
    return subscriptionUrl.href;
  });
  return { opml, skippedUrls };
}
