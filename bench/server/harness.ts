import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LabelledPage } from '../../training/corpus.js';

/** Relative to `build/bench/server/`. Run `npm run build` first. */
export const CLI_PATH = join(import.meta.dirname, '../../../dist/cli.js');

/**
 * A module that makes DNS lookups fail, so that a link that `toLocalPage` misses cannot reach a real host.
 */
export const DISABLE_DNS_MODULE = `data:text/javascript,import dns from 'node:dns'; import { syncBuiltinESMExports } from 'node:module';
  dns.promises.lookup = () => Promise.reject(Object.assign(new Error('DNS is disabled'), { code: 'ENOTFOUND' }));
  syncBuiltinESMExports();`;

/** Runs `unhusk serve` in a child process with an empty cache, until `callback` settles. */
export async function withServer(flags: string[], callback: (url: string) => Promise<void>): Promise<void> {
  const cacheDirectory = mkdtempSync(join(tmpdir(), 'unhusk-bench-'));
  const args = [
    CLI_PATH,
    'serve',
    '--port',
    '0',
    '--allow',
    '127.0.0.1',
    '--cache',
    cacheDirectory,
    ...flags,
  ];
  const child = spawn(process.execPath, ['--import', DISABLE_DNS_MODULE, ...args], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  try {
    const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
    const url = /http\S+/.exec(String(line))?.[0];
    if (!url) throw new Error('The server did not start; run "npm run build" first');
    await callback(url);
  } finally {
    child.kill();
    await exited;
    rmSync(cacheDirectory, { recursive: true, force: true });
  }
}

/** Starts an HTTP server on loopback that does not keep the process alive. Returns its origin. */
export async function startOrigin(listener: RequestListener): Promise<string> {
  const server = createServer(listener).on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Rewrites the absolute links of a corpus page to relative ones, so that no real site is requested. */
export function toLocalPage({ readHtml }: LabelledPage): Buffer {
  return Buffer.from(readHtml().replace(/(?:https?:)?(?:\\?\/){2}(?=[\w-]+\.)/gi, '/elsewhere/'));
}

export function buildRssFeed(links: string[]): string {
  const items = links.map((link) => `<item><title>An item</title><link>${link}</link></item>`);
  return `<rss version="2.0"><channel><title>A feed</title>${items.join('')}</channel></rss>`;
}

export interface TimedResponse {
  /** 0 if the connection failed. */
  status: number;
  body: Buffer;
  durationMs: number;
}

/**
 * Sends a GET request, or a POST if `page` is given. `node:http` costs the load generator much less CPU than
 * `fetch`.
 */
export function sendRequest(
  url: string,
  page?: Uint8Array,
  contentType = 'text/html; charset=utf-8',
): Promise<TimedResponse> {
  const startMs = performance.now();
  const options = page ? { method: 'POST', headers: { 'content-type': contentType } } : {};
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const resolveResponse = (status = 0) =>
      resolve({ status, body: Buffer.concat(chunks), durationMs: performance.now() - startMs });
    request(url, options, (response) =>
      response
        .on('data', (chunk) => chunks.push(chunk))
        .on('end', () => resolveResponse(response.statusCode))
        .on('error', () => resolveResponse()),
    )
      .on('error', () => resolveResponse())
      .end(page);
  });
}

/** Calls `task` with each index below `count`, with at most `concurrency` calls in flight. */
export async function runConcurrently(
  count: number,
  concurrency: number,
  task: (index: number) => Promise<void>,
): Promise<void> {
  let nextIndex = 0;
  const runWorker = async () => {
    while (nextIndex < count) await task(nextIndex++);
  };
  await Promise.all(Array.from({ length: concurrency }, runWorker));
}

export function computePercentile(values: readonly number[], quantile: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * quantile)];
  return Number(value.toFixed(1));
}
