import { availableParallelism } from 'node:os';
import { resolveWorkerFile, WorkerPool } from '../../../runtime/workers/pool.js';
import { DEFAULT_DOCUMENT_SECONDS } from '../options.js';
import { type BatchTask, type TaskOutcome, toTaskFailure } from '../task.js';
import { encodeOutcome } from './encode.js';
import type { BatchWorkerHandlers, ThreadSettings } from './handlers.js';

export interface ThreadOptions {
  /** Defaults to one thread per CPU core. */
  workers?: number;
  /** The time limit per document, in seconds. */
  timeLimitSeconds?: number;
  /** The heap limit per thread, in megabytes. */
  memoryLimitMb?: number;
}

/**
 * V8 compiles the code anew for each thread, which occupies a second core for about this time. Until then, one
 * thread per core is no faster than half as many, and compiles twice as much.
 */
const RAMP_UP_MS = 10_000;

/** The threads that run a chain: a run's own, or those that a server shares between its requests. */
export type BatchThreads = Pick<WorkerPool<BatchWorkerHandlers>, 'threads' | 'run' | 'close'>;

export interface SharedThreadOptions {
  /** Replaces the run's own threads. */
  openThreads?: (settings: ThreadSettings) => BatchThreads;
}

/**
 * Runs a chain on worker threads. A document that hangs or crashes its thread does not affect other
 * documents.
 */
export class BatchWorkerPool {
  readonly #pool: BatchThreads;
  readonly #settings: ThreadSettings;

  constructor(settings: ThreadSettings, options: ThreadOptions & SharedThreadOptions) {
    const {
      workers = availableParallelism(),
      timeLimitSeconds = DEFAULT_DOCUMENT_SECONDS,
      memoryLimitMb,
    } = options;
    const timeLimitMs = timeLimitSeconds * 1000;
    this.#settings = settings;
    this.#pool =
      options.openThreads?.(settings) ??
      new WorkerPool(resolveWorkerFile('batch'), {
        threads: workers,
        startsOnDemand: true,
        rampUpMs: options.workers === undefined ? RAMP_UP_MS : undefined,
        timeLimitMs,
        memoryLimitMb,
        data: { ...settings, chain: { ...settings.chain, timeLimitMs } },
      });
  }

  get threadCount(): number {
    return this.#pool.threads;
  }

  /** Returns the pipeline's fingerprint and warnings. Rejects if the chain cannot be initialized. */
  describe(): ReturnType<BatchWorkerHandlers['describe']> {
    return this.#pool.run('describe', undefined);
  }

  /** Tasks are copied to the thread, not transferred, so that they can be retried if it crashes. */
  async process(tasks: BatchTask[]): Promise<TaskOutcome[]> {
    if (tasks.length === 0) return [];
    try {
      const outcomes = await this.#pool.run('process', tasks);
      const remainingTasks = tasks.slice(outcomes.length);
      return [
        ...outcomes,
        ...(await this.#processInBatches(
          remainingTasks,
          Math.ceil(remainingTasks.length / this.threadCount),
        )),
      ];
    } catch (error) {
      const failure = toTaskFailure(error);
      // These errors are not caused by a document: the run is stopping, or the chain no longer loads.
      if (failure.code === 'aborted' || failure.code === 'bad_option') throw error;
      if (tasks.length > 1) return this.#processInBatches(tasks, 1);
      const [{ source }] = tasks;
      return [encodeOutcome(source, [{ source, error: failure }], this.#settings.outputFormat)];
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #processInBatches(tasks: BatchTask[], batchSize: number): Promise<TaskOutcome[]> {
    const batchPromises: Promise<TaskOutcome[]>[] = [];
    for (let index = 0; index < tasks.length; index += batchSize)
      batchPromises.push(this.process(tasks.slice(index, index + batchSize)));
    return (await Promise.all(batchPromises)).flat();
  }
}
