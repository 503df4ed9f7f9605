import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MODEL_STAGE } from '../src/core/extract/cascade/choice.js';
import { extract, extractWithModels } from '../src/core/extract/extract.js';
import type { ExtractionModels } from '../src/core/extract/models.js';
import type { Patterns } from '../src/core/patterns/patterns.js';
import { installPatterns } from '../src/runtime/storage/pattern-update.js';
import { loadPatterns } from '../src/runtime/storage/patterns.js';
import type { LabelledPage } from '../training/corpus.js';
import type { PagePrediction } from './accuracy.js';
import { printAccuracy } from './accuracy.js';
import { measureMs, median } from './timing.js';

/** Calls `callback` with the patterns of `archive` installed in a temporary data directory. */
export async function withCollection(
  archive: string,
  callback: (patterns: Patterns, dataHome: string) => void,
) {
  const dataHome = mkdtempSync(join(tmpdir(), 'unhusk-bench-'));
  const community = join(dataHome, 'unhusk', 'patterns');
  try {
    installPatterns(readFileSync(archive), archive, community);
    callback(loadPatterns([], { community }), dataHome);
  } finally {
    rmSync(dataHome, { recursive: true });
  }
}

/**
 * Prints the accuracy as each stage is added to the cascade: on all pages, then on those whose host has a
 * pattern.
 */
export function printCascadeAccuracy(
  pages: readonly LabelledPage[],
  folds: readonly ExtractionModels[],
  collection: Patterns,
): void {
  const predictPage = (
    page: LabelledPage,
    patterns: Patterns | false,
    choice?: typeof MODEL_STAGE,
  ): PagePrediction => {
    const options = { url: page.url || undefined, format: 'text', patterns } as const;
    const { content, ...rest } = extractWithModels(
      { models: folds[page.fold], choice },
      page.readHtml(),
      options,
    );
    return { page, prediction: { text: content, ...rest } };
  };
  const stages = {
    'the model alone': pages.map((page) => predictPage(page, false, MODEL_STAGE)),
    'markup and model': pages.map((page) => predictPage(page, false)),
    'patterns, markup and model': pages.map((page) => predictPage(page, collection)),
  };
  const hasPattern = ({ url }: LabelledPage) =>
    URL.canParse(url) && collection.hasPattern(new URL(url).hostname);
  for (const subset of [pages, pages.filter(hasPattern)]) {
    for (const [name, predictions] of Object.entries(stages)) {
      console.log(`${subset.length} pages, ${name}`);
      printAccuracy({ Unhusk: predictions.filter(({ page }) => subset.includes(page)) });
    }
  }
}

const STARTUP_ROUNDS = 21;

/** Prints the overhead of the installed collection, per page and at start-up. Requires `dist/`. */
export function printPatternOverhead(
  pages: readonly LabelledPage[],
  collection: Patterns,
  dataHome: string,
): void {
  const totalsMs = [0, 0];
  // The first round is a warm-up. The order alternates, because the second variant finds the page in the
  // cache.
  for (const roundWeight of [0, 1]) {
    pages.forEach((page, index) => {
      const [html, url] = [page.readHtml(), page.url || undefined];
      for (const variant of index % 2 ? [0, 1] : [1, 0])
        totalsMs[variant] +=
          roundWeight * measureMs(() => extract(html, { url, patterns: variant ? collection : undefined }));
    });
  }
  const file = join(dataHome, 'page.html');
  writeFileSync(file, '<html lang="en"><h1>Title</h1><p>A short page.');
  const measureStartupMs = (XDG_DATA_HOME: string) =>
    measureMs(() =>
      spawnSync(process.execPath, ['dist/cli.js', file, '--url', 'https://www.theguardian.com/a'], {
        env: { ...process.env, XDG_DATA_HOME },
      }),
    );
  const startupTimesMs = Array.from({ length: STARTUP_ROUNDS }, () => [
    measureStartupMs(join(dataHome, 'none')),
    measureStartupMs(dataHome),
  ]);
  const createRow = (variant: number) => ({
    'ms per page': Number((totalsMs[variant] / pages.length).toFixed(2)),
    'ms to start': Math.round(median(startupTimesMs.map((pair) => pair[variant]))),
  });
  console.table({ 'without the collection': createRow(0), 'with it': createRow(1) });
}
