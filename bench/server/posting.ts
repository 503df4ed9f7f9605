import { extract } from '../../src/core/extract/extract.js';
import { isWebUrl } from '../../src/runtime/net/options.js';
import type { LabelledPage } from '../../training/corpus.js';
import { measureMs } from '../timing.js';
import { computePercentile, runConcurrently, sendRequest, withServer } from './harness.js';

const CONCURRENCY = 8;

/**
 * The library and the server process each page as bytes twice: a warm-up and a timed pass. The load generator
 * runs on the same machine.
 */
export async function printPostingRate(corpus: readonly LabelledPage[]): Promise<void> {
  const pages = corpus.map(({ readHtml, url }) => ({
    bytes: Buffer.from(readHtml()),
    url: url || undefined,
  }));
  const toPagesPerSecond = (durationMs: number) => Math.round((pages.length * 1000) / durationMs);
  const extractAll = () => {
    for (const { bytes, url } of pages) extract(bytes, { url, charset: 'utf-8' });
  };
  extractAll();
  const libraryPagesPerSecond = toPagesPerSecond(measureMs(extractAll));

  await withServer([], async (serverUrl) => {
    const postAll = async () => {
      const responses: { status: number; durationMs: number }[] = [];
      const startMs = performance.now();
      await runConcurrently(pages.length, CONCURRENCY, async (index) => {
        const { bytes, url } = pages[index];
        const query = url && isWebUrl(url) ? `?${new URLSearchParams({ url })}` : '';
        const { status, durationMs } = await sendRequest(`${serverUrl}/v1/extract${query}`, bytes);
        responses.push({ status, durationMs });
      });
      return { responses, pagesPerSecond: toPagesPerSecond(performance.now() - startMs) };
    };
    await postAll();
    const { responses, pagesPerSecond } = await postAll();
    const durationsMs = responses.map(({ durationMs }) => durationMs);
    console.table({
      'Library, one thread': { 'pages per second': libraryPagesPerSecond },
      [`Server, ${CONCURRENCY} clients`]: {
        'pages per second': pagesPerSecond,
        '÷ library': Number((pagesPerSecond / libraryPagesPerSecond).toFixed(2)),
        'p50 ms': computePercentile(durationsMs, 0.5),
        'p99 ms': computePercentile(durationsMs, 0.99),
        failed: responses.filter(({ status }) => status !== 200).length,
      },
    });
  });
}
