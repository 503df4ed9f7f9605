// Runs one extractor in its own thread, so that its time excludes garbage collection caused by the others.
import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import type { Prediction } from './metrics.js';
import type { Extractor } from './peers.js';
import { runDefuddle, runReadability } from './peers.js';

export type ExtractorName = 'Unhusk' | 'Readability' | 'Defuddle';

export interface BatchTiming {
  readonly durationMs: number;
  readonly predictions: Prediction[];
}

async function loadExtractor(name: ExtractorName): Promise<Extractor> {
  if (name !== 'Unhusk') return name === 'Readability' ? runReadability : runDefuddle;
  const built: typeof import('../src/index.js') = await import(pathToFileURL('dist/index.js').href);
  return (html, url) => ({ text: built.extract(html, { url }).content });
}

// Defuddle logs a stack trace for each invalid JSON-LD script.
console.error = () => {};

const runExtractor = await loadExtractor(workerData);

// Each page is decoded just before it is extracted, so that the rest of the batch is not on the heap during
// timing.
parentPort?.on('message', (pages: { bytes: Uint8Array; url?: string }[]) => {
  let durationMs = 0;
  const predictions = pages.map(({ bytes, url }) => {
    const html = new TextDecoder().decode(bytes);
    const startMs = performance.now();
    const prediction = runExtractor(html, url);
    durationMs += performance.now() - startMs;
    return prediction;
  });
  parentPort?.postMessage({ durationMs, predictions } satisfies BatchTiming);
});
