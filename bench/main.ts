import { Command } from 'commander';
import { readCorpus } from '../training/corpus.js';
import { printBulkCpu } from './bulk/cpu.js';
import { printBulkKills } from './bulk/kills.js';
import { printBulkSpeed } from './bulk/speed.js';
import { checkCrawlCoverage } from './crawl/coverage.js';
import { printCrawlMemory } from './crawl/memory.js';
import { printCrawlSpeed } from './crawl/speed.js';
import { compareDocuments } from './documents/speed.js';
import { benchExtraction } from './extraction.js';
import { printFetchingCosts } from './fetching.js';
import { printFilterSpeed, printSplitScaling } from './filters.js';
import type { FoldFlags } from './folds.js';
import { trainFolds } from './folds.js';
import { printFormatWords } from './format-words.js';
import { printInterfaces } from './interfaces.js';
import { printLearningAccuracy } from './learn/accuracy.js';
import { printLearningScaling } from './learn/scaling.js';
import { printMcpStartupTime } from './mcp.js';
import { compareWithMdream } from './mdream.js';
import { compareWithParse5 } from './parser.js';
import { printPathologicalTimes } from './pathological.js';
import { printCascadeAccuracy, printPatternOverhead, withCollection } from './patterns.js';
import { comparePdfSpeed } from './pdf.js';
import { printImageSearch } from './preview/images.js';
import { printPreviewSpeed } from './preview/speed.js';
import { printRenderScaling, printRenderSpeed } from './render.js';
import { printRuleAblation } from './rules.js';
import { benchScrapers } from './scrapers.js';
import { printFeedTimes } from './server/feed.js';
import { printLinkTimes } from './server/latency.js';
import { printPostingRate } from './server/posting.js';
import { runSoakTest } from './server/soak.js';
import { printSpeed, printStages } from './speed.js';
import { printStartupTimes } from './startup.js';
import { printFlaggedPages } from './status.js';
import { printStructuredAccuracy } from './structured/accuracy.js';
import { printStructuredCost } from './structured/cost.js';
import { compareWithXPathPackage } from './xpath/compare.js';

type CorpusPages = ReturnType<typeof readCorpus>;

const ARCHIVE_OPTION = ['--archive <file>', 'ftr-site-config as a .tar.gz'] as const;

const program = new Command('npm run bench --');

const addCommand = (name: string, description: string) =>
  program.command(name, { isDefault: name === 'extract' }).description(description);

/** Adds a command that runs on the pages of `--corpus`. */
function addCorpusCommand<Flags>(
  name: string,
  description: string,
  run: (pages: CorpusPages, flags: Flags) => unknown,
): Command {
  return addCommand(name, description)
    .requiredOption('--corpus <dir>', 'the labelled pages; see docs/model.md')
    .option('--every <count>', 'use only every nth page', Number, 1)
    .action(async (flags) => {
      await run(
        readCorpus(flags.corpus).filter((_, index) => index % flags.every === 0),
        flags,
      );
    });
}

/** Adds a corpus command that trains a model for each fold. */
const addCrossValidatedCommand: typeof addCorpusCommand = (name, description, run) =>
  addCorpusCommand(name, description, run)
    .option('--generated <dir>', 'also train on the output of `npm run generate`, as the built-in model is')
    .option('--models <file>', 'reuse the content models in this file, or save them to it');

program.commandsGroup('Extraction:');
addCrossValidatedCommand('extract', 'cross-validated accuracy, then speed (the default)', benchExtraction)
  .option('--worst <count>', 'list the worst pages of each set', Number)
  .option('--predictions <dir>', 'save the predictions as JSON Lines')
  .option('--chart <file>', 'draw accuracy against speed as SVG')
  .option('--no-peers', 'skip Defuddle, Readability and the timing');
addCrossValidatedCommand(
  'rules',
  'measure the effect of each assembly rule by omitting it',
  printRuleAblation,
);
addCrossValidatedCommand(
  'structured',
  'cross-validated accuracy of page types, prices, posts and items',
  (pages, { mistakes, ...flags }: FoldFlags & { mistakes?: boolean }) =>
    printStructuredAccuracy(pages, trainFolds(pages, flags), mistakes),
).option('--mistakes', 'list the mistakes on wcxb; the other sets are held out');
addCorpusCommand(
  'structured-cost',
  'time pageType, post headings and the structured option against extraction',
  printStructuredCost,
);
addCorpusCommand('speed', 'compare the time per page with Readability', (pages) => printSpeed(pages));
addCorpusCommand(
  'mdream',
  'compare the time per page with mdream, and a cold process with a warm one',
  compareWithMdream,
);
addCorpusCommand('stages', 'measure the time per page in each stage', printStages);
addCommand('pathological', 'time pathological pages in every format').action(printPathologicalTimes);
addCommand('startup', 'time the CLI on small files against an empty Node process')
  .argument('<files...>')
  .action(printStartupTimes);
