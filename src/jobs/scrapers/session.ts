import { createOptionError, UnhuskError } from '../../core/errors.js';
import type { BrowserOptions } from '../../runtime/net/browser.js';
import { Browser } from '../../runtime/net/browser.js';
import type { ClientOptions } from '../../runtime/net/client.js';
import { HttpClient } from '../../runtime/net/client.js';
import { NetworkError } from '../../runtime/net/errors.js';
import { HostQueue } from '../../runtime/net/host-queue.js';
import { scopeCredentials } from '../../runtime/net/options.js';
import { parseHttpUrl } from '../../runtime/net/redirects.js';
import { Semaphore } from '../../runtime/semaphore.js';
import { DEFAULT_SCRAPES_PER_MINUTE } from './defaults.js';
import type { DownloadOptions, SavedFile } from './downloads.js';
import { downloadFiles } from './downloads.js';
import { toDoiUrl } from './inputs.js';
import type { ScrapedPage, ScrapeJobOptions, ScrapeJobResult } from './job.js';
import { ScrapeJob } from './job.js';
import { describeUnfetchedLinks } from './links.js';
import { loadScrapers } from './load.js';
import { findRefresh, mayRefresh } from './refresh.js';
import { readPageFile } from './saved-page.js';
import type { Scraper } from './scraper.js';
import { evaluateSources } from './sources.js';

export interface Scrape extends ScrapedPage {
  files: SavedFile[];
}

export interface ScrapeOptions
  extends ClientOptions,
    BrowserOptions,
    DownloadOptions,
    Partial<ScrapeJobOptions<Scraper>> {
  /** Scrapes per minute per host. The default is 3. */
  rate?: number;
  /** The base URL to which a DOI is appended. The default is `https://doi.org/`. */
  doiResolver?: string | URL;
  /** Follows and downloads the links of a saved file. By default, scraping a file makes no request. */
  fetchLinks?: boolean;
  /** Creates the HTTP client from the session's resolved options. */
  createClient?: (options: ClientOptions) => HttpClient;
}

/** The interval between follows and downloads on one host, unless `rate` gives a shorter one. */
const REQUEST_INTERVAL_MS = 1000;
const MAX_CONCURRENT_HOSTS = 16;

/**
 * Scrapes any number of URLs with one cookie jar and one browser. URLs on the same host are scraped
 * sequentially at `rate`, and different hosts concurrently. robots.txt is obeyed unless `robots` is false.
 */
export class ScrapeSession {
  readonly #options: ScrapeJobOptions<Scraper> & ScrapeOptions;
  readonly #client: HttpClient;
  readonly #browser: Browser;
  readonly #intervalMs: number;
  readonly #hostQueue: HostQueue;
  readonly #semaphore = new Semaphore(MAX_CONCURRENT_HOSTS);
  readonly #closeController = new AbortController();

  constructor(options: ScrapeOptions = {}) {
    const {
      rate: scrapesPerMinute = DEFAULT_SCRAPES_PER_MINUTE,
      robots = true,
      keepCookies = true,
      scrapers = loadScrapers(),
    } = options;
    if (!(scrapesPerMinute > 0))
      throw createOptionError(`The rate must be a number above 0, not ${scrapesPerMinute}`);
    this.#options = { ...options, scrapers };
    this.#intervalMs = 60_000 / scrapesPerMinute;
    this.#hostQueue = new HostQueue({ intervalMs: this.#intervalMs, concurrency: 1 });
    const queue =
      options.queue ?? new HostQueue({ intervalMs: Math.min(this.#intervalMs, REQUEST_INTERVAL_MS) });
    const clientOptions = { ...options, queue, robots, keepCookies };
    this.#client = options.createClient?.(clientOptions) ?? new HttpClient(clientOptions);
    this.#browser = new Browser(this.#client, options);
  }

  /** Scrapes a URL or a DOI once its host's rate limit allows. Files are downloaded only if `directory` is given. */
  async scrape(target: string | URL, directory?: string): Promise<Scrape> {
    const { signal, doiResolver } = this.#options;
    const url = toDoiUrl(String(target), doiResolver) ?? String(target);
    const abortSignal = AbortSignal.any([this.#closeController.signal, signal ?? []].flat());
    const runScrape = async () => {
      // Restart the interval now, because this scrape may have waited for the semaphore.
      await this.#hostQueue.pause(url, this.#intervalMs);
      const scrape = await this.#download(await this.#createJob().scrape(url), directory);
      // Cancelled follows and downloads are only recorded as problems, so check the signal explicitly.
      abortSignal.throwIfAborted();
      return scrape;
    };
    return this.#hostQueue
      .run(parseHttpUrl(url), () => this.#semaphore.run(runScrape, abortSignal), { signal: abortSignal })
      .catch((error) => {
        throw abortSignal.aborted ? new NetworkError('aborted', url, 'it was cancelled') : error;
      });
  }

  /** Scrapes a saved HTML, XML or MHTML file, without rendering it. */
  async scrapeFile(path: string, directory?: string): Promise<Scrape> {
    const { fetchLinks = false, maxBytes, signal } = this.#options;
    const source = await readPageFile(path, maxBytes);
    const refreshInput = { source, headers: {} };
    const refresh = mayRefresh(refreshInput) ? findRefresh(refreshInput) : undefined;
    if (refresh?.minLength === 0)
      throw new UnhuskError('unusable_page', `${path} only redirects to ${refresh.urls[0]}: scrape that URL`);
    const page = await this.#createJob().scrapeSource(source, fetchLinks);
    if (!fetchLinks && directory !== undefined && page.downloads.length > 0)
      page.problems.push({ level: 'warning', message: describeUnfetchedLinks('downloaded', page.downloads) });
    const scrape = await this.#download(page, fetchLinks ? directory : undefined);
    if (signal?.aborted) throw new NetworkError('aborted', source.url, 'it was cancelled');
    return scrape;
  }

  /** Cancels all pending scrapes, and closes the browser and all sockets. */
  async close(): Promise<void> {
    this.#closeController.abort();
    this.#client.close();
    await this.#browser.close();
  }

  #createJob(): ScrapeJob<Scraper> {
    const fetch = (url: string) => this.#client.fetch(url, { signal: this.#options.signal });
    return new ScrapeJob(
      { fetch, browser: this.#browser, evaluate: evaluateSources, findRefresh },
      this.#options,
    );
  }

  async #download({ downloads: links, ...scraped }: ScrapeJobResult, directory?: string): Promise<Scrape> {
    if (directory === undefined) return { ...scraped, files: [] };
    const { files, problems } = await downloadFiles(
      this.#client,
      { links, pageUrl: scraped.url, directory },
      this.#options,
    );
    return { ...scraped, files, problems: [...scraped.problems, ...problems] };
  }
}

/**
 * Fetches and scrapes one URL or DOI, by default with the built-in scrapers. Files are downloaded only if
 * `options.folder` is set.
 */
export async function scrapeUrl(
  url: string | URL,
  options: ScrapeOptions & { folder?: string } = {},
): Promise<Scrape> {
  const session = new ScrapeSession(scopeCredentials([String(url)], options));
  try {
    return await session.scrape(url, options.folder);
  } finally {
    await session.close();
  }
}

/** Scrapes one saved page. Files are downloaded only if `options.fetchLinks` and `options.folder` are set. */
export async function scrapeFile(
  path: string,
  options: ScrapeOptions & { folder?: string } = {},
): Promise<Scrape> {
  const session = new ScrapeSession(options);
  try {
    return await session.scrapeFile(path, options.folder);
  } finally {
    await session.close();
  }
}
