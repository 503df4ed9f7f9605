import type { Worker } from 'node:worker_threads';

const POLL_INTERVAL_MS = 100;

/**
 * Calls `onExceeded` when the heap of `thread` grows beyond `limitBytes`. It replaces V8's own limit, which
 * `--max-old-space-size` overrides for every thread of a process.
 */
export function monitorHeap(thread: Worker, limitBytes: number, onExceeded: () => void): NodeJS.Timeout {
  return setInterval(async () => {
    // The request rejects if the thread has stopped.
    const statistics = await thread.getHeapStatistics().catch(() => undefined);
    if (statistics && statistics.used_heap_size > limitBytes) onExceeded();
  }, POLL_INTERVAL_MS);
}
