import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { createTestClient } from '../../../test/client.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { HostQueue, MemoryRateLimitStore } from './host-queue.js';

const getTimeMs = async () => performance.now();

it('keeps the interval and order for one host, without delaying other hosts', async () => {
  const queue = new HostQueue({ intervalMs: 100, concurrency: 5 });
  const startMs = performance.now();
  const [a1, a2, a3, b1] = await Promise.all(
    [...'aaab'].map((host) => queue.run(`http://${host}/`, getTimeMs)),
  );
  expect(a2 - startMs).toBeGreaterThanOrEqual(100);
  expect(a3 - startMs).toBeGreaterThanOrEqual(200);
  expect(Math.max(a1, b1)).toBeLessThan(a2);
  await vi.waitFor(() => expect(queue.size).toBe(0));
});

it('limits concurrency, and releases permits when tasks fail', async () => {
  const queue = new HostQueue({ intervalMs: 0, concurrency: 3 });
  let [runningCount, maxRunningCount] = [0, 0];
  const task = async () => {
    maxRunningCount = Math.max(maxRunningCount, ++runningCount);
    await sleep(5);
    runningCount--;
    throw new Error('Failed');
  };
  await Promise.allSettled(Array.from({ length: 10 }, () => queue.run('http://a/', task)));
  expect([maxRunningCount, runningCount]).toEqual([3, 0]);
});

it('delays tasks that were already queued when the host is paused', async () => {
  const queue = new HostQueue({ intervalMs: 20 });
  const [pausedAtMs, nextStartMs] = await Promise.all([
    queue.run('http://a/', async () => [performance.now(), await queue.pause('http://a/', 200)][0]),
    queue.run('http://a/', getTimeMs),
  ]);
  expect(nextStartMs - pausedAtMs).toBeGreaterThanOrEqual(200);
});

it('drops tasks that are cancelled while queued', async () => {
  const queue = new HostQueue({ intervalMs: 600_000, concurrency: 1 });
  await queue.run('http://a/', getTimeMs);
  const task = vi.fn();
  const signal = AbortSignal.timeout(10);
  const results = await Promise.allSettled([1, 2, 3].map(() => queue.run('http://a/', task, { signal })));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
  expect(task).not.toHaveBeenCalled();
  await vi.waitFor(() => expect(queue.size).toBe(0));
});

it('shares a rate limit between queues through their store', async () => {
  const shared = new MemoryRateLimitStore();
  const store = { tryReserve: async (host, intervalMs) => shared.tryReserve(host, intervalMs), pause() {} };
  const startMs = performance.now();
  const times = await Promise.all(
    [1, 2].map(() => new HostQueue({ intervalMs: 100, store }).run('http://a/', getTimeMs)),
  );
  expect(Math.max(...times) - startMs).toBeGreaterThanOrEqual(100);
});

it('evicts only the hosts whose interval has elapsed', () => {
  const store = new MemoryRateLimitStore();
  store.pause('busy', 600_000);
  for (let host = 0; host < 100_000; host++) store.tryReserve(String(host), 0);
  expect(store.size).toBeLessThanOrEqual(1024);
  expect(store.tryReserve('busy', 0)).toBeGreaterThan(0);
});

it("rate-limits a client's redirects, and releases the permit however a fetch ends", async () => {
  const site = await serveSite({ '/': createRedirect('/page'), '/page': 'Page', '/hang': () => {} });
  const client = createTestClient({ queue: new HostQueue({ intervalMs: 100, concurrency: 1 }) });
  const startMs = performance.now();
  await client.fetch(site.url());
  expect(site.requests[1].time - startMs).toBeGreaterThanOrEqual(100);
  await expect(client.fetch(site.url('/gone'))).rejects.toMatchObject({ status: 404 });
  await expect(client.fetch(site.url('/hang'), { timeout: 20 })).rejects.toMatchObject({ code: 'timeout' });
  (await client.stream(site.url('/page'))).close();
  expect((await client.fetch(site.url('/page'))).status).toBe(200);
});

it('waits for a Retry-After that is longer than the fetch timeout', async () => {
  const responses = [
    new Response('', { status: 429, headers: { 'retry-after': '1' } }),
    new Response('Page'),
  ];
  const client = createTestClient({
    queue: new HostQueue({ intervalMs: 0 }),
    timeout: 900,
    fetch: () => responses.shift(),
  });
  const startMs = performance.now();
  expect((await client.fetch('http://a.invalid/')).status).toBe(200);
  expect(performance.now() - startMs).toBeGreaterThanOrEqual(1000);
});
