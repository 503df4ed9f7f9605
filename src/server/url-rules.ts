import { UnhuskError } from '../core/errors.js';
import type { ResolvedSettings } from './settings.js';

/** The parts of `https://example.com:8080/news/`. Each is optional. */
const ALLOWED_URL_PARTS = /^(?:([a-z]+:)\/\/)?([^/?]*?)(?::(\d+))?([/?].*)?$/;

/** Applies `allowedUrls` or, if that is empty, `blockedUrls`. */
export function isUrlBlocked(
  url: string,
  { fullTextRss: { allowedUrls, blockedUrls } }: ResolvedSettings,
): boolean {
  if (allowedUrls.length === 0)
    return blockedUrls.some((substring) => url.toLowerCase().includes(substring.toLowerCase()));
  const parsedUrl = URL.parse(url);
  return !parsedUrl || !allowedUrls.some((entry) => matchesAllowedUrl(parsedUrl, entry));
}

export function assertNotBlocked(url: string, settings: ResolvedSettings): void {
  if (isUrlBlocked(url, settings)) throw new UnhuskError('forbidden', 'URL blocked');
}

/** Compares part by part, because a client can put any substring in the query or subdomain of its own site. */
function matchesAllowedUrl(url: URL, entry: string): boolean {
  const [, protocol, host, port, path = ''] = ALLOWED_URL_PARTS.exec(entry.trim().toLowerCase()) ?? [];
  const target = `${url.pathname}${url.search}`.toLowerCase();
  const [encodedPath, hostname] = [
    encodePath(path),
    URL.parse(`http://${host.replace(/^\./, '')}`)?.hostname,
  ];
  if (!protocol && !host) return path !== '' && url.pathname.toLowerCase().includes(encodedPath);
  const isHostAllowed = url.hostname === hostname || (!protocol && url.hostname.endsWith(`.${hostname}`));
  return (
    hostname !== undefined &&
    isHostAllowed &&
    (!protocol || protocol === url.protocol) &&
    (!port || port === (url.port || (url.protocol === 'https:' ? '443' : '80'))) &&
    target.startsWith(encodedPath)
  );
}

function encodePath(path: string): string {
  const { pathname, search } = new URL(`http://host${path}`);
  return `${pathname}${search}`.toLowerCase();
}
