import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { collectGarbage } from '../../../test/heap.js';
import { configureHeapForWorkers } from '../../cli/v8-flags.js';
import { WorkerPool } from './pool.js';

const createWorkerSource = (delayMs) => `
  import { threadId } from 'node:worker_threads';
  import { UnhuskError } from '../../core/errors.js';
  import { createTaskHandler } from './tasks.js';
  const sleep = () => new Promise((resolve) => setTimeout(resolve, ${delayMs}));
  await sleep();
  export default createTaskHandler({
    double: (number) => number * 2,
    wait: (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs, 'done')),
    getThreadId: (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs, threadId)),
    throwUnhuskError() { throw new UnhuskError('bad_input', 'No'); },
    throwTypeError() { throw new TypeError('A bug'); },
    allocateGarbage: () => Array.from({ length: 200 }, () => new Array(1e5).fill(1.5)).length,
    measureHeap: () => process.memoryUsage().heapUsed,
    loopForever() { for (;;); },
    exhaustMemory() { for (const all = []; ; ) all.push(new Array(1e5).fill(1)); },
  }, sleep());`;

/** The pool's threads take `delayMs` to load, and `delayMs` again to set up. */
function createPool(options, delayMs = 0) {
  const outfile = join(createTempDirectory(), 'worker.mjs');
  buildSync({
    stdin: { contents: createWorkerSource(delayMs), resolveDir: import.meta.dirname },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  });
  const pool = new WorkerPool(outfile, { threads: 1, ...options });
  onTestFinished(() => pool.close());
  return pool;
}

test('returns results, and errors with their codes', async () => {
  const pool = createPool({});
  expect(await pool.run('double', 21)).toBe(42);
  await expect(pool.run('throwUnhuskError')).rejects.toMatchObject({
    name: 'UnhuskError',
    code: 'bad_input',
  });
  await expect(pool.run('throwTypeError')).rejects.toThrow(TypeError);
});

test('an infinite loop fails only its own task, and the time limit excludes queueing and thread start-up', async () => {
  const pool = createPool({ timeLimitMs: 1000 }, 1100);
  const [loopResult, waitResult] = await Promise.allSettled([pool.run('loopForever'), pool.run('wait', 10)]);
  expect(loopResult).toMatchObject({ reason: { code: 'time_limit' } });
  expect(waitResult).toMatchObject({ value: 'done' });
});

test('a signal drops a queued task and stops a running one', async () => {
  const pool = createPool({ timeLimitMs: 1e10 });
  const controller = new AbortController();
  expect(await pool.run('double', 1, controller.signal)).toBe(2);
  const tasks = [1, 2, 3].map(() =>
    pool.run('loopForever', undefined, controller.signal).catch(({ code }) => code),
  );
  await vi.waitUntil(() => pool.waitingCount === 2);
  controller.abort();
  expect(await Promise.all(tasks)).toEqual(['aborted', 'aborted', 'aborted']);
  await expect(pool.run('loopForever', undefined, controller.signal)).rejects.toMatchObject({
    code: 'aborted',
  });
  expect(await pool.run('double', 2)).toBe(4);
});

test('the time limit may exceed the maximum timer delay', async () => {
  expect(await createPool({ timeLimitMs: 1e10 }).run('wait', 20)).toBe('done');
});

test('running out of memory fails only that task', async () => {
  const pool = createPool({ memoryLimitMb: 32 });
  await expect(pool.run('exhaustMemory')).rejects.toMatchObject({ code: 'memory_limit' });
  expect(await pool.run('double', 2)).toBe(4);
});

test('a slow task ends the ramp-up, during which half of the threads are used', async () => {
  const pool = createPool({ threads: 2, startsOnDemand: true, rampUpMs: 1e9 });
  const threadIds = await Promise.all([pool.run('getThreadId', 20), pool.run('getThreadId', 20)]);
  expect(threadIds[1]).toBe(threadIds[0]);
  pool.run('wait', 1e9).catch(() => {});
  expect(await pool.run('getThreadId', 0)).not.toBe(threadIds[0]);
});

test('a thread frees the garbage of a large task', async () => {
  configureHeapForWorkers();
  const pool = createPool({});
  await pool.run('allocateGarbage');
  expect(await pool.run('measureHeap')).toBeLessThan(50_000_000);
});

test('the pool does not retain a finished task while other tasks are queued', async () => {
  const pool = createPool({});
  const running = pool.run('double', 1);
  const input = new WeakRef({});
  const done = pool.run('measureHeap', input.deref());
  const waiting = Promise.allSettled([pool.run('loopForever'), pool.run('loopForever')]);
  await Promise.all([running, done]);
  await collectGarbage();
  expect(input.deref()).toBeUndefined();
  await pool.close();
  await waiting;
});

test('closing the pool fails running and queued tasks', async () => {
  const pool = createPool({});
  const results = Promise.allSettled([pool.run('loopForever'), pool.run('double', 1)]);
  expect(pool.waitingCount).toBe(1);
  await pool.close();
  expect(await results).toMatchObject([{ reason: { code: 'aborted' } }, { reason: { code: 'aborted' } }]);
});
