import type { PatternsOption } from '../core/patterns/patterns.js';
import { resolvePatterns } from '../core/patterns/patterns.js';
import type { Browser, BrowserRenderOptions } from '../runtime/net/browser.js';
import type { HttpClient, RequestOptions } from '../runtime/net/client.js';
import type { BufferedResponse } from '../runtime/net/response.js';

export interface PageRequestOptions extends Omit<RequestOptions, 'headersFor'> {
  patterns?: PatternsOption;
}

export interface FetchPageOptions extends PageRequestOptions {
  /** Runs the page's scripts, and returns the resulting DOM as the body. */
  browser?: Browser;
}

/** The options for requesting a page: each redirect hop gets the headers that its site's pattern asks for. */
export function toPageRequest({ patterns, ...request }: PageRequestOptions): RequestOptions {
  return { ...request, getSiteHeaders: (url) => resolvePatterns(patterns).getRules(url).headers };
}

export async function fetchPage(
  url: string,
  client: HttpClient,
  { browser, ...request }: FetchPageOptions,
): Promise<BufferedResponse> {
  const response = await client.fetch(url, toPageRequest(request));
  if (!browser || !response.mimeType?.includes('html')) return response;
  return renderResponse(response, browser, { fragment: new URL(url).hash, signal: request.signal });
}

/** Returns `response` with the DOM that its scripts produce as the body. */
export async function renderResponse(
  response: BufferedResponse,
  browser: Browser,
  options?: BrowserRenderOptions,
): Promise<BufferedResponse> {
  const rendered = await browser.render(response, { ...options, markHidden: true });
  // The browser has already followed a `Refresh` header that led to another page.
  const { refresh, ...otherHeaders } = response.headers;
  const headers = rendered.url.split('#')[0] === response.url ? response.headers : otherHeaders;
  return {
    ...response,
    headers,
    bytes: new TextEncoder().encode(rendered.html),
    url: rendered.url,
    charset: 'utf-8',
  };
}
