import { signal } from '@preact/signals';

/** Exists only in memory. It is never stored or added to a URL. */
export const apiKey = signal('');

/** An error response of the server, or `unreachable` if there was no response. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly code: string;
  /** The remote site's status, if `code` is `http_status`. */
  readonly httpStatus?: number;

  constructor({ code, message, httpStatus }: { code: string; message: string; httpStatus?: number }) {
    super(message);
    this.code = code;
    this.httpStatus = httpStatus;
  }
}

interface ApiRequest {
  /** Makes the request a POST. A `Blob` is sent unchanged, and any other object as JSON. */
  body?: object;
  signal?: AbortSignal;
}

/** `path` is relative, so the page also works under a proxy's prefix. */
export async function callApi<Result>(path: string, request?: ApiRequest): Promise<Result> {
  return (await fetchApi(path, request)).json();
}

/** Like `callApi`, for a caller that also reads the response's headers. */
export async function fetchApi(path: string, { body, signal }: ApiRequest = {}): Promise<Response> {
  const key = apiKey.peek().trim();
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  const blob =
    body && (body instanceof Blob ? body : new Blob([JSON.stringify(body)], { type: 'application/json' }));
  const response = await fetch(path, { method: body ? 'POST' : 'GET', headers, body: blob, signal }).catch(
    (error: Error) => {
      throw new ApiError({ code: 'unreachable', message: error.message });
    },
  );
  if (response.ok) return response;
  const errorBody = await response.json().catch(() => undefined);
  // A response without an error body comes from a reverse proxy.
  const code = response.status === 413 ? 'body_too_large' : 'unreachable';
  throw new ApiError(errorBody?.error ?? { code, message: `The server returned HTTP ${response.status}` });
}
