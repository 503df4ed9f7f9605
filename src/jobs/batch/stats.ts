import type { ErrorCode } from '../../core/errors.js';
import type { WriteResult } from './store/store.js';
import type { UnitEntry } from './store/units.js';
import type { TaskOutcome } from './task.js';

/** Receives the progress of a run, for example to draw a progress bar. */
export interface RunObserver {
  /** `skipped` counts documents that a previous run completed. */
  add(outcome: 'done' | 'failed' | 'skipped', count: number): void;
  note(text: string): void;
  /** The estimated number of documents in the run. */
  total: number | undefined;
}

/** Further failures are reported only in the output. */
const MAX_LOGGED_FAILURES = 10;

/** Counts the outcomes of a run's documents. */
export class RunStats {
  /** Archive records that contain no document. */
  nonDocumentCount = 0;
  duplicateCount = 0;
  /** Stored documents that are no longer among the inputs. */
  keptCount = 0;
  removedCount = 0;
  /** Documents read from the inputs so far, whether or not they are done. */
  enumeratedCount = 0;
  readonly #observer: RunObserver;
  #failureCount = 0;

  constructor(observer: RunObserver) {
    this.#observer = observer;
  }

  recordReused({ doneCount, failedCount }: UnitEntry): void {
    this.#observer.add('skipped', doneCount);
    this.#observer.add('failed', failedCount);
  }

  recordWritten(source: string, { status, failure, defect }: TaskOutcome, result?: WriteResult): void {
    this.duplicateCount += result?.duplicateCount ?? 0;
    if (result?.isKept) this.#recordFailure(source, `${defect}. Its previous rows are kept`, failure?.code);
    else if (failure) this.#recordFailure(source, failure.message, failure.code);
    else if (status === 'passed') this.nonDocumentCount++;
    else this.#observer.add('done', 1);
  }

  /** `readFraction` is the fraction of the input bytes that has been read. */
  updateEstimatedTotal(readFraction: number): void {
    this.#observer.total =
      readFraction > 0
        ? Math.round((this.enumeratedCount - this.nonDocumentCount) / Math.min(readFraction, 1))
        : undefined;
  }

  #recordFailure(source: string, message: string, code?: ErrorCode): void {
    this.#observer.add('failed', 1);
    // A truncated archive means that documents are missing, so that error is always logged.
    if (++this.#failureCount > MAX_LOGGED_FAILURES && code !== 'cut_off') return;
    const text = `error: ${message.includes(source) ? '' : `${source}: `}${message}`;
    this.#observer.note(text.replace(/\p{Cc}+/gu, ' '));
  }
}
