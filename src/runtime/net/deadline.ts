import { setTimeout as sleep } from 'node:timers/promises';
import { NetworkError, toNetworkError } from './errors.js';

/** Node fires a timer with a longer delay immediately. */
export const MAX_TIMER_DELAY_MS = 2 ** 31 - 1;

/** Tracks the remaining time of one fetch. `signal` aborts on timeout or when a caller's signal aborts. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #timeoutMs: number;
  readonly #callerSignals: AbortSignal[];
  #endMs = 0;
  #timer?: NodeJS.Timeout;

  constructor(timeoutMs: number, callerSignals: AbortSignal[]) {
    this.#timeoutMs = timeoutMs;
    this.#callerSignals = callerSignals;
    this.#startTimer(timeoutMs);
    // AbortSignal.any is avoided because a long-lived caller signal would retain every derived signal that
    // has a listener.
    for (const callerSignal of callerSignals) callerSignal.addEventListener('abort', this.#cancel);
    if (callerSignals.some((callerSignal) => callerSignal.aborted)) this.#cancel();
  }

  get remainingMs(): number {
    return this.#endMs - performance.now();
  }

  /** Rejects when `signal` aborts, for a `promise` that cannot itself be cancelled, such as a DNS lookup. */
  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const handleAbort = () => reject(this.signal.reason);
      if (this.signal.aborted) handleAbort();
      this.signal.addEventListener('abort', handleAbort);
      promise.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', handleAbort));
    });
  }

  sleep(durationMs: number): Promise<void> {
    return sleep(durationMs, undefined, { signal: this.signal });
  }

  /** Pauses the timer until `promise` settles. For self-imposed delays, such as waiting in the host queue. */
  async pauseDuring<T>(promise: Promise<T>): Promise<T> {
    const remainingMs = this.remainingMs;
    clearTimeout(this.#timer);
    const result = await this.race(promise);
    if (!this.signal.aborted) this.#startTimer(remainingMs);
    return result;
  }

  /** Once `signal` has aborted, `error` is only a consequence, so the abort reason is reported instead. */
  toNetworkError(error: unknown, url: URL): NetworkError {
    if (!this.signal.aborted) return toNetworkError(error, url);
    const cause = this.#callerSignals.find((callerSignal) => callerSignal.aborted)?.reason;
    if (cause === undefined && this.signal.reason === 'timeout') {
      return new NetworkError('timeout', url, `timed out after ${this.#timeoutMs / 1000} s`);
    }
    return cause?.name === 'TimeoutError'
      ? new NetworkError('timeout', url, 'timed out', { cause })
      : new NetworkError('aborted', url, 'the request was cancelled', { cause });
  }

  clear(): void {
    clearTimeout(this.#timer);
    for (const callerSignal of this.#callerSignals) callerSignal.removeEventListener('abort', this.#cancel);
  }

  #startTimer(durationMs: number): void {
    this.#endMs = performance.now() + durationMs;
    const delayMs = Math.min(Math.max(durationMs, 0), MAX_TIMER_DELAY_MS);
    this.#timer = setTimeout(() => this.#abort('timeout'), delayMs);
  }

  readonly #cancel = (): void => this.#abort('cancelled');

  #abort(reason: string): void {
    this.clear();
    this.#controller.abort(reason);
  }
}
