// Reads state format 1 (Unhusk 0.3.0 and earlier): a JSON Lines journal of a header, entries and checkpoints.
import { createReadStream, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { UnhuskError } from '../../../core/errors.js';
import type { Row } from '../../filters/index.js';
import {
  computeDocumentKey,
  computeRecordKey,
  computeUrlKey,
  getRecordId,
  parseRecordSource,
} from '../keys.js';
import { rateRows } from '../quality.js';
import type { DocumentIdentity, DocumentTable, NewDocument } from './documents.js';
import type { Checkpoint, RowOutput } from './output.js';
import type { OutputTarget } from './target.js';

interface JournalEntry {
  key: string;
  at: number;
  length: number;
  names?: string[];
}

type JournalRecord = { inputs: string[] } | JournalEntry | (Checkpoint & { isFinished?: boolean });

export interface JournalSummary {
  inputs: string[];
  checkpoint: Checkpoint;
  isFinished: boolean;
  /** The number of records up to the last checkpoint. Later entries were never committed. */
  committedCount: number;
}

/** Documents of the finished run get the first run number, and those of an interrupted update the second. */
export const LAST_JOURNAL_RUN = 2;

const getPath = ({ stateDirectory }: OutputTarget, name: string) => join(stateDirectory, name);

/** Returns undefined if there is no journal, or it has no checkpoint. */
export async function summarizeJournal(target: OutputTarget): Promise<JournalSummary | undefined> {
  assertUnlocked(target);
  completeRenames(target);
  let summary: JournalSummary | undefined;
  let inputs: string[] = [];
  let recordCount = 0;
  for await (const record of readRecords(target)) {
    recordCount++;
    if ('inputs' in record) inputs = record.inputs;
    if (!('size' in record)) continue;
    const { isFinished = false, ...checkpoint } = record;
    summary = { inputs, checkpoint, isFinished, committedCount: recordCount };
  }
  return summary;
}

/**
 * Records the documents of the committed entries. Their units are not imported, because a new version of
 * Unhusk processes every unit again.
 */
export async function importJournal(
  target: OutputTarget,
  { committedCount }: JournalSummary,
  output: RowOutput,
  documents: DocumentTable,
): Promise<void> {
  let run = 1;
  let recordCount = 0;
  for await (const record of readRecords(target)) {
    if (++recordCount > committedCount) break;
    if ('isFinished' in record) run = LAST_JOURNAL_RUN;
    if (!('key' in record)) continue;
    const unitDocuments = documents.listByUnit(record.key);
    for (const document of readDocuments(record, output)) {
      const previous =
        unitDocuments.find(({ position }) => position === document.position) ??
        documents.findUnclaimed(document.key, document.position ? run : LAST_JOURNAL_RUN + 1);
      if (previous && previous.quality > document.quality) continue;
      if (previous) documents.delete(previous);
      documents.insert(document, run);
    }
  }
}

export function removeJournal(target: OutputTarget): void {
  for (const name of ['journal', 'journal.draft', 'output.draft', 'lock'])
    rmSync(getPath(target, name), { force: true });
}

async function* readRecords(target: OutputTarget): AsyncIterable<JournalRecord> {
  if (!existsSync(getPath(target, 'journal'))) return;
  await using stream = createReadStream(getPath(target, 'journal'));
  for await (const line of createInterface(stream)) {
    const [record] = parseJsonLines<JournalRecord>(line);
    // A crash can leave garbage at the end of the journal. Earlier checkpoints remain valid.
    if (!record) return;
    yield record;
  }
}

/** An entry covers up to 32 documents, so they are told apart by the `source` of their rows. */
function* readDocuments(entry: JournalEntry, output: RowOutput): Iterable<NewDocument> {
  const chunks = [...output.readChunks({ ...entry, offset: entry.at })]
    .map((chunk) => ({ ...chunk, rows: parseJsonLines<Row>(chunk.text) }))
    .filter(({ rows }) => rows.length > 0);
  for (const group of Map.groupBy(chunks, ({ rows }) => rows[0].source).values()) {
    const rows = group.flatMap((chunk) => chunk.rows);
    yield {
      ...identifyDocument(rows[0], entry.key),
      unitKey: entry.key,
      quality: rateRows(rows).quality,
      offset: group[0].offset,
      length: group.reduce((sum, { length }) => sum + length, 0),
      names: entry.names && group.flatMap(({ names = [] }) => names),
    };
  }
}

function identifyDocument(row: Row, unitKey: string): DocumentIdentity {
  const { source } = row;
  if (computeUrlKey(source) === unitKey) return { key: unitKey, position: 0 };
  const { archiveName, position } = parseRecordSource(source);
  if (source !== '-' && (position === 0 || existsSync(source)))
    return { key: computeDocumentKey(source), position: 0 };
  return { key: computeRecordKey(archiveName, getRecordId(row) ?? unitKey + position), position };
}

/** Returns nothing for text that a crash has truncated. */
function parseJsonLines<Value>(text: string): Value[] {
  try {
    return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  } catch {
    return [];
  }
}

/** Format 1 replaced the output and the journal in three renames, of which the first was the commit. */
function completeRenames(target: OutputTarget): void {
  const [nextJournal, draft] = [getPath(target, 'journal.next'), getPath(target, 'output.draft')];
  if (!existsSync(nextJournal)) return;
  if (existsSync(draft)) renameSync(draft, target.path);
  renameSync(nextJournal, getPath(target, 'journal'));
}

/** Format 1 was locked by a file that contains a process ID. */
function assertUnlocked(target: OutputTarget): void {
  const lockPath = getPath(target, 'lock');
  const pid = existsSync(lockPath) && Number(readFileSync(lockPath, 'utf8'));
  if (!pid || pid === process.pid) return;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return;
  }
  const message = `Process ${pid} is writing ${target.name}. If it is not, delete ${lockPath}`;
  throw new UnhuskError('output_busy', message);
}