addCommand('mcp', 'time unhusk mcp from its start to a first page').action(printMcpStartupTime);
addCorpusCommand('render', 'time reading and each format, on articles and on pathological input', (pages) => {
  printRenderSpeed(pages);
  printRenderScaling();
});
addCorpusCommand('status', 'list the pages whose status is not ok', printFlaggedPages);
addCorpusCommand('parser', 'compare the tree with that of parse5', compareWithParse5);
addCommand(
  'format-words',
  'compare the words read from each format with those that LibreOffice or pandoc reads',
)
  .argument('<markdown...>', 'the files to save in each format')
  .action((files: string[]) => printFormatWords(files));
addCommand('documents', 'time every document format through each interface, against pdftotext and mammoth')
  .argument(
    '[directory]',
    'the files to time; if it does not exist, samples are generated there',
    'build/documents',
  )
  .action(compareDocuments);
addCommand(
  'pdf',
  'time the PDFs in a directory, and 500 of them joined, against pdftotext and liteparse-wasm',
)
  .argument('<directory>')
  .action((directory: string) => comparePdfSpeed(directory));

program.commandsGroup('Patterns and scrapers:');
addCrossValidatedCommand(
  'patterns',
  'cross-validated accuracy with and without markup and patterns, then their cost',
  (pages, { archive, costOnly, ...flags }: FoldFlags & { archive: string; costOnly?: boolean }) =>
    withCollection(archive, (collection, dataHome) => {
      if (!costOnly) printCascadeAccuracy(pages, trainFolds(pages, flags), collection);
      printPatternOverhead(pages, collection, dataHome);
    }),
)
  .requiredOption(...ARCHIVE_OPTION)
  .option('--cost-only', 'skip the accuracy, which takes minutes');
addCrossValidatedCommand(
  'learn',
  'measure learned patterns and field rules on the other pages of their sites',
  (pages, { mistakes, ...flags }: FoldFlags & { mistakes?: boolean }) =>
    printLearningAccuracy(pages, trainFolds(pages, flags), mistakes),
).option('--mistakes', 'list the worst pages and the wrong fields');
addCommand('learn-scaling', 'time learning on large pages and long lists').action(printLearningScaling);
addCorpusCommand(
  'xpath',
  'compare every community expression with the xpath package',
  (pages, flags: { archive: string }) => compareWithXPathPackage(flags.archive, pages),
).requiredOption(...ARCHIVE_OPTION);
addCommand('scrapers', "run ContentMine's scrapers and ours on saved articles, and time them against jsdom")
  .requiredOption('--samples <dir>', 'the directory that contains journal-scrapers/ and journal-pages/')
  .action(({ samples }: { samples: string }) => benchScrapers(samples));

program.commandsGroup('Previews:');
addCorpusCommand(
  'preview-images',
  'measure the image search on pages with the declared image removed',
  printImageSearch,
);
addCorpusCommand('preview-speed', 'time previews against metascraper', (pages) => printPreviewSpeed(pages));

program.commandsGroup('Chains and runs:');
addCorpusCommand(
  'filters',
  'time chains against extraction alone, and splits of many records',
  async (pages) => {
    await printFilterSpeed(pages);
    await printSplitScaling();
  },
);
addCorpusCommand(
  'interfaces',
  'time a pattern, a scraper and a chain in the library, over HTTP and in the CLI',
  printInterfaces,
);
addCorpusCommand('bulk', 'time `unhusk run` on a WARC against a plain loop', printBulkSpeed);
addCorpusCommand(
  'bulk-cpu',
  'compare the CPU time of `unhusk run`, on files and on a WARC, with the warm library',
  (pages, flags: { pages: number }) => printBulkCpu(pages, flags.pages),
).option('--pages <count>', 'the number of pages in the WARC', Number, 20_000);
addCorpusCommand('bulk-kills', 'kill runs, a worker and Redis, and compare the rows', printBulkKills);
addCommand('crawl', "time a crawl of a static site against Crawlee's CheerioCrawler")
  .argument('<directory>')
  .action(printCrawlSpeed);
addCommand('crawl-coverage', 'compare a crawl of a static site with wget, then kill it and update it')
  .argument('<directory>')
  .action(checkCrawlCoverage);
addCommand('crawl-memory', 'monitor the memory of a crawl of generated pages')
  .option('--pages <count>', 'the number of pages', Number, 100_000)
  .action(({ pages }: { pages: number }) => printCrawlMemory(pages));

program.commandsGroup('The server:');
addCorpusCommand(
  'server',
  'post pages to the built server, and compare with the library in one thread',
  printPostingRate,
);
addCorpusCommand(
  'links',
  'time previews and feeds of each size through the library, the CLI and HTTP',
  printLinkTimes,
);
addCommand('fetching', 'compare the CPU time of HTTP, each MCP tool and a crawl with extractUrl').action(
  printFetchingCosts,
);
addCorpusCommand('feed', 'time a feed from slow origins, cold and cached', printFeedTimes);
addCorpusCommand(
  'soak',
  'send the built server valid and failing requests, and monitor its memory',
  (pages, flags: { requests: number }) => runSoakTest(pages, flags.requests),
).option('--requests <count>', 'the number of requests', Number, 20_000);

await program.parseAsync();
