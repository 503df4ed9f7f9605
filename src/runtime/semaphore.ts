import PQueue from 'p-queue';

/** Limits how many tasks run concurrently. Permits are granted in FIFO order. */
export class Semaphore {
  /** p-queue retains finished jobs for a while, so it is never given a task or its result. */
  readonly #queue: PQueue;

  /** `onIdle` is called whenever the last permit is released. */
  constructor(concurrency: number, onIdle?: () => void) {
    this.#queue = new PQueue({ concurrency });
    if (onIdle) this.#queue.addEventListener('idle', onIdle);
  }

  get waitingCount(): number {
    return this.#queue.size;
  }

  setConcurrency(concurrency: number): void {
    this.#queue.concurrency = concurrency;
  }

  /** Waits for a permit. It is held until the returned function is called or `signal` aborts. */
  acquire(signal?: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      this.#queue.add(() => new Promise<void>(resolve), { signal }).catch(reject);
    });
  }

  run<T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withPermit(this.acquire(signal), task);
  }

  /** Stops granting permits. Waiting callers remain pending. */
  stop(): void {
    this.#queue.pause();
  }
}

export async function withPermit<T>(permit: Promise<() => void>, task: () => Promise<T>): Promise<T> {
  const release = await permit;
  try {
    return await task();
  } finally {
    release();
  }
}
