import type { Patterns } from '../../core/patterns/patterns.js';
import type { PageRequestOptions } from '../../pipeline/fetch.js';
import { fetchPage, renderResponse, toPageRequest } from '../../pipeline/fetch.js';
import type { Browser, BrowserOptions } from '../../runtime/net/browser.js';
import type { HttpClient } from '../../runtime/net/client.js';
import { HostQueue, type RateLimitStore } from '../../runtime/net/host-queue.js';
import type { NetworkOptions } from '../../runtime/net/options.js';
import type { BufferedResponse, StreamedResponse } from '../../runtime/net/response.js';
import type { Validators } from '../../runtime/net/validators.js';
import { loadPatterns } from '../../runtime/storage/patterns.js';
import type { ChainSettings } from '../filters/index.js';
import { DEFAULT_REQUESTS_PER_SECOND } from './options.js';

export interface PolitenessOptions {
  /** The maximum request rate to one host. */
  requestsPerSecond?: number;
  /** Set to false to ignore robots.txt. */
  robots?: boolean;
  /** Lowers the rate for a host while it responds with 429 or 503. */
  isAdaptive?: boolean;
}

interface LazyClientOptions
  extends PolitenessOptions,
    Pick<ChainSettings, 'patterns'>,
    Pick<BrowserOptions, 'browserPath'> {
  network: NetworkOptions;
  slots?: RateLimitStore;
}

/** A run's HTTP client, browser and site patterns. Each is loaded on first use. */
export class LazyHttpClient {
  readonly #options: LazyClientOptions;
  #client: Promise<HttpClient> | undefined;
  #browser: Promise<Browser> | undefined;
  #patterns: Patterns | false | undefined;

  constructor(options: LazyClientOptions) {
    this.#options = options;
  }

  get(): Promise<HttpClient> {
    const {
      network,
      slots: rateLimitStore,
      requestsPerSecond = DEFAULT_REQUESTS_PER_SECOND,
      robots = true,
      isAdaptive,
    } = this.#options;
    this.#client ??= import('../../runtime/net/client.js').then(
      ({ HttpClient }) =>
        new HttpClient({
          ...network,
          robots,
          queue: new HostQueue({ intervalMs: 1000 / requestsPerSecond, store: rateLimitStore, isAdaptive }),
        }),
    );
    return this.#client;
  }

  async fetchPage(url: string, request: PageRequestOptions = {}): Promise<BufferedResponse> {
    return fetchPage(url, await this.get(), { ...request, patterns: this.#getPatterns() });
  }

  /** Runs the scripts of a fetched page in Chromium. */
  async renderPage(response: BufferedResponse): Promise<BufferedResponse> {
    const { network, browserPath } = this.#options;
    this.#browser ??= import('../../runtime/net/browser.js').then(
      async ({ Browser }) => new Browser(await this.get(), { ...network, browserPath }),
    );
    return renderResponse(response, await this.#browser);
  }

  /** Requests an input that may be a page, a list or an archive. */
  async streamInput(url: string, ifChanged?: Validators): Promise<StreamedResponse> {
    return (await this.get()).stream(url, toPageRequest({ ifChanged, patterns: this.#getPatterns() }));
  }

  async close(): Promise<void> {
    (await this.#client?.catch(() => undefined))?.close();
    await (await this.#browser?.catch(() => undefined))?.close();
  }

  #getPatterns(): Patterns | false {
    const { patterns: directories = [] } = this.#options;
    this.#patterns ??= directories && loadPatterns(directories);
    return this.#patterns;
  }
}
