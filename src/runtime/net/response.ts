import { parseContentType } from '../../formats/http/content-type.js';
import type { Deadline } from './deadline.js';
import { NetworkError } from './errors.js';
import type { HeaderMap } from './options.js';
import type { RawResponse } from './transport.js';

export interface ResponseHead {
  /** The final URL after redirects, without credentials or fragment. */
  url: string;
  status: number;
  /**
   * Names are lower-case. If the body was compressed, `content-length` and `content-encoding` are removed.
   */
  headers: HeaderMap;
  /** The `Set-Cookie` headers, which cannot be joined into one value. */
  setCookies: string[];
  /** In lower case and without parameters, such as `text/html`. */
  mimeType?: string;
  charset?: string;
}

export interface StreamedResponse extends ResponseHead {
  /** Decompressed chunks. At `maxBytes` or the deadline, iteration throws after yielding all earlier data. */
  body: AsyncIterable<Uint8Array>;
  /** Releases the connection if `body` is never read. Exiting a loop over `body` also releases it. */
  close(): void;
}

export interface BufferedResponse extends ResponseHead {
  bytes: Uint8Array;
  /** With `partial`, the error that truncated `bytes`. */
  cutShort?: NetworkError;
}

export function createStreamedResponse(
  url: URL,
  response: RawResponse,
  deadline: Deadline,
  maxBytes: number,
): StreamedResponse {
  const close = () => {
    deadline.clear();
    response.discard();
  };
  async function* readBody(): AsyncIterable<Uint8Array> {
    const chunks = (async function* () {
      yield* response.body;
    })();
    let remainingBytes = maxBytes;
    try {
      while (true) {
        const { done, value } = await deadline.race(chunks.next());
        if (done) return;
        if (remainingBytes > 0)
          yield value.length > remainingBytes ? value.subarray(0, remainingBytes) : value;
        remainingBytes -= value.length;
        if (remainingBytes < 0) throw createBodyTooLargeError(url, maxBytes);
      }
    } catch (error) {
      throw deadline.toNetworkError(error, url);
    } finally {
      close();
      chunks.return().catch(() => {});
    }
  }
  const { status, headers, setCookies } = response;
  return {
    url: url.href,
    status,
    headers,
    setCookies,
    ...parseContentTypeHeader(headers),
    body: readBody(),
    close,
  };
}

/**
 * Reads the remaining body of `response`. With `partial`, the bytes received before a network error are
 * returned.
 */
export async function bufferResponse(response: StreamedResponse, partial = false): Promise<BufferedResponse> {
  const { body, close, ...head } = response;
  const chunks: Uint8Array[] = [];
  try {
    for await (const chunk of body) chunks.push(chunk);
    return { ...head, bytes: Buffer.concat(chunks) };
  } catch (error) {
    if (!partial || !(error instanceof NetworkError) || error.code === 'aborted') throw error;
    return { ...head, bytes: Buffer.concat(chunks), cutShort: error };
  }
}

export function createBodyTooLargeError(url: URL | string, maxBytes: number): NetworkError {
  const reason = `the body is over ${maxBytes} bytes; raise maxBytes (--max-bytes) to read it`;
  return new NetworkError('too_large', url, reason);
}

export function parseContentTypeHeader(headers: HeaderMap): Pick<ResponseHead, 'mimeType' | 'charset'> {
  const type = parseContentType(headers['content-type'] ?? '');
  return type ? { mimeType: type.essence, charset: type.params.get('charset') ?? undefined } : {};
}
