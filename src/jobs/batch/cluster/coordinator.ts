import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { deserialize } from 'node:v8';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { UnhuskError } from '../../../core/errors.js';
import type { ChainSettings } from '../../filters/index.js';
import type { PolitenessOptions } from '../client.js';
import { readFileTask } from '../inputs/files.js';
import { DEFAULT_BACKLOG } from '../options.js';
import {
  type BatchTask,
  createFailedTask,
  type FetchTask,
  type TaskOutcome,
  type TaskRunner,
} from '../task.js';
import {
  getRepliesKey,
  type JobPayload,
  type JobReply,
  pickSerializableSettings,
  QUEUE_NAMES,
  REDIS_KEY_PREFIX,
  type RunConfig,
  serializeJob,
} from './protocol.js';
import {
  connectRedis,
  isOutOfMemory,
  loadBullmq,
  RedisRateLimitStore,
  retryWhileUnavailable,
} from './redis.js';

type CoordinatorSettings = Omit<RunConfig, 'chain' | 'rate'> &
  PolitenessOptions & { chain: ChainSettings; backlog?: number };

type JobQueues = Record<keyof typeof QUEUE_NAMES, Queue<string>>;

interface PendingJob {
  queue: Queue<string>;
  data: string;
  source: string;
  /** The number of times that the job has been enqueued. `sentAtMs` is the time of the last attempt. */
  attemptCount: number;
  sentAtMs: number;
  /** False while the job is held back because Redis is full. */
  isEnqueued: boolean;
  resolve(outcomes: TaskOutcome[]): void;
  reject(error: unknown): void;
}

/** The interval between checks for jobs that are missing from Redis. */
const CHECK_INTERVAL_MS = 2000;
/** A job that is lost this many times is assumed to crash its workers. */
const MAX_ATTEMPTS = 10;

/**
 * Distributes batches to workers through Redis. Redis holds no authoritative state: a job stays pending here
 * until its reply arrives and is re-enqueued if it is lost. Duplicate replies are ignored.
 */
export class Coordinator implements TaskRunner {
  readonly preservesOrder = false;
  readonly capacity: number;
  readonly rateLimitStore: RedisRateLimitStore;
  readonly #runId = randomUUID();
  readonly #runConfig: RunConfig;
  readonly #redis: Redis;
  readonly #listener: Redis;
  readonly #queues: JobQueues;
  readonly #pendingJobs = new Map<string, PendingJob>();
  readonly #closeController = new AbortController();
  #error: unknown;
  #jobCount = 0;
  /** Lowered while Redis is full, as workers need free memory in it to start a job and to reply. */
  #maxEnqueuedCount = Number.POSITIVE_INFINITY;

