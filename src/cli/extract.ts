import type { Command } from 'commander';
import { createOptionError } from '../core/errors.js';
import { formatExplanationText } from '../core/extract/explain/report.js';
import type { Page } from '../core/extract/page.js';
import { extractUrl } from '../pipeline/article.js';
import { presentDocument } from '../pipeline/present.js';
import { extractSource } from '../pipeline/read.js';
import { isWebUrl } from '../runtime/net/options.js';
import { addContentFlags, type ContentFlags, toContentOptions } from './content-flags.js';
import { readInput } from './input.js';
import type { NetworkFlags } from './network.js';
import { addNetworkFlags, toNetworkOptions } from './network.js';
import type { PatternFlags } from './patterns/flags.js';
import { addPatternFlags, loadPatternsFromFlags } from './patterns/flags.js';
import { writeReport } from './report.js';
import { tuneV8ForInput } from './v8-flags.js';

interface ExtractFlags extends ContentFlags, NetworkFlags, PatternFlags {
  url?: string;
  json?: boolean;
  charset?: string;
  render?: boolean;
  explain?: true | string;
}

const EXAMPLES = `
Examples:
  unhusk https://example.com/story
  unhusk paper.pdf
  unhusk saved.html --url https://example.com/story --json
  curl -s https://example.com/story | unhusk - --format text`;

/** Adds the default command, which has no name: `unhusk <url|file|->`. */
export function addExtractCommand(program: Command): void {
  program
    .usage('<url|file|-> [options]')
    .argument('[input]', 'a URL, a file, or - for standard input')
    .option('--url <url>', 'base URL for a file with relative links and images')
    .option('--json', 'print the content and metadata as JSON, as --chunks, --outline and --outlinks also do')
    .option('--charset <name>', "a file's encoding, if it is undeclared and not UTF-8")
    .option('--render', "run the page's scripts in Chromium first")
    .option('--explain [page.html]', 'print why each block was kept or dropped, or write an HTML report')
    .addHelpText('after', EXAMPLES)
    .action(async (input: string | undefined, flags: ExtractFlags) => {
      // In `unhusk --explain saved.html` the file is the input, so it must not be overwritten by the report.
      const [source, reportFile] = input === undefined ? [flags.explain, undefined] : [input, flags.explain];
      if (typeof source !== 'string') return program.help({ error: true });
      const page = await extractInput(source, flags);
      if (page.explanation && typeof reportFile === 'string') writeReport(reportFile, page.explanation);
      if (printsJson(flags)) return void process.stdout.write(`${JSON.stringify(page, null, 2)}\n`);
      if (page.explanation && typeof reportFile !== 'string')
        console.error(formatExplanationText(page.explanation));
      if (page.status !== 'ok') console.error(`unhusk: the page's status is ${page.status}`);
      if (page.partial) console.error(`unhusk: the article is incomplete. ${page.partial}`);
      process.stdout.write(formatOutput(page, flags));
    });
  addNetworkFlags(addPatternFlags(addContentFlags(program)));
}

/** Some options add fields that only JSON can hold. */
function printsJson({ json, chunks, outline, outlinks }: ExtractFlags): boolean {
  return Boolean(json || chunks || outline || outlinks);
}

async function extractInput(input: string, flags: ExtractFlags): Promise<Page> {
  const { url, maxBytes } = flags;
  const explain = flags.explain !== undefined;
  const printsMetadata = printsJson(flags) || flags.frontMatter || explain;
  // The language detector is loaded only if its result is printed.
  const detectLanguage = printsMetadata ? undefined : () => undefined;
  const options = {
    ...toContentOptions(flags),
    patterns: loadPatternsFromFlags(flags),
    explain,
    detectLanguage,
  };
  if (isWebUrl(input))
    return extractUrl(input, { ...options, render: flags.render, ...toNetworkOptions(flags, [input]) });
  if (flags.render) throw createOptionError('--render requires a URL, not a file');
  const name = input === '-' ? undefined : input;
  const bytes = await readInput(input, maxBytes);
  tuneV8ForInput(bytes);
  return extractSource({ bytes, url, name, charset: flags.charset }, options);
}

function formatOutput(page: Page, flags: ExtractFlags): string {
  const text = presentDocument(page, flags);
  return text && `${text}\n`;
}
