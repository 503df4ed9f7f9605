import { computeKey, computeRecordKey, parseRecordSource } from './keys.js';
import type { RunStats } from './stats.js';
import type { IncomingDocument, RowStore } from './store/store.js';
import type { UnitEntry } from './store/units.js';
import type { TaskOutcome, WorkUnit } from './task.js';

/** Errors that depend on conditions at run time rather than on the document. */
const TRANSIENT_ERROR_CODES = new Set(['time_limit', 'memory_limit', 'crashed', 'unreadable_file']);

/** Records the outcomes of units in the store and in the statistics. */
export class UnitWriter {
  readonly #store: RowStore;
  readonly #stats: RunStats;

  constructor(store: RowStore, stats: RunStats) {
    this.#store = store;
    this.#stats = stats;
  }

  /** Counts a completed unit as skipped. Returns false if it must be processed again. */
  tryReuse(entry: UnitEntry): boolean {
    if (!this.#store.tryReuse(entry.key)) return false;
    this.#stats.recordReused(entry);
    return true;
  }

  /** `tryReuse` for a URL that has been found unchanged, which ends any earlier failure. */
  tryRevalidate(previousEntry: UnitEntry, version = previousEntry.version): boolean {
    const entry = { ...previousEntry, doneCount: 1, failedCount: 0, version };
    if (!this.tryReuse(entry)) return false;
    this.#store.complete(entry);
    return true;
  }

  /** Returns whether any document kept its stored rows, because they are better than its new ones. */
  write(unit: WorkUnit, outcomes: readonly TaskOutcome[], previousEntry?: UnitEntry): boolean {
    const sources = 'tasks' in unit ? unit.tasks.map(({ source }) => source) : [unit.fetchTask.source];
    const documents = outcomes.map((outcome, index) => toIncomingDocument(unit, sources[index], outcome));
    const results = this.#store.write(unit.key, documents);
    const hasKeptRows = results.some((result) => result?.isKept);
    const hasTransientError = outcomes.some(({ failure }) => TRANSIENT_ERROR_CODES.has(failure?.code ?? ''));
    const failedCount = outcomes.filter(({ failure }, index) => failure || results[index]?.isKept).length;
    this.#store.complete({
      key: unit.key,
      doneCount: outcomes.filter(({ status }) => status !== 'passed').length - failedCount,
      failedCount,
      // The version describes the stored rows.
      version: hasKeptRows ? previousEntry?.version : outcomes[0]?.version,
      needsRevalidation: unit.isVolatile || hasKeptRows || hasTransientError || undefined,
      isLast: unit.isLast,
    });
    for (const [index, outcome] of outcomes.entries())
      this.#stats.recordWritten(sources[index], outcome, results[index]);
    return hasKeptRows;
  }

  waitForDrain(): Promise<void> {
    return this.#store.waitForDrain();
  }
}

function toIncomingDocument(
  unit: WorkUnit,
  source: string,
  outcome: TaskOutcome,
): IncomingDocument | undefined {
  if (outcome.chunks.length === 0) return undefined;
  const document = { ...outcome, source };
  if (unit.documentKey)
    return { ...document, key: unit.documentKey, position: 0, nameKey: computeKey(source) };
  const { archiveName, position } = parseRecordSource(source);
  const key = computeRecordKey(archiveName, outcome.recordId ?? unit.key + position);
  // After an edit to the archive, a kept document and a new one can have the same `source`.
  return { ...document, key, position, nameKey: computeKey(source, key) };
}
