import type { Document } from './tree.js';
import { findElement } from './walk.js';

/** Returns the URL against which the page's relative URLs resolve: its `<base>`, or else `url`. */
export function getBaseUrl(document: Document, url?: string): string | undefined {
  const baseElement = findElement(
    document.head,
    (element) => element.tag === 'base' && element.hasAttribute('href'),
  );
  const declared = baseElement && tryParseUrl(baseElement.attribute('href') as string, url);
  return declared && WEB_SCHEME.test(declared.protocol) ? declared.href : url;
}

/** Servers reject longer URLs, and a longer base URL would be copied into every link. */
const MAX_URL_LENGTH = 8192;

const WEB_SCHEME = /^https?:/;
/** Schemes that neither execute code nor read local files. */
const SAFE_SCHEME = /^(?:https?|ftps?|mailto|tel|sms|geo|magnet|ircs?|xmpp|gemini):/;

/** Most links are already in the URL parser's normal form, and matching is ten times cheaper than parsing. */
const NORMALIZED_ABSOLUTE_URL = /^https?:\/\/[a-z0-9.-]{1,200}\.[a-z]{2,20}\/[\w!#$%&()*+,./:;=?@~-]*$/;
const NORMALIZED_PATH = /^\/(?!\/)[\w!#$%&()*+,./:;=?@~-]*$/;
/** A fragment, or a path with no scheme that is relative to the base's directory or to one of its ancestors. */
const NORMALIZED_RELATIVE_URL = /^(?:#|(?:\.\.\/)*[\w-][\w.-]*(?:[/?#]|$))[\w!#$%&()*+,./:;=?@~-]*$/;
const PARENT_SEGMENT = '../';
const DOT_SEGMENT = /\/(?:\.|%2e)/i;

/**
 * Returns the absolute form of `href`, or `undefined` if it is malformed or unsafe to follow (`javascript:`,
 * `data:`, `file:`). Without an HTTP(S) `base`, a relative link stays relative.
 */
export function resolveUrl(href: string, base?: string): string | undefined {
  if (href.length > MAX_URL_LENGTH) return undefined;
  if (NORMALIZED_ABSOLUTE_URL.test(href) && !DOT_SEGMENT.test(href)) return href;
  const parsedBase = base === undefined ? undefined : parseBaseUrl(base);
  if (parsedBase && NORMALIZED_PATH.test(href) && !DOT_SEGMENT.test(href)) return parsedBase.origin + href;
  if (parsedBase && NORMALIZED_RELATIVE_URL.test(href)) {
    const joined = joinRelativeUrl(href, parsedBase);
    if (joined) return joined;
  }
  const url = tryParseUrl(href, parsedBase?.href);
  if (url) return SAFE_SCHEME.test(url.protocol) ? url.href : undefined;
  return parsedBase ? undefined : sanitizeRelativeUrl(href);
}

/** Returns `undefined` if `href` has a dot segment after its leading ones. */
function joinRelativeUrl(href: string, { origin, directory, withoutFragment }: BaseUrl): string | undefined {
  if (href[0] === '#') return withoutFragment + href;
  let start = 0;
  let directoryEnd = directory.length - 1;
  for (; href.startsWith(PARENT_SEGMENT, start); start += PARENT_SEGMENT.length)
    directoryEnd = directory.lastIndexOf('/', directoryEnd - 1);
  const path = href.slice(start);
  return DOT_SEGMENT.test(path) ? undefined : origin + directory.slice(0, directoryEnd + 1) + path;
}

function sanitizeRelativeUrl(href: string): string | undefined {
  // Browsers ignore these characters, so they could hide a scheme.
  const cleaned = href.replace(/\p{Cc}/gu, '').trim();
  if (cleaned.startsWith('//')) return tryParseUrl(`https:${cleaned}`)?.href;
  return cleaned && !/^[^/?#]*:/.test(cleaned) ? cleaned : undefined;
}

interface BaseUrl {
  href: string;
  origin: string;
  /** The path up to and including its last slash. */
  directory: string;
  withoutFragment: string;
}

/** All links in a page share one base URL, so the most recent one is cached. */
let cachedBase: { input: string; base: BaseUrl | undefined } | undefined;

function parseBaseUrl(input: string): BaseUrl | undefined {
  if (cachedBase?.input === input) return cachedBase.base;
  const url = input.length > MAX_URL_LENGTH ? undefined : tryParseUrl(input);
  let base: BaseUrl | undefined;
  if (url && WEB_SCHEME.test(url.protocol)) {
    // Credentials in the page's URL must not be copied to its links.
    url.username = url.password = '';
    const { href, origin, pathname } = url;
    const directory = pathname.slice(0, pathname.lastIndexOf('/') + 1);
    base = { href, origin, directory, withoutFragment: href.split('#', 1)[0] };
  }
  cachedBase = { input, base };
  return base;
}

function tryParseUrl(href: string, base?: string): URL | undefined {
  return URL.parse(href, base) ?? (base === undefined ? undefined : tryParseUrl(href));
}

/** Percent-decodes a URL's `fragment`. A malformed one is returned as it is. */
export function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
