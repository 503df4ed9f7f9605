import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UnhuskError } from '../../../core/errors.js';
import { withFileErrors } from '../../../runtime/storage/files.js';
import { StateDatabase } from './database.js';
import { DocumentTable } from './documents.js';
import { importJournal, LAST_JOURNAL_RUN, removeJournal, summarizeJournal } from './journal-migration.js';
import { type Checkpoint, EMPTY_CHECKPOINT, type RowOutput } from './output.js';
import { DirectoryOutput } from './output-directory.js';
import { FileOutput } from './output-file.js';
import type { OutputTarget } from './target.js';

export interface ResumeOptions {
  /** The `computeInputKey` of each input. */
  inputs: string[];
  /** Reprocesses every document. */
  full?: boolean;
  /** Replaces an existing output that this run cannot resume. */
  overwrite?: boolean;
}

export interface RunState {
  inputs: string[];
  /** The number of the current run. A resumed run has a new number. */
  run: number;
  /** The last run that finished, or 0. */
  finishedRun: number;
  /** The run that started the last `--full`, or 0. Units of earlier runs are outdated. */
  fullRun: number;
  checkpoint: Checkpoint;
}

export const INITIAL_STATE: RunState = {
  inputs: [],
  run: 0,
  finishedRun: 0,
  fullRun: 0,
  checkpoint: EMPTY_CHECKPOINT,
};

const STATE_TABLE = 'CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, json TEXT)';

/**
 * Keeps an output and its database consistent through crashes. A transaction is committed only after its
 * rows are on disk, so a run resumes by truncating the output to the last checkpoint.
 */
export class SavedOutput {
  readonly database: StateDatabase;
  readonly output: RowOutput;
  state = INITIAL_STATE;
  /** The inputs of the previous run. */
  previousInputs: readonly string[] = [];
  readonly #target: OutputTarget;

  private constructor(target: OutputTarget, databasePath: string) {
    const { name, path, format, stateDirectory } = target;
    withFileErrors('write', stateDirectory, () => mkdirSync(stateDirectory, { recursive: true }));
    this.#target = target;
    this.database = new StateDatabase(databasePath, name);
    this.output =
      format === 'files' ? new DirectoryOutput(path, this.database) : new FileOutput(path, format === 'gzip');
  }

  /** Throws if the output is not empty and conflicts with this run, unless `overwrite` is set. */
  static async open(target: OutputTarget, options: ResumeOptions): Promise<SavedOutput> {
    const databasePath = join(target.stateDirectory, 'state.db');
    const isNew = !existsSync(databasePath);
    const saved = new SavedOutput(target, databasePath);
    try {
      await saved.#resume(options);
      return saved;
    } catch (error) {
      saved.close();
      if (isNew && (error as UnhuskError).code === 'output_exists') {
        rmSync(databasePath);
        if (readdirSync(target.stateDirectory).length === 0) rmdirSync(target.stateDirectory);
      }
      throw error;
    }
  }

  writeCheckpoint(): void {
    this.#commit({ checkpoint: this.output.createCheckpoint() });
  }

  /** Removes the rows that belong to none of `documents`, and marks the run as finished. */
  finish(documents: DocumentTable): void {
    const checkpoint = this.#prune(documents);
    this.#commit({ checkpoint, finishedRun: this.state.run }, true);
    this.output.resolvePruning(true);
  }

  close(): void {
    this.output.close();
    this.database.close();
  }

  #prune(documents: DocumentTable): Checkpoint {
    try {
      const pruner = this.output.createPruner(documents.sumBytes());
      if (!pruner) return this.output.createCheckpoint();
      for (const document of documents.iterate()) {
        const offset = pruner.keepRange(document);
        if (offset !== document.offset) documents.setOffset(document, offset);
      }
      return pruner.finish();
    } catch (error) {
      // An incomplete copy would keep a full disk full.
      this.output.resolvePruning(false);
      throw error;
    }
  }

  async #resume(options: ResumeOptions): Promise<void> {
    const { database, output } = this;
    database.execute(STATE_TABLE);
    const json = database.get<{ json: string }>('SELECT json FROM state')?.json;
    const journal = json ? undefined : await summarizeJournal(this.#target);
    let previous: RunState | undefined = json && JSON.parse(json);
    // A pruned copy is complete if its run was marked as finished.
    output.resolvePruning(previous !== undefined && isFinished(previous));
    if (journal) {
      const { inputs, checkpoint } = journal;
      const finishedRun = journal.isFinished ? LAST_JOURNAL_RUN : 0;
      previous = { ...INITIAL_STATE, inputs, checkpoint, run: LAST_JOURNAL_RUN, finishedRun };
    }
    if (!this.#canResume(previous, options)) {
      previous = INITIAL_STATE;
      this.#dropTables();
    } else if (journal) await importJournal(this.#target, journal, output, new DocumentTable(database));
    const run = previous.run + 1;
    // Repeating an interrupted `--full` resumes it.
    const startsFull = options.full && previous.fullRun <= previous.finishedRun;
    this.previousInputs = previous.inputs;
    this.state = previous;
    this.#commit({ inputs: options.inputs, run, fullRun: startsFull ? run : previous.fullRun }, true);
    removeJournal(this.#target);
    output.open(previous.checkpoint.size);
  }

  #canResume(previous: RunState | undefined, { inputs, overwrite }: ResumeOptions): previous is RunState {
    const { name, format } = this.#target;
    const isEmpty = this.output.isEmpty();
    if (isEmpty && format === 'files') return false;
    const conflict = findOutputConflict(previous, this.output, inputs);
    if (!conflict || overwrite || isEmpty) return !conflict;
    throw new UnhuskError('output_exists', `${name} ${conflict}. Choose another output, or add --overwrite`);
  }

  #dropTables(): void {
    const sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'state'";
    for (const { name } of this.database.all<{ name: string }>(sql))
      this.database.execute(`DROP TABLE ${name}`);
  }

  #commit(changes: Partial<RunState>, isDurable = false): void {
    this.state = { ...this.state, ...changes };
    this.database.run('REPLACE INTO state VALUES (1, ?)', JSON.stringify(this.state));
    this.database.commit(isDurable);
  }
}

function isFinished({ run, finishedRun }: RunState): boolean {
  return run === finishedRun;
}

function findOutputConflict(
  previous: RunState | undefined,
  output: RowOutput,
  inputs: readonly string[],
): string | undefined {
  if (!previous) return 'exists, and is not the output of an earlier run';
  if (!output.matchesCheckpoint(previous.checkpoint, isFinished(previous)))
    return 'has been changed since the run that wrote it';
  return new Set(previous.inputs).isDisjointFrom(new Set(inputs))
    ? 'is the output of a run over other inputs'
    : undefined;
}
