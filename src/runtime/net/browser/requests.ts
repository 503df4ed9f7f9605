import { STATUS_CODES } from 'node:http';
import type { Browser } from 'playwright-core';
import type { HttpClient } from '../client.js';
import { normalizeHeaders } from '../header-policy.js';
import { escapeHeaderUrl, type HeaderMap } from '../options.js';
import type { BufferedResponse } from '../response.js';

type InterceptedResponse = Pick<BufferedResponse, 'status' | 'headers' | 'setCookies' | 'bytes'>;

interface BrowserRequest {
  url: string;
  method: string;
  headers: HeaderMap;
  postDataEntries?: { bytes?: string }[];
}

/**
 * Images are not fetched. A placeholder is returned instead of an error, because a page may replace an image
 * that fails to load.
 */
const PLACEHOLDER_IMAGE: InterceptedResponse = {
  status: 200,
  headers: { 'content-type': 'image/svg+xml' },
  setCookies: [],
  bytes: Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>'),
};
const BLOCKED_RESOURCE_TYPES = new Set(['Media', 'Font', 'Ping', 'Prefetch', 'CSPViolationReport']);

/**
 * Fulfils all requests of `browser` from `prefetchedResponses`, or else through `client`. It intercepts at
 * the browser level because Playwright's routes miss redirect hops and bypass the cross-origin rules that
 * prevent one site from reading another.
 */
export async function interceptRequests(
  browser: Browser,
  client: HttpClient,
  prefetchedResponses: ReadonlyMap<string, BufferedResponse>,
): Promise<void> {
  const disconnectController = new AbortController();
  browser.on('disconnected', () => disconnectController.abort());

  const fetchResponse = async (
    request: BrowserRequest,
    resourceType: string,
  ): Promise<InterceptedResponse> => {
    if (resourceType === 'Image') return PLACEHOLDER_IMAGE;
    const prefetched =
      resourceType === 'Document' && request.method === 'GET' && prefetchedResponses.get(request.url);
    if (prefetched) return prefetched;
    const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
    // Use the client's User-Agent, so that the site sees the same one as for the page request.
    const headers = Object.entries(request.headers).filter(
      ([name]) => !/^(user-agent|sec-ch-ua)/i.test(name),
    );
    return client.fetch(request.url, {
      method: request.method,
      headers: Object.fromEntries(headers),
      body: parts && Buffer.concat(parts),
      anonymous: await isCrossSiteRequest(request),
      anyStatus: true,
      redirect: 'manual',
      throttled: resourceType === 'Document',
      signal: disconnectController.signal,
    });
  };

  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', async ({ requestId, request, resourceType }) => {
    try {
      if (!BLOCKED_RESOURCE_TYPES.has(resourceType)) {
        const response = await fetchResponse(request, resourceType);
        return void (await session.send('Fetch.fulfillRequest', { requestId, ...toCdpResponse(response) }));
      }
    } catch {
      // A failed subresource request is left for the page to handle, as in any browser.
    }
    await session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
}

/** Every request that could modify another site, or read its response, has an `Origin` header. */
async function isCrossSiteRequest({ url, headers }: BrowserRequest): Promise<boolean> {
  const { origin } = normalizeHeaders(headers);
  if (origin === undefined) return false;
  if (!URL.canParse(origin)) return true;
  const { getPublicSuffix } = await import('tough-cookie');
  const [originSite, targetSite] = [origin, url].map((urlText) => {
    const { hostname } = new URL(urlText);
    return getPublicSuffix(hostname, { ignoreError: true }) ?? hostname;
  });
  return originSite !== targetSite;
}

function toCdpResponse({ status, headers, setCookies, bytes }: InterceptedResponse) {
  const headerEntries = [...Object.entries(headers), ...setCookies.map((cookie) => ['set-cookie', cookie])];
  return {
    responseCode: status,
    responsePhrase: STATUS_CODES[status] ?? 'Unknown',
    // The protocol would encode each non-ASCII byte of a URL as UTF-8 again.
    responseHeaders: headerEntries.map(([name, value]) => ({
      name,
      value: name === 'location' || name === 'refresh' ? escapeHeaderUrl(value) : value,
    })),
    body: Buffer.from(bytes).toString('base64'),
  };
}
