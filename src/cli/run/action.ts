import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { UnhuskError } from '../../core/errors.js';
import { type InputOptions, processInputs } from '../../jobs/batch/read.js';
import type { RunOptions } from '../../jobs/batch/run.js';
import type { RunStats } from '../../jobs/batch/stats.js';
import type { ChainSettings } from '../../jobs/filters/pipeline.js';
import { DEFAULT_CONFIG_FILE } from '../config-file.js';
import { type ContentFlags, toContentOptions } from '../content-flags.js';
import { toNetworkOptions } from '../network.js';
import { Progress } from '../progress.js';
import { configureHeapForRun } from '../v8-flags.js';
import { createInterruptSignal, type RunnerFlags, toThreadOptions } from './flags.js';

export type RunFlags = RunnerFlags &
  ContentFlags &
  Pick<ChainSettings, 'chain' | 'explain'> &
  Pick<InputOptions, 'as'> &
  Omit<RunOptions, 'inputs' | 'chain' | 'network' | 'signal' | 'output'> & {
    output?: string;
    rate?: number;
    quiet?: boolean;
  };

const EXIT_SIGNAL_BASE = 128;

type LabelledCount = [label: string, count: number];

export function runBatchCommand(inputs: string[], flags: RunFlags): Promise<void> {
  return executeCommand(inputs, flags, async (options, progress) =>
    listRunCounts(await processInputs(options, progress)),
  );
}

/** Calls `execute` with the options that `flags` give, and prints its progress and its summary. */
export async function executeCommand(
  inputs: string[],
  flags: RunFlags,
  execute: (options: InputOptions, progress: Progress) => Promise<LabelledCount[]>,
): Promise<void> {
  const output = flags.output === '-' ? undefined : flags.output;
  // Rows printed to the same terminal would corrupt the progress bar.
  const showsProgress =
    process.stderr.isTTY && !flags.quiet && (output !== undefined || !process.stdout.isTTY);
  const progress = new Progress({ unit: 'document', quiet: !showsProgress });
  if (flags.quiet) progress.note = () => {};
  if (!flags.config && existsSync(DEFAULT_CONFIG_FILE))
    progress.note(`unhusk: ${DEFAULT_CONFIG_FILE} is not read; pass it with --config to use its filters`);
  const signal = createInterruptSignal();
  const options = {
    ...flags,
    ...toThreadOptions(flags),
    requestsPerSecond: flags.rate,
    inputs,
    output: output ?? process.stdout,
    chain: toChainSettings(flags),
    network: toNetworkOptions(flags, inputs),
  };
  configureHeapForRun();
  try {
    const counts = await execute({ ...options, showsProgress, signal }, progress);
    const details = counts.flatMap(([label, count]) => (count ? `${label}: ${count}` : []));
    progress.note([progress.finish(), ...details].join('; '));
    if (progress.counts.failed > 0) process.exitCode = 1;
  } catch (error) {
    const summary = progress.finish();
    const hasStarted = signal.aborted || progress.counts.done > 0;
    // The refusal of --delete comes after the run has finished.
    if ((error as UnhuskError).code === 'empty_input') progress.note(summary);
    else if (hasStarted)
      progress.note(`Stopped after ${summary}.${output ? ' Run the same command to resume.' : ''}`);
    if (signal.aborted) process.exit(EXIT_SIGNAL_BASE + constants.signals[signal.reason as NodeJS.Signals]);
    // A pending read from standard input would keep the process alive.
    if (inputs.includes('-')) process.stdin.destroy();
    throw error;
  }
}

function toChainSettings(flags: RunFlags): ChainSettings {
  const { chain, config, formatter, hook, patterns, explain } = flags;
  return { chain, config, formatter, hook, patterns, explain, ...toContentOptions(flags) };
}

export function listRunCounts(
  stats: Pick<RunStats, 'nonDocumentCount' | 'duplicateCount' | 'keptCount' | 'removedCount'>,
): LabelledCount[] {
  const { nonDocumentCount, duplicateCount, keptCount, removedCount } = stats;
  const counts = {
    'records with no document': nonDocumentCount,
    'duplicate rows dropped': duplicateCount,
    'documents no longer in the inputs, kept (--delete removes them)': keptCount,
    'documents no longer in the inputs, removed': removedCount,
  };
  return Object.entries(counts);
}
