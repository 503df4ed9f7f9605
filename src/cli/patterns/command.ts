import type { Command } from 'commander';
import { collectValues } from '../flag-parsers.js';
import { addNetworkFlags } from '../network.js';
import { addPatternFlags } from './flags.js';

const COMMUNITY_ARCHIVE_URL =
  'https://github.com/fivefilters/ftr-site-config/archive/refs/heads/master.tar.gz';

const loadActions = () => import('./actions.js');

export function addPatternsCommand(program: Command): void {
  const patterns = program.command('patterns').description('learn, install, inspect and check site patterns');
  addNetworkFlags(
    addPatternFlags(
      patterns
        .command('learn')
        .description('print a pattern that is learned from a few pages of one site')
        .argument('<inputs...>', 'URLs or saved pages: two or more, or one with a correction')
        .option('--keep <text>', 'text from a part of a page that is content (repeatable)', collectValues)
        .option('--drop <text>', 'text from a part of a page that is not content (repeatable)', collectValues)
        .option('--title <text>', 'the title of one of the pages')
        .option('--author <name>', 'the author of one of the pages')
        .option('--date <date>', 'the publication date of one of the pages')
        .option('--url <url>', 'the URL of the saved pages: one for all, or one for each', collectValues)
        .option('--charset <name>', "the files' encoding, if it is undeclared and not UTF-8"),
    ),
  ).action(async (inputs, flags) => (await import('./learn.js')).printLearnedPattern(inputs, flags));
  addNetworkFlags(
    patterns
      .command('update')
      .description('download the community patterns, which every command then uses')
      .option('--from <url|file>', 'a .tar.gz or .zip of pattern files', COMMUNITY_ARCHIVE_URL),
  ).action(async (flags) => (await loadActions()).updatePatterns(flags));
  addPatternFlags(
    patterns
      .command('show')
      .description('print the merged rules for a URL, with the file and line of each')
      .argument('<url>', 'a URL or host name; it is not fetched'),
  ).action(async (url, flags) => (await loadActions()).printRules(url, flags));
  patterns
    .command('lint')
    .description('report invalid lines')
    .argument('[paths...]', 'pattern files or directories (default: the community patterns)')
    .action(async (paths) => (await loadActions()).lintPatterns(paths));
  addNetworkFlags(
    patterns
      .command('test')
      .description('fetch each test_url and check that the content includes its test_contains')
      .argument('<paths...>', 'pattern files or directories'),
  ).action(async (paths, flags) => (await loadActions()).runPatternTests(paths, flags));
}
