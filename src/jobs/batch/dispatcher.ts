import { HostQueue } from '../../runtime/net/host-queue.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { Semaphore } from '../../runtime/semaphore.js';
import type { UnitEntry } from './store/units.js';
import { type BatchTask, type FetchTask, isFullBatch, type TaskRunner, type WorkUnit } from './task.js';
import type { UnitWriter } from './unit-writer.js';

type LocalUnit = WorkUnit & { tasks: BatchTask[] };

/**
 * The read-ahead limit. URL lists are often sorted by host, so reading far ahead is needed to fetch several
 * hosts concurrently.
 */
const MAX_PENDING_URLS = 20_000;
/** Further URLs of a host wait here, so they occupy neither a connection nor the cluster queue. */
const MAX_URLS_PER_HOST = 3;

/**
 * Sends units to a runner and their rows to the store. Applies backpressure to the reader while too many are
 * in flight.
 */
export class Dispatcher {
  readonly #failure = Promise.withResolvers<never>();
  /** Rejects on the first fatal error. */
  readonly failed = this.#failure.promise;
  readonly #runner: TaskRunner;
  readonly #writer: UnitWriter;
  readonly #hostQueue = new HostQueue({ intervalMs: 0, concurrency: MAX_URLS_PER_HOST });
  readonly #connectionSemaphore: Semaphore;
  readonly #inFlight = { batches: 0, urls: 0 };
  #batch: LocalUnit[] = [];
  #lastWrite: Promise<unknown> = Promise.resolve();
  #isStopped = false;
  #notifyWaiter = () => {};

  constructor(runner: TaskRunner, writer: UnitWriter, maxConnections: number) {
    this.#runner = runner;
    this.#writer = writer;
    this.#connectionSemaphore = new Semaphore(maxConnections);
  }

  /** `previousEntry` is the entry of a URL that a previous run fetched. */
  async add(unit: WorkUnit, previousEntry?: UnitEntry): Promise<void> {
    if ('tasks' in unit) this.#batch.push(unit);
    if ('fetchTask' in unit || isFullBatch(this.#batch.flatMap(({ tasks }) => tasks))) this.#flushBatch();
    if ('fetchTask' in unit) this.#trackInFlight('urls', this.#fetchUnit(unit, previousEntry));
    const { capacity } = this.#runner;
    await this.#waitUntil(() => this.#inFlight.batches < capacity && this.#inFlight.urls < MAX_PENDING_URLS);
    await this.#writer.waitForDrain();
  }

  finish(): Promise<void> {
    this.#flushBatch();
    return this.#waitUntil(() => this.#inFlight.batches + this.#inFlight.urls === 0);
  }

  /** Nothing is written after this call, and calls that are waiting for capacity never resolve. */
  stop(): void {
    this.#isStopped = true;
    this.#connectionSemaphore.stop();
  }

  #flushBatch(): void {
    const units = this.#batch;
    if (units.length === 0) return;
    this.#batch = [];
    const work = this.#runner.process(units.flatMap(({ tasks }) => tasks));
    const previousWrite = this.#runner.preservesOrder ? this.#lastWrite : undefined;
    const written = Promise.all([work, previousWrite]).then(([outcomes]) => {
      if (this.#isStopped) return;
      for (const unit of units) this.#writer.write(unit, outcomes.splice(0, unit.tasks.length));
    });
    this.#lastWrite = written;
    this.#trackInFlight('batches', written);
  }

  async #fetchUnit(unit: WorkUnit & { fetchTask: FetchTask }, previousEntry?: UnitEntry): Promise<void> {
    const { isNotModified, ...fetchTask } = { ...unit.fetchTask, known: previousEntry?.version };
    if (isNotModified && previousEntry && this.#writer.tryRevalidate(previousEntry)) return;
    const runFetchTask = () => this.#connectionSemaphore.run(() => this.#runner.fetchAndProcess(fetchTask));
    const outcome = await (isWebUrl(fetchTask.url)
      ? this.#hostQueue.run(fetchTask.url, runFetchTask)
      : runFetchTask());
    if (this.#isStopped) return;
    if (outcome.status !== 'unchanged') this.#writer.write(unit, [outcome], previousEntry);
    else if (!this.#writer.tryRevalidate(previousEntry as UnitEntry, outcome.version))
      return this.#fetchUnit(unit);
    await this.#writer.waitForDrain();
  }

  #trackInFlight(kind: 'batches' | 'urls', work: Promise<unknown>): void {
    this.#inFlight[kind]++;
    work.then(
      () => {
        this.#inFlight[kind]--;
        this.#notifyWaiter();
      },
      (error) => {
        this.stop();
        this.#failure.reject(error);
      },
    );
  }

  async #waitUntil(predicate: () => boolean): Promise<void> {
    while (this.#isStopped || !predicate()) {
      await new Promise<void>((resolve) => {
        this.#notifyWaiter = resolve;
      });
    }
  }
}
