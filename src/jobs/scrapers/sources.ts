import type { StatusResult } from '../../core/extract/status/result.js';
import { isSubstituteStatus } from '../../core/extract/status/result.js';
import type { SourcePage, SourcePageOptions } from './page.js';
import { parseSourcePage } from './page.js';
import type { Results } from './record.js';
import { flattenResults } from './record.js';
import type { Problem, ScrapedLink } from './results.js';
import { ScraperEvaluation } from './results.js';
import type { Scraper } from './scraper.js';
import { checkScrapedPage, classifyPage, describeStatus } from './status.js';

/** A fetched or rendered page. Like all types in this file, it can be posted to a worker thread. */
export interface PageSource extends SourcePageOptions {
  url: string;
  content: string | Uint8Array;
}

/** Keyed by requested URL. The first entry is the page to scrape, and a failed fetch maps to undefined. */
export type PageSources = Map<string, PageSource | undefined>;

export interface EvaluationResult {
  results: Results;
  problems: Problem[];
  downloads: ScrapedLink[];
  /** Links that still have to be fetched. The results are incomplete until this is empty. */
  missingLinks: ScrapedLink[];
  /** Whether the first page is a wall or an error page, or no element matched. */
  isSuspect: boolean;
}

/** A scrape re-evaluates its pages after each round of follows, but parses each only once. */
const parseCache = new WeakMap<PageSource, SourcePage>();

function getParsedPage(source: PageSource): SourcePage {
  return parseCache.getOrInsertComputed(source, () => parseSourcePage(source.content, source));
}

const statusCache = new WeakMap<PageSource, StatusResult | undefined>();

/** With `page`, the extraction is shared with its main content. Without, it is not kept in memory. */
function getStatus(source: PageSource, page?: SourcePage): StatusResult | undefined {
  return statusCache.getOrInsertComputed(source, () =>
    classifyPage(source.content, source, page?.getExtraction),
  );
}

/** Performs the CPU-bound part of a scrape. It makes no network requests. Throws if the first page is unusable. */
export function evaluateSources(scraper: Scraper, sources: PageSources): EvaluationResult {
  const first = sources.values().next().value as PageSource;
  const linkProblems = new Map<string, Problem>();
  const missingLinks: ScrapedLink[] = [];
  const { results, problems, downloads } = new ScraperEvaluation(scraper, getParsedPage(first), (link) => {
    if (!sources.has(link.url)) missingLinks.push(link);
    const source = sources.get(link.url);
    if (!source) return undefined;
    const result = source === first ? undefined : getStatus(source);
    if (!result || !isSubstituteStatus(result.status)) return getParsedPage(source);
    linkProblems.set(link.url, {
      level: 'error',
      element: link.element,
      message: describeStatus(source.url, result),
    });
    return undefined;
  });
  // Until all links are fetched, the count of matched elements is not final.
  const pageStatus = missingLinks.length > 0 ? undefined : getStatus(first, getParsedPage(first));
  const pageProblems = checkScrapedPage(first.url, pageStatus, results);
  const isWall = pageStatus !== undefined && pageStatus.status !== 'ok' && pageStatus.status !== 'empty';
  return {
    isSuspect: isWall || flattenResults(results).every(([, values]) => values.length === 0),
    results,
    problems: [...pageProblems, ...problems, ...linkProblems.values()],
    downloads,
    missingLinks,
  };
}
