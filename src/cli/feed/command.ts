import type { Command } from 'commander';
import { Option } from 'commander';
import { ITEM_OPTION_NAMES } from '../../core/extract/content-options.js';
import { FEED_FORMATS } from '../../formats/feeds/formats.js';
import { addOptionFlags } from '../content-flags.js';
import { collectValues, parseCount } from '../flag-parsers.js';
import { addNetworkFlags } from '../network.js';
import { addPatternFlags } from '../patterns/flags.js';
import type { FeedFlags } from './flags.js';
import { addFeedFlags, DEFAULT_SERVER_URL } from './flags.js';

const EXAMPLES = `
Examples:
  unhusk feed https://example.com/feed.xml > full.xml
  unhusk feed https://example.com --format atom --max 20
  unhusk feed https://example.com/jobs --item-selector li.job
  unhusk feed https://example.com https://example.org --keep title:ferry --drop category:sport
  unhusk feed saved.xml --url https://example.com/feed.xml --format json
  unhusk feed subscriptions.opml --server https://feeds.example.org > full.opml`;

export function addFeedCommand(program: Command): void {
  const command = program
    .command('feed')
    .description('Create a full-text feed from feeds or pages, or point an OPML file at a server.')
    .argument(
      '<inputs...>',
      'the URL of a feed, a site or a page, a file, or - for standard input; several are merged',
    )
    .option('--url <url>', 'base URL for a file with relative links')
    .option('--self <url>', 'the URL at which the output will be served')
    .addOption(new Option('-f, --format <format>', 'output format (default: rss)').choices(FEED_FORMATS))
    .option('--drop-failed', 'omit items that have no full text')
    .option(
      '--keep <rule>',
      'keep only items with this phrase; title:, text:, author: or category: limits it to one field (repeatable)',
      collectValues,
    )
    .option('--drop <rule>', 'omit items with this phrase, as for --keep (repeatable)', collectValues)
    .option('--item-selector <css>', 'create the feed of a page from these elements')
    .option('--no-discover', "use a page's items even if its site has a feed")
    .option('--server <url>', `for OPML: the server to point each feed at (default: ${DEFAULT_SERVER_URL})`)
    .option('--key <secret>', "for OPML: the server's API key, to sign each URL with")
    .option('--key-number <number>', "for OPML: that key's number on the server (default: 1)", parseCount)
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: FeedFlags) =>
      (await import('./action.js')).runFeedCommand(inputs, flags),
    );
  addNetworkFlags(addPatternFlags(addFeedFlags(addOptionFlags(command, ITEM_OPTION_NAMES))));
}
