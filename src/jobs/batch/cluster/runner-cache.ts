import { UnhuskError } from '../../../core/errors.js';
import type { RateLimitStore } from '../../../runtime/net/host-queue.js';
import type { NetworkOptions } from '../../../runtime/net/options.js';
import { parseChain } from '../../filters/index.js';
import { LazyHttpClient } from '../client.js';
import type { TaskOutcome } from '../task.js';
import { LocalRunner } from '../work/local-runner.js';
import { BatchWorkerPool, type ThreadOptions } from '../work/worker-pool.js';
import { type ClusterJob, type LocalSettings, pickSerializableSettings, type RunConfig } from './protocol.js';

export interface RunnerCacheOptions extends ThreadOptions {
  local: LocalSettings;
  /** The chains allowed in addition to the config's chain or the default chain. */
  chains: readonly string[];
  network: NetworkOptions;
}

/** The threads and HTTP client shared by all runs with the same `RunConfig`. */
interface RunnerEntry {
  runner: Promise<LocalRunner>;
  close(): Promise<unknown>;
  activeJobCount: number;
}

/** Idle runners are cached up to this count, so that concurrent runs do not start threads for every batch. */
const MAX_CACHED_RUNNERS = 2;

const normalizeChain = (chain: string) => JSON.stringify(parseChain(chain));

/** Runs the jobs that this machine's settings allow, with one cached runner per `RunConfig`. */
export class RunnerCache {
  readonly #options: RunnerCacheOptions;
  readonly #rateLimitStore: RateLimitStore;
  readonly #entries = new Map<string, RunnerEntry>();

  constructor(options: RunnerCacheOptions, rateLimitStore: RateLimitStore) {
    this.#options = options;
    this.#rateLimitStore = rateLimitStore;
  }

  async runJob({ terms: runConfig, work }: ClusterJob): Promise<TaskOutcome[]> {
    const { chain } = runConfig.chain;
    if (chain !== undefined && !this.#options.chains.map(normalizeChain).includes(normalizeChain(chain))) {
      throw createChainRefusedError(
        `it does not allow the chain "${chain}". Start it with --chain '${chain}'`,
      );
    }
    if ('tasks' in work && work.tasks.some(({ kind }) => kind === 'file'))
      throw createChainRefusedError('it does not accept file paths');
    const key = JSON.stringify(runConfig);
    const entry = this.#entries.get(key) ?? this.#createEntry(runConfig);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.activeJobCount++;
    try {
      const runner = await entry.runner;
      return 'visit' in work ? [await runner.fetchAndProcess(work.visit)] : await runner.process(work.tasks);
    } finally {
      entry.activeJobCount--;
      this.#evictIdleEntries();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries.values()].map((entry) => entry.close()));
  }

  #createEntry(runConfig: RunConfig): RunnerEntry {
    const { local, network } = this.#options;
    const chain = { ...local, ...pickSerializableSettings(runConfig.chain) };
    const workerPool = new BatchWorkerPool({ chain, outputFormat: runConfig.shape }, this.#options);
    const client = new LazyHttpClient({
      network: { maxBytes: chain.maxBytes, ...network },
      patterns: chain.patterns,
      requestsPerSecond: runConfig.rate,
      robots: runConfig.robots,
      isAdaptive: runConfig.isAdaptive,
      slots: this.#rateLimitStore,
    });
    const runner = workerPool.describe().then(({ fingerprint }) => {
      if (fingerprint === runConfig.fingerprint) return new LocalRunner(workerPool, client);
      throw createChainRefusedError(
        "its config, filters, patterns or version of Unhusk differ from this machine's",
      );
    });
    return { runner, activeJobCount: 0, close: () => Promise.all([workerPool.close(), client.close()]) };
  }

  /** `#entries` is in least-recently-used order. */
  #evictIdleEntries(): void {
    for (const [key, entry] of this.#entries) {
      if (this.#entries.size <= MAX_CACHED_RUNNERS || entry.activeJobCount > 0) continue;
      this.#entries.delete(key);
      void entry.close();
    }
  }
}

function createChainRefusedError(reason: string): UnhuskError {
  return new UnhuskError('chain_refused', reason);
}
