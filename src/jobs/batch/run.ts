import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { UnhuskError } from '../../core/errors.js';
import type { NetworkOptions } from '../../runtime/net/options.js';
import type { ChainSettings } from '../filters/index.js';
import { LazyHttpClient, type PolitenessOptions } from './client.js';
import type { Coordinator } from './cluster/coordinator.js';
import { InputHistory } from './inputs/history.js';
import { computeInputKey, computeKey } from './keys.js';
import { type RunObserver, RunStats } from './stats.js';
import type { ResumeOptions } from './store/saved-output.js';
import { RowStore } from './store/store.js';
import { resolveOutputTarget } from './store/target.js';
import type { TaskRunner } from './task.js';
import { UnitWriter } from './unit-writer.js';
import { LocalRunner } from './work/local-runner.js';
import { BatchWorkerPool, type SharedThreadOptions, type ThreadOptions } from './work/worker-pool.js';

export interface RunOptions
  extends ThreadOptions,
    SharedThreadOptions,
    PolitenessOptions,
    Omit<ResumeOptions, 'inputs'> {
  /** Paths, URLs, or `-` for standard input. */
  inputs: string[];
  chain: ChainSettings;
  network: NetworkOptions;
  /** A file, a directory, or a stream, for which no state is saved. */
  output: string | Writable;
  /** Removes the rows of documents that are no longer among the inputs. */
  delete?: boolean;
  connections?: number;
  browserPath?: string;
  /** The URL of the Redis server that distributes batches to workers. */
  queue?: string;
  backlog?: number;
  /** Aborts the run. Completed work is kept. */
  signal: AbortSignal;
}

export interface RunContext {
  client: LazyHttpClient;
  runner: TaskRunner;
  store: RowStore;
  writer: UnitWriter;
  history: InputHistory;
  stats: RunStats;
  /** The absolute paths of the run's own output and state. */
  excluded: readonly string[];
  /** Aborts when the run ends for any reason. Nothing may be written after that. */
  signal: AbortSignal;
}

/** Where a run's units come from: its inputs, or a crawl. */
export interface UnitSource {
  /** The source's options that affect rows. */
  fingerprint: string;
  /** Resolves when every unit has been written. */
  read(context: RunContext): Promise<void>;
  /** Called when the output is complete. */
  onFinished?(context: RunContext): void;
}

/** Runs the units of `source` through a chain. The output then contains each document's rows exactly once. */
export async function executeRun(
  options: RunOptions,
  observer: RunObserver,
  source: UnitSource,
): Promise<RunStats> {
  const { chain, queue, output } = options;
  const target = typeof output === 'string' ? resolveOutputTarget(output) : undefined;
  const outputFormat = target?.format ?? 'lines';
  const workerPool = new BatchWorkerPool({ chain, outputFormat }, queue ? { workers: 1 } : options);
  const endController = new AbortController();
  const signal = AbortSignal.any([options.signal, endController.signal]);
  const aborted = Promise.resolve(signal.aborted || once(signal, 'abort')).then(() =>
    Promise.reject(new UnhuskError('aborted', 'The run was stopped')),
  );
  let coordinator: Coordinator | undefined;
  let client: LazyHttpClient | undefined;
  let store: RowStore | undefined;
  try {
    const { fingerprint, warnings } = await Promise.race([aborted, workerPool.describe()]);
    for (const warning of warnings) observer.note(`warning: ${warning}`);
    if (queue) {
      await workerPool.close();
      const { Coordinator } = await import('./cluster/coordinator.js');
      coordinator = await Coordinator.connect(
        queue,
        { ...options, fingerprint, shape: outputFormat },
        (text) => observer.note(text),
      );
    }
    client = new LazyHttpClient({ ...options, patterns: chain.patterns, slots: coordinator?.rateLimitStore });
    store = target
      ? await RowStore.open(target, computeKey(fingerprint, source.fingerprint), {
          ...options,
          inputs: options.inputs.map(computeInputKey),
        })
      : RowStore.fromStream(output as Writable);
    const stats = new RunStats(observer);
    const context: RunContext = {
      client,
      runner: coordinator ?? new LocalRunner(workerPool, client),
      store,
      writer: new UnitWriter(store, stats),
      history: new InputHistory(store),
      stats,
      excluded: target ? [target.path, target.stateDirectory] : [],
      signal,
    };
    await Promise.race([aborted, source.read(context)]);
    finishRun(options, observer, context, source);
    return stats;
  } finally {
    endController.abort();
    store?.close();
    await Promise.all([workerPool.close(), client?.close(), coordinator?.close()]);
  }
}

/** An outage or an unmounted disk looks like a deletion, so `delete` has no effect after either. */
function finishRun(
  options: RunOptions,
  observer: RunObserver,
  context: RunContext,
  source: UnitSource,
): void {
  const { store, history, stats } = context;
  const isEmpty = stats.enumeratedCount === 0;
  const [gap] = isEmpty ? [...history.gaps, 'The inputs contain no documents'] : history.gaps;
  const deletesMissing = options.delete === true && gap === undefined;
  const missingCount = store.finish({ deletesMissing, isIncomplete: gap !== undefined });
  stats[deletesMissing ? 'removedCount' : 'keptCount'] = missingCount;
  source.onFinished?.(context);
  if (gap === undefined || missingCount === 0) return;
  const message = `${gap}, so no rows were removed`;
  if (options.delete || isEmpty) throw new UnhuskError('empty_input', message);
  observer.note(`warning: ${message}`);
}
