import { type NetworkErrorCode, UnhuskError } from '../../core/errors.js';

interface NetworkErrorDetails extends ErrorOptions {
  status?: number;
  retryAfter?: number;
}

export class NetworkError extends UnhuskError {
  override name = 'NetworkError';
  declare readonly code: NetworkErrorCode;
  /** The URL that failed, which may be the target of a redirect. It contains no credentials. */
  readonly url: string;
  /** The HTTP status, when `code` is `http_status`. */
  readonly status?: number;
  /** The delay that the server's `Retry-After` header requested, in milliseconds. */
  readonly retryAfter?: number;

  constructor(code: NetworkErrorCode, url: URL | string, reason: string, details: NetworkErrorDetails = {}) {
    const redactedUrl = redactCredentials(url);
    super(code, `Cannot fetch ${redactedUrl}: ${reason}`, details);
    this.url = redactedUrl;
    this.status = details.status;
    this.retryAfter = details.retryAfter;
  }
}

/**
 * Removes the credentials from `url`, for messages and logs. The user name is removed too, because it is
 * often a token.
 */
export function redactCredentials(url: URL | string): string {
  const text = String(url);
  if (!text.includes('@')) return text;
  // In an invalid URL the password may contain a slash, so everything up to the last @ is removed.
  return text.replace(URL.canParse(text) ? /^(\s*(?:[\w+.-]+:\/\/)?)[^/?#]*@/ : /^([^/]*\/\/)?.*@/s, '$1');
}

const KNOWN_CAUSES: [RegExp, NetworkErrorCode, string][] = [
  [/^(ENOTFOUND|EAI_)/, 'host_not_found', 'the host name was not found'],
  [/^ETIMEDOUT/, 'timeout', 'the server did not accept a connection in time'],
  [/^ECONNREFUSED/, 'connection_failed', 'the connection was refused'],
  [/^(ECONNRESET|EPIPE)/, 'connection_failed', 'the connection was closed unexpectedly'],
  [/CERT|TLS|SSL|SIGNATURE|^EPROTO$/, 'tls_failed', 'a trusted TLS connection could not be established'],
  [/^(Z_|ERR__ERROR_|ERR_BROTLI|ZSTD_)/, 'bad_response', 'the compressed body is corrupt'],
  [/^HPE_/, 'bad_response', 'the response is not valid HTTP'],
  [/^ERR_(INVALID_(HTTP_TOKEN|CHAR|ARG)|UNESCAPED)/, 'bad_request', 'the request is not valid'],
];

/** The rest of an OpenSSL message is a thread ID, an error number and a source file. */
const OPENSSL_REASON = /:SSL routines:[^:]*:([^:]+)/;

/**
 * Converts an error from a socket, a decompressor or an abort signal to a `NetworkError` with a user-facing
 * message.
 */
export function toNetworkError(cause: unknown, url: URL): NetworkError {
  if (cause instanceof NetworkError) return cause;
  const error: NodeJS.ErrnoException = cause instanceof Error ? cause : new Error(String(cause));
  const key = error.code ?? error.name;
  const known = KNOWN_CAUSES.find(([pattern]) => pattern.test(key));
  const detail = OPENSSL_REASON.exec(error.message)?.[1] ?? (error.message.trim() || key);
  return known
    ? new NetworkError(known[1], url, `${known[2]} (${detail})`, { cause })
    : new NetworkError('connection_failed', url, detail, { cause });
}
