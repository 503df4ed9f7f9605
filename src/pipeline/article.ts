import type { WithChunks } from '../core/extract/options.js';
import { validateExtractOptions } from '../core/extract/options.js';
import type { ChunkedPage, Page } from '../core/extract/page.js';
import { formatPage } from '../core/extract/result.js';
import type { Browser, BrowserOptions } from '../runtime/net/browser.js';
import type { ClientOptions, HttpClient } from '../runtime/net/client.js';
import type { BufferedResponse, ResponseHead } from '../runtime/net/response.js';
import { fetchPage } from './fetch.js';
import { followArticle } from './follow.js';
import type { SourceOptions } from './options.js';
import { toCoreOptions } from './options.js';
import type { PageRead, ReadRequest, Source } from './read.js';
import { readSource } from './read.js';

export interface ArticleOptions extends SourceOptions {
  signal?: AbortSignal;
  /** Runs each page's scripts before extraction. `render` supplies one. */
  browser?: Browser;
  /** Called for each response after the first: later pages, and pages that may replace the first. */
  onResponse?: (response: ResponseHead) => void;
  /** Fetches each page after the first, such as from a cache. */
  fetchPage?: (url: string) => Promise<BufferedResponse>;
  /** Reads each page elsewhere, such as in a worker thread. */
  read?: (source: Source, request: ReadRequest) => Promise<PageRead<Page>>;
}

export interface ExtractUrlOptions extends ArticleOptions, ClientOptions, BrowserOptions {
  /** Runs the page in Chromium first, and omits what its computed styles hide. */
  render?: boolean;
  /** A client to share between calls. Its own network options then apply. */
  client?: HttpClient;
}

/** Fetches all pages of an article, and extracts it. Private addresses require `allow`. */
export function extractUrl(url: string | URL, options: WithChunks<ExtractUrlOptions>): Promise<ChunkedPage>;
export function extractUrl(url: string | URL, options?: ExtractUrlOptions): Promise<Page>;
export async function extractUrl(target: string | URL, options: ExtractUrlOptions = {}): Promise<Page> {
  const url = String(target);
  validateExtractOptions(toCoreOptions(options));
  const { withClient } = await import('../runtime/net/client.js');
  return withClient(url, options, async (client) => {
    const ownBrowser = options.render
      ? new (await import('../runtime/net/browser.js')).Browser(client, options)
      : undefined;
    const { patterns, signal } = options;
    const browser = ownBrowser ?? options.browser;
    try {
      const firstPage = await fetchPage(url, client, { patterns, signal, browser });
      return await extractArticle(firstPage, client, { ...options, browser });
    } finally {
      await ownBrowser?.close();
    }
  });
}

/** `extractUrl` for a first page that has been fetched already. */
export function extractArticle(
  firstPage: Source & Pick<ResponseHead, 'url' | 'headers'>,
  client: HttpClient,
  options: ArticleOptions,
): Promise<Page> {
  const { patterns, signal, browser } = options;
  const { read = (source, request) => readSource(source, request, options) } = options;
  return followArticle(firstPage, {
    getHeaders: ({ headers }) => headers,
    fetch: async (url) => {
      const response = await (options.fetchPage?.(url) ??
        fetchPage(url, client, { patterns, signal, browser }));
      options.onResponse?.(response);
      return response;
    },
    // A response has more members than a worker needs, and not all of them can be cloned.
    read: ({ bytes, url, mimeType, charset }, request) => read({ bytes, url, mimeType, charset }, request),
    finish: (result) => formatPage(result, toCoreOptions(options)),
  });
}
