import { UnhuskError } from '../../core/errors.js';
import { deepCopy } from '../../core/json.js';
import type { AlternatePage } from '../../pipeline/alternates.js';
import { MAX_REFRESHES } from '../../pipeline/refresh.js';
import type { BrowserAction } from '../../runtime/net/browser/actions.js';
import type { Browser } from '../../runtime/net/browser.js';
import { NetworkError, redactCredentials } from '../../runtime/net/errors.js';
import type { BufferedResponse } from '../../runtime/net/response.js';
import { DEFAULT_MAX_LINKS } from './defaults.js';
import { describeUnfetchedLinks, fetchEachLink } from './links.js';
import type { ScrapeRecord } from './record.js';
import type { RefreshInput } from './refresh.js';
import { mayRefresh } from './refresh.js';
import type { Problem, ScrapedLink } from './results.js';
import { hasErrors } from './results.js';
import type { ScraperInfo } from './scraper.js';
import { chooseScraper } from './scraper.js';
import type { EvaluationResult, PageSource, PageSources } from './sources.js';

export interface ScrapedPage extends ScrapeRecord {
  /** The name of the scraper that was used. */
  scraper: string;
  problems: Problem[];
  /** Set if `results` may lack values: after an error or a skipped step, on a wall, or if no element matched. */
  isIncomplete?: true;
}

export type ScrapeJobResult = ScrapedPage & { downloads: ScrapedLink[] };

export interface ScrapeJobOptions<TScraper> {
  /** The scrapers to choose from by URL. A single scraper that is not in an array is used for any URL. */
  scrapers: TScraper | TScraper[];
  /** Renders every page in the browser. */
  headless?: boolean;
  /** The maximum number of followed pages, and of downloaded files, per scrape. */
  maxLinks?: number;
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface ScrapeJobDependencies<TScraper> {
  fetch(url: string): Promise<BufferedResponse>;
  /** If omitted, pages are not rendered. */
  browser?: Browser;
  /** Runs `evaluateSources` on this thread or on a worker thread. */
  evaluate(scraper: TScraper, sources: PageSources): EvaluationResult | Promise<EvaluationResult>;
  /** Runs `findRefresh` likewise. If omitted, refreshes are not followed. */
  findRefresh?(input: RefreshInput): AlternatePage | undefined | Promise<AlternatePage | undefined>;
}

const PAGE_TYPE = /^text\/|[/+]xml$|[/+]json$|^application\/octet-stream$/;

export function assertPageType(name: string, mimeType: string | undefined): void {
  if (mimeType && !PAGE_TYPE.test(mimeType))
    throw new UnhuskError('not_a_page', `Cannot scrape ${name}: it is ${mimeType}, not a web page`);
}

/** Fetches or renders one URL and the pages that its scraper follows. */
export class ScrapeJob<TScraper extends ScraperInfo> {
  readonly #dependencies: ScrapeJobDependencies<TScraper>;
  readonly #options: ScrapeJobOptions<TScraper>;
  readonly #warnings = new Set<string>();
  #isIncomplete = false;

  constructor(dependencies: ScrapeJobDependencies<TScraper>, options: ScrapeJobOptions<TScraper>) {
    this.#dependencies = dependencies;
    this.#options = options;
  }

  async scrape(requestedUrl: string): Promise<ScrapeJobResult> {
    const response = await this.fetchPage(requestedUrl);
    const scraper = this.#selectScraper(redactCredentials(requestedUrl), response.url);
    const source = await this.#loadSource(response, scraper, scraper.actions, new URL(requestedUrl).hash);
    return this.#evaluate(scraper, new Map([[response.url, source]]), true);
  }

  /** Scrapes a saved page as it is. It makes no request unless `followsLinks` is set. */
  scrapeSource(source: PageSource, followsLinks: boolean): Promise<ScrapeJobResult> {
    const scraper = this.#selectScraper(source.url, source.url);
    return this.#evaluate(scraper, new Map([[source.url, source]]), followsLinks);
  }

