import type { FilterConfig, Input } from '../src/filters.js';
import { loadPipeline } from '../src/filters.js';
import { extractSource } from '../src/pipeline/read.js';
import type { LabelledPage } from '../training/corpus.js';
import { measureMsAsync } from './timing.js';

/** The variants are interleaved in batches of this many pages, so that machine noise affects them equally. */
const BATCH_SIZE = 50;
const BASELINE = 'extractSource';

/** Each of these filters traverses the entire page. */
export const FIVE_DOM_FILTERS: FilterConfig = {
  dom: 'fix-title, noindex, scrape-metadata, reading-grade, flag-words',
  options: {
    noindex: { rules: [{ selector: 'nav, footer, .sidebar' }] },
    'scrape-metadata': {
      rules: [
        { metadataName: 'tag', elementSelector: 'a[rel~=tag]' },
        { metadataName: 'section', elementSelector: 'h2' },
      ],
    },
    'flag-words': { lists: { vague: ['very', 'click here', 'synergy', 'leverage', 'best in class'] } },
  },
};

export async function printFilterSpeed(pages: readonly LabelledPage[]): Promise<void> {
  const variants: Record<string, (input: Input) => Promise<unknown>> = {
    [BASELINE]: (input) => extractSource(input),
    'the default chain': (await loadPipeline()).run,
    'five DOM filters, extract': (await loadPipeline({ chain: 'dom:extract' }, FIVE_DOM_FILTERS)).run,
    'extract, dedupe, chunk': (await loadPipeline({ chain: 'extract:dedupe:chunk' })).run,
  };
  const totalsMs = new Map<string, number>();
  for (let start = -BATCH_SIZE; start < pages.length; start += BATCH_SIZE) {
    // The first batch is a warm-up.
    const batch = pages.slice(start, start + BATCH_SIZE || undefined).map(({ id, url, readHtml }) => ({
      bytes: Buffer.from(readHtml()),
      source: id,
      url: url || undefined,
      charset: 'utf-8',
    }));
    const entries = Object.entries(variants);
    // The order alternates, because the first variant runs with cold caches.
    for (const [name, run] of start % (2 * BATCH_SIZE) ? entries : entries.reverse()) {
      const durationMs = await measureMsAsync(async () => {
        for (const input of batch) await run(input);
      });
      if (start >= 0) totalsMs.set(name, (totalsMs.get(name) ?? 0) + durationMs);
    }
  }
  const rows = Object.keys(variants).map((name) => {
    const [totalMs, baselineMs] = [name, BASELINE].map((key) => totalsMs.get(key) as number);
    return [
      name,
      {
        'ms per page': Number((totalMs / pages.length).toFixed(2)),
        [`÷ ${BASELINE}`]: Number((totalMs / baselineMs).toFixed(2)),
      },
    ];
  });
  console.table(Object.fromEntries(rows));
}

const RECORD_GENERATORS: Record<string, (count: number) => string> = {
  csv: (count) => `id,name\n${'17,"Lee, Ann"\n'.repeat(count)}`,
  json: (count) => JSON.stringify(Array(count).fill({ id: 17, name: 'Lee, Ann' })),
  xml: (count) => `<?xml version="1.0"?><all>${'<li id="17"><name>Lee, Ann</name></li>'.repeat(count)}</all>`,
  html: (count) => `<ul>${'<li id="17"><b>Lee, Ann</b>'.repeat(count)}</ul>`,
};
const RECORD_COUNTS = [10_000, 100_000];

/** Prints the time per record, which should not grow with the file size. */
export async function printSplitScaling(): Promise<void> {
  const options = { 'split-xml': { selector: '//li' }, 'split-html': { selector: 'li' } };
  const table: Record<string, Record<string, number>> = {};
  for (const [format, generateRecords] of Object.entries(RECORD_GENERATORS)) {
    const chain = `split-${format}`;
    const pipeline = await loadPipeline({ chain }, { options, maxParts: Math.max(...RECORD_COUNTS) });
    table[chain] = {};
    for (const count of RECORD_COUNTS) {
      const input = { bytes: Buffer.from(generateRecords(count)), source: `records.${format}` };
      table[chain][`µs each of ${count}`] = Math.round(
        ((await measureMsAsync(() => pipeline.run(input))) * 1000) / count,
      );
    }
  }
  console.table(table);
}
