import { Stopwatch } from '../../src/core/extract/explain/explanation.js';
import { extractWithModels } from '../../src/core/extract/extract.js';
import type { LabelledPage } from '../../training/corpus.js';
import { sum } from '../metrics.js';

const PASS_COUNT = 3;

/** Prints the time of the two stages relative to all others, from each stage's fastest pass over each page. */
export function printStructuredCost(pages: readonly LabelledPage[]): void {
  const timings = pages.map(() => new Map<string, number>());
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const [index, page] of pages.entries()) {
      const html = page.readHtml();
      const stopwatch = new Stopwatch();
      extractWithModels({ stopwatch }, html, { url: page.url || undefined, structured: true });
      for (const [stage, durationMs] of Object.entries(stopwatch.timings))
        timings[index].set(stage, Math.min(durationMs, timings[index].get(stage) ?? Infinity));
    }
  }
  const [pageTypeMs, structuredMs] = ['pageType', 'structured'].map((stage) =>
    sum(timings.map((stages) => stages.get(stage) ?? 0)),
  );
  const otherMs = sum(timings.flatMap((stages) => [...stages.values()])) - pageTypeMs - structuredMs;
  const toPercent = (durationMs: number) => `${((100 * durationMs) / otherMs).toFixed(1)}%`;
  console.table({
    'pageType and the search for a thread': toPercent(pageTypeMs),
    'with structured': toPercent(pageTypeMs + structuredMs),
  });
}
