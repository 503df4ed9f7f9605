import { UnhuskError } from '../core/errors.js';
import type { ExtractionResult } from '../core/extract/result.js';
import type { HeaderMap } from '../runtime/net/options.js';
import { type AlternatePage, findHeaderAlternate } from './alternates.js';
import { appendPage, mayBeSameArticle, renderText } from './join.js';
import type { OpenResult, PageRead, ReadRequest } from './read.js';

/** The longest chain of refreshes, nested frames and single-page views. */
const MAX_ALTERNATES = 5;

/** How a job fetches a page, and where it has it read: in this thread, in a worker, or by a filter chain. */
export interface PageAccess<Fetched extends { url: string }, Output> {
  fetch(url: string): Promise<Fetched>;
  getHeaders(page: Fetched): HeaderMap;
  read(page: Fetched, request: ReadRequest): Promise<PageRead<Output>>;
  /** Formats a `result` that `read` returned, after any later pages have been appended to it. */
  finish(result: ExtractionResult): Output | Promise<Output>;
}

/** Follows an article from its first page through refreshes, frames, a single-page view and next pages. */
export function followArticle<Fetched extends { url: string }, Output>(
  firstPage: Fetched,
  access: PageAccess<Fetched, Output>,
): Promise<Output> {
  return new Paginator(access).follow(firstPage);
}

type ResolvedPage<Output> = { output: Output } | (OpenResult & { url: string });

class Paginator<Fetched extends { url: string }, Output> {
  readonly #access: PageAccess<Fetched, Output>;
  readonly #visitedUrls = new Set<string>();
  #remainingAlternates = MAX_ALTERNATES;

  constructor(access: PageAccess<Fetched, Output>) {
    this.#access = access;
  }

  async follow(page: Fetched): Promise<Output> {
    this.#visitedUrls.add(page.url);
    const alternateKinds = ['single-page', 'refresh', 'frame'] as const;
    const first = await this.#resolvePage(page, { alternateKinds, position: 'first' });
    if ('output' in first) return first.output;
    await this.#appendLaterPages(first);
    return this.#access.finish(first.result);
  }

  /** Reads `page`, or the page that replaces it. */
  async #resolvePage(page: Fetched, request: ReadRequest): Promise<ResolvedPage<Output>> {
    const headers = request.alternateKinds?.includes('refresh') ? this.#access.getHeaders(page) : {};
    // Whether a `Refresh` header is followed depends on the length of the page's own text.
    const mayRefresh = findHeaderAlternate(page.url, headers, 0) !== undefined;
    const read = await this.#access.read(page, mayRefresh ? { ...request, needsResult: true } : request);
    if ('alternate' in read) {
      const alternateKinds = request.alternateKinds?.filter((kind) => kind !== read.alternate.kind);
      return (
        (await this.#readAlternate(read.alternate, request)) ??
        this.#resolvePage(page, { ...request, alternateKinds })
      );
    }
    const refresh =
      mayRefresh && 'result' in read
        ? findHeaderAlternate(page.url, headers, renderText(read.result.content.blocks).length)
        : undefined;
    return (refresh && (await this.#readAlternate(refresh, request))) ?? { ...read, url: page.url };
  }

  /** Returns the candidate with the most text, if any has `minLength` characters. */
  async #readAlternate(
    { kind, urls, minLength }: AlternatePage,
    original: ReadRequest,
  ): Promise<ResolvedPage<Output> | undefined> {
    if (this.#remainingAlternates-- <= 0) return undefined;
    // A single-page view has neither a single-page view nor a next page of its own.
    const request: ReadRequest = kind === 'single-page' ? { alternateKinds: ['refresh', 'frame'] } : original;
    let best: ResolvedPage<Output> | undefined;
    let requiredLength = minLength;
    for (const url of urls) {
      try {
        const page = await this.#fetchOnce(url);
        const read = page && (await this.#resolvePage(page, { ...request, needsResult: true }));
        const isUsable = read && 'result' in read && read.result.status === 'ok';
        const length = isUsable ? renderText(read.result.content.blocks).length : 0;
        if (read && length >= requiredLength) [best, requiredLength] = [read, length + 1];
      } catch (error) {
        if (minLength === 0 || !isPageError(error)) throw error;
      }
    }
    return best;
  }

  async #appendLaterPages({ result, url, nextPage }: OpenResult & { url: string }): Promise<void> {
    const pageUrls = [url];
    for (let next = nextPage; next && !this.#visitedUrls.has(next.url);) {
      if (next.isPastLimit) {
        result.partial = `Stopped after ${pageUrls.length} pages; raise maxPages (--max-pages) to go on to ${next.url}`;
        break;
      }
      try {
        const page = await this.#fetchOnce(next.url);
        if (!page) break;
        const read = await this.#access.read(page, { position: next, needsResult: true });
        if (!('result' in read)) {
          result.partial = `The filter chain gave no content for ${page.url}`;
          break;
        }
        if (read.result.status !== 'ok') {
          result.partial = `The status of ${page.url} is ${read.result.status}`;
          break;
        }
        if (
          (next.numbering && !mayBeSameArticle(result, read.result)) ||
          !appendPage(result, read.result, page.url)
        )
          break;
        pageUrls.push(page.url);
        next = read.nextPage;
      } catch (error) {
        if (!isPageError(error)) throw error;
        result.partial = error.message;
        break;
      }
    }
    if (pageUrls.length > 1) result.pages = pageUrls;
  }

  /** Returns undefined for a page that has been read, under `url` or the URL that it redirects to. */
  async #fetchOnce(url: string): Promise<Fetched | undefined> {
    if (this.#visitedUrls.has(url)) return undefined;
    const page = await this.#access.fetch(url);
    const isNew = !this.#visitedUrls.has(page.url);
    this.#visitedUrls.add(url).add(page.url);
    return isNew ? page : undefined;
  }
}

/** Whether `error` concerns one page only, and need not end the job. */
function isPageError(error: unknown): error is UnhuskError {
  return error instanceof UnhuskError && error.code !== 'aborted';
}
