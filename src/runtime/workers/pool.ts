import { addAbortListener } from 'node:events';
import { createRequire, getCompileCacheDir } from 'node:module';
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { UnhuskError } from '../../core/errors.js';
import { MAX_TIMER_DELAY_MS } from '../net/deadline.js';
import { Semaphore } from '../semaphore.js';
import { YOUNG_GENERATION_MB } from './heap.js';
import { monitorHeap } from './memory-monitor.js';
import type { CallStartedMessage, WorkerCall, WorkerReply, WorkerTasks } from './tasks.js';

export interface WorkerPoolOptions {
  /** The default is one per core, up to eight. */
  threads?: number;
  /** The maximum run time of a task, excluding queueing and thread start-up. */
  timeLimitMs?: number;
  /** The heap limit of each thread. */
  memoryLimitMb?: number;
  /** A smaller young generation saves memory, but is collected in the middle of more pages. */
  youngGenerationMb?: number;
  /** Passed to each thread once, as its `workerData`. */
  data?: unknown;
  /** Starts each thread when a task first needs it, instead of all at once. */
  startsOnDemand?: boolean;
  /** Uses only half of the threads for this time, or until a task proves slow. */
  rampUpMs?: number;
}

export const DEFAULT_TIME_LIMIT_MS = 20_000;
/** A thread starts in about half a second, but a user's module may hang while loading. */
const STARTUP_TIMEOUT_MS = 60_000;
/** A cancelled task may run on for this time, because replacing its thread would take as long. */
const CANCEL_GRACE_MS = 500;
const CANCELLED_REPLY: WorkerReply = { code: 'aborted', message: 'The task was cancelled' };
const MEMORY_LIMIT_REPLY: WorkerReply = {
  code: 'memory_limit',
  message: 'The input took too much memory to process',
};
const DEFAULT_MEMORY_LIMIT_MB = 1024;
/** V8 rounds the young generation up, and adds it to the requested heap limit. */
const HEAP_LIMIT_MARGIN_MB = 2 * YOUNG_GENERATION_MB;
/** A task that runs for this time ends the ramp-up, so that it does not delay others. */
const SLOW_TASK_MS = 1000;
/** Each thread has its own copy of the code and models, and one main thread dispatches to all of them. */
const MAX_DEFAULT_THREADS = 8;

/** Returns the path of the built file for `NAME.worker.ts`. */
export function resolveWorkerFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#workers/${name}`);
}

/**
 * Runs the tasks that a worker file exports. A task that exceeds the time or memory limit fails with the code
 * `time_limit` or `memory_limit`, and its thread is replaced. Other tasks are unaffected.
 */
export class WorkerPool<Handlers extends WorkerTasks> {
  readonly threads: number;
  readonly #piscina: Piscina<WorkerCall, WorkerReply>;
  /** Tasks queue here rather than in piscina, so that in piscina they wait only for a thread to start. */
  readonly #semaphore: Semaphore;
  readonly #timeLimitMs: number;
  readonly #maxHeapBytes: number;
  /** For each in-flight call ID, the callback that starts its limits. */
  readonly #startCallbacks = new Map<number, (message: CallStartedMessage) => void>();
  #rampUpTimer: NodeJS.Timeout | undefined;
  #lastId = 0;
  #isClosed = false;

