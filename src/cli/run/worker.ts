import { once } from 'node:events';
import type { Command } from 'commander';
import { DEFAULT_LEASE_SECONDS } from '../../jobs/batch/options.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { collectValues } from '../flag-parsers.js';
import { toNetworkOptions } from '../network.js';
import { configureHeapForRun } from '../v8-flags.js';
import {
  addRunnerFlags,
  createInterruptSignal,
  parsePositiveInteger,
  type RunnerFlags,
  toThreadOptions,
} from './flags.js';

interface WorkerFlags extends RunnerFlags {
  queue: string;
  chain?: string[];
  lease?: number;
}

export function addWorkerCommand(program: Command): void {
  const command = program
    .command('worker')
    .description('process the batches queued by `unhusk run --queue`')
    .requiredOption('--queue <url>', 'the Redis URL, such as redis://host:6379')
    .option(
      '--chain <chain>',
      "a chain that runs may request, in addition to the config's (repeatable)",
      collectValues,
    )
    .option(
      '--lease <seconds>',
      `delay before the batches of a crashed worker are requeued (default: ${DEFAULT_LEASE_SECONDS})`,
      parsePositiveInteger,
    )
    .action(runWorker);
  addRunnerFlags(command);
}

async function runWorker(flags: WorkerFlags): Promise<void> {
  const { config, formatter, hook, patterns, chain: chains = [] } = flags;
  const { startWorker } = await import('../../jobs/batch/cluster/worker.js');
  const options = {
    ...flags,
    ...toThreadOptions(flags),
    chains,
    local: { config, formatter, hook, patterns },
    network: toNetworkOptions(flags),
  };
  configureHeapForRun();
  const stopWorker = await startWorker(options, console.error);
  const interrupted = once(createInterruptSignal(), 'abort');
  console.error(`Waiting for batches from ${redactCredentials(flags.queue)}`);
  await interrupted;
  await stopWorker();
}
