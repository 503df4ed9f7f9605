import type { LabelledPage } from '../../training/corpus.js';
import {
  buildRssFeed,
  computePercentile,
  sendRequest,
  startOrigin,
  toLocalPage,
  withServer,
} from './harness.js';

const ITEM_COUNT = 20;
const ORIGIN_COUNT = 4;
const ORIGIN_DELAY_MS = 200;
const FEED_COUNT = 5;
const POLL_COUNT = 20;

/** Each feed links to news pages that are not cached. The first feed also includes the server's warm-up. */
export async function printFeedTimes(corpus: readonly LabelledPage[]): Promise<void> {
  const pages = corpus
    .filter(({ set }) => set === 'news')
    .slice(0, FEED_COUNT * ITEM_COUNT)
    .map(toLocalPage);
  const getResponseBody = (path: string) => {
    const number = Number(path.split('/')[2]);
    if (path.startsWith('/page/')) return pages[number];
    return buildRssFeed(
      Array.from(
        { length: ITEM_COUNT },
        (_, index) => `${origins[index % ORIGIN_COUNT]}/page/${number * ITEM_COUNT + index}`,
      ),
    );
  };
  const origins: string[] = await Promise.all(
    Array.from({ length: ORIGIN_COUNT }, () =>
      startOrigin(({ url = '' }, response) => {
        response.setHeader(
          'content-type',
          `text/${url.startsWith('/page/') ? 'html' : 'xml'}; charset=utf-8`,
        );
        setTimeout(() => response.end(getResponseBody(url)), ORIGIN_DELAY_MS);
      }),
    ),
  );

  await withServer([], async (serverUrl) => {
    const rows = [];
    for (let number = 0; number < FEED_COUNT; number++) {
      const pollFeed = () => sendRequest(`${serverUrl}/v1/feed?url=${origins[0]}/feed/${number}`);
      const cold = await pollFeed();
      const durationsMs: number[] = [];
      while (durationsMs.length < POLL_COUNT) durationsMs.push((await pollFeed()).durationMs);
      rows.push({
        'cold ms': Math.round(cold.durationMs),
        'cached p50 ms': computePercentile(durationsMs, 0.5),
        'cached worst ms': computePercentile(durationsMs, 1),
        'full items':
          cold.body.toString().match(/<description>(?!&lt;p&gt;&lt;em&gt;\[unable)&lt;/g)?.length ?? 0,
      });
    }
    console.table(rows);
  });
}
