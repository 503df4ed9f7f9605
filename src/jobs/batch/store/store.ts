import type { Writable } from 'node:stream';
import type { Row } from '../../filters/index.js';
import { Quality } from '../quality.js';
import type { TaskOutcome } from '../task.js';
import { StateDatabase } from './database.js';
import { type DocumentIdentity, DocumentTable, hasContent, type StoredDocument } from './documents.js';
import { DuplicateKeys } from './duplicate-keys.js';
import { parseRows, type RowWriter } from './output.js';
import { createRowFileName } from './output-directory.js';
import { createStreamWriter } from './output-stream.js';
import { INITIAL_STATE, type ResumeOptions, SavedOutput } from './saved-output.js';
import type { OutputTarget } from './target.js';
import { type UnitEntry, type UnitStatus, UnitTable } from './units.js';

/** Bounds the completed work that a crash can lose. */
const CHECKPOINT_INTERVAL_MS = 200;

export interface IncomingDocument
  extends DocumentIdentity,
    Pick<TaskOutcome, 'chunks' | 'quality' | 'failure'> {
  source: string;
  /** Makes the names of its row files unique. */
  nameKey: string;
}

export interface WriteResult {
  /** The new rows were discarded, because the stored ones are better. */
  isKept: boolean;
  /** The number of chunks dropped as duplicates. */
  duplicateCount: number;
}

export interface FinishOptions {
  /** Removes the rows of missing documents: those that this run did not find among its inputs. */
  deletesMissing: boolean;
  /** Some inputs could not be listed, so even the error rows of missing documents are kept. */
  isIncomplete: boolean;
}

/**
 * Stores the rows of each document exactly once. Stored rows are replaced only by rows of at least the same
 * `Quality` or by a 404 or 410, and are removed only with `deletesMissing`.
 */
export class RowStore {
  /** Changes to other tables are committed together with the rows written in the same tick. */
  readonly database: StateDatabase;
  readonly previousInputs: readonly string[];
  readonly #run: number;
  readonly #saved: SavedOutput | undefined;
  readonly #writer: RowWriter;
  readonly #units: UnitTable;
  readonly #documents: DocumentTable;
  readonly #duplicates: DuplicateKeys;
  #checkpointTimer: NodeJS.Timeout | undefined;
  #error: unknown;

  private constructor(writer: RowWriter, fingerprint: string, saved?: SavedOutput) {
    const state = saved?.state ?? { ...INITIAL_STATE, run: 1 };
    this.database = saved?.database ?? new StateDatabase();
    this.previousInputs = saved?.previousInputs ?? [];
    this.#run = state.run;
    this.#saved = saved;
    this.#writer = writer;
    this.#units = new UnitTable(this.database, state, fingerprint);
    this.#documents = new DocumentTable(this.database);
    this.#duplicates = new DuplicateKeys(this.database);
  }

  /** Units that were completed with another `fingerprint` are processed again. */
  static async open(target: OutputTarget, fingerprint: string, options: ResumeOptions): Promise<RowStore> {
    const saved = await SavedOutput.open(target, options);
    return new RowStore(saved.output, fingerprint, saved);
  }

  /** The state is temporary, so the run cannot be resumed. */
  static fromStream(stream: Writable): RowStore {
    return new RowStore(createStreamWriter(stream), '');
  }

  getStatus(unitKey: string): UnitStatus {
    return this.#units.getStatus(unitKey);
  }

  /** Records that the unit and its documents are among this run's inputs. */
  claim(unitKey: string): void {
    this.#units.claim(unitKey);
    this.#documents.claimUnit(unitKey, this.#run);
  }

