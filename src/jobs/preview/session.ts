import { toPageRequest } from '../../pipeline/fetch.js';
import type { HttpClient, RequestOptions } from '../../runtime/net/client.js';
import { NetworkError } from '../../runtime/net/errors.js';
import { DEFAULT_FETCH_LIMITS, resolveLimits } from '../../runtime/net/options.js';
import type { BufferedResponse, StreamedResponse } from '../../runtime/net/response.js';
import type { PreviewField } from './card.js';
import { PREVIEW_FIELDS } from './card.js';
import { PREVIEW_DEFAULTS } from './card-options.js';
import type { Draft, DraftRequest } from './draft.js';
import { draftPreview } from './draft.js';
import type { PreviewOptions } from './options.js';

/** One stalled image must not consume the time available to the others. */
const SUBRESOURCE_TIMEOUT_MS = 3000;
/** Manifests and oEmbed responses are a few kilobytes. */
const MAX_SUBRESOURCE_BYTES = 256_000;

/** The requests of one preview, which share its deadline. */
export class PreviewSession {
  readonly options: PreviewOptions;
  readonly fields: readonly PreviewField[];
  readonly maxBytes: number;
  /** Whether any request has timed out. */
  timedOut = false;
  readonly #client: HttpClient;
  readonly #deadlineMs: number;

  constructor(client: HttpClient, options: PreviewOptions) {
    const { timeout, maxBytes } = PREVIEW_DEFAULTS;
    const limits = resolveLimits(options, { ...DEFAULT_FETCH_LIMITS, timeout, maxBytes });
    this.options = options;
    this.fields = options.fields ?? PREVIEW_FIELDS;
    this.maxBytes = limits.maxBytes;
    this.#client = client;
    this.#deadlineMs = performance.now() + limits.timeout;
  }

  isRequested(field: PreviewField): boolean {
    return this.fields.includes(field);
  }

  createDraft(request: DraftRequest): Promise<Draft> {
    const { patterns, fields, descriptionLength } = this.options;
    const { draft = (input) => draftPreview(input, patterns) } = this.options;
    return draft({ fields, descriptionLength, maxBytes: this.maxBytes, ...request });
  }

  /** Requests the link itself. */
  streamUrl(url: string): Promise<StreamedResponse> {
    const { patterns, signal, maxRedirects, retries } = this.options;
    return this.#client.stream(
      url,
      toPageRequest({
        patterns,
        signal,
        maxRedirects,
        retries,
        // Only the body tells whether a 403 is a login page or a bot check.
        extraStatuses: [403],
        timeout: this.#remainingMs,
        maxBytes: this.maxBytes,
      }),
    );
  }

  /**
   * Requests a resource that the page references. A network error is returned, not thrown, because the
   * resource is optional.
   */
  async fetchSubresource(
    url: string,
    options: RequestOptions = {},
  ): Promise<BufferedResponse | NetworkError> {
    const timeout = Math.min(this.#remainingMs, SUBRESOURCE_TIMEOUT_MS);
    const { signal } = this.options;
    const request = {
      maxBytes: MAX_SUBRESOURCE_BYTES,
      ...options,
      signal,
      timeout,
      retries: 0,
      throttled: false,
    };
    const result =
      timeout > 0
        ? await this.#client.fetch(url, { ...request, partial: true }).catch(toRecoverableError)
        : new NetworkError('timeout', url, 'timed out');
    const error = result instanceof NetworkError ? result : result.cutShort;
    this.timedOut ||= error?.code === 'timeout';
    return result;
  }

  get #remainingMs(): number {
    return Math.max(0, this.#deadlineMs - performance.now());
  }
}

/** Returns a network error, and rethrows any other error, including the caller's abort. */
export function toRecoverableError(error: unknown): NetworkError {
  if (error instanceof NetworkError && error.code !== 'aborted') return error;
  throw error;
}
