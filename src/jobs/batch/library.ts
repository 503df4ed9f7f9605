import { PassThrough } from 'node:stream';
import { createOptionError, UnhuskError } from '../../core/errors.js';
import { pickContentOptions } from '../../core/extract/content-options.js';
import { type NetworkOptions, scopeCredentials } from '../../runtime/net/options.js';
import type { ChainSettings, Row } from '../filters/index.js';
import type { PolitenessOptions } from './client.js';
import type { GlobOptions } from './inputs/globs.js';
import { INPUT_KINDS, type InputKind } from './options.js';
import { processInputs } from './read.js';
import type { RunOptions } from './run.js';
import type { RunObserver } from './stats.js';
import { parseRows } from './store/output.js';
import type { ThreadOptions } from './work/worker-pool.js';

/** The options of `unhusk run`. Chains run on worker threads, so custom code is given as module paths. */
export interface BulkOptions
  extends Omit<ChainSettings, 'timeLimitMs'>,
    NetworkOptions,
    Pick<PolitenessOptions, 'requestsPerSecond'>,
    ThreadOptions,
    Pick<RunOptions, 'connections' | 'queue' | 'backlog'> {
  /** Stops the run. The iteration then throws an error with the code `aborted`. */
  signal?: AbortSignal;
  /** Receives the warnings and failures that the command prints. */
  onMessage?: (text: string) => void;
}

/** The number of documents by which a run can be ahead of its consumer, besides those in flight. */
const BUFFERED_DOCUMENT_COUNT = 8;

/**
 * Runs files, directories, archives, URLs and lists through a filter chain on worker threads, and yields
 * the rows. Leaving the loop stops the run. Private addresses require `allow`.
 *
 * @example
 * for await (const row of runBulk(['crawl.warc.gz', 'pages/'], { format: 'text' })) console.log(row.title);
 */
export async function* runBulk(
  inputs: string | URL | Iterable<string | URL>,
  { as, include, exclude, ...options }: BulkOptions & GlobOptions & { as?: InputKind } = {},
): AsyncGenerator<Row, void> {
  if (as !== undefined && !INPUT_KINDS.includes(as))
    throw createOptionError(`as must be one of ${INPUT_KINDS.join(', ')}, not ${as}`);
  const inputList = typeof inputs === 'string' || inputs instanceof URL ? [inputs] : [...inputs];
  yield* iterateRows(inputList.map(String), options, (runOptions, observer) =>
    processInputs({ ...runOptions, as, include, exclude }, observer),
  );
}

/** Yields the rows that `execute` writes, and returns its result. */
export async function* iterateRows<Result>(
  inputs: string[],
  options: BulkOptions,
  execute: (options: RunOptions, observer: RunObserver) => Promise<Result>,
): AsyncGenerator<Row, Result> {
  const output = new PassThrough({ objectMode: true, highWaterMark: BUFFERED_DOCUMENT_COUNT / 2 });
  const exitController = new AbortController();
  const signal = AbortSignal.any([exitController.signal, options.signal ?? []].flat());
  const observer = { add() {}, note: options.onMessage ?? (() => {}), total: undefined };
  const result = execute({ ...toRunOptions(inputs, options), output, signal }, observer);
  const settled = Promise.allSettled([result]).then(() => output.end());
  try {
    for await (const bytes of output.iterator({ destroyOnReturn: false })) {
      for (const row of parseRows(String(bytes))) {
        if (signal.aborted) throw new UnhuskError('aborted', 'The run was stopped');
        yield row;
      }
    }
    return await result;
  } finally {
    exitController.abort();
    await settled;
  }
}

function toRunOptions(inputs: string[], options: BulkOptions): Omit<RunOptions, 'output' | 'signal'> {
  const { chain, config, formatter, hook, patterns, maxBytes, maxUnpackedBytes } = options;
  const { requestsPerSecond, robots, workers, timeLimitSeconds, memoryLimitMb } = options;
  const { connections, queue, backlog } = options;
  const limits = { requestsPerSecond, workers, timeLimitSeconds, memoryLimitMb, connections, backlog };
  for (const [name, value] of Object.entries(limits))
    if (value !== undefined && !(value > 0)) throw createOptionError(`${name} must be above 0, not ${value}`);
  if (typeof options.format === 'function')
    throw createOptionError('A format function cannot be sent to a thread. Pass its module as formatter');
  return {
    ...limits,
    inputs,
    robots,
    queue,
    chain: {
      ...pickContentOptions(options),
      chain,
      config,
      formatter,
      hook,
      patterns,
      maxBytes,
      maxUnpackedBytes,
    },
    network: scopeCredentials(inputs, options),
  };
}
