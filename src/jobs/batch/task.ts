import { type ErrorCode, UnhuskError } from '../../core/errors.js';
import type { ExtractionResult } from '../../core/extract/result.js';
import type { ReadRequest } from '../../pipeline/read.js';
import { NetworkError } from '../../runtime/net/errors.js';
import type { HeaderMap } from '../../runtime/net/options.js';
import type { Validators } from '../../runtime/net/validators.js';
import type { ChainCheckpoint, FileDetails, Input, Row, SuspendedChain } from '../filters/index.js';
import type { RowRating } from './quality.js';

/** The validators with which a later run detects whether a URL's document has changed. */
export interface DocumentVersion extends Validators {
  hash: string;
}

export type TaskContent = Omit<Input, 'source'> & { url?: string };

export interface TaskFailure {
  code: ErrorCode;
  message: string;
  /** The server responded with 404 or 410. No other failure replaces stored rows. */
  isGone?: boolean;
}

/** One document for a worker thread, in its stored form. The thread decompresses and decodes it. */
export type BatchTask = { source: string } & (
  | { kind: 'file'; path: string | Uint8Array; file: FileDetails }
  | { kind: 'content'; content: TaskContent; request?: ReadRequest; isCrawled?: true; file?: FileDetails }
  | { kind: 'article'; checkpoint: ChainCheckpoint; result: ExtractionResult }
  | { kind: 'record'; bytes: Uint8Array }
  | { kind: 'line'; bytes: Uint8Array }
  | { kind: 'failure'; failure: TaskFailure; linkedFrom?: string }
);

export interface FetchedDocument {
  content: TaskContent & { url: string; metadata: HeaderMap };
  version: DocumentVersion;
}

/** A URL to fetch and process. `fetched` is set if detecting the input kind has already downloaded it. */
export interface FetchTask {
  source: string;
  url: string;
  known?: DocumentVersion;
  fetched?: FetchedDocument;
  /** Detecting the input kind has already got a 304 for `known`. */
  isNotModified?: boolean;
  crawl?: CrawlRequest;
}

export type RenderMode = boolean | 'auto';

export interface CrawlRequest {
  render?: RenderMode;
  /** Follows redirects, and fails if robots.txt disallows the URL, instead of reporting either. */
  followsRedirects: boolean;
  /** The page that has the link, which an error row names. */
  linkedFrom?: string;
}

/** What a crawl learns from a page, besides its rows. */
export interface PageDiscovery {
  url: string;
  /** Absolute, without fragments. */
  links: string[];
  nofollowLinks: string[];
  status?: Row['status'];
  /** A page that shares any of these with an earlier page gets no row. */
  duplicateKeys: string[];
  /** Hashes of all the page's text, with and without its digits. */
  textKey: string;
  wordsKey: string;
}

export type Discovery = PageDiscovery | { redirect: string } | { skipReason: 'robots' | 'type' };

/**
 * The smallest amount of work that is committed or skipped atomically: a file, a URL, or a slice of an
 * archive's records.
 */
export type WorkUnit = {
  key: string;
  /** Set if the unit is one file or URL, as opposed to a part of an archive or stream. */
  documentKey?: string;
  /** The result may change even if `key` does not. */
  isVolatile?: boolean;
  /** Marks the last slice of an archive. */
  isLast?: boolean;
} & ({ tasks: BatchTask[] } | { fetchTask: FetchTask });

/** Encoded rows: the content of one row file, or JSON lines that may be gzipped. */
export interface OutputChunk {
  bytes: Uint8Array;
  /** The chunk is dropped if an earlier document had one of these keys. */
  duplicateKeys?: string[];
}

export interface TaskOutcome extends Partial<RowRating> {
  /** `passed` is a record without a document. `unchanged` keeps the rows of a previous run. */
  status: 'done' | 'failed' | 'passed' | 'unchanged';
  chunks: OutputChunk[];
  /** Identifies a record within its archive. */
  recordId?: string;
  failure?: TaskFailure & { source: string };
  version?: DocumentVersion;
  /** Set instead of `chunks` when a task with a `request` needs another page. */
  suspended?: SuspendedChain;
  discovery?: Discovery;
}

export const UNCHANGED: TaskOutcome = { status: 'unchanged', chunks: [] };

/**
 * Processes tasks on local threads or on a cluster. An invalid document produces a failed outcome, never a
 * rejection.
 */
export interface TaskRunner {
  /** The maximum number of batches in flight. */
  readonly capacity: number;
  /** Whether results may be buffered to preserve the input order. */
  readonly preservesOrder: boolean;
  process(tasks: BatchTask[]): Promise<TaskOutcome[]>;
  fetchAndProcess(fetchTask: FetchTask): Promise<TaskOutcome>;
}

export function toTaskFailure(error: unknown): TaskFailure {
  const code = error instanceof UnhuskError ? error.code : 'crashed';
  return { code, message: error instanceof Error ? error.message : String(error) };
}

export function isGoneError(error: unknown): boolean {
  return error instanceof NetworkError && (error.status === 404 || error.status === 410);
}

export function createFailedTask(source: string, error: unknown, linkedFrom?: string): BatchTask {
  return {
    kind: 'failure',
    source,
    linkedFrom,
    failure: { ...toTaskFailure(error), isGone: isGoneError(error) },
  };
}

/**
 * Large enough to amortize the cost of messaging a thread, and small enough to redo cheaply after a crash.
 */
const MAX_BATCH_TASKS = 32;
const MAX_BATCH_BYTES = 2_000_000;

export function isFullBatch(tasks: readonly BatchTask[]): boolean {
  return (
    tasks.length >= MAX_BATCH_TASKS ||
    tasks.reduce((sum, task) => sum + getTaskBytes(task), 0) >= MAX_BATCH_BYTES
  );
}

function getTaskBytes(task: BatchTask): number {
  if (task.kind === 'file') return task.file.size;
  if (task.kind === 'failure' || task.kind === 'article') return 0;
  return (task.kind === 'content' ? task.content : task).bytes.length;
}
