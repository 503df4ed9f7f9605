import { createOptionError } from '../../core/errors.js';
import { parseHttpUrl } from '../../runtime/net/redirects.js';
import {
  type BulkOptions,
  executeRun,
  iterateRows,
  type RunContext,
  type RunObserver,
  type RunStats,
} from '../batch/index.js';
import type { Row } from '../filters/index.js';
import { Crawler, type CrawlerOptions } from './crawler.js';
import type { ScopeOptions, SkipReason } from './options.js';
import { Scope } from './scope.js';

export interface CrawlOptions
  extends Omit<BulkOptions, 'maxPages'>,
    ScopeOptions,
    Pick<CrawlerOptions, 'render' | 'browserPath'> {}

export interface CrawlSummary {
  /** The number of pages that have a row, including error rows. */
  pageCount: number;
  /** Whether `limit` ended the crawl before every URL was fetched. */
  isLimitReached: boolean;
  /** The number of URLs in scope that were left out, by reason. */
  skipped: Partial<Record<SkipReason, number>>;
}

export interface SiteCrawlOptions extends CrawlerOptions {
  /** Called when the output is complete. */
  onFinished?(context: RunContext, crawler: Crawler): void;
}

/** One thread keeps up with this rate, and starts faster than several. */
const MAX_SINGLE_THREAD_REQUESTS_PER_SECOND = 20;

/**
 * Crawls the site at `url`, and yields the rows of its pages and documents. Leaving the loop stops the
 * crawl. Private addresses require `allow`.
 *
 * @example
 * for await (const row of crawl('https://example.com/docs/', { limit: 500 })) console.log(row.source, row.title);
 */
export async function* crawl(
  url: string | URL,
  options: CrawlOptions = {},
): AsyncGenerator<Row, CrawlSummary> {
  const { include, exclude, maxDepth, limit, sitemaps, trapDetection, render, browserPath } = options;
  const crawlOptions = { include, exclude, maxDepth, limit, sitemaps, trapDetection, render, browserPath };
  const { summary } = yield* iterateRows([String(url)], options, (runOptions, observer) =>
    crawlSite({ ...runOptions, ...crawlOptions }, observer),
  );
  return summary;
}

/** A bulk run whose units are discovered from the URL in `options.inputs`. */
export async function crawlSite(
  siteOptions: SiteCrawlOptions,
  observer: RunObserver,
): Promise<{ stats: RunStats; summary: CrawlSummary }> {
  validateOptions(siteOptions);
  const { inputs, network, render, requestsPerSecond = 0, workers, onFinished } = siteOptions;
  const scope = new Scope(parseHttpUrl(inputs[0]).href, siteOptions);
  const options = {
    ...siteOptions,
    network: { ...network, keepCookies: network.keepCookies ?? true },
    workers: workers ?? (requestsPerSecond <= MAX_SINGLE_THREAD_REQUESTS_PER_SECOND ? 1 : undefined),
    isAdaptive: true,
  };
  let crawler!: Crawler;
  let summary!: CrawlSummary;
  const stats = await executeRun(options, observer, {
    fingerprint: `crawl ${render || false}`,
    async read(context) {
      crawler = new Crawler(options, scope, context, (text) => observer.note(text));
      await crawler.crawl();
      const { pageCount, isLimitReached, frontier } = crawler;
      summary = { pageCount, isLimitReached, skipped: frontier.countSkipped() };
      if (!isLimitReached) return;
      observer.note(`The crawl stopped at its limit of ${pageCount} pages. Raise limit (--limit) to go on`);
      context.history.gaps.push('The crawl reached its limit');
    },
    onFinished: (context) => onFinished?.(context, crawler),
  });
  return { stats, summary };
}

function validateOptions({ limit = 1, maxDepth = 0, render = false }: CrawlerOptions): void {
  if (!(limit >= 1)) throw createOptionError(`limit must be 1 or more, not ${limit}`);
  if (!(maxDepth >= 0)) throw createOptionError(`maxDepth must be 0 or more, not ${maxDepth}`);
  if (typeof render !== 'boolean' && render !== 'auto')
    throw createOptionError(`render must be true, false or "auto", not ${render}`);
}
