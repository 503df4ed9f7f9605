import { Transform } from 'node:stream';
import { createOptionError } from '../../core/errors.js';
import { parseRows } from '../../jobs/batch/store/output.js';
import { crawlSite } from '../../jobs/crawl/crawl.js';
import { MarkdownTree } from '../../jobs/crawl/markdown-tree.js';
import { type ScopeOptions, SKIP_REASONS, type SkipReason } from '../../jobs/crawl/options.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { executeCommand, listRunCounts, type RunFlags } from './action.js';

export type CrawlFlags = RunFlags &
  ScopeOptions & { render?: true | 'always' | 'auto'; markdownDir?: string; list?: boolean };

export async function runCrawlCommand(url: string, flags: CrawlFlags): Promise<void> {
  if (!isWebUrl(url)) throw createOptionError('The start URL must begin with http:// or https://');
  const { markdownDir, format = 'markdown' } = flags;
  if (markdownDir && (format !== 'markdown' || flags.formatter || flags.frontMatter || flags.output === '-'))
    throw createOptionError(
      '--markdown-dir cannot be combined with --format, --formatter, --front-matter or --output -',
    );
  const tree = markdownDir === undefined ? undefined : new MarkdownTree(markdownDir, flags.overwrite);
  const runFlags = { ...flags, output: flags.output ?? tree?.rowsPath, ...(tree && { format }) };
  await executeCommand([url], runFlags, async (options, progress) => {
    const { stats, summary } = await crawlSite(
      {
        ...options,
        output: flags.list ? createUrlPrinter() : options.output,
        render: flags.render === 'always' || flags.render,
        onFinished: ({ store, history }, { frontier }) =>
          tree?.write({
            readDocuments: () => store.readDocuments(),
            resolveAlias: (key) => frontier.resolveAlias(key),
            deletesMissing: flags.delete === true && history.gaps.length === 0,
          }),
      },
      progress,
    );
    const skipped = Object.entries(summary.skipped).map(([reason, count]): [string, number] => [
      SKIP_REASONS[reason as SkipReason],
      count,
    ]);
    return [...listRunCounts({ ...stats, nonDocumentCount: 0 }), ...skipped];
  });
}

/** Takes the rows of one page at a time. Failures are reported on standard error. */
function createUrlPrinter(): Transform {
  const printer = new Transform({
    transform(bytes, _, done) {
      const row = parseRows(String(bytes)).find(({ error }) => !error);
      done(null, row && `${row.source}\n`);
    },
  });
  printer.pipe(process.stdout);
  return printer;
}
