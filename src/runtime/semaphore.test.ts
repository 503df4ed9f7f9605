import { expect, test } from 'vitest';
import { collectGarbage } from '../../test/heap.js';
import { HostQueue } from './net/host-queue.js';
import { Semaphore } from './semaphore.js';

const neverResolve = () => new Promise(() => {});

test.each([
  ['a semaphore', new Semaphore(1), []],
  ['a host queue', new HostQueue({ intervalMs: 0, concurrency: 1 }), ['http://a/']],
])(
  '%s does not retain a finished task or its result while other tasks are queued',
  async (_, queue, leadingArguments) => {
    const runTask = (task) => queue.run(...leadingArguments, task);
    const createTask = (result) => async () => result;
    runTask(createTask(1));
    const done = runTask(createTask({})).then((result) => new WeakRef(result));
    runTask(neverResolve);
    runTask(neverResolve);
    const result = await done;
    await collectGarbage();
    expect(result.deref()).toBeUndefined();
  },
);
