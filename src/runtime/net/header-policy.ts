import { validateHeaderName, validateHeaderValue } from 'node:http';
import manifest from '../../../package.json' with { type: 'json' };
import { createOptionError } from '../../core/errors.js';
import { parseCookieFile } from './cookie-file.js';
import { CookieJar, mergeCookies } from './cookie-jar.js';
import { redactCredentials } from './errors.js';
import {
  formatBasicAuthorization,
  getUrlCredentials,
  type HeaderMap,
  isWebUrl,
  type NetworkOptions,
} from './options.js';

const DEFAULT_HEADERS: HeaderMap = {
  'user-agent': `Mozilla/5.0 (compatible; Unhusk/${manifest.version})`,
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
};

/** Any other header is treated as secret, because it may be an API key under an unknown name. */
const PUBLIC_HEADER =
  /^(accept(-language)?|cache-control|content-type|dnt|from|if-[a-z-]+|pragma|range|referer|sec-gpc|user-agent)$/;
/** Connection-level headers. They are dropped, although intercepted browser requests include them. */
const TRANSPORT_HEADER =
  /^(:|(connection|content-length|expect|keep-alive|proxy-.*|transfer-encoding|upgrade)$)/;
const COOKIE_PAIRS = /^[^\s=#[{]+=[^\t\r\n]*$/;

/** The state that one fetch carries across its redirects. */
export interface RequestState {
  /** The URL originally requested, including any credentials. */
  initialUrl: URL;
  headers: HeaderMap;
  cookies: CookieJar;
  anonymous?: boolean;
}

/**
 * Decides which headers are sent to each URL. Most URLs that a client fetches come from untrusted pages and
 * feeds, so secrets are sent only to origins that were configured in advance.
 */
export class HeaderPolicy {
  readonly #headers: HeaderMap;
  readonly #credentialOrigins: Set<string>;
  readonly #cookies: CookieJar;
  readonly #keepCookies: boolean;

  constructor({ headers, userAgent, login, cookies = '', credentialOrigins, keepCookies }: NetworkOptions) {
    const isCookiePairs = COOKIE_PAIRS.test(cookies.trim());
    const userHeaders = normalizeHeaders(headers);
    this.#headers = normalizeHeaders({
      ...userHeaders,
      'user-agent': userAgent ?? userHeaders['user-agent'],
      authorization: formatBasicAuthorization(login) ?? userHeaders.authorization,
      cookie: mergeCookies([userHeaders.cookie, isCookiePairs ? cookies : undefined]) || undefined,
    });
    this.#cookies = new CookieJar(isCookiePairs ? [] : parseCookieFile(cookies));
    this.#keepCookies = keepCookies ?? false;
    this.#credentialOrigins = new Set(credentialOrigins?.map(String).flatMap(getCredentialOrigins));

    const secretHeader = Object.keys(this.#headers).find((name) => !PUBLIC_HEADER.test(name));
    if (secretHeader && this.#credentialOrigins.size === 0) {
      throw createOptionError(
        `Name the sites that may be sent the ${secretHeader} header in credentialOrigins (--credential-origin)`,
      );
    }
  }

  /**
   * In increasing precedence: `DEFAULT_HEADERS`, `siteHeaders`, the client's options, the request's headers.
   */
  async buildHeaders(url: URL, state: RequestState, siteHeaders?: HeaderMap): Promise<HeaderMap> {
    const isInitialOrigin = getCredentialOrigins(state.initialUrl.href).includes(url.origin);
    const layers = [
      DEFAULT_HEADERS,
      normalizeHeaders(siteHeaders),
      this.#credentialOrigins.has(url.origin) && !state.anonymous
        ? this.#headers
        : pickPublicHeaders(this.#headers),
      isInitialOrigin ? state.headers : pickPublicHeaders(state.headers),
    ];
    const headers: HeaderMap = Object.assign({}, ...layers);
    const authorization = formatBasicAuthorization(
      isInitialOrigin ? getUrlCredentials(state.initialUrl) : undefined,
    );
    if (authorization) headers.authorization = authorization;
    const cookie = mergeCookies([
      layers[1].cookie,
      layers[2].cookie,
      state.anonymous ? undefined : await this.#cookies.getCookieHeader(url),
      layers[3].cookie,
      await state.cookies.getCookieHeader(url),
    ]);
    if (cookie) headers.cookie = cookie;
    return headers;
  }

  /** A client may serve many callers, so by default cookies are not shared between fetches. */
  storeCookies(url: URL, state: RequestState, setCookies: string[]): void {
    (this.#keepCookies ? this.#cookies : state.cookies).add(url, setCookies);
  }
}

/** Whether a client with these options sends a login, cookies or a secret header to any site. */
export function hasCredentials({ login, cookies, headers = {} }: NetworkOptions): boolean {
  return (
    Boolean(login || cookies) || Object.keys(headers).some((name) => !PUBLIC_HEADER.test(name.toLowerCase()))
  );
}

export function normalizeHeaders(headers: Partial<HeaderMap> = {}): HeaderMap {
  const normalized: HeaderMap = {};
  for (const [name, value] of Object.entries(headers)) {
    if (value === undefined || TRANSPORT_HEADER.test(name.toLowerCase())) continue;
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw createOptionError(
        `Cannot send the header ${JSON.stringify(name)}: it contains a character that HTTP forbids`,
      );
    }
    normalized[name.toLowerCase()] = String(value);
  }
  return normalized;
}

function pickPublicHeaders(headers: HeaderMap): HeaderMap {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => PUBLIC_HEADER.test(name)));
}

/**
 * Returns the origin of `url` and, on the default port, its HTTPS equivalent, because most sites redirect
 * there. An HTTPS origin never includes HTTP.
 */
function getCredentialOrigins(url: string): string[] {
  if (!isWebUrl(url)) {
    throw createOptionError(
      `Cannot send credentials to "${redactCredentials(url)}": write the origin as https://HOST`,
    );
  }
  const { origin, port, hostname } = new URL(url);
  return port ? [origin] : [origin, `https://${hostname}`];
}
