import { setMaxListeners } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { CookieJar } from './cookie-jar.js';
import { Deadline } from './deadline.js';
import { NetworkError } from './errors.js';
import { AddressGuard } from './guard.js';
import { HeaderPolicy, normalizeHeaders, type RequestState } from './header-policy.js';
import { type RequestChain, sendHop } from './hop.js';
import type { HostQueue } from './host-queue.js';
import {
  DEFAULT_FETCH_LIMITS,
  type FetchLimits,
  type HeaderMap,
  type NetworkOptions,
  resolveLimits,
  scopeCredentials,
} from './options.js';
import { createProxyTransport } from './proxy.js';
import {
  isRedirectResponse,
  parseHttpUrl,
  redirectChangesToGet,
  resolveRedirectLocation,
  stripCredentialsAndFragment,
} from './redirects.js';
import {
  type BufferedResponse,
  bufferResponse,
  createBodyTooLargeError,
  createStreamedResponse,
  type StreamedResponse,
} from './response.js';
import { parseRetryAfterMs } from './retry.js';
import { MAX_ROBOTS_BYTES, RobotsPolicy } from './robots.js';
import { ConnectionPool, createDirectTransport } from './sockets.js';
import { createFetchTransport, type FetchFunction, type RawResponse, type Transport } from './transport.js';
import { buildConditionalHeaders, type Validators } from './validators.js';

export interface ClientOptions extends NetworkOptions {
  /** Replaces the network, for tests and replays. Host names are then neither resolved nor checked. */
  fetch?: FetchFunction;
  /** Rate-limits every request, redirect and retry. Time in the queue does not count against `timeout`. */
  queue?: HostQueue;
  /** Called for each request and redirect. A URL that it rejects fails with the code `address_refused`. */
  isUrlAllowed?: (url: string) => boolean;
}

export interface RequestOptions extends Partial<FetchLimits> {
  method?: string;
  body?: string | Uint8Array;
  /** Secret headers are dropped when a redirect leaves the origin. */
  headers?: HeaderMap;
  /**
   * Returns the headers for one URL, and is called again at each redirect. The user's headers take
   * precedence.
   */
  getSiteHeaders?: (url: string) => HeaderMap | undefined | Promise<HeaderMap | undefined>;
  /** Makes the request to `ifChanged.url` conditional. If the stored response is current, the status is 304. */
  ifChanged?: Validators;
  /** Returns the response for any status. By default, a status outside 2xx is an error. */
  anyStatus?: boolean;
  /** The statuses outside 2xx for which the response is returned. */
  extraStatuses?: readonly number[];
  /** `manual` returns a redirect response instead of following it. */
  redirect?: 'follow' | 'manual';
  /** `false` bypasses the queue and robots.txt, as is appropriate for a page's scripts and styles. */
  throttled?: boolean;
  /** Omits the client's login, cookies and secret headers, for every origin. */
  anonymous?: boolean;
  signal?: AbortSignal;
}

/** The project's only HTTP client. Every failure of a fetch is a `NetworkError`. */
export class HttpClient {
  readonly #closeController = new AbortController();
  readonly #limits: FetchLimits;
  readonly #identity: HeaderPolicy;
  readonly #connections: ConnectionPool;
  readonly #robots: RobotsPolicy;
  readonly #chain: RequestChain;
  readonly #isUrlAllowed: ClientOptions['isUrlAllowed'];

