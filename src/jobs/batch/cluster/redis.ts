import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { createOptionError, UnhuskError } from '../../../core/errors.js';
import { redactCredentials } from '../../../runtime/net/errors.js';
import type { RateLimitStore } from '../../../runtime/net/host-queue.js';
import { REDIS_KEY_PREFIX } from './protocol.js';

export const RETRY_DELAY_MS = 250;

/** The replies of a server that a failover has made a replica. A new connection reaches the new primary. */
const DEMOTED_REPLY = /\b(?:READONLY|UNBLOCKED|MASTERDOWN)\b/;
/** The return value of ioredis's `reconnectOnError` for that action. */
const RECONNECT_AND_RESEND = 2;
/** The replies of a server that is loading, busy, short of replicas or unable to save. */
const UNAVAILABLE_REPLY = /\b(?:LOADING|TRYAGAIN|BUSY|NOREPLICAS|MISCONF)\b/;

/** Whether Redis rejected a write because it has reached `maxmemory`. */
export function isOutOfMemory(error: unknown): boolean {
  return /\bOOM\b/.test((error as Error).message);
}

export async function loadBullmq(): Promise<typeof import('bullmq')> {
  return import('bullmq').catch(throwMissingPackageError);
}

function throwMissingPackageError(cause: NodeJS.ErrnoException): never {
  if (!cause.code?.endsWith('MODULE_NOT_FOUND')) throw cause;
  throw new UnhuskError('missing_package', '--queue needs two more packages: npm install bullmq ioredis', {
    cause,
  });
}

/**
 * Rejects if Redis is unreachable at startup. After a later disconnection, commands wait for the
 * reconnection.
 */
export async function connectRedis(url: string, log: (text: string) => void): Promise<Redis> {
  const redactedUrl = redactCredentials(url);
  if (!/^rediss?:\/\//i.test(url))
    throw createOptionError(`--queue takes a URL such as redis://host:6379, not ${redactedUrl}`);
  const { Redis } = await import('ioredis').catch(throwMissingPackageError);
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_DELAY_MS,
    reconnectOnError: ({ message }) => DEMOTED_REPLY.test(message) && RECONNECT_AND_RESEND,
  });
  let isConnected = true;
  let lastError: Error | undefined;
  redis.on('error', (error) => {
    lastError = error;
  });
  await redis.connect().catch((error) => {
    redis.disconnect();
    throw new UnhuskError(
      'queue_unreachable',
      `Cannot reach ${redactedUrl}: ${(lastError ?? error).message}`,
    );
  });
  redis.on('ready', () => {
    isConnected = true;
  });
  redis.on('reconnecting', () => {
    if (isConnected) log(`Lost ${redactedUrl}; waiting for it to come back`);
    isConnected = false;
  });
  return redis;
}

/** Retries `command` while Redis is unavailable and, with `waitsForMemory`, while it is full. */
export async function retryWhileUnavailable<T>(command: () => Promise<T>, waitsForMemory = true): Promise<T> {
  while (true) {
    try {
      return await command();
    } catch (error) {
      const isTransient = isOutOfMemory(error)
        ? waitsForMemory
        : UNAVAILABLE_REPLY.test((error as Error).message);
      if (!isTransient) throw error;
      await sleep(RETRY_DELAY_MS);
    }
  }
}

/**
 * Returns the remaining wait in milliseconds, and blocks the host if that is 0 or `force` is set. It uses key
 * expiry, so the clocks of the machines need not agree.
 */
const BLOCK_HOST_SCRIPT = `
  local wait = math.max(redis.call('PTTL', KEYS[1]), -1) + 1
  if (wait == 0 or ARGV[2] == 'force') and tonumber(ARGV[1]) > wait then
    redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])
  end
  return wait`;

/** Enforces one rate limit per host across all machines that share the Redis server. */
export class RedisRateLimitStore implements RateLimitStore {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  tryReserve(host: string, intervalMs: number): Promise<number> {
    return this.#blockHost(host, intervalMs, '');
  }

  async pause(host: string, durationMs: number): Promise<void> {
    await this.#blockHost(host, durationMs, 'force');
  }

  async #blockHost(host: string, durationMs: number, force: string): Promise<number> {
    const key = `${REDIS_KEY_PREFIX}:host:${host}`;
    return Number(
      await retryWhileUnavailable(() =>
        this.#redis.eval(BLOCK_HOST_SCRIPT, 1, key, Math.ceil(durationMs), force),
      ),
    );
  }
}
