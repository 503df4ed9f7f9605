import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Stopwatch } from '../src/core/extract/explain/explanation.js';
import { extractWithModels } from '../src/core/extract/extract.js';
import type { LabelledPage } from '../training/corpus.js';
import type { PagePrediction } from './accuracy.js';
import type { BatchTiming, ExtractorName } from './extractor-thread.js';

/**
 * The extractors are interleaved, so that machine noise affects them equally. A peer runs one batch per
 * round.
 */
const BATCH_SIZE = 320;
/** V8 needs the entire corpus to optimize Unhusk's many small functions, and far fewer pages for a peer. */
const PEER_WARM_UP_PAGES = 150;

export interface SpeedResult {
  msPerPage: number;
  readonly predictions: PagePrediction[];
}

async function runBatch(worker: Worker, pages: readonly LabelledPage[]): Promise<BatchTiming> {
  worker.postMessage(
    pages.map((page) => ({ bytes: Buffer.from(page.readHtml()), url: page.url || undefined })),
  );
  const [result] = await once(worker, 'message');
  return result;
}

function splitIntoBatches(pages: readonly LabelledPage[]): LabelledPage[][] {
  return Array.from({ length: Math.ceil(pages.length / BATCH_SIZE) }, (_, index) =>
    pages.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  );
}

/**
 * Times the built package, with Markdown output, against `peers`. Returns the times and the peers'
 * predictions.
 */
export async function printSpeed(
  pages: readonly LabelledPage[],
  peers: ExtractorName[] = ['Readability'],
): Promise<Record<string, SpeedResult>> {
  const names: ExtractorName[] = ['Unhusk', ...peers];
  const workers = names.map(
    (workerData) => new Worker(new URL('extractor-thread.js', import.meta.url), { workerData }),
  );
  const speedResults = names.map((): SpeedResult => ({ msPerPage: 0, predictions: [] }));
  for (const [index, worker] of workers.entries()) {
    for (const batch of splitIntoBatches(index === 0 ? pages : pages.slice(-PEER_WARM_UP_PAGES)))
      await runBatch(worker, batch);
  }
  const batches = splitIntoBatches(pages);
  for (const peerBatch of batches) {
    // Unhusk runs all batches in each round: one takes a second, which is too short a sample on a shared
    // machine.
    for (const batch of batches) {
      speedResults[0].msPerPage +=
        (await runBatch(workers[0], batch)).durationMs / (pages.length * batches.length);
    }
    for (let peer = 1; peer < workers.length; peer++) {
      const { durationMs, predictions } = await runBatch(workers[peer], peerBatch);
      speedResults[peer].msPerPage += durationMs / pages.length;
      speedResults[peer].predictions.push(
        ...peerBatch.map((page, index) => ({ page, prediction: predictions[index] })),
      );
    }
  }
  await Promise.all(workers.map((worker) => worker.terminate()));

  const results = Object.fromEntries(names.map((name, index) => [name, speedResults[index]]));
  const rows = Object.entries(results).map(([name, { msPerPage }]) => [
    name,
    {
      'ms per page': Number(msPerPage.toFixed(2)),
      'Readability ÷ this': Number((results.Readability.msPerPage / msPerPage).toFixed(1)),
    },
  ]);
  console.table(Object.fromEntries(rows));
  return results;
}

export function printStages(pages: readonly LabelledPage[]): void {
  const measureStages = (stopwatch: Stopwatch) => {
    for (const page of pages) {
      const html = page.readHtml();
      stopwatch.recordLap('unzip');
      extractWithModels({ stopwatch }, html, { url: page.url || undefined });
    }
    return stopwatch.timings;
  };
  measureStages(new Stopwatch());
  const { unzip, ...stages } = measureStages(new Stopwatch());
  const means = Object.entries(stages).map(([stage, totalMs]) => [
    stage,
    Number((totalMs / pages.length).toFixed(3)),
  ]);
  console.table({ 'ms per page': Object.fromEntries(means) });
}
