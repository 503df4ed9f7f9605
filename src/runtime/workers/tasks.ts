import { getHeapStatistics } from 'node:v8';
import { parentPort, threadId } from 'node:worker_threads';
import { type ErrorCode, UnhuskError } from '../../core/errors.js';
import { trimHeap } from './heap.js';

/**
 * The functions that a worker exposes, by name. Their inputs and results must be compatible with
 * `structuredClone`.
 */
export type WorkerTasks = Record<string, (input: never) => unknown>;

export interface WorkerCall {
  id: number;
  name: string;
  input: unknown;
}

/** Posted by a thread when it begins a call, to start that call's time limit. `started` is the call ID. */
export interface CallStartedMessage {
  started: number;
  threadId: number;
  /** The heap limit that V8 enforces, which is not always the requested one. */
  heapLimitBytes: number;
}

/** Errors are returned as data, because a thrown error would lose its class and `code` between threads. */
export type WorkerReply = { result: unknown } | { code: ErrorCode; message: string };

/**
 * Creates the default export of a `*.worker.ts` file, which a `WorkerPool` calls. Calls wait for `setup`, and
 * that wait does not count against the time limit.
 */
export function createTaskHandler(
  tasks: WorkerTasks,
  setup?: Promise<unknown>,
): (call: WorkerCall) => Promise<WorkerReply> {
  // A `setup` failure is reported by the tasks that depend on it.
  const ready = setup?.catch(() => {});
  const thread = { threadId, heapLimitBytes: getHeapStatistics().heap_size_limit };
  return async ({ id, name, input }) => {
    await ready;
    parentPort?.postMessage({ started: id, ...thread } satisfies CallStartedMessage);
    try {
      return { result: await tasks[name](input as never) };
    } catch (error) {
      if (error instanceof UnhuskError) return { code: error.code, message: error.message };
      throw error;
    } finally {
      trimHeap();
    }
  };
}