  constructor(options: ClientOptions = {}) {
    setMaxListeners(0, this.#closeController.signal);
    this.#limits = resolveLimits(options, DEFAULT_FETCH_LIMITS);
    this.#isUrlAllowed = options.isUrlAllowed;
    this.#identity = new HeaderPolicy(options);
    this.#connections = new ConnectionPool(options.ca);
    const guard = new AddressGuard(options.allow);
    const fetchRobotsTxt = (url: string) =>
      this.fetch(url, { throttled: false, partial: true, maxBytes: MAX_ROBOTS_BYTES });
    this.#robots = new RobotsPolicy(fetchRobotsTxt);
    this.#chain = {
      guard,
      transport: createTransport(options, this.#connections, guard),
      queue: options.queue,
      robots: options.robots ? this.#robots : undefined,
    };
  }

  /**
   * Fetches and buffers a response. With `partial`, reaching `maxBytes` or the deadline during the body
   * returns the bytes read so far.
   */
  async fetch(
    url: string | URL,
    options: RequestOptions & { partial?: boolean } = {},
  ): Promise<BufferedResponse> {
    const response = await this.stream(url, options);
    const { maxBytes } = resolveLimits(options, this.#limits);
    const hasBody = response.status !== 304 && options.method?.toUpperCase() !== 'HEAD';
    if (hasBody && !options.partial && Number(response.headers['content-length']) > maxBytes) {
      response.close();
      throw createBodyTooLargeError(response.url, maxBytes);
    }
    return bufferResponse(response, options.partial);
  }

  /** Resolves as soon as the headers arrive. The caller must read the response's `body` or `close` it. */
  async stream(target: string | URL, options: RequestOptions = {}): Promise<StreamedResponse> {
    const { timeout, maxBytes, maxRedirects, retries } = resolveLimits(options, this.#limits);
    const state: RequestState = {
      initialUrl: parseHttpUrl(target),
      headers: normalizeHeaders(options.headers),
      cookies: new CookieJar(),
      anonymous: options.anonymous,
    };
    if (options.signal) setMaxListeners(0, options.signal);
    const deadline = new Deadline(timeout, [options.signal ?? [], this.#closeController.signal].flat());
    const chain =
      options.throttled === false ? { ...this.#chain, queue: undefined, robots: undefined } : this.#chain;
    let url = stripCredentialsAndFragment(state.initialUrl);
    let method = options.method?.toUpperCase() ?? 'GET';
    let body = options.body;
    try {
      for (let redirectCount = 0; ; redirectCount++) {
        this.assertUrlAllowed(url.href);
        const siteHeaders = await options.getSiteHeaders?.(url.href);
        const conditionalHeaders = buildConditionalHeaders(url, options.ifChanged);
        const headers = {
          ...conditionalHeaders,
          ...(await this.#identity.buildHeaders(url, state, siteHeaders)),
        };
        const request = { method, headers, body, signal: deadline.signal };
        const response = await sendHop(chain, url, request, deadline, retries);
        this.#identity.storeCookies(url, state, response.setCookies);
        if (isFinalResponse(response, options) || (conditionalHeaders && response.status === 304))
          return createStreamedResponse(url, response, deadline, maxBytes);

        response.discard();
        if (!isRedirectResponse(response)) throw createStatusError(url, response);
        if (redirectCount >= maxRedirects) {
          throw new NetworkError(
            'too_many_redirects',
            state.initialUrl,
            `it redirects more than ${maxRedirects} times`,
          );
        }
        if (redirectChangesToGet(response.status, method)) {
          [method, body] = ['GET', undefined];
          delete state.headers['content-type'];
        }
        url = resolveRedirectLocation(response, url);
      }
    } catch (error) {
      deadline.clear();
      throw deadline.signal.aborted ? deadline.toNetworkError(error, url) : error;
    }
  }

  assertUrlAllowed(url: string): void {
    if (this.#isUrlAllowed?.(url) === false) throw new NetworkError('address_refused', url, 'URL blocked');
  }

  /** Returns the `Sitemap` values of the robots.txt of `origin`, which is downloaded at most once. */
  listSitemaps(origin: string): Promise<string[]> {
    return this.#robots.listSitemaps(origin);
  }

  /** Cancels the requests in flight and closes every socket. */
  close(): void {
    this.#closeController.abort();
    this.#connections.close();
  }
}

/**
 * Runs `callback` with a client for a job that starts at the user-supplied `url`. Credentials are sent to
 * that URL's origin, cookies persist for the job, and all sockets are closed when it ends. If
 * `options.client` is set, it is used unchanged.
 */
export async function withClient<T>(
  url: string,
  options: ClientOptions & { client?: HttpClient },
  callback: (client: HttpClient) => Promise<T>,
): Promise<T> {
  if (options.client) return callback(options.client);
  const client = new HttpClient({
    ...scopeCredentials([parseHttpUrl(url).href], options),
    keepCookies: options.keepCookies ?? true,
  });
  try {
    return await callback(client);
  } finally {
    client.close();
  }
}

function createTransport(
  { fetch, proxy }: ClientOptions,
  connections: ConnectionPool,
  guard: AddressGuard,
): Transport {
  if (fetch) return createFetchTransport(fetch);
  return proxy
    ? createProxyTransport(connections, guard, String(proxy))
    : createDirectTransport(connections, guard);
}

function isFinalResponse(
  response: RawResponse,
  { anyStatus, extraStatuses = [], redirect }: RequestOptions,
): boolean {
  if (isRedirectResponse(response)) return redirect === 'manual';
  return anyStatus || response.status < 300 || extraStatuses.includes(response.status);
}

function createStatusError(url: URL, response: RawResponse): NetworkError {
  const { status } = response;
  const reason = `the server responded with ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return new NetworkError('http_status', url, reason, { status, retryAfter: parseRetryAfterMs(response) });
}
