import { z } from 'zod';
import { UnhuskError } from '../core/errors.js';
import type { Page } from '../core/extract/page.js';
import { SKIP_REASONS, type SkipReason } from '../jobs/crawl/options.js';
import type { Row } from '../jobs/filters/rows.js';
import { describeDefect, presentDocument } from '../pipeline/present.js';
import { parseHttpUrl } from '../runtime/net/redirects.js';
import { PagedText } from './paged-text.js';
import { DEFAULT_LIST_LENGTH, defineTool } from './tool.js';

const DEFAULT_PAGE_COUNT = 10;
/** At one request a second, this many pages fit in the time limit. */
const MAX_PAGE_COUNT = 40;
/** The official clients time out after 60 s. */
const TIME_LIMIT_MS = 50_000;

const patternsSchema = z.array(z.string().min(1).max(200)).max(20).optional();

export const crawlTool = defineTool({
  title: 'Crawl a few pages',
  description:
    "Fetches a page and the pages that it links to or that a sitemap lists, within the URL's directory, and returns their " +
    'main content as Markdown. It takes about a second per page.',
  label: 'Pages',
  defaultMaxLength: DEFAULT_LIST_LENGTH,
  parameters: {
    limit: z
      .int()
      .min(1)
      .max(MAX_PAGE_COUNT)
      .default(DEFAULT_PAGE_COUNT)
      .describe('the maximum number of pages'),
    max_depth: z.int().min(0).optional().describe('the maximum number of links between the URL and a page'),
    include: patternsSchema.describe(
      "paths to crawl instead of the URL's directory, such as /docs/ or *.pdf",
    ),
    exclude: patternsSchema.describe('paths to leave out'),
  },
  async run({ url, render, limit, max_depth: maxDepth, include, exclude }, { backend, signal }) {
    backend.client.assertUrlAllowed(parseHttpUrl(url).href);
    const { iterateRows } = await import('../jobs/batch/library.js');
    const { crawlSite } = await import('../jobs/crawl/crawl.js');
    const { openThreads, ...options } = backend.crawlOptions;
    const timeoutSignal = AbortSignal.timeout(TIME_LIMIT_MS);
    const warnings: string[] = [];
    const rows: Row[] = [];
    const rowIterator = iterateRows(
      [url],
      { ...options, signal: AbortSignal.any([signal, timeoutSignal]) },
      async (runOptions, observer) => {
        const scope = { limit, maxDepth, include, exclude };
        const { summary } = await crawlSite({ ...runOptions, ...scope, render, openThreads }, observer);
        if (summary.isLimitReached)
          warnings.push(`The crawl stopped at its limit of ${limit}, and the site has more pages.`);
        for (const [reason, count] of Object.entries(summary.skipped))
          warnings.push(`Skipped ${count} ${SKIP_REASONS[reason as SkipReason].replace(/ \(--.*/, '')}.`);
      },
    );
    try {
      for await (const row of rowIterator) rows.push(row);
    } catch (error) {
      if (!timeoutSignal.aborted || !(error instanceof UnhuskError)) throw error;
      warnings.push(`The crawl stopped after ${TIME_LIMIT_MS / 1000} s, and the site may have more pages.`);
    }
    const failedCount = rows.filter(({ status }) => status !== 'ok').length;
    if (failedCount > 0) warnings.unshift(`${failedCount} of ${rows.length} pages could not be read.`);
    return {
      body: PagedText.fromMarkdown(rows.map(formatRow).join('\n\n')),
      warning: warnings.join(' '),
      isError: failedCount === rows.length,
    };
  },
});

function formatRow(row: Row): string {
  const header = `[Page ${row.source}]`;
  if (row.error) return `${header}\n${row.error.code}: ${row.error.message}`;
  const page = row as Page;
  const defect = describeDefect(page);
  if (page.status !== 'ok') return `${header}\nunusable_page: ${defect}`;
  return `${header}\n${presentDocument(page, {})}${defect ? `\n\n<warning>${defect}</warning>` : ''}`;
}
