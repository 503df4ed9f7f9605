import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UnhuskError } from '../../core/errors.js';
import { isFileUrl } from '../../jobs/scrapers/inputs.js';
import { loadScraper, loadScrapers } from '../../jobs/scrapers/load.js';
import { ScrapeOutputDirectory } from '../../jobs/scrapers/output/directory.js';
import type { ListFormat } from '../../jobs/scrapers/output/formats.js';
import { flattenResults } from '../../jobs/scrapers/record.js';
import { hasErrors } from '../../jobs/scrapers/results.js';
import type { Scrape } from '../../jobs/scrapers/session.js';
import { ScrapeSession } from '../../jobs/scrapers/session.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { withFileErrors } from '../../runtime/storage/files.js';
import type { ProgressOutcome } from '../progress.js';
import { Progress } from '../progress.js';
import type { LogLevel, ScrapeFlags } from './flags.js';
import { LOG_LEVELS } from './flags.js';
import { readRunInputs } from './inputs.js';
import { getUrlPrefix } from './options.js';

type Logger = (level: LogLevel, text: string) => void;

/** Most hosts are idle, waiting on their rate limit. At the default rate, this many keep the session busy. */
const MAX_CONCURRENT_HOSTS = 1000;

/** Scrapes each URL into its own directory. A failed URL does not stop the run. */
export async function scrapeUrls(argumentEntries: string[], flags: ScrapeFlags): Promise<void> {
  const { urls, sessionOptions, warnings } = await readRunInputs(argumentEntries, flags);
  const { outformat: formats = [] } = flags;
  const scrapers = flags.scraper === undefined ? loadScrapers(flags.scraperdir) : loadScraper(flags.scraper);
  const session = new ScrapeSession({ ...sessionOptions, scrapers });
  const output = new ScrapeOutputDirectory(flags.output, {
    numbered: flags.numberdirs,
    bibJson: formats.includes('bibjson'),
  });
  const progress = new Progress({ unit: 'URL', total: urls.length, quiet: !isLevelEnabled('info', flags) });
  const log = createLogger(progress, flags);
  for (const warning of warnings) log('warn', `warning: ${warning}`);

  async function scrapeAndSave(url: string): Promise<ProgressOutcome> {
    const path = isFileUrl(url) ? fileURLToPath(url) : undefined;
    const input = path ?? redactCredentials(url);
    try {
      if (!isScrapable(url))
        throw new UnhuskError(
          'bad_url',
          `${input} is not an http:// or https:// URL, a DOI or an existing file`,
        );
      const directory = output.getDirectoryPath(url);
      log('debug', `${input}: queued for ${directory}`);
      const downloadDirectory = flags.downloads ? directory : undefined;
      const scrape = output.saveResults(
        url,
        await (path ? session.scrapeFile(path, downloadDirectory) : session.scrape(url, downloadDirectory)),
      );
      logScrape(input, directory, scrape, log);
      if (flags.json) console.log(JSON.stringify({ input, folder: directory, ...scrape }));
      return hasErrors(scrape.problems) ? 'failed' : 'done';
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      const { code, message } = error;
      log('error', `error: ${message.includes(input) ? '' : `${input}: `}${message}`);
      if (flags.json) console.log(JSON.stringify({ input, error: { code, message } }));
      return 'failed';
    }
  }

  try {
    const pendingUrls = urls.filter((url) => !(flags.resume && output.isDone(url)));
    progress.add('skipped', urls.length - pendingUrls.length);
    output.markStarted(pendingUrls.filter(isScrapable));
    await processUrlsByHost(pendingUrls, async (url) => progress.add(await scrapeAndSave(url)));
    for (const format of formats) if (format !== 'bibjson') writeList(output, format, log);
  } finally {
    log('info', progress.finish());
    await session.close();
  }
  if (progress.counts.failed === 0) return;
  if (urls.length > 1) log('info', 'Add --resume to retry only the failed URLs.');
  process.exitCode = 1;
}

const isScrapable = (url: string) => isWebUrl(url) || isFileUrl(url);

function writeList(output: ScrapeOutputDirectory, format: ListFormat, log: Logger): void {
  const { path, errors } = output.writeList(format);
  for (const message of errors) log('error', `error: ${path} omits a page: ${message}`);
  if (errors.length > 0) process.exitCode = 1;
  log('info', `Wrote ${path}`);
}

/**
 * Processes each host's URLs sequentially and different hosts concurrently. No promise is created for a URL
 * until it is next for its host.
 */
async function processUrlsByHost(urls: string[], processUrl: (url: string) => Promise<void>): Promise<void> {
  const urlGroups = Map.groupBy(urls, getUrlPrefix).values();
  const processGroups = async () => {
    for (const hostUrls of urlGroups) for (const url of hostUrls) await processUrl(url);
  };
  await Promise.all(Array.from({ length: MAX_CONCURRENT_HOSTS }, processGroups));
}

function logScrape(
  input: string,
  directory: string,
  { scraper, results, files, problems }: Scrape,
  log: Logger,
): void {
  const elements = flattenResults(results);
  const matchedCount = elements.filter(([, values]) => values.length > 0).length;
  for (const { level, element, message } of problems) {
    log(level === 'error' ? 'error' : 'warn', [level, input, element, message].filter(Boolean).join(': '));
  }
  log(
    'info',
    `${directory}: ${matchedCount} of ${elements.length} elements and ${files.length} files, by ${scraper}`,
  );
  for (const [name, values] of elements) log('data', `  ${name}: ${JSON.stringify(values)}`);
  for (const { name, size, url } of files) log('verbose', `  saved ${name} (${size} bytes) from ${url}`);
}

function isLevelEnabled(level: LogLevel, { loglevel }: ScrapeFlags): boolean {
  return LOG_LEVELS.indexOf(level) <= LOG_LEVELS.indexOf(loglevel);
}

function createLogger(progress: Progress, flags: ScrapeFlags): Logger {
  const file = flags.logfile && resolve(flags.output, flags.logfile);
  return (level, text) => {
    if (isLevelEnabled(level, flags)) progress.note(text);
    if (file)
      withFileErrors('write', file, () => appendFileSync(file, `${new Date().toISOString()} ${text}\n`));
  };
}
