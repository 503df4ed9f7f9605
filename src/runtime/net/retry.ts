import type { NetworkError } from './errors.js';
import type { RawResponse } from './transport.js';

/**
 * The maximum time for which `Retry-After` pauses a host's queue, so that one host cannot stall a run for
 * days.
 */
export const MAX_HOST_PAUSE_MS = 600_000;

const INITIAL_BACKOFF_MS = 250;
const RETRYABLE_STATUSES = new Set([408, 429, 502, 503, 504]);

export function hasRetryableStatus(response: RawResponse): boolean {
  return RETRYABLE_STATUSES.has(response.status);
}

/**
 * A reset is often only a keep-alive connection that the server closed while the request was being written.
 */
export function isConnectionReset(error: NetworkError): boolean {
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code;
  return code === 'ECONNRESET' || code === 'EPIPE';
}

/** Exponential backoff. The jitter prevents requests that failed together from retrying together. */
export function computeBackoffMs(attempt: number): number {
  return INITIAL_BACKOFF_MS * 2 ** attempt * (0.75 + Math.random() / 2);
}

/**
 * An HTTP date is compared with the response's `Date` header, because the server's clock may differ from the
 * local one.
 */
export function parseRetryAfterMs(response: RawResponse): number | undefined {
  const value = response.headers['retry-after']?.trim();
  if (!value || !hasRetryableStatus(response)) return undefined;
  const delayMs = Number.isNaN(Number(value))
    ? Date.parse(value) - (Date.parse(response.headers.date) || Date.now())
    : Number(value) * 1000;
  return Number.isNaN(delayMs) ? undefined : Math.max(delayMs, 0);
}
