import { type Command, Option } from 'commander';
import { DEFAULT_BACKLOG, DEFAULT_REQUESTS_PER_SECOND, INPUT_KINDS } from '../../jobs/batch/options.js';
import { addContentFlags } from '../content-flags.js';
import { collectValues, parsePositiveNumber } from '../flag-parsers.js';
import type { RunFlags } from './action.js';
import { addRunnerFlags, parsePositiveInteger } from './flags.js';

const EXAMPLES = `
Examples:
  unhusk run crawl.warc.gz saved-pages/ --output pages.jsonl.gz
  unhusk run https://example.com/sitemap.xml --chain 'convert:extract:chunk' --output chunks.jsonl
  unhusk run urls.txt --queue redis://queue.internal --output pages.jsonl

Run the same command again to resume after an interruption, or to reprocess changed inputs.`;

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('process many documents with a filter chain, on every core or on a cluster')
    .argument(
      '<inputs...>',
      'files, directories, WARCs, URLs, URL lists, sitemaps, feeds, or - for standard input',
    )
    .addOption(
      new Option('--as <kind>', 'the input type (default: detected from the content)').choices(INPUT_KINDS),
    )
    .option(
      '--include <glob>',
      "in a directory, read only these files, as in '*.pdf' (repeatable)",
      collectValues,
    )
    .option(
      '--exclude <glob>',
      'in a directory, skip these files or subdirectories (repeatable)',
      collectValues,
    )
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: RunFlags) =>
      (await import('./action.js')).runBatchCommand(inputs, flags),
    );
  addRunFlags(command);
}

/** Adds the flags shared by `run` and `crawl`. */
export function addRunFlags(command: Command): void {
  command
    .option('-o, --output <path>', 'a .jsonl or .jsonl.gz file, or a directory (default: standard output)')
    .option('--chain <chain>', "the filters, as in 'a,b:c' (default: the config's, or convert:extract)")
    .option('--explain', 'add a filter trace to each row')
    .option('--full', 'reprocess every document, including unchanged ones')
    .option('--delete', 'remove the rows of documents that are no longer among the inputs')
    .option('--overwrite', 'replace an output that is not from an earlier run over these inputs')
    .option(
      '--rate <count>',
      `requests per second per host (default: ${DEFAULT_REQUESTS_PER_SECOND})`,
      parsePositiveNumber,
    )
    .option('--no-robots', 'ignore robots.txt')
    .option('--queue <url>', 'distribute the work to `unhusk worker` processes through this Redis server')
    .option(
      '--backlog <count>',
      `batches to keep in the queue (default: ${DEFAULT_BACKLOG})`,
      parsePositiveInteger,
    )
    .option('-q, --quiet', 'print no progress, failures or summary');
  addRunnerFlags(addContentFlags(command));
}