  async #evaluate(scraper: TScraper, sources: PageSources, followsLinks: boolean): Promise<ScrapeJobResult> {
    const { maxLinks = DEFAULT_MAX_LINKS } = this.#options;
    const [{ url: pageUrl }] = sources.values() as Iterable<PageSource>;
    const failures: Problem[] = [];
    // Each level of a `follow` chain takes one iteration.
    for (;;) {
      const { results, problems, downloads, missingLinks, isSuspect } = await this.#dependencies.evaluate(
        scraper,
        sources,
      );
      if (missingLinks.length === 0) {
        const warnings = [...this.#warnings].map((message): Problem => ({ level: 'warning', message }));
        const allProblems = [...warnings, ...problems, ...failures];
        const isIncomplete = this.#isIncomplete || isSuspect || hasErrors(allProblems);
        return deepCopy({
          url: pageUrl,
          scraper: scraper.name,
          results,
          problems: allProblems,
          downloads,
          ...(isIncomplete && { isIncomplete }),
        });
      }
      const remainingLinkCount = maxLinks - (sources.size - 1);
      for (const { url } of missingLinks) sources.set(url, undefined);
      if (!followsLinks) {
        this.#reportOmission(describeUnfetchedLinks('followed', missingLinks));
        continue;
      }
      const followLink = async ({ url }: ScrapedLink) =>
        void sources.set(url, await this.#loadSource(await this.fetchPage(url), scraper));
      for (const failure of await fetchEachLink(missingLinks, remainingLinkCount, followLink))
        failures.push(failure);
    }
  }

  #reportOmission(message: string): void {
    this.#warnings.add(message);
    this.#isIncomplete = true;
  }

  /** Fetches `url`, or the page that it refreshes to. `visitedUrls` are the pages that refreshed to it. */
  async fetchPage(url: string, visitedUrls: string[] = []): Promise<BufferedResponse> {
    const response = await this.#dependencies.fetch(url);
    assertPageType(response.url, response.mimeType);
    const input = { source: this.#toSource(response), headers: response.headers };
    const refresh = mayRefresh(input) && (await this.#dependencies.findRefresh?.(input));
    if (!refresh) return response;
    try {
      if (visitedUrls.length >= MAX_REFRESHES)
        throw new NetworkError(
          'too_many_redirects',
          visitedUrls[0],
          `it refreshes more than ${MAX_REFRESHES} times`,
        );
      return await this.fetchPage(refresh.urls[0], [...visitedUrls, response.url]);
    } catch (error) {
      if (!(error instanceof UnhuskError) || error.code === 'aborted') throw error;
      // A test that 0.3.0 recorded has no response for the target.
      if (refresh.minLength === 0 && error.code !== 'not_saved') throw error;
      this.#reportOmission(`The refresh of ${response.url} was not followed. ${error.message}`);
      return response;
    }
  }

  #selectScraper(requestedUrl: string, finalUrl: string): TScraper {
    const { scrapers } = this.#options;
    const candidates = Array.isArray(scrapers) ? scrapers : [scrapers];
    const chosen = chooseScraper(candidates, finalUrl) ?? chooseScraper(candidates, requestedUrl);
    if (chosen) return chosen;
    if (Array.isArray(scrapers))
      throw new UnhuskError('no_scraper', `No scraper's "url" matches ${finalUrl}`);
    this.#warnings.add(`The "url" of ${scrapers.name} does not match ${finalUrl}`);
    return scrapers;
  }

  async #loadSource(
    response: BufferedResponse,
    scraper: TScraper,
    actions: BrowserAction[] = [],
    fragment = '',
  ): Promise<PageSource> {
    const { headless, signal, maxBytes } = this.#options;
    const { browser } = this.#dependencies;
    if (browser && (headless || scraper.headless)) {
      try {
        const { url, html } = await browser.render(response, { actions, fragment, signal });
        return { url, content: html, maxBytes };
      } catch (error) {
        if (!(error instanceof UnhuskError) || error.code !== 'no_browser' || actions.length > 0) throw error;
        this.#reportOmission(`The page was read without running its scripts. ${error.message}`);
      }
    }
    return this.#toSource(response);
  }

  #toSource({ url, bytes, charset }: BufferedResponse): PageSource {
    return { url, content: bytes, charset, maxBytes: this.#options.maxBytes };
  }
}
