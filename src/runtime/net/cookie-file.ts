import { isIPv6 } from 'node:net';
import { createOptionError } from '../../core/errors.js';

/** A `Set-Cookie` header, and the `url` of the response that would have sent it. */
export interface SetCookie {
  header: string;
  url: string;
}

interface SavedCookie {
  name: string;
  value: string;
  domain: string;
  includeSubdomains: boolean;
  path: string;
  secure: boolean;
  /** Unix time. Zero or less means a session cookie. */
  expiresSeconds: number;
}

const NETSCAPE_LINE =
  /^(?:#HttpOnly_)?(\S+)\t(TRUE|FALSE)\t(\S+)\t(TRUE|FALSE)\t(-?[\d.]*)\t([^\t]*)(?:\t(.*))?$/i;

/** A cookie, or why it cannot be read. Cookies are secret, so a reason contains only its position. */
type ParsedCookie = SavedCookie | string;

/**
 * Parses a Netscape `cookies.txt`, or the JSON that browser extensions and Playwright export. Invalid cookies
 * are skipped with a process warning, unless there are no others.
 */
export function parseCookieFile(text: string): SetCookie[] {
  const parsed = /^\s*(?:\{|\[(?![\da-f]*:))/i.test(text)
    ? parseJsonCookies(text)
    : parseNetscapeCookies(text);
  const reasons = parsed.filter((cookie) => typeof cookie === 'string');
  if (reasons.length > 0) {
    if (reasons.length === parsed.length) throw createOptionError(reasons[0]);
    process.emitWarning(
      `Skipped ${reasons.length} of ${parsed.length} cookies. ${reasons[0]}`,
      'UnhuskWarning',
    );
  }
  return parsed
    .filter((cookie) => typeof cookie !== 'string')
    .filter(({ expiresSeconds }) => !(expiresSeconds > 0) || expiresSeconds * 1000 > Date.now())
    .map(toSetCookie);
}

function toSetCookie({ name, value, domain, includeSubdomains, path, secure }: SavedCookie): SetCookie {
  // Header values are byte strings, with one character per byte.
  const pair = Buffer.from(`${name}=${value}`).toString('latin1');
  const host = toHost(domain);
  // The jar rejects a Domain attribute for an IP address or a single-label host, neither of which has
  // subdomains.
  const hasDomainAttribute = includeSubdomains && /\.\D[^.]*$/.test(host);
  return {
    header: `${pair}; Path=${path}${hasDomainAttribute ? `; Domain=${host}` : ''}${secure ? '; Secure' : ''}`,
    url: `https://${host}/`,
  };
}

/** curl writes an IPv6 address without brackets, and wget adds the port. */
function toHost(domain: string): string {
  const host = domain.replace(/^\./, '');
  return isIPv6(host) ? `[${host}]` : host.replace(/:\d+$/, '');
}

function validateCookie(cookie: SavedCookie, position: string): ParsedCookie {
  if (/[\p{Cc};]/u.test(cookie.name + cookie.value))
    return `Cannot send ${position}: it contains a semicolon or a control character`;
  return URL.canParse(`https://${toHost(cookie.domain)}/`)
    ? cookie
    : `Cannot send ${position}: its domain is not a host name`;
}

function parseNetscapeCookies(text: string): ParsedCookie[] {
  return text.split(/\r\n?|\n/).flatMap((untrimmed, index) => {
    const line = untrimmed.trim();
    if (line === '' || /^#(?!HttpOnly_)/i.test(line)) return [];
    // Pasting through a terminal or a chat converts tabs to spaces.
    const columns = line.split(line.includes('\t') ? '\t' : / +/);
    const fields = NETSCAPE_LINE.exec(columns.map((column) => column.trim()).join('\t'));
    const position = `line ${index + 1} of the cookies`;
    if (!fields) {
      return (
        `Cannot read ${position}: a Netscape cookie file has domain, TRUE or FALSE, ` +
        'path, TRUE or FALSE, expiry, name and value, with tabs between them'
      );
    }
    const [, domain, subdomains, path, secure, expires, name, value = ''] = fields;
    const isTrue = (flag: string) => flag.toUpperCase() === 'TRUE';
    const cookie = {
      name,
      value,
      domain,
      path,
      includeSubdomains: isTrue(subdomains),
      secure: isTrue(secure),
      expiresSeconds: +expires,
    };
    return validateCookie(cookie, position);
  });
}

function parseJsonCookies(text: string): ParsedCookie[] {
  let list: unknown;
  try {
    const parsed = JSON.parse(text.trim());
    list = parsed.cookies ?? parsed;
  } catch {
    throw createOptionError('Cannot read the cookies: the JSON is not valid');
  }
  if (!Array.isArray(list))
    throw createOptionError('Cannot read the cookies: the JSON must be a list of cookies');
  return list.map((cookie, index) => {
    if (![cookie?.name, cookie?.value, cookie?.domain].every((field) => typeof field === 'string')) {
      return `Cannot read cookie ${index + 1}: it needs a name, a value and a domain`;
    }
    const saved = {
      name: cookie.name,
      value: cookie.value,
      domain: cookie.domain,
      includeSubdomains: cookie.hostOnly === undefined ? cookie.domain.startsWith('.') : !cookie.hostOnly,
      path: cookie.path ?? '/',
      secure: cookie.secure === true,
      expiresSeconds: Number(cookie.expirationDate ?? cookie.expires),
    };
    return validateCookie(saved, `cookie ${index + 1}`);
  });
}
