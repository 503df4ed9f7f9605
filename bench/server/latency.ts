import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { fullTextFeed, writeFeed } from '../../src/feeds.js';
import { preview } from '../../src/jobs/preview/preview.js';
import type { LabelledPage } from '../../training/corpus.js';
import { median } from '../timing.js';
import {
  buildRssFeed,
  CLI_PATH,
  DISABLE_DNS_MODULE,
  sendRequest,
  startOrigin,
  toLocalPage,
  withServer,
} from './harness.js';

/** Each measurement repeats for at least this long. */
const MIN_MEASUREMENT_MS = 300;

/** Returns the median duration of `callback` in milliseconds. */
export async function measureMedianMs(callback: () => unknown): Promise<number> {
  // The first call is a warm-up: it may load code, such as the language detector.
  await callback();
  const durationsMs: number[] = [];
  for (let elapsedMs = 0; elapsedMs < MIN_MEASUREMENT_MS; elapsedMs += durationsMs[durationsMs.length - 1]) {
    const startMs = performance.now();
    await callback();
    durationsMs.push(performance.now() - startMs);
  }
  return Number(median(durationsMs).toFixed(1));
}

/** The same job, as invoked through each interface. */
export interface InterfaceJob {
  library: () => Promise<unknown>;
  /** The command's arguments. */
  cli: string[];
  /** The URL and the optional request body. */
  http: Parameters<typeof sendRequest>;
}

export async function measureInterfaces({ library, cli, http }: InterfaceJob) {
  const runCli = () =>
    promisify(execFile)(process.execPath, ['--import', DISABLE_DNS_MODULE, CLI_PATH, ...cli], {
      maxBuffer: 1 << 30,
    });
  const runHttp = async () => {
    const { status, body } = await sendRequest(...http);
    if (status !== 200) throw new Error(`The server returned HTTP ${status}: ${body}`);
  };
  return {
    'library ms': await measureMedianMs(library),
    'CLI ms': await measureMedianMs(runCli),
    'HTTP ms': await measureMedianMs(runHttp),
  };
}

const PARAGRAPH = `<p>${'The tide comes in over the meadows twice a day. '.repeat(20)}</p>`;
const buildArticle = (paragraphCount: number) =>
  Buffer.from(`<html lang="en"><title>Tides</title><article>${PARAGRAPH.repeat(paragraphCount)}</article>`);

/** Times previews and uncached feeds from an origin without delay, so that only Unhusk's time is measured. */
export async function printLinkTimes(corpus: readonly LabelledPage[]): Promise<void> {
  await import(DISABLE_DNS_MODULE);
  const news = corpus.filter(({ set }) => set === 'news').map(toLocalPage);
  const medianPage = news.toSorted((a, b) => a.length - b.length)[news.length >> 1];
  const pages = [buildArticle(1), medianPage, buildArticle(200), buildArticle(2000)];
  const origin: string = await startOrigin(({ url = '' }, response) => {
    const [, kind, count] = url.split('/');
    const getItemUrl = (_: unknown, index: number) => `${origin}/item/${index}`;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (kind === 'page') response.end(pages[Number(count)]);
    else if (kind === 'item') response.end(news[Number(count) % news.length]);
    else if (kind === 'feed') response.end(buildRssFeed(Array.from({ length: Number(count) }, getItemUrl)));
    else response.writeHead(404).end();
  });
  const allow = [new URL(origin).host];

  await withServer(['--no-cache', '--refresh', '0'], async (serverUrl) => {
    const table: Record<string, object> = {};
    for (const [index, page] of pages.entries()) {
      const url = `${origin}/page/${index}`;
      table[`Preview of ${Math.ceil(page.length / 1000)} KB`] = await measureInterfaces({
        library: () => preview(url, { allow }),
        cli: ['preview', url],
        http: [`${serverUrl}/v1/preview?url=${url}`],
      });
    }
    for (const itemCount of [1, 10, 100]) {
      const url = `${origin}/feed/${itemCount}`;
      table[`Feed of ${itemCount}`] = await measureInterfaces({
        library: async () => writeFeed(await fullTextFeed(url, { allow })),
        cli: ['feed', url, '--no-cache'],
        http: [`${serverUrl}/v1/feed?url=${url}`],
      });
    }
    console.table(table);
  });
}
