import {
  request as createRequest,
  type IncomingMessage,
  type RequestOptions,
  validateHeaderValue,
} from 'node:http';
import { mergeContentTypes } from '../../formats/http/content-type.js';
import { ACCEPTED_ENCODINGS, decompressStream } from './compression.js';
import type { HeaderMap } from './options.js';

export interface RawRequest {
  method: string;
  headers: HeaderMap;
  body?: string | Uint8Array;
  signal: AbortSignal;
}

export interface RawResponse {
  status: number;
  headers: HeaderMap;
  setCookies: string[];
  /** Already decompressed. */
  body: AsyncIterable<Uint8Array> | Uint8Array[];
  discard(): void;
}

/** Sends one request, without redirects or retries. */
export type Transport = (url: URL, request: RawRequest) => Promise<RawResponse>;

/** The subset of the standard `fetch` signature that the client uses. */
export type FetchFunction = (
  url: string,
  init: RawRequest & { redirect: 'manual' },
) => Promise<Response> | Response;

export function createFetchTransport(fetch: FetchFunction): Transport {
  return async (url, request) => {
    const { status, headers, body } = await fetch(url.href, { ...request, redirect: 'manual' });
    return {
      status,
      headers: Object.fromEntries([...headers].filter(([name]) => name !== 'set-cookie')),
      setCookies: headers.getSetCookie(),
      body: body ?? [],
      discard: () => void body?.cancel().catch(() => {}),
    };
  };
}

/** Long cookies and security policies exceed Node's 16 KB default on real sites. This is Chromium's limit. */
const MAX_HEADER_BYTES = 256 * 1024;
const CONTROL_CHARACTER = /[^\t\x20-\x7e\x80-\xff]/g;

/** Sends `request` for `url` over the connection that `route` describes. */
export function dispatchRequest(url: URL, request: RawRequest, route: RequestOptions): Promise<RawResponse> {
  return new Promise((resolve, reject) => {
    const outgoing = createRequest({
      path: url.pathname + url.search,
      ...route,
      method: request.method,
      headers: buildWireHeaders(url, request),
      signal: request.signal,
      maxHeaderSize: MAX_HEADER_BYTES,
      // Accepts what browsers do: folded headers, bare line feeds, padded lengths and control characters.
      insecureHTTPParser: true,
    });
    let incoming: IncomingMessage | undefined;
    outgoing.on('response', (response) => {
      incoming = response;
      // With two framings, a proxy may have seen another end of this response, and so another next response.
      if (response.headers['transfer-encoding'] && response.headers['content-length'])
        outgoing.shouldKeepAlive = false;
      resolve(toRawResponse(url, response));
    });
    outgoing.on('error', (error) => {
      reject(error);
      // Node would take a reset for the end of a body that has no length.
      if (!incoming?.complete) incoming?.destroy(error);
    });
    outgoing.on('close', () => reject(new Error('the connection was closed without a response')));
    outgoing.end(request.body);
  });
}

function buildWireHeaders(url: URL, { headers, body }: RawRequest): HeaderMap {
  // `insecureHTTPParser` also turns off Node's own check of request headers.
  for (const [name, value] of Object.entries(headers)) validateHeaderValue(name, value);
  return {
    host: url.host,
    ...headers,
    // A range refers to the compressed bytes, and a slice of those cannot be decompressed.
    'accept-encoding': headers.range ? 'identity' : ACCEPTED_ENCODINGS,
    // Node sends the body of a GET or DELETE without a length.
    ...(body !== undefined && { 'content-length': String(Buffer.byteLength(body)) }),
  };
}

function toRawResponse(url: URL, response: IncomingMessage): RawResponse {
  // Prevents an unhandled error event. A reader still receives errors through its iterator.
  response.on('error', () => {});
  const { 'set-cookie': setCookies = [], 'content-encoding': encodings, ...rest } = response.headersDistinct;
  // The returned headers describe the decoded body.
  if (encodings || rest['transfer-encoding']) delete rest['content-length'];
  const headers = Object.entries(rest).map(([name, values = []]) => [
    name,
    mergeHeaderValues(name, values).replace(CONTROL_CHARACTER, ' ').trim(),
  ]);
  return {
    status: response.statusCode as number,
    headers: Object.fromEntries(headers),
    // Browsers ignore a cookie with a control character.
    setCookies: setCookies.filter((cookie) => cookie.search(CONTROL_CHARACTER) < 0),
    body: encodings ? decompressStream(response, String(encodings), url) : response,
    // Draining a response that has arrived in full keeps its connection open.
    discard: () => void (response.complete ? response.resume() : response.destroy()),
  };
}

function mergeHeaderValues(name: string, values: string[]): string {
  if (name === 'content-type') return mergeContentTypes(values);
  return name === 'location' || name === 'refresh' ? values[values.length - 1] : values.join(', ');
}
