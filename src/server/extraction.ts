import type { ContentOptions } from '../core/extract/content-options.js';
import type { Page } from '../core/extract/page.js';
import { extractArticle } from '../pipeline/article.js';
import { fetchPage } from '../pipeline/fetch.js';
import { CONTENT_FIELDS, createBooleanSchema } from './fields.js';
import { assertEnabled } from './guards.js';
import type { Services } from './services.js';

/** The options of a request that names URLs to fetch. */
export const FETCH_FIELDS = {
  ...CONTENT_FIELDS,
  render: createBooleanSchema("Run the page's scripts in Chromium first. It requires `--enable render`."),
};

export interface FetchedPage extends Page {
  /** The site's status for the requested URL, after redirects. */
  httpStatus: number;
}

/** Returns a function that fetches a URL on this thread, and extracts it in the worker pool. */
export function createUrlExtractor(
  services: Services,
  { render, ...options }: ContentOptions & { render?: boolean },
  signal: AbortSignal,
): (url: string) => Promise<FetchedPage> {
  const { client, pool, patterns, settings } = services;
  if (render) assertEnabled(settings, 'render');
  const fetchOptions = { patterns, signal, browser: render ? services.browser : undefined };
  return async (url) => {
    const response = await fetchPage(url, client, fetchOptions);
    const page = await extractArticle(response, client, {
      ...options,
      ...fetchOptions,
      read: (source, request) => pool.run('readPage', { source, request, options }, signal),
    });
    return { ...page, httpStatus: response.status };
  };
}
