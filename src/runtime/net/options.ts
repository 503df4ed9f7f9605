import { createOptionError } from '../../core/errors.js';
// This module has no heavy imports, so that the CLI can load it at start-up.

export type HeaderMap = Record<string, string>;

/** Node's limit for request headers. It also applies to a URL in a body, which the main thread parses too. */
export const MAX_URL_LENGTH = 16_384;

export interface FetchLimits {
  /** The timeout for an entire fetch, including redirects, retries and the body, in milliseconds. */
  timeout: number;
  /** The maximum body size, measured after decompression. */
  maxBytes: number;
  maxRedirects: number;
  /** The maximum number of retries after a connection reset or a retryable status. */
  retries: number;
}

export const DEFAULT_FETCH_LIMITS: FetchLimits = {
  timeout: 30_000,
  maxBytes: 50_000_000,
  maxRedirects: 10,
  retries: 2,
};

/** Plain data, so that it can be sent to a worker or read from a config file. */
export interface NetworkOptions extends Partial<FetchLimits> {
  /** Private hosts and ranges that may be fetched: `wiki.corp`, `*.corp`, `localhost:8080`, `10.0.0.0/8`. */
  allow?: readonly string[];
  /** The origins (or URLs on them) that receive `login`, `name=value` cookies and secret `headers`. */
  credentialOrigins?: readonly (string | URL)[];
  /** All but a few well-known headers, such as `Accept-Language`, count as secret. */
  headers?: HeaderMap;
  userAgent?: string;
  /** HTTP Basic login, as `user:password`. */
  login?: string;
  /** The text of a Netscape or JSON cookie file, or `name=value; name=value`. */
  cookies?: string;
  /** Keeps the cookies that sites set for the client's lifetime, rather than for one redirect chain. */
  keepCookies?: boolean;
  /** The URL of an HTTP or HTTPS proxy, including any credentials. */
  proxy?: string | URL;
  /** PEM certificates to trust in addition to Node's root certificates. */
  ca?: string;
  /** Rejects URLs that robots.txt disallows, and applies its `Crawl-delay` to the client's queue. */
  robots?: boolean;
}

export function resolveLimits<Name extends string>(
  options: NoInfer<Partial<Record<Name, number>>>,
  defaults: Record<Name, number>,
): Record<Name, number> {
  const limits = { ...defaults };
  for (const name of Object.keys(limits) as Name[]) {
    const value = options[name] ?? defaults[name];
    if (typeof value !== 'number' || !(value >= 0)) {
      throw createOptionError(`${name} must be a number of 0 or more, not ${value}`);
    }
    limits[name] = value;
  }
  return limits;
}

export function isWebUrl(text: string): boolean {
  return /^https?:$/.test(URL.parse(text)?.protocol ?? '');
}

/** Header values have one character per byte, and browsers percent-encode those bytes without decoding them. */
export function escapeHeaderUrl(value: string): string {
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

export function getPort(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

/** Returns the percent-decoded `user:password` of a URL. */
export function getUrlCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  // Unlike decodeURIComponent, this leaves an unescaped % in a password unchanged.
  return `${username}:${password}`.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
}

export function hasUrlCredentials(url: string): boolean {
  const parsedUrl = URL.parse(url);
  return parsedUrl !== null && getUrlCredentials(parsedUrl) !== undefined;
}

export function formatBasicAuthorization(login: string | undefined): string | undefined {
  return login && `Basic ${Buffer.from(login.includes(':') ? login : `${login}:`).toString('base64')}`;
}

/**
 * Sets `credentialOrigins` to the origins of the user-supplied `urls`, unless `options` already has it. If
 * there is exactly one URL, its credentials also apply to the other pages of its origin.
 */
export function scopeCredentials<Options extends NetworkOptions>(
  urls: readonly string[],
  options: Options,
): Options {
  if (options.credentialOrigins) return options;
  const webUrls = urls.filter(isWebUrl).map((url) => new URL(url));
  return {
    ...options,
    credentialOrigins: webUrls.map((url) => url.origin),
    login: options.login ?? (webUrls.length === 1 ? getUrlCredentials(webUrls[0]) : undefined),
  };
}