  constructor(filename: string, options: WorkerPoolOptions = {}) {
    this.threads = options.threads ?? Math.min(availableParallelism(), MAX_DEFAULT_THREADS);
    this.#timeLimitMs = options.timeLimitMs ?? DEFAULT_TIME_LIMIT_MS;
    const { memoryLimitMb = DEFAULT_MEMORY_LIMIT_MB, startsOnDemand, rampUpMs } = options;
    this.#maxHeapBytes = (memoryLimitMb + HEAP_LIMIT_MARGIN_MB) * 2 ** 20;
    this.#semaphore = new Semaphore(rampUpMs ? Math.ceil(this.threads / 2) : this.threads);
    if (rampUpMs) this.#rampUpTimer = setTimeout(() => this.#endRampUp(), rampUpMs);
    const compileCacheDirectory = getCompileCacheDir();
    this.#piscina = new Piscina({
      filename,
      // A thread does not inherit the compile cache that `enableCompileCache` enabled.
      env: compileCacheDirectory ? { ...process.env, NODE_COMPILE_CACHE: compileCacheDirectory } : undefined,
      idleTimeout: Number.POSITIVE_INFINITY,
      minThreads: startsOnDemand ? 1 : this.threads,
      maxThreads: this.threads,
      workerData: options.data,
      resourceLimits: {
        maxYoungGenerationSizeMb: options.youngGenerationMb ?? YOUNG_GENERATION_MB,
        maxOldGenerationSizeMb: memoryLimitMb,
      },
    });
    // A user's module may post messages of its own.
    this.#piscina.on('message', (message: CallStartedMessage) =>
      this.#startCallbacks.get(message?.started)?.(message),
    );
    // A thread that crashes between tasks affects no task, and piscina replaces it.
    this.#piscina.on('error', () => {});
  }

  /** The number of tasks waiting for a thread. */
  get waitingCount(): number {
    return this.#semaphore.waitingCount;
  }

  /** When `signal` aborts, a queued task is dropped and a running one is stopped, with the code `aborted`. */
  async run<Name extends keyof Handlers & string>(
    name: Name,
    input: Parameters<Handlers[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Handlers[Name]>>> {
    const release = await this.#acquireThread(signal);
    const call = { id: ++this.#lastId, name, input };
    const reply = release ? await this.#dispatchCall(call, signal).finally(release) : CANCELLED_REPLY;
    if ('code' in reply) throw new UnhuskError(reply.code, reply.message);
    return reply.result as Awaited<ReturnType<Handlers[Name]>>;
  }

  /** Stops the threads. Tasks that have not finished fail with the code `aborted`. */
  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#rampUpTimer);
    return this.#piscina.destroy();
  }

  #endRampUp(): void {
    clearTimeout(this.#rampUpTimer);
    this.#rampUpTimer = undefined;
    this.#semaphore.setConcurrency(this.threads);
  }

  /** Returns undefined if `signal` aborts first. A later abort does not release the permit: the thread is busy. */
  async #acquireThread(signal?: AbortSignal): Promise<(() => void) | undefined> {
    if (!signal) return this.#semaphore.acquire();
    if (signal.aborted) return undefined;
    const waitController = new AbortController();
    using _listener = addAbortListener(signal, () => waitController.abort());
    return await this.#semaphore.acquire(waitController.signal).catch(() => undefined);
  }

  async #dispatchCall(call: WorkerCall, signal?: AbortSignal): Promise<WorkerReply> {
    // Its abort reason is the reply.
    const stopController = new AbortController();
    using timers = new DisposableStack();
    using _listener =
      signal &&
      addAbortListener(signal, () => {
        timers.use(setTimeout(() => stopController.abort(CANCELLED_REPLY), CANCEL_GRACE_MS));
      });
    const startTimeout = (timeoutMs: number, subject: string, action: string) =>
      setTimeout(
        () =>
          stopController.abort({
            code: 'time_limit',
            message: `${subject} took over ${timeoutMs / 1000} s to ${action}`,
          }),
        Math.min(timeoutMs, MAX_TIMER_DELAY_MS),
      );
    const startupTimer = timers.use(
      startTimeout(Math.max(STARTUP_TIMEOUT_MS, this.#timeLimitMs), 'A worker', 'start'),
    );
    this.#startCallbacks.set(call.id, ({ threadId, heapLimitBytes }) => {
      clearTimeout(startupTimer);
      timers.use(startTimeout(this.#timeLimitMs, 'The input', 'process'));
      if (this.#rampUpTimer) timers.use(setTimeout(() => this.#endRampUp(), SLOW_TASK_MS));
      if (heapLimitBytes <= this.#maxHeapBytes) return;
      const thread = this.#piscina.threads.find((worker) => worker.threadId === threadId);
      if (thread)
        timers.use(monitorHeap(thread, this.#maxHeapBytes, () => stopController.abort(MEMORY_LIMIT_REPLY)));
    });
    try {
      // Piscina would start new threads for a task that is submitted after `destroy`.
      if (!this.#isClosed) return await this.#piscina.run(call, { signal: stopController.signal });
    } catch (error) {
      if (stopController.signal.aborted) return stopController.signal.reason;
      if ((error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY') return MEMORY_LIMIT_REPLY;
      if (!this.#isClosed) throw error;
    } finally {
      this.#startCallbacks.delete(call.id);
    }
    return { code: 'aborted', message: 'The workers were stopped' };
  }
}
