import { resolve } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { createOptionError } from '../../core/errors.js';
import { DEFAULT_MAX_BYTES } from '../../core/extract/input.js';
import { DEFAULT_FETCH_LIMITS, isWebUrl } from '../../runtime/net/options.js';
import { Dispatcher } from './dispatcher.js';
import { InputEnumerator, type InputEnumeratorOptions } from './inputs/enumerator.js';
import { statPath, sumInputBytes } from './inputs/files.js';
import type { GlobOptions } from './inputs/globs.js';
import { computeSliceKey } from './inputs/units.js';
import { DEFAULT_CONNECTIONS, type InputKind } from './options.js';
import { executeRun, type RunContext, type RunOptions } from './run.js';
import type { RunObserver, RunStats } from './stats.js';
import type { UnitEntry } from './store/units.js';

export interface InputOptions extends RunOptions, GlobOptions {
  as?: InputKind;
  /** Measures the input size in order to estimate the observer's `total`. */
  showsProgress?: boolean;
}

/**
 * Skipping finished units performs no asynchronous I/O, so the loop must yield for signal handlers and the
 * progress bar to run.
 */
export const UNITS_PER_YIELD = 256;

/** Runs every document of `options.inputs` through a chain. */
export async function processInputs(options: InputOptions, observer: RunObserver): Promise<RunStats> {
  validateInputs(options);
  return executeRun(options, observer, {
    fingerprint: options.as ?? '',
    async read(context) {
      const dispatcher = new Dispatcher(
        context.runner,
        context.writer,
        options.connections ?? DEFAULT_CONNECTIONS,
      );
      context.signal.addEventListener('abort', () => dispatcher.stop());
      await Promise.race([dispatchUnits(options, context, dispatcher), dispatcher.failed]);
    },
  });
}

export function createEnumerator(
  { inputs, as, include, exclude, chain, network }: InputOptions,
  context: RunContext,
  isFinished: InputEnumeratorOptions['isFinished'] = () => false,
): InputEnumerator {
  return new InputEnumerator({
    ...context,
    inputs,
    as,
    include,
    exclude,
    hasChain: chain.chain !== undefined || chain.config !== undefined,
    maxBytes: Math.floor(chain.maxBytes ?? DEFAULT_MAX_BYTES),
    timeoutMs: network.timeout ?? DEFAULT_FETCH_LIMITS.timeout,
    isFinished,
  });
}

/** Dispatches every unit that is not in the store, and resolves when all have been written. */
async function dispatchUnits(
  options: InputOptions,
  context: RunContext,
  dispatcher: Dispatcher,
): Promise<void> {
  const { excluded, store, writer, stats, signal } = context;
  const tryReuse = (entry: UnitEntry | undefined) => {
    if (!entry || !writer.tryReuse(entry)) return false;
    stats.enumeratedCount += entry.doneCount + entry.failedCount;
    return true;
  };
  const enumerator = createEnumerator(options, context, (fingerprint) => {
    for (let index = 0; ; index++) {
      const { entry, isDone, isClaimed } = store.getStatus(computeSliceKey(fingerprint, index));
      if (isClaimed || !isDone || !tryReuse(entry)) return false;
      if (entry?.isLast) return true;
    }
  });
  const totalBytes = options.showsProgress ? sumInputBytes(options.inputs, excluded) : 0;
  let unitCount = 0;
  for await (const unit of enumerator.enumerateUnits()) {
    signal.throwIfAborted();
    const { entry, isDone, isClaimed } = store.getStatus(unit.key);
    if (!isClaimed && !(isDone && tryReuse(entry))) {
      store.claim(unit.key);
      stats.enumeratedCount += 'tasks' in unit ? unit.tasks.length : 1;
      await dispatcher.add(unit, entry);
    }
    if (totalBytes) stats.updateEstimatedTotal(enumerator.bytesRead / totalBytes);
    if (++unitCount % UNITS_PER_YIELD === 0) await yieldToEventLoop();
  }
  stats.updateEstimatedTotal(1);
  await dispatcher.finish();
}

/** Fails early, so that a mistyped path is not taken for documents that have left the inputs. */
function validateInputs({ inputs, output }: InputOptions): void {
  for (const path of inputs) {
    if (path === '-' || isWebUrl(path)) continue;
    const statResult = statPath({ path });
    if ('error' in statResult) throw statResult.error;
    if (typeof output === 'string' && resolve(path) === resolve(output))
      throw createOptionError(`${path} cannot be both an input and the output`);
  }
}
