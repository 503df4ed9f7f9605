import type { Command } from 'commander';
import { InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { ScrapeFormat } from '../../jobs/scrapers/defaults.js';
import {
  DEFAULT_DOI_RESOLVER,
  DEFAULT_MAX_LINKS,
  DEFAULT_SCRAPES_PER_MINUTE,
  SCRAPE_FORMATS,
} from '../../jobs/scrapers/defaults.js';
import { collectCommaSeparated, parsePositiveNumber } from '../flag-parsers.js';
import { addNetworkFlags } from '../network.js';
import type { ScrapeFlags, TestFlags } from './flags.js';
import { LOG_LEVELS } from './flags.js';

const EXAMPLES = `
Examples:
  unhusk scrape -u https://peerj.com/articles/727/ -f bibjson
  unhusk scrape 10.7717/peerj.727 saved/*.html -f csv,bibtex
  unhusk scrape -r urls.txt -d my-scrapers -o papers --resume
  unhusk scrape test my-scrapers/shop.json -r urls.txt`;

const SCRAPERS_ARGUMENT = ['[scrapers]', 'a scraper file or directory (default: the built-in ones)'] as const;

/** `unhusk scrape` accepts quickscrape's flags, so `-h` means `--headless`. */
export function addScrapeCommand(program: Command): void {
  const scrapeCommand = program
    .command('scrape')
    .description('scrape records and files from pages, as scraperJSON files describe')
    .enablePositionalOptions()
    .helpOption('--help')
    .version(manifest.version)
    .argument('[inputs...]', 'URLs, DOIs or saved pages to scrape')
    .option('-u, --url <url>', 'a page to scrape')
    .addOption(new Option('-s, --scraper <file>', 'the scraper to use').conflicts('scraperdir'))
    .option('-d, --scraperdir <dir>', 'a directory of scrapers to choose from (default: the built-in ones)')
    .option('-o, --output <dir>', 'output directory, with one subdirectory per URL', 'output')
    .option('-n, --numberdirs', 'name the subdirectories 1, 2, 3…')
    .option(
      '-f, --outformat <formats>',
      `also write these formats: ${SCRAPE_FORMATS.join(', ')}`,
      parseFormats,
    )
    .option('--doi-resolver <url>', `the base URL of DOIs (default: ${DEFAULT_DOI_RESOLVER})`)
    .option('--fetch-links', 'follow and download the links of saved pages')
    .option('--no-downloads', 'save no files, only the results')
    .option('--resume', 'skip URLs that an earlier run completed in the output directory')
    .option('--json', "also print each URL's results as a line of JSON")
    .addOption(new Option('-l, --loglevel <level>', 'log level').choices(LOG_LEVELS).default('info'))
    .option('--logfile <name>', 'log all levels to this file in the output directory')
    .addHelpText('after', EXAMPLES)
    .action(async (urls: string[], flags: ScrapeFlags) => {
      const argumentUrls = [...(flags.url === undefined ? [] : [flags.url]), ...urls];
      // Without any URL, `-h` is treated as `--help`.
      if (argumentUrls.length === 0 && flags.urllist === undefined)
        return scrapeCommand.help({ error: !flags.headless });
      await (await import('./run.js')).scrapeUrls(argumentUrls, flags);
    });
  addSessionFlags(scrapeCommand, 'a text or CSV file of URLs, DOIs or saved pages');

  const loadChecks = () => import('./checks.js');
  const testCommand = scrapeCommand
    .command('test')
    .description('check scrapers against their expected results, or record a test')
    .argument(...SCRAPERS_ARGUMENT)
    .option('--live', 'fetch the pages instead of replaying the recorded responses')
    .option('--update', 'record each test again from its URL list')
    .option(
      '--save-private',
      'allow recording pages that are fetched with a login, cookies or secret headers',
    )
    .action(async (path: string | undefined, flags: TestFlags) =>
      (await loadChecks()).testScrapers(path, flags),
    );
  addSessionFlags(testCommand, "record one scraper's test from this URL list");
  scrapeCommand
    .command('lint')
    .description('report rules that can never produce a value')
    .argument(...SCRAPERS_ARGUMENT)
    .action(async (path?: string) => (await loadChecks()).printDiagnostics(path));
  scrapeCommand
    .command('schema')
    .description('print the JSON Schema of scraper files, for editors')
    .action(async () => (await loadChecks()).printSchema());
}

function parseFormats(value: string, previous?: ScrapeFormat[]): ScrapeFormat[] {
  const formats = collectCommaSeparated(value.toLowerCase(), previous) as ScrapeFormat[];
  if (formats.every((format) => SCRAPE_FORMATS.includes(format))) return [...new Set(formats)];
  throw new InvalidArgumentError(`Allowed choices are ${SCRAPE_FORMATS.join(', ')}.`);
}

function addSessionFlags(command: Command, urlListDescription: string): void {
  command
    .option('-r, --urllist <file>', urlListDescription)
    .option(
      '-i, --ratelimit <count>',
      `scrapes per minute per host (default: ${DEFAULT_SCRAPES_PER_MINUTE})`,
      parsePositiveNumber,
    )
    .option('-h, --headless', 'render every page in a browser')
    .option('--no-robots', 'ignore robots.txt')
    .option(
      '--max-links <count>',
      `maximum followed links, and maximum downloads, per URL (default: ${DEFAULT_MAX_LINKS})`,
      parsePositiveNumber,
    )
    .addOption(new Option('--auth <user:password>', 'alias of --login').conflicts('login'));
  addNetworkFlags(command);
}
