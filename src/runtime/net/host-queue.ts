import { setTimeout as sleep } from 'node:timers/promises';
import { createOptionError } from '../../core/errors.js';
import { Semaphore, withPermit } from '../semaphore.js';
import { MAX_HOST_PAUSE_MS } from './retry.js';

/** Records when each host may next be requested. Processes that share a store share the rate limit. */
export interface RateLimitStore {
  /**
   * If `host` is available, reserves it for `intervalMs` and returns 0. Otherwise returns the milliseconds
   * until it is available.
   */
  tryReserve(host: string, intervalMs: number): number | Promise<number>;
  /** Makes `host` unavailable for at least `durationMs` from now. */
  pause(host: string, durationMs: number): void | Promise<void>;
}

export interface HostQueueOptions {
  /** The minimum time between the starts of two requests to one host. The default is 1,000. */
  intervalMs?: number;
  /** The maximum number of concurrent requests to one host. The default is 2. */
  concurrency?: number;
  store?: RateLimitStore;
  /** Lengthens a host's interval while it responds with 429 or 503. */
  isAdaptive?: boolean;
}

interface AcquireOptions {
  signal?: AbortSignal;
  /** A longer interval to apply after this task starts, such as the host's `Crawl-delay`. */
  intervalMs?: number;
}

interface HostState {
  taskSemaphore: Semaphore;
  /**
   * Tasks reserve the host one at a time, which preserves their order and reduces the load on a shared store.
   */
  reservationLock: Semaphore;
}

const MIN_SWEEP_SIZE = 1024;
/** An adaptive interval doubles with each overload response, and shrinks by this factor with any other. */
const RECOVERY_FACTOR = 0.75;
const MIN_ADAPTIVE_INTERVAL_MS = 100;
const MAX_ADAPTIVE_INTERVAL_MS = 30_000;

export class MemoryRateLimitStore implements RateLimitStore {
  readonly #availableAtMs = new Map<string, number>();
  #nextSweepSize = MIN_SWEEP_SIZE;

  get size(): number {
    return this.#availableAtMs.size;
  }

  tryReserve(host: string, intervalMs: number): number {
    const waitMs = (this.#availableAtMs.get(host) ?? 0) - performance.now();
    if (waitMs > 0) return waitMs;
    this.pause(host, intervalMs);
    return 0;
  }

  pause(host: string, durationMs: number): void {
    const nowMs = performance.now();
    this.#availableAtMs.set(host, Math.max(this.#availableAtMs.get(host) ?? 0, nowMs + durationMs));
    if (this.#availableAtMs.size < this.#nextSweepSize) return;
    // An available host needs no entry. Sweeping each time the size doubles takes amortised constant time per
    // request.
    for (const [name, availableAtMs] of this.#availableAtMs)
      if (availableAtMs <= nowMs) this.#availableAtMs.delete(name);
    this.#nextSweepSize = Math.max(MIN_SWEEP_SIZE, this.#availableAtMs.size * 2);
  }
}

/** Rate-limits tasks per host; different hosts run concurrently. A host without tasks uses no memory. */
export class HostQueue {
  readonly #hostStates = new Map<string, HostState>();
  readonly #intervalMs: number;
  readonly #concurrency: number;
  readonly #store: RateLimitStore;
  readonly #adaptiveIntervalsMs: Map<string, number> | undefined;

  constructor({
    intervalMs = 1000,
    concurrency = 2,
    store = new MemoryRateLimitStore(),
    isAdaptive = false,
  }: HostQueueOptions = {}) {
    if (!(intervalMs >= 0 && Number.isFinite(intervalMs)))
      throw createOptionError(`The request interval per host must be 0 ms or more, not ${intervalMs}`);
    if (!(concurrency >= 1))
      throw createOptionError(`The concurrency per host must be 1 or more, not ${concurrency}`);
    this.#intervalMs = intervalMs;
    this.#concurrency = concurrency;
    this.#store = store;
    this.#adaptiveIntervalsMs = isAdaptive ? new Map() : undefined;
  }

  /** The number of hosts with running or queued tasks. */
  get size(): number {
    return this.#hostStates.size;
  }

  /** Runs `task` while holding a permit for the host of `url`. */
  run<T>(url: string | URL, task: () => Promise<T>, options?: AcquireOptions): Promise<T> {
    return withPermit(this.acquire(url, options), task);
  }

  /**
   * Waits for a permit for the host of `url`. It is held until the returned function is called or `signal`
   * aborts.
   */
  async acquire(url: string | URL, { signal, intervalMs = 0 }: AcquireOptions = {}): Promise<() => void> {
    const { host } = new URL(url);
    const { taskSemaphore, reservationLock } = this.#getHostState(host);
    const waitForReservation = async () => {
      while (true) {
        const waitMs = await this.#store.tryReserve(host, Math.max(intervalMs, this.#getIntervalMs(host)));
        if (waitMs <= 0) return;
        await sleep(Math.min(Math.ceil(waitMs), MAX_HOST_PAUSE_MS), undefined, { signal });
      }
    };
    const release = await taskSemaphore.acquire(signal);
    await reservationLock.run(waitForReservation, signal).catch((error) => {
      release();
      throw error;
    });
    return release;
  }

  /** Delays all tasks for the host of `url`, as `Retry-After` requests, for at most `MAX_HOST_PAUSE_MS`. */
  async pause(url: string | URL, durationMs: number): Promise<void> {
    await this.#store.pause(new URL(url).host, Math.min(durationMs, MAX_HOST_PAUSE_MS));
  }

  /** Adapts the interval for the host of `url` to a response. */
  async recordStatus({ host }: URL, status: number): Promise<void> {
    const intervalsMs = this.#adaptiveIntervalsMs;
    if (!intervalsMs) return;
    const isOverloaded = status === 429 || status === 503;
    const minIntervalMs = Math.max(this.#intervalMs, MIN_ADAPTIVE_INTERVAL_MS);
    const intervalMs = isOverloaded
      ? Math.min(2 * Math.max(this.#getIntervalMs(host), minIntervalMs), MAX_ADAPTIVE_INTERVAL_MS)
      : RECOVERY_FACTOR * this.#getIntervalMs(host);
    if (intervalMs > minIntervalMs) intervalsMs.set(host, intervalMs);
    else intervalsMs.delete(host);
    if (isOverloaded) await this.#store.pause(host, intervalMs);
  }

  #getIntervalMs(host: string): number {
    return this.#adaptiveIntervalsMs?.get(host) ?? this.#intervalMs;
  }

  #getHostState(host: string): HostState {
    let state = this.#hostStates.get(host);
    if (!state) {
      state = {
        taskSemaphore: new Semaphore(this.#concurrency, () => this.#hostStates.delete(host)),
        reservationLock: new Semaphore(1),
      };
      this.#hostStates.set(host, state);
    }
    return state;
  }
}
