import { availableParallelism, hostname } from 'node:os';
import { serialize } from 'node:v8';
import { loadPipeline } from '../../filters/index.js';
import { DEFAULT_CONNECTIONS, DEFAULT_LEASE_SECONDS } from '../options.js';
import { toTaskFailure } from '../task.js';
import { deserializeJob, getRepliesKey, type JobReply, QUEUE_NAMES, REDIS_KEY_PREFIX } from './protocol.js';
import {
  connectRedis,
  loadBullmq,
  RETRY_DELAY_MS,
  RedisRateLimitStore,
  retryWhileUnavailable,
} from './redis.js';
import { RunnerCache, type RunnerCacheOptions } from './runner-cache.js';

export interface ClusterWorkerOptions extends RunnerCacheOptions {
  queue: string;
  connections?: number;
  /**
   * Seconds without a lock renewal after which a worker is considered dead and its batches are reassigned.
   */
  lease?: number;
}

/** Expires replies that no coordinator reads. */
const REPLY_TTL_SECONDS = 3600;
/** One running and one prefetched. Prefetching more would starve other workers. */
const BATCHES_PER_THREAD = 2;

/**
 * Processes the jobs of any coordinator on the queue. Returns a function that finishes the active jobs and
 * stops the worker.
 */
export async function startWorker(
  options: ClusterWorkerOptions,
  log: (text: string) => void,
): Promise<() => Promise<void>> {
  const { local, chains, lease: leaseSeconds = DEFAULT_LEASE_SECONDS } = options;
  const { workers = availableParallelism(), connections = DEFAULT_CONNECTIONS } = options;
  for (const chain of [undefined, ...chains]) await loadPipeline({ ...local, chain });
  const { Worker } = await loadBullmq();
  const connection = await connectRedis(options.queue, log);
  const runners = new RunnerCache(options, new RedisRateLimitStore(connection));

  async function handleJob({ id = '', data }: { id?: string; data: string }): Promise<void> {
    const job = deserializeJob(data);
    const reply: JobReply = await runners.runJob(job).then(
      (outcomes) => ({ id, outcomes }),
      (error) => {
        const { code, message } = toTaskFailure(error);
        // This worker is shutting down. Failing the job lets the coordinator resend it instead of ending the
        // run.
        if (code === 'aborted') throw error;
        return { id, refusal: { code, message: `The worker on ${hostname()} refused the run: ${message}` } };
      },
    );
    const key = getRepliesKey(job.run);
    await retryWhileUnavailable(() => connection.rpush(key, serialize(reply)));
    await retryWhileUnavailable(() => connection.expire(key, REPLY_TTL_SECONDS));
  }

  const settings = {
    connection,
    prefix: REDIS_KEY_PREFIX,
    lockDuration: leaseSeconds * 1000,
    stalledInterval: leaseSeconds * 500,
    runRetryDelay: RETRY_DELAY_MS,
  };
  const consumers = [
    new Worker(QUEUE_NAMES.tasks, handleJob, { ...settings, concurrency: BATCHES_PER_THREAD * workers }),
    new Worker(QUEUE_NAMES.visit, handleJob, { ...settings, concurrency: connections }),
  ];
  // These errors are lost connections and expired leases. The coordinator resends the affected jobs.
  for (const consumer of consumers) consumer.on('error', () => {});
  return async () => {
    // Force the close if Redis is disconnected, because the replies of active jobs cannot be delivered.
    await Promise.all(consumers.map((consumer) => consumer.close(connection.status !== 'ready')));
    await runners.close();
    connection.disconnect();
  };
}
