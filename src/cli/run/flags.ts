import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULT_CONNECTIONS, DEFAULT_DOCUMENT_SECONDS } from '../../jobs/batch/options.js';
import type { ThreadOptions } from '../../jobs/batch/work/worker-pool.js';
import { parseCount, parsePositiveNumber } from '../flag-parsers.js';
import { addNetworkFlags, type NetworkFlags } from '../network.js';
import { addPatternFlags, type PatternFlags } from '../patterns/flags.js';

/** The flags shared by `run` and `worker`: the user modules to load and the resource limits. */
export interface RunnerFlags extends NetworkFlags, PatternFlags {
  config?: string;
  formatter?: string;
  hook?: string;
  workers?: number;
  timeLimit?: number;
  memoryLimit?: number;
  connections?: number;
}

export function addRunnerFlags(command: Command): Command {
  command
    .option('--config <file>', 'a config file with a "filters" section')
    .option('--formatter <module>', 'a module whose default export formats the content')
    .option('--hook <module>', 'a module whose default export edits each page before extraction')
    .option('--workers <count>', 'worker threads (default: one per core)', parsePositiveInteger)
    .option(
      '--time-limit <seconds>',
      `time limit per document (default: ${DEFAULT_DOCUMENT_SECONDS})`,
      parsePositiveNumber,
    )
    .option('--memory-limit <megabytes>', 'memory limit per thread (default: 1024)', parsePositiveInteger)
    .option(
      '--connections <count>',
      `maximum URLs fetched concurrently (default: ${DEFAULT_CONNECTIONS})`,
      parsePositiveInteger,
    );
  return addNetworkFlags(addPatternFlags(command));
}

export function parsePositiveInteger(value: string): number {
  if (parseCount(value) > 0) return Number(value);
  throw new InvalidArgumentError('It must be at least 1.');
}

/**
 * Aborts on the first SIGINT or SIGTERM, with the signal's name as `reason`. Repeating that signal terminates
 * the process.
 */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort(name));
  return controller.signal;
}

/** The flags' names have no units, and the options' do. */
export function toThreadOptions({ workers, timeLimit, memoryLimit }: RunnerFlags): ThreadOptions {
  return { workers, timeLimitSeconds: timeLimit, memoryLimitMb: memoryLimit };
}
