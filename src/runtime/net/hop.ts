import type { Deadline } from './deadline.js';
import type { AddressGuard } from './guard.js';
import type { HostQueue } from './host-queue.js';
import {
  computeBackoffMs,
  hasRetryableStatus,
  isConnectionReset,
  MAX_HOST_PAUSE_MS,
  parseRetryAfterMs,
} from './retry.js';
import type { RobotsPolicy } from './robots.js';
import type { RawRequest, RawResponse, Transport } from './transport.js';

/** The stages that an outgoing request passes through, in order. */
export interface RequestChain {
  guard: AddressGuard;
  robots?: RobotsPolicy;
  queue?: HostQueue;
  transport: Transport;
}

/**
 * Requests one URL, with retries but without following redirects. The response holds its queue permit until
 * it is discarded.
 */
export async function sendHop(
  { guard, robots, queue, transport }: RequestChain,
  url: URL,
  request: RawRequest,
  deadline: Deadline,
  retries: number,
): Promise<RawResponse> {
  const isIdempotent = request.method === 'GET' || request.method === 'HEAD';
  deadline.signal.throwIfAborted();
  guard.assertLiteralAllowed(url);
  const intervalMs = robots && (await deadline.pauseDuring(robots.checkUrl(url)));
  for (let attempt = 0; ; attempt++) {
    const release =
      queue && (await deadline.pauseDuring(queue.acquire(url, { signal: deadline.signal, intervalMs })));
    let response: RawResponse | undefined;
    let delayMs = computeBackoffMs(attempt);
    const canRetry = () => isIdempotent && attempt < retries && delayMs < deadline.remainingMs;
    const discard = () => {
      response?.discard();
      release?.();
    };
    try {
      response = await deadline.race(transport(url, request));
      await queue?.recordStatus(url, response.status);
      const retryAfterMs = parseRetryAfterMs(response);
      if (retryAfterMs !== undefined) {
        await queue?.pause(url, retryAfterMs);
        // The queue enforces the pause itself, and that time does not count against the deadline.
        delayMs = queue && retryAfterMs <= MAX_HOST_PAUSE_MS ? 0 : retryAfterMs;
      }
      if (!hasRetryableStatus(response) || !canRetry()) return { ...response, discard };
    } catch (error) {
      const networkError = deadline.toNetworkError(error, url);
      if (!isConnectionReset(networkError) || !canRetry()) {
        discard();
        throw networkError;
      }
    }
    discard();
    await deadline.sleep(delayMs);
  }
}
