import { existsSync } from 'node:fs';
import { createOptionError, UnhuskError } from '../../core/errors.js';
import { scraperSchema } from '../../jobs/scrapers/definition.js';
import { lintScrapers } from '../../jobs/scrapers/lint.js';
import { getBuiltInScraperDirectory, loadScrapers } from '../../jobs/scrapers/load.js';
import type { Scraper } from '../../jobs/scrapers/scraper.js';
import { formatTestReport, hasPassed } from '../../jobs/scrapers/testing/report.js';
import { getTestPaths, readTest, runTest, writeTest } from '../../jobs/scrapers/testing/suite.js';
import { readUrlList } from '../../runtime/storage/url-list.js';
import type { TestFlags } from './flags.js';
import { toSessionOptions } from './options.js';

export async function testScrapers(path: string | undefined, flags: TestFlags): Promise<void> {
  const scrapers = loadScrapers(path);
  if (flags.urllist !== undefined && scrapers.length > 1)
    throw createOptionError('--urllist requires the path of a single scraper');
  const runAction = flags.update || flags.urllist !== undefined ? recordScraperTest : verifyScraperTest;
  let testedCount = 0;
  for (const scraper of scrapers) {
    try {
      if (await runAction(scraper, flags)) testedCount++;
      else console.error(`unhusk: ${scraper.name} has no test; write one with --urllist`);
    } catch (error) {
      if (!(error instanceof UnhuskError) || error.code === 'bad_option') throw error;
      console.error(`unhusk: ${error.message}`);
      process.exitCode = 1;
    }
  }
  // Fail if nothing was tested, so that a wrong path does not pass in CI.
  if (testedCount === 0) process.exitCode = 1;
}

async function recordScraperTest(scraper: Scraper, flags: TestFlags): Promise<boolean> {
  const files = getTestPaths(scraper);
  if (flags.urllist === undefined && !existsSync(files.urls)) return false;
  const listPath = flags.urllist ?? files.urls;
  const urls = await readUrlList(listPath);
  if (urls.length === 0) throw createOptionError(`There are no URLs in ${listPath}`);
  const options = { ...toSessionOptions(flags, [], urls), savePrivate: flags.savePrivate };
  for (const { url, problems } of await writeTest(scraper, urls, options)) {
    for (const { element, message } of problems)
      console.error(['warning', url, element, message].filter(Boolean).join(': '));
  }
  console.log(`Wrote ${files.expected}. Check its values: they are the expected results of later runs.`);
  return true;
}

async function verifyScraperTest(scraper: Scraper, flags: TestFlags): Promise<boolean> {
  const test = readTest(scraper);
  if (!test) return false;
  const pages = await runTest(scraper, test, {
    ...toSessionOptions(flags, [], Object.keys(test)),
    live: flags.live,
  });
  console.log(formatTestReport(scraper, pages));
  if (!pages.every(hasPassed)) process.exitCode = 1;
  return true;
}

export function printDiagnostics(path = getBuiltInScraperDirectory()): void {
  const diagnostics = lintScrapers(path);
  for (const diagnostic of diagnostics) console.log(diagnostic);
  if (diagnostics.length > 0) process.exitCode = 1;
  else console.error('No dead rules were found.');
}

export function printSchema(): void {
  console.log(JSON.stringify(scraperSchema(), null, 2));
}
