import type { HttpClient } from '../../../runtime/net/client.js';
import { MAX_TIMER_DELAY_MS } from '../../../runtime/net/deadline.js';
import type { StreamedResponse } from '../../../runtime/net/response.js';

/**
 * Streams a file of any size. The consumer sets the read rate, so `idleTimeoutMs` limits each wait for data
 * instead of the total duration.
 */
export async function streamLargeFile(
  client: HttpClient,
  url: string,
  idleTimeoutMs: number,
): Promise<StreamedResponse> {
  const idleController = new AbortController();
  async function withIdleTimeout<T>(promise: Promise<T>): Promise<T> {
    const abortOnTimeout = () => idleController.abort(new DOMException('No data received', 'TimeoutError'));
    const timer = setTimeout(abortOnTimeout, Math.min(idleTimeoutMs, MAX_TIMER_DELAY_MS));
    return promise.finally(() => clearTimeout(timer));
  }
  const limits = {
    timeout: MAX_TIMER_DELAY_MS,
    maxBytes: Number.POSITIVE_INFINITY,
    signal: idleController.signal,
  };
  const response = await withIdleTimeout(client.stream(url, limits));
  async function* readChunks(): AsyncIterable<Uint8Array> {
    const iterator = response.body[Symbol.asyncIterator]();
    try {
      while (true) {
        const { done, value } = await withIdleTimeout(iterator.next());
        if (done) return;
        yield value;
      }
    } finally {
      response.close();
    }
  }
  return { ...response, body: readChunks() };
}
