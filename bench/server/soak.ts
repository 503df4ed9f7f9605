import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import type { LabelledPage } from '../../training/corpus.js';
import {
  buildRssFeed,
  runConcurrently,
  sendRequest,
  startOrigin,
  toLocalPage,
  withServer,
} from './harness.js';

const CONCURRENCY = 32;
const PAGE_COUNT = 300;
const ORIGIN_COUNT = 4;
/** One request in every hundred triggers each of these. */
const FAILURE_MODES = ['hang', 'reset', 'loop', 'endless', 'bomb'];
const BOMB_BYTES = 200_000_000;
const SAMPLE_INTERVAL_MS = 200;
const SEGMENT_COUNT = 10;
/**
 * Only to keep the run short: a request to an unresponsive origin blocks its client for this many seconds.
 */
const SERVER_FLAGS = ['--timeout', '8', '--deadline', '10'];

export async function runSoakTest(corpus: readonly LabelledPage[], requestCount: number): Promise<void> {
  const step = Math.ceil(corpus.length / PAGE_COUNT);
  const pages = corpus.filter((_, index) => index % step === 0).map(toLocalPage);
  const bomb = gzipSync(Buffer.alloc(BOMB_BYTES, ' '));
  const filler = Buffer.alloc(1 << 16, `<p>${'There is more to come. '.repeat(8)}</p>`);
  const handleRequest = ({ url = '', socket }: IncomingMessage, response: ServerResponse) => {
    const [, kind, number] = url.split('/');
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (kind === 'page') response.end(pages[Number(number) % pages.length]);
    else if (kind === 'feed') response.end(buildRssFeed(getFeedLinks(Number(number))));
    else if (kind === 'reset') socket.resetAndDestroy();
    else if (kind === 'loop') response.writeHead(302, { location: url }).end();
    else if (kind === 'bomb') response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb);
    else if (kind === 'endless')
      new Readable({
        read() {
          this.push(filler);
        },
      }).pipe(response);
    else if (kind !== 'hang') response.writeHead(404).end();
  };
  const [failingOrigin, ...healthyOrigins] = await Promise.all(
    Array.from({ length: ORIGIN_COUNT + 1 }, () => startOrigin(handleRequest)),
  );
  const getPageUrl = (number: number) => `${healthyOrigins[number % ORIGIN_COUNT]}/page/${number}`;
  // Every feed has four valid items, and one feed in five also has a failing item.
  const getFeedLinks = (number: number): string[] => [
    ...[0, 1, 2, 3].map((index) => getPageUrl(number * 4 + index)),
    ...(number % 5 === 0
      ? [`${failingOrigin}/${FAILURE_MODES[(number / 5) % FAILURE_MODES.length]}/${number}`]
      : []),
  ];
  const routes = ['/v1/extract', '/extract.php', '/v1/preview', '/v1/feed', '/makefulltextfeed.php'];

  await withServer(SERVER_FLAGS, async (serverUrl) => {
    const startRequest = (index: number) => {
      const [round, slot] = [Math.floor(index / 100), index % 100];
      const sendGet = (route: string, url: string) => sendRequest(`${serverUrl}${route}?url=${url}`);
      if (slot % 20 === 0) {
        const failureMode = FAILURE_MODES[slot / 20];
        return {
          kind: `bad: ${failureMode}`,
          response: sendGet(routes[round % routes.length], `${failingOrigin}/${failureMode}/${index}`),
        };
      }
      if (slot % 2 === 1)
        return {
          kind: 'POST /v1/extract',
          response: sendRequest(`${serverUrl}/v1/extract`, pages[(index >> 1) % pages.length]),
        };
      const route = routes[(slot >> 1) % routes.length];
      // Each round requests new feeds, and polls each several times.
      const url = route.includes('feed')
        ? `${healthyOrigins[round % ORIGIN_COUNT]}/feed/${round * 2 + (slot > 50 ? 1 : 0)}`
        : getPageUrl(index);
      return { kind: route, response: sendGet(route, url) };
    };

    const statuses: Record<string, Record<number, number>> = {};
    const peakMegabytes = new Array<number>(SEGMENT_COUNT).fill(0);
    let completedCount = 0;
    const samplingTimer = setInterval(async () => {
      const metrics = (await sendRequest(`${serverUrl}/metrics`)).body.toString();
      const bytes = Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1] ?? 0);
      const segment = Math.min(
        Math.floor((completedCount / requestCount) * SEGMENT_COUNT),
        SEGMENT_COUNT - 1,
      );
      peakMegabytes[segment] = Math.max(peakMegabytes[segment], Math.round(bytes / 1e6));
    }, SAMPLE_INTERVAL_MS);
    await runConcurrently(requestCount, CONCURRENCY, async (index) => {
      const { kind, response } = startRequest(index);
      const { status } = await response;
      statuses[kind] ??= {};
      statuses[kind][status] = (statuses[kind][status] ?? 0) + 1;
      completedCount++;
    });
    clearInterval(samplingTimer);
    console.table(statuses);
    console.log(`Peak resident memory in each tenth of the run, in MB: ${peakMegabytes.join(' ')}`);
    console.log(
      `The server is ${(await sendRequest(`${serverUrl}/health`)).status === 200 ? 'still up' : 'DOWN'}`,
    );
  });
}