  private constructor(
    redis: Redis,
    queues: JobQueues,
    settings: CoordinatorSettings,
    log: (text: string) => void,
  ) {
    const { chain, fingerprint, shape, requestsPerSecond, robots, backlog = DEFAULT_BACKLOG } = settings;
    this.capacity = backlog;
    this.rateLimitStore = new RedisRateLimitStore(redis);
    this.#runConfig = {
      chain: pickSerializableSettings(chain),
      fingerprint,
      shape,
      rate: requestsPerSecond,
      robots,
      isAdaptive: settings.isAdaptive,
    };
    this.#redis = redis;
    this.#listener = redis.duplicate({ lazyConnect: false }).on('error', () => {});
    this.#queues = queues;
    for (const loop of [this.#receiveReplies(), this.#monitorJobs(log)])
      loop.catch((error) => this.#rejectPendingJobs(error));
  }

  static async connect(
    url: string,
    settings: CoordinatorSettings,
    log: (text: string) => void,
  ): Promise<Coordinator> {
    const { Queue } = await loadBullmq();
    const connection = await connectRedis(url, log);
    const createQueue = (name: string) =>
      new Queue<string>(name, { connection, prefix: REDIS_KEY_PREFIX }).on('error', () => {});
    return new Coordinator(
      connection,
      { tasks: createQueue(QUEUE_NAMES.tasks), visit: createQueue(QUEUE_NAMES.visit) },
      settings,
      log,
    );
  }

  async process(tasks: BatchTask[]): Promise<TaskOutcome[]> {
    if (tasks.length === 0) return [];
    return this.#submitJob({ tasks: tasks.map((task) => this.#inlineFileContent(task)) }, tasks[0].source);
  }

  async fetchAndProcess(fetchTask: FetchTask): Promise<TaskOutcome> {
    const [outcome] = await this.#submitJob({ visit: fetchTask }, fetchTask.source);
    return outcome;
  }

  /** Removes the jobs that no worker has started, and disconnects. */
  async close(): Promise<void> {
    this.#closeController.abort();
    const removals = [...this.#pendingJobs].map(([id, { queue }]) => queue.remove(id));
    await Promise.race([Promise.allSettled(removals), sleep(CHECK_INTERVAL_MS, undefined, { ref: false })]);
    this.#listener.disconnect();
    this.#redis.disconnect();
  }

  /** Workers do not read paths from the queue, so a file task is sent with the file's bytes. */
  #inlineFileContent(task: BatchTask): BatchTask {
    if (task.kind !== 'file') return task;
    const { source } = task;
    try {
      return {
        kind: 'content',
        source,
        file: task.file,
        content: { bytes: readFileTask(task, this.#runConfig.chain.maxBytes) },
      };
    } catch (error) {
      return createFailedTask(source, error);
    }
  }

  #submitJob(work: JobPayload, source: string): Promise<TaskOutcome[]> {
    return new Promise((resolve, reject) => {
      if (this.#error) return reject(this.#error);
      const id = `${this.#runId}-${++this.#jobCount}`;
      const data = serializeJob({ terms: this.#runConfig, work, run: this.#runId });
      const queue = this.#queues['visit' in work ? 'visit' : 'tasks'];
      const pending = {
        queue,
        data,
        source,
        attemptCount: 0,
        sentAtMs: Number.POSITIVE_INFINITY,
        isEnqueued: false,
        resolve,
        reject,
      };
      this.#pendingJobs.set(id, pending);
      this.#fillQueue();
    });
  }

  #fillQueue(): void {
    const jobs = [...this.#pendingJobs];
    let room = this.#maxEnqueuedCount - jobs.filter(([, { isEnqueued }]) => isEnqueued).length;
    for (const [id, pending] of jobs) {
      if (!pending.isEnqueued && room-- > 0)
        this.#enqueueJob(id, pending).catch((error) => this.#rejectPendingJobs(error));
    }
  }

  async #enqueueJob(jobId: string, pending: PendingJob): Promise<void> {
    if (++pending.attemptCount > MAX_ATTEMPTS) {
      throw new UnhuskError(
        'batch_lost',
        `The batch that starts with ${pending.source} was lost ${MAX_ATTEMPTS} times`,
      );
    }
    pending.sentAtMs = Number.POSITIVE_INFINITY;
    const options = { jobId, removeOnComplete: true, removeOnFail: true };
    pending.isEnqueued = true;
    try {
      await retryWhileUnavailable(() => pending.queue.add('batch', pending.data, options), false);
      pending.sentAtMs = performance.now();
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      holdBackJob(pending);
    }
  }

  /** Withdraws the newer half of the jobs if Redis is full, and otherwise allows one more. Returns whether it is. */
  async #adaptToMemory(): Promise<boolean> {
    const probe = () => this.#redis.set(`${REDIS_KEY_PREFIX}:probe`, 1, 'PX', CHECK_INTERVAL_MS);
    try {
      await retryWhileUnavailable(probe, false);
      this.#maxEnqueuedCount++;
      return false;
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
    }
    const enqueued = [...this.#pendingJobs].filter(([, { sentAtMs }]) => Number.isFinite(sentAtMs));
    this.#maxEnqueuedCount = Math.max(1, Math.floor(enqueued.length / 2));
    for (const [id, pending] of enqueued.slice(this.#maxEnqueuedCount)) {
      // A job that a worker has started is not removed.
      if (await pending.queue.remove(id).catch(() => 0)) holdBackJob(pending);
    }
    return true;
  }

  async #receiveReplies(): Promise<void> {
    while (true) {
      const popped = await retryWhileUnavailable(() =>
        this.#listener.blpopBuffer(getRepliesKey(this.#runId), 0),
      );
      if (!popped) continue;
      const reply: JobReply = deserialize(popped[1]);
      if ('refusal' in reply) throw new UnhuskError(reply.refusal.code, reply.refusal.message);
      this.#pendingJobs.get(reply.id)?.resolve(reply.outcomes);
      this.#pendingJobs.delete(reply.id);
      this.#fillQueue();
    }
  }

  /**
   * BullMQ retries the jobs of a dead worker. This loop covers the other losses: a Redis restart or a lost
   * reply.
   */
  async #monitorJobs(log: (text: string) => void): Promise<void> {
    let hadWorkers = true;
    let hasReportedFull = false;
    let previousCompletedCount = 0;
    while (true) {
      await sleep(CHECK_INTERVAL_MS, undefined, { signal: this.#closeController.signal });
      if ((await this.#adaptToMemory()) && !hasReportedFull) {
        log('Redis is full, so fewer batches are queued. If the run makes no progress, raise its maxmemory');
        hasReportedFull = true;
      }
      this.#fillQueue();
      for (const [id, pending] of [...this.#pendingJobs]) {
        if (performance.now() - pending.sentAtMs < CHECK_INTERVAL_MS) continue;
        const isQueued = await retryWhileUnavailable(() => this.#redis.exists(pending.queue.toKey(id)));
        if (!isQueued && this.#pendingJobs.has(id)) await this.#enqueueJob(id, pending);
      }
      const completedCount = this.#jobCount - this.#pendingJobs.size;
      const isIdle = this.#pendingJobs.size > 0 && completedCount === previousCompletedCount;
      // Some hosted Redis servers do not allow listing clients.
      const hasWorkers = !isIdle || (await this.#queues.tasks.getWorkersCount().catch(() => 1)) > 0;
      if (hadWorkers && !hasWorkers) log('No worker is connected. Start one with: unhusk worker --queue URL');
      [hadWorkers, previousCompletedCount] = [hasWorkers, completedCount];
    }
  }

  #rejectPendingJobs(cause: unknown): void {
    if (this.#closeController.signal.aborted) return;
    const message = `The queue failed: ${(cause as Error).message}`;
    this.#error ??=
      cause instanceof UnhuskError ? cause : new UnhuskError('queue_failed', message, { cause });
    for (const { reject } of this.#pendingJobs.values()) reject(this.#error);
  }
}

/** A job that did not fit in Redis was not lost, so the attempt does not count. */
function holdBackJob(pending: PendingJob): void {
  pending.isEnqueued = false;
  pending.sentAtMs = Number.POSITIVE_INFINITY;
  pending.attemptCount--;
}