  /** Claims a unit with its stored rows. Returns false, and does nothing, if they must be generated again. */
  tryReuse(unitKey: string): boolean {
    const documents = this.#documents.listByUnit(unitKey);
    const isIntact = documents.every((document) => this.#measure(document) === document.length);
    if (!isIntact || !this.#duplicates.isCurrent(documents)) return false;
    for (const document of documents) this.#duplicates.register(document);
    this.claim(unitKey);
    return true;
  }

  /** Stores the documents of a claimed unit, which `complete` must then record. */
  write(unitKey: string, documents: readonly (IncomingDocument | undefined)[]): (WriteResult | undefined)[] {
    const unmatched = new Map(this.#documents.listByUnit(unitKey).map((stored) => [stored.position, stored]));
    // The entry is invalid from here on, in case a full disk stops the loop.
    this.#units.invalidate(unitKey);
    const results = documents.map((document) => {
      if (!document) return undefined;
      // A unit's key determines its content, so an equal position in it is the same document.
      const previous =
        unmatched.get(document.position) ?? this.#documents.findUnclaimed(document.key, this.#run);
      unmatched.delete(document.position);
      if (previous) this.#units.invalidate(previous.unitKey);
      return this.#writeDocument(unitKey, document, previous);
    });
    // A document that no longer gives any row counts as missing.
    for (const stored of unmatched.values()) this.#documents.moveToUnit(stored, '', 0, 0);
    return results;
  }

  complete(entry: UnitEntry): void {
    this.#units.complete(entry);
    this.#scheduleCheckpoint();
  }

  hasGoodDocument(key: string): boolean {
    return this.#documents.findUnclaimed(key, this.#run + 1)?.quality === Quality.Good;
  }

  /** Removes the rows that an input got as a document, now that it has been read as a list or archive. */
  discardDocument(key: string): void {
    const document = this.#documents.findUnclaimed(key, this.#run);
    if (document) this.#deleteDocument(document);
  }

  /** Resolves when the store can accept more rows. Throws if a checkpoint has failed. */
  async waitForDrain(): Promise<void> {
    if (this.#error) throw this.#error;
    await this.#writer.waitForDrain?.();
  }

  /** Removes outdated rows. Returns the number of missing documents, whether they were kept or removed. */
  finish({ deletesMissing, isIncomplete }: FinishOptions): number {
    this.#writeCheckpoint();
    if (this.#error) throw this.#error;
    let missingCount = 0;
    // If this fails, the transaction has offsets of an unfinished copy, and must not be committed.
    try {
      for (const document of this.#documents.iterate(this.#run)) {
        const isSuperseded = this.#duplicates.isSuperseded(document);
        const isValuable = hasContent(document) && !isSuperseded && this.#measure(document) > 0;
        if (isValuable) missingCount++;
        if (isValuable ? deletesMissing : !isIncomplete || hasContent(document))
          this.#deleteDocument(document);
      }
      this.#units.prune();
      this.#saved?.finish(this.#documents);
    } catch (error) {
      this.#error = error;
      throw error;
    }
    return missingCount;
  }

  /** Yields the rows of each stored document, in output order. */
  *readDocuments(): Iterable<Row[]> {
    for (const document of this.#documents.iterate())
      yield [...(this.#saved?.output.readChunks(document) ?? [])].flatMap(({ text }) => parseRows(text));
  }

  /** Commits the completed work of an unfinished run. */
  close(): void {
    if (this.#checkpointTimer) this.#writeCheckpoint();
    (this.#saved ?? this.database).close();
  }

  #writeDocument(unitKey: string, document: IncomingDocument, previous?: StoredDocument): WriteResult {
    const { key, position, source, nameKey, chunks, failure, quality = Quality.Good } = document;
    if (previous && previous.quality > quality && !failure?.isGone && this.#measure(previous) > 0) {
      this.#documents.moveToUnit(previous, unitKey, position, this.#run);
      this.#duplicates.register(previous);
      return { isKept: true, duplicateCount: 0 };
    }
    const decisions = chunks.map(({ duplicateKeys: keys = [] }) => ({
      keys,
      isWritten: !this.#duplicates.isDuplicate(keys, quality),
    }));
    const uniqueChunks = chunks
      .map(({ bytes }, index) => ({ bytes, name: createRowFileName(source, nameKey, index) }))
      .filter((_, index) => decisions[index].isWritten);
    const chunkKeys = decisions.some(({ keys }) => keys.length > 0) ? decisions : undefined;
    const stored = { key, unitKey, position, quality, chunkKeys, ...this.#writer.write(uniqueChunks) };
    if (previous) this.#documents.delete(previous);
    if (this.#saved) this.#documents.insert(stored, this.#run);
    this.#duplicates.register(stored);
    return { isKept: false, duplicateCount: chunks.length - uniqueChunks.length };
  }

  #deleteDocument(document: StoredDocument): void {
    this.#documents.delete(document);
    this.#units.invalidate(document.unitKey);
  }

  #measure(document: StoredDocument): number {
    return this.#saved?.output.measureRange(document) ?? 0;
  }

  #scheduleCheckpoint(): void {
    this.#checkpointTimer ??= setTimeout(() => this.#writeCheckpoint(), CHECKPOINT_INTERVAL_MS);
  }

  /** No checkpoint is written after a failed one, because the rows may not be on disk. */
  #writeCheckpoint(): void {
    clearTimeout(this.#checkpointTimer);
    this.#checkpointTimer = undefined;
    try {
      if (!this.#error) this.#saved?.writeCheckpoint();
    } catch (error) {
      this.#error = error;
    }
  }
}
