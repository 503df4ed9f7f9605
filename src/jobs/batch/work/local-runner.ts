import { type ErrorCode, UnhuskError } from '../../../core/errors.js';
import type { ExtractionResult } from '../../../core/extract/result.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { followArticle } from '../../../pipeline/follow.js';
import type { PageRead, ReadRequest } from '../../../pipeline/read.js';
import { isLaterPage } from '../../../pipeline/read.js';
import { NetworkError } from '../../../runtime/net/errors.js';
import type { ChainCheckpoint } from '../../filters/index.js';
import type { LazyHttpClient } from '../client.js';
import { toFetchedDocument } from '../fetched.js';
import { computeKey } from '../keys.js';
import {
  type BatchTask,
  createFailedTask,
  type FetchedDocument,
  type FetchTask,
  isGoneError,
  type TaskOutcome,
  type TaskRunner,
  UNCHANGED,
} from '../task.js';
import { crawlPage } from './crawl-page.js';
import { releaseTaskBuffers } from './release.js';
import type { BatchWorkerPool } from './worker-pool.js';

/**
 * Batches in flight per thread. Results are written in order, so this limits how far the run can advance past
 * one slow document.
 */
const BATCHES_PER_THREAD = 6;

/** Errors that every further URL would have too. */
const FATAL_ERROR_CODES: readonly ErrorCode[] = ['aborted', 'bad_option', 'no_browser', 'missing_package'];

/** Runs tasks on this machine: fetches on the calling thread, and processes documents on worker threads. */
export class LocalRunner implements TaskRunner {
  readonly preservesOrder = true;
  readonly capacity: number;
  readonly #workerPool: BatchWorkerPool;
  readonly #client: LazyHttpClient;

  constructor(workerPool: BatchWorkerPool, client: LazyHttpClient) {
    this.capacity = BATCHES_PER_THREAD * workerPool.threadCount;
    this.#workerPool = workerPool;
    this.#client = client;
  }

  async process(tasks: BatchTask[]): Promise<TaskOutcome[]> {
    const outcomes = await this.#workerPool.process(tasks);
    releaseTaskBuffers(tasks);
    return outcomes;
  }

  async fetchAndProcess(task: FetchTask): Promise<TaskOutcome> {
    const { source, url, known, fetched, crawl } = task;
    try {
      if (crawl) return await crawlPage(task, crawl, this.#client, this);
      const { hash, ...ifChanged } = known ?? {};
      const response = fetched ? undefined : await this.#client.fetchPage(url, known && { ifChanged });
      const firstPage = response ? toFetchedDocument(response) : (fetched as FetchedDocument);
      if (response?.status === 304) return UNCHANGED;
      // The same body may come with new validators.
      if (firstPage.version.hash === hash) return { ...UNCHANGED, version: firstPage.version };
      const outcome = await this.#readArticle(source, firstPage, known !== undefined);
      return hash !== undefined && outcome.version?.hash === hash ? UNCHANGED : outcome;
    } catch (error) {
      if (!(error instanceof UnhuskError) || FATAL_ERROR_CODES.includes(error.code)) throw error;
      const [outcome] = await this.process([createFailedTask(source, error, crawl?.linkedFrom)]);
      return outcome;
    }
  }

  /** Runs the chain on an article, in however many pages. With `hasRows`, a page that is down fails all of it. */
  async #readArticle(
    source: string,
    { content, version }: FetchedDocument,
    hasRows: boolean,
  ): Promise<TaskOutcome> {
    const laterHashes: string[] = [];
    const checkpoints = new Map<ExtractionResult, ChainCheckpoint>();
    let fetchError: unknown;
    const outcome = await followArticle(content, {
      fetch: async (url) => {
        const response = await this.#client.fetchPage(url).catch((error) => {
          fetchError = error;
          laterHashes.push(error.code);
          throw error;
        });
        const page = toFetchedDocument(response);
        laterHashes.push(page.version.hash);
        return page.content;
      },
      getHeaders: ({ metadata }) => metadata,
      read: (page, request) => this.#readPage(source, page, request, checkpoints),
      finish: async (result) => {
        if (hasRows && result.partial && mayRecover(fetchError)) throw fetchError;
        const checkpoint = checkpoints.get(result) as ChainCheckpoint;
        return (await this.process([{ kind: 'article', source, checkpoint, result }]))[0];
      },
    });
    if (outcome.failure) return outcome;
    // The validators of the first page do not cover the others, so the next run fetches all of them again.
    return {
      ...outcome,
      version: laterHashes.length > 0 ? { hash: computeKey(version.hash, ...laterHashes) } : version,
    };
  }

  async #readPage(
    source: string,
    page: FetchedDocument['content'],
    request: ReadRequest,
    checkpoints: Map<ExtractionResult, ChainCheckpoint>,
  ): Promise<PageRead<TaskOutcome>> {
    const content = isLaterPage(request) ? { ...page, type: MEDIA_TYPES.html } : page;
    const [outcome] = await this.process([{ kind: 'content', source, content, request }]);
    const { suspended, failure } = outcome;
    if (failure && request.needsResult) throw new UnhuskError(failure.code, failure.message);
    if (!suspended) return { output: outcome };
    if ('result' in suspended.read) checkpoints.set(suspended.read.result, suspended.checkpoint);
    return suspended.read;
  }
}

/** Only 404 and 410 say that a page is gone. Any other network error is no reason to give up stored rows. */
function mayRecover(error: unknown): boolean {
  return error instanceof NetworkError && !isGoneError(error);
}
