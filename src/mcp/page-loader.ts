import { validateExtractOptions } from '../core/extract/options.js';
import type { Page } from '../core/extract/page.js';
import { extractArticle } from '../pipeline/article.js';
import { fetchPage } from '../pipeline/fetch.js';
import { toCoreOptions } from '../pipeline/options.js';
import type { ReadRequest, Source } from '../pipeline/read.js';
import type { PageTaskOptions } from '../pipeline/tasks.js';
import { isWebUrl } from '../runtime/net/options.js';
import type { BufferedResponse } from '../runtime/net/response.js';
import { createResponseCache } from '../runtime/storage/recent-cache.js';
import type { McpBackend } from './backend.js';
import { readRootedFile } from './files.js';

export interface PageRequest {
  /** A URL, or a file under a root. */
  url: string;
  render?: boolean;
  /** Bypasses the response cache. */
  reload?: boolean;
  signal: AbortSignal;
}

/** Loads the pages of tool calls. An outline and then several sections of one page cost one request. */
export class PageLoader {
  readonly #backend: McpBackend;
  readonly #responses = createResponseCache();

  constructor(backend: McpBackend) {
    this.#backend = backend;
  }

  async loadPage(request: PageRequest, options: PageTaskOptions): Promise<Page> {
    validateExtractOptions(toCoreOptions(options));
    const { url, signal } = request;
    if (!isWebUrl(url)) return this.extractSource(await this.loadSource(request), options, signal);
    return extractArticle(await this.#fetchResponse(request), this.#backend.client, {
      ...options,
      fetchPage: (pageUrl) => this.#fetchResponse({ ...request, url: pageUrl }),
      read: (source, readRequest) => this.#read(source, readRequest, options, signal),
    });
  }

  async loadSource(request: PageRequest): Promise<Source> {
    const { roots, maxBytes } = this.#backend;
    if (!isWebUrl(request.url)) return readRootedFile(request.url, roots, maxBytes);
    const { bytes, url, mimeType, charset } = await this.#fetchResponse(request);
    return { bytes, url, mimeType, charset };
  }

  /** Follows none of the page's links. */
  async extractSource(source: Source, options: PageTaskOptions, signal: AbortSignal): Promise<Page> {
    return ((await this.#read(source, {}, options, signal)) as { output: Page }).output;
  }

  #read(source: Source, request: ReadRequest, options: PageTaskOptions, signal: AbortSignal) {
    return this.#backend.readPage({ source, request, options }, signal);
  }

  #fetchResponse({ url, render, reload, signal }: PageRequest): Promise<BufferedResponse> {
    const { client, patterns, browser } = this.#backend;
    const load = () => fetchPage(url, client, { patterns, signal, browser: render ? browser : undefined });
    const key = JSON.stringify([url, Boolean(render)]);
    return reload ? this.#responses.reload(key, load) : this.#responses.get(key, load);
  }
}
