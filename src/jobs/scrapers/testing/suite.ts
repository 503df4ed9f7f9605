import { existsSync, mkdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { createOptionError, UnhuskError } from '../../../core/errors.js';
import { parseJson } from '../../../formats/json/parse.js';
import { redactCredentials } from '../../../runtime/net/errors.js';
import { hasCredentials } from '../../../runtime/net/header-policy.js';
import { hasUrlCredentials } from '../../../runtime/net/options.js';
import { readTextFile, withFileErrors, writeAtomic, writeJsonFile } from '../../../runtime/storage/files.js';
import { readUrlList } from '../../../runtime/storage/url-list.js';
import { parseScraperValue } from '../rules.js';
import type { Scraper } from '../scraper.js';
import type { Scrape, ScrapeOptions } from '../session.js';
import { ScrapeSession } from '../session.js';
import type { ElementComparison, Expectation } from './compare.js';
import { compareScrape, createExpectation, expectationSchema } from './compare.js';
import type { RecordedResponses } from './responses.js';
import { RecordingClient, ReplayingClient, readResponses, writeResponses } from './responses.js';

export interface PageReport {
  url: string;
  /** The error message, if the page could not be scraped. */
  failure?: string;
  scrape?: Scrape;
  comparisons: ElementComparison[];
}

/** Returns the paths of the test files of the scraper `name` in `directory`. */
export function getTestPathsIn(directory: string, name: string) {
  return {
    urls: join(directory, `${name}_test_urls.txt`),
    expected: join(directory, `${name}.json`),
    responses: join(directory, `${name}_responses.json.gz`),
  };
}

/**
 * A scraper's test is in `test/` next to its file or, as in ContentMine's collection, next to its directory.
 */
export function getTestPaths({ file, name }: Scraper) {
  const candidates = ['test', '../test'].map((directory) =>
    getTestPathsIn(join(dirname(file), directory), name),
  );
  return candidates.find(({ urls }) => existsSync(urls)) ?? candidates[0];
}

/** Returns the expectations of a scraper's test by URL, or undefined if it has no test. */
export function readTest(scraper: Scraper): Record<string, Expectation> | undefined {
  const { expected } = getTestPaths(scraper);
  if (!existsSync(expected)) return undefined;
  return parseScraperValue(
    z.record(z.string(), expectationSchema),
    parseJson(readTextFile(expected), expected),
    expected,
  );
}

/** Scrapes `urls` and saves their results and responses as the scraper's test. If a page fails, nothing is saved. */
export async function writeTest(
  scraper: Scraper,
  urls: string[],
  options: ScrapeOptions & { savePrivate?: boolean },
): Promise<Scrape[]> {
  if (!options.savePrivate && (hasCredentials(options) || urls.some(hasUrlCredentials))) {
    throw createOptionError(
      'A test saves the pages that it fetches, and pages fetched with a login, cookies or secret headers may be private. Add --save-private to save them',
    );
  }
  const responses: RecordedResponses = new Map();
  const pages = await scrapeEach(scraper, urls, {
    ...options,
    createClient: (clientOptions) => new RecordingClient(clientOptions, responses),
  });
  const failures = pages.flatMap(({ failure }) => failure ?? []);
  if (failures.length > 0) {
    throw new UnhuskError(
      'test_not_written',
      [`The test of ${scraper.name} was not written.`, ...failures].join('\n'),
    );
  }
  const files = getTestPaths(scraper);
  const scrapes = pages.map(({ scrape }) => scrape as Scrape);
  const redactedUrls = urls.map(redactCredentials);
  withFileErrors('write', files.expected, () => mkdirSync(dirname(files.expected), { recursive: true }));
  if (!existsSync(files.urls) || (await readUrlList(files.urls)).join() !== urls.join())
    writeAtomic(files.urls, `${redactedUrls.join('\n')}\n`);
  writeResponses(files.responses, responses);
  writeJsonFile(
    files.expected,
    Object.fromEntries(redactedUrls.map((url, index) => [url, createExpectation(scrapes[index])])),
  );
  return scrapes;
}

/**
 * Scrapes every URL of `test` and compares the results. Replays the recorded responses unless `options.live`
 * is set.
 */
export async function runTest(
  scraper: Scraper,
  test: Record<string, Expectation>,
  options: ScrapeOptions & { live?: boolean },
): Promise<PageReport[]> {
  // Downloads are skipped if the test expects no files.
  const shouldDownload = Object.values(test).some((expected) => expected.file_sizes);
  const pages = await scrapeEach(
    scraper,
    Object.keys(test),
    options.live ? options : createReplayOptions(scraper, options),
    shouldDownload,
  );
  return pages.map((page) => ({ ...page, comparisons: compareScrape(test[page.url], page.scrape) }));
}

function createReplayOptions(scraper: Scraper, options: ScrapeOptions): ScrapeOptions {
  const path = getTestPaths(scraper).responses;
  if (!existsSync(path)) {
    const message = `The test of ${scraper.name} has no saved responses: run it with --live, or save some with --update`;
    throw new UnhuskError('not_saved', message);
  }
  const responses = readResponses(path);
  return { ...options, rate: Number.POSITIVE_INFINITY, createClient: () => new ReplayingClient(responses) };
}

async function scrapeEach(scraper: Scraper, urls: string[], options: ScrapeOptions, shouldDownload = true) {
  const session = new ScrapeSession({ ...options, scrapers: scraper });
  const tempDirectory = await mkdtemp(join(tmpdir(), 'unhusk-test-'));
  const scrapePage = async (url: string, index: number): Promise<Omit<PageReport, 'comparisons'>> => {
    try {
      return {
        url,
        scrape: await session.scrape(url, shouldDownload ? join(tempDirectory, String(index)) : undefined),
      };
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      return { url, failure: error.message };
    }
  };
  try {
    return await Promise.all(urls.map(scrapePage));
  } finally {
    await session.close();
    await rm(tempDirectory, { recursive: true, force: true });
  }
}
