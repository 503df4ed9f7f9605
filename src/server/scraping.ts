import { createOptionError, UnhuskError } from '../core/errors.js';
import type { ScrapeJobDependencies } from '../jobs/scrapers/job.js';
import { ScrapeJob } from '../jobs/scrapers/job.js';
import type { ScraperInfo } from '../jobs/scrapers/scraper.js';
import { redactCredentials } from '../runtime/net/errors.js';
import type { BufferedResponse } from '../runtime/net/response.js';
import type { Services } from './services.js';
import type { RawScraperDefinition } from './tasks/scrapers.js';
import { createHtmlSource } from './upload.js';

/** Limits latency, and prevents one request from being amplified into hundreds. */
const MAX_FOLLOWS = 20;

export interface ScrapeRequest {
  url: string;
  html?: string;
  scraper?: string;
  definition?: RawScraperDefinition;
  cacheKey?: string;
}

type ScraperCandidate = ScraperInfo & { definition: RawScraperDefinition };

/** Fetches a page as a scraper does. Without a `cacheKey`, the response is always a fresh one. */
export function fetchForScrape(
  { client, scrapeCache }: Services,
  { url, cacheKey }: Pick<ScrapeRequest, 'url' | 'cacheKey'>,
  signal: AbortSignal,
): Promise<BufferedResponse> {
  const fetchUncached = () => client.fetch(url, { signal });
  return cacheKey === undefined ? fetchUncached() : scrapeCache.get(`${cacheKey} ${url}`, fetchUncached);
}

/**
 * Fetches on this thread, and evaluates in the worker pool. Each page that is used is added to `pages`, and one
 * that is already there is not fetched again.
 */
export async function runScrape(
  services: Services,
  request: ScrapeRequest,
  signal: AbortSignal,
  pages = new Map<string, BufferedResponse>(),
) {
  const { browser, pool } = services;
  const { url, html, definition, cacheKey } = request;
  const candidates = selectScrapers(services, request);
  const warnings =
    definition === undefined
      ? []
      : await pool.run('validateScraper', { definition, url: redactCredentials(url) }, signal);
  if (html !== undefined) pages.set(url, createHtmlResponse(redactCredentials(url), html));
  const fetchPage = async (pageUrl: string) => {
    const response =
      pages.get(pageUrl) ?? (await fetchForScrape(services, { url: pageUrl, cacheKey }, signal));
    pages.set(pageUrl, response);
    return response;
  };
  // Posted HTML is never rendered: its scripts could make authenticated requests to any site for which the
  // server has credentials.
  const dependencies = { fetch: fetchPage, browser: html === undefined ? browser : undefined };
  const job = createJob(
    services,
    dependencies,
    candidates,
    signal,
    html === undefined ? undefined : redactCredentials(url),
  );
  const result = await job.scrape(url);
  return { ...result, problems: [...warnings, ...result.problems] };
}

/** Fetches `url` with `fetch`, and then the page that it refreshes to, if any. */
export function fetchFinalPage(
  services: Services,
  url: string,
  fetch: (url: string) => Promise<BufferedResponse>,
  signal: AbortSignal,
): Promise<BufferedResponse> {
  return createJob(services, { fetch }, [], signal).fetchPage(url);
}

/** The page at `postedUrl` is scraped as it is, even if it has a refresh. */
function createJob(
  { pool, settings }: Services,
  dependencies: Pick<ScrapeJobDependencies<ScraperCandidate>, 'fetch' | 'browser'>,
  scrapers: ScraperCandidate | ScraperCandidate[],
  signal: AbortSignal,
  postedUrl?: string,
): ScrapeJob<ScraperCandidate> {
  return new ScrapeJob<ScraperCandidate>(
    {
      ...dependencies,
      evaluate: ({ definition }, sources) => pool.run('applyScraper', { definition, sources }, signal),
      findRefresh: (input) =>
        input.source.url === postedUrl ? undefined : pool.run('findRefresh', input, signal),
    },
    { scrapers, maxLinks: MAX_FOLLOWS, maxBytes: settings.network.maxBytes, signal },
  );
}

function selectScrapers(
  { scrapers }: Services,
  { scraper: name, definition }: ScrapeRequest,
): ScraperCandidate | ScraperCandidate[] {
  if (definition !== undefined && name !== undefined)
    throw createOptionError('Specify "scraper" or "definition", not both');
  // No part of a client's scraper runs on the main thread, including its `url` regular expression.
  if (definition !== undefined) return { name: 'posted', url: /./, headless: false, actions: [], definition };
  const selected = name === undefined ? scrapers : scrapers.find((scraper) => scraper.name === name);
  if (selected) return selected;
  const names = scrapers.map((scraper) => scraper.name).join(', ');
  throw new UnhuskError('not_found', `There is no scraper named "${name}". Available scrapers: ${names}`);
}

function createHtmlResponse(url: string, html: string): BufferedResponse {
  return { ...createHtmlSource(html), url, status: 200, headers: {}, setCookies: [] };
}
