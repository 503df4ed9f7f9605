import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { PreviewField } from '../../src/jobs/preview/card.js';
import { previewHtml } from '../../src/jobs/preview/preview.js';
import type { LabelledPage } from '../../training/corpus.js';

const PEER_DIRECTORY = 'bench/metascraper';
const RULES = ['title', 'description', 'image', 'author', 'date', 'publisher', 'url', 'lang', 'logo', 'feed'];
/** Unhusk's names for the same fields. metascraper's `date` corresponds to `published` and `modified`. */
const FIELDS: PreviewField[] = [
  'title',
  'description',
  'image',
  'author',
  'published',
  'modified',
  'siteName',
  'url',
  'lang',
  'logo',
  'feed',
];
/**
 * The implementations are interleaved in batches of this many pages, so that machine noise affects both
 * equally.
 */
const BATCH_SIZE = 100;

type PreviewFunction = (page: { html: string; url: string }) => unknown;

function loadMetascraper(): PreviewFunction {
  const require = createRequire(resolve(PEER_DIRECTORY, 'package.json'));
  try {
    require('re2');
  } catch {
    console.log('re2 is not built, so metascraper matches URLs with RegExp.');
  }
  const scrape = require('metascraper')(RULES.map((rule) => require(`metascraper-${rule}`)()));
  return (page) => scrape({ ...page, validateUrl: false });
}

export async function printPreviewSpeed(corpus: readonly LabelledPage[]): Promise<void> {
  if (!existsSync(resolve(PEER_DIRECTORY, 'node_modules'))) {
    console.error(`Install metascraper first: npm ci --prefix ${PEER_DIRECTORY}`);
    process.exitCode = 1;
    return;
  }
  const implementations: Record<string, PreviewFunction> = {
    Unhusk: ({ html, url }) => previewHtml(html, { url, fields: FIELDS }),
    metascraper: loadMetascraper(),
  };
  // metascraper requires a URL.
  const pages = corpus.filter(({ url }) => URL.canParse(url));
  const totalsMs: Record<string, number> = { Unhusk: 0, metascraper: 0 };
  // The first batch is a warm-up.
  for (let start = -BATCH_SIZE; start < pages.length; start += BATCH_SIZE) {
    const batch = pages
      .slice(start, start + BATCH_SIZE || undefined)
      .map(({ readHtml, url }) => ({ html: readHtml(), url }));
    for (const [name, run] of Object.entries(implementations)) {
      const startMs = performance.now();
      for (const page of batch) await run(page);
      if (start >= 0) totalsMs[name] += performance.now() - startMs;
    }
  }
  const rows = Object.entries(totalsMs).map(([name, totalMs]) => [
    name,
    {
      pages: pages.length,
      'ms per page': Number((totalMs / pages.length).toFixed(2)),
      'metascraper ÷ this': Number((totalsMs.metascraper / totalMs).toFixed(1)),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
