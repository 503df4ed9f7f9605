import { type Command, Option } from 'commander';
import { DEFAULT_PAGE_LIMIT } from '../../jobs/crawl/options.js';
import { collectValues, parseCount } from '../flag-parsers.js';
import { addRunFlags } from './command.js';
import type { CrawlFlags } from './crawl-action.js';
import { parsePositiveInteger } from './flags.js';

const EXAMPLES = `
Examples:
  unhusk crawl https://example.com/docs/ --output docs.jsonl
  unhusk crawl https://example.com/docs/ --markdown-dir docs --exclude '/docs/archive/*'
  unhusk crawl https://example.com/ --list --max-depth 2

Run the same command again to resume after an interruption, or to update the pages that have changed.`;

export function addCrawlCommand(program: Command): void {
  const command = program
    .command('crawl')
    .description("process every page and document in a URL's directory, following links and sitemaps")
    .argument('<url>', 'the page to start from')
    .option('--include <pattern>', "fetch these URLs instead, as in '/blog/*' (repeatable)", collectValues)
    .option('--exclude <pattern>', "skip these URLs, as in '*.pdf' (repeatable)", collectValues)
    .option('--max-depth <count>', 'the maximum number of links from the start URL', parseCount)
    .option(
      '--limit <count>',
      `the maximum number of pages (default: ${DEFAULT_PAGE_LIMIT})`,
      parsePositiveInteger,
    )
    .option('--no-sitemaps', 'read neither sitemaps nor llms.txt')
    .option('--no-trap-detection', 'follow links that look endless, such as those of a calendar')
    .addOption(
      new Option(
        '--render [mode]',
        'run pages in Chromium; with auto, only those that need JavaScript',
      ).choices(['always', 'auto']),
    )
    .option('--markdown-dir <directory>', 'write a Markdown file for each page, llms.txt and llms-full.txt')
    .addOption(new Option('--list', 'print only the URLs').conflicts(['output', 'markdownDir']))
    .addHelpText('after', EXAMPLES)
    .action(async (url: string, flags: CrawlFlags) =>
      (await import('./crawl-action.js')).runCrawlCommand(url, flags),
    );
  addRunFlags(command);
}
