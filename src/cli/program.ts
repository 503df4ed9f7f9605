import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UnhuskError } from '../core/errors.js';
import { addExtractCommand } from './extract.js';
import { addFeedCommand } from './feed/command.js';
import { addFiltersCommand } from './filters/command.js';
import { addMcpCommand } from './mcp.js';
import { addPatternsCommand } from './patterns/command.js';
import { addPreviewCommand } from './preview.js';
import { addRunCommand } from './run/command.js';
import { addCrawlCommand } from './run/crawl-command.js';
import { addWorkerCommand } from './run/worker.js';
import { addScrapeCommand } from './scrape/command.js';
import { addServeCommand } from './serve.js';
import { exitOnStdoutError } from './stdout.js';
import { tuneV8OnConnect } from './v8-flags.js';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

const program = new Command('unhusk')
  .description('Extract the main content and metadata of a web page or document.')
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError('Run it with --help for usage.')
  .exitOverride();

// These calls only declare flags. Each command imports its implementation when it runs.
addExtractCommand(program);
addFeedCommand(program);
addServeCommand(program);
addMcpCommand(program);
addPreviewCommand(program);
addPatternsCommand(program);
addScrapeCommand(program);
addRunCommand(program);
addCrawlCommand(program);
addWorkerCommand(program);
addFiltersCommand(program);

export async function runProgram(): Promise<void> {
  exitOnStdoutError(EXIT_FAILURE);
  tuneV8OnConnect();
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
    else if (error instanceof UnhuskError) {
      console.error(`unhusk: ${error.message}`);
      process.exitCode = error.code === 'bad_option' ? EXIT_USAGE : EXIT_FAILURE;
    } else throw error;
  }
}
