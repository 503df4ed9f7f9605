import { resolveUrl } from '../core/html/urls.js';
import { isWebUrl } from '../runtime/net/options.js';

/** The absolute HTTP or HTTPS URL that `href` points to, without its fragment. */
export function toPageUrl(href: string | undefined, baseUrl?: string): string | undefined {
  const url = href?.trim() && resolveUrl(href.trim(), baseUrl);
  return url && isWebUrl(url) ? url.split('#')[0] : undefined;
}

/** Whether the hosts are equal, or one is a subdomain of the other. A leading `www.` is ignored. */
export function isSameSite(first: string, second: string): boolean {
  const [a, b] = [first, second].map((url) => `.${new URL(url).host.replace(/^www\./, '')}`);
  return a.endsWith(b) || b.endsWith(a);
}

const PAGE_WORD = 'page|paged|pagina|pagenum|pageno|pagewanted|pg|seite|strona|sayfa|str';
const PAGE_PARAMETER = new RegExp(`^(?:${PAGE_WORD})$`, 'i');
/** `/2`, `-2`, `_p2`, `/page/2`, `-seite-2`. */
const PAGE_SUFFIX = new RegExp(`[-_,./](?:(${PAGE_WORD}|p)[-_/]?)?(\\d{1,3})$`, 'i');
const TRACKING_PARAMETER = /^(?:utm_|fbclid$|gclid$|ref$)/;

/** A URL interpreted as one page of a paginated article. */
export interface PageNumbering {
  /** The part of the URL that is common to all pages. */
  readonly stem: string;
  readonly number: number;
  /**
   * Whether the URL labels the number as a page, as in `/page/2`. Otherwise it may count posts or chapters.
   */
  readonly isLabelled: boolean;
}

/**
 * The possible interpretations of `url`: as a first page, and by the page number that it appears to contain.
 */
export function parsePageNumberings(url: string): PageNumbering[] {
  const { host, pathname, searchParams } = new URL(url);
  const path = pathname.replace(/(?:\/|\.[a-z]{3,5})$/i, '');
  const query = [...searchParams].filter(([name]) => !TRACKING_PARAMETER.test(name));
  const buildStem = (stem: string, parameters: typeof query) =>
    [host.replace(/^www\./, '') + stem, ...parameters.map((pair) => pair.join('=')).sort()].join(' ');
  const pageParameter = query.find(([name, value]) => PAGE_PARAMETER.test(name) && /^\d{1,3}$/.test(value));
  if (pageParameter) {
    const rest = query.filter((pair) => pair !== pageParameter);
    return [{ stem: buildStem(path, rest), number: Number(pageParameter[1]), isLabelled: true }];
  }
  const first = { stem: buildStem(path, query), number: 1, isLabelled: false };
  const suffix = PAGE_SUFFIX.exec(path);
  if (!suffix) return [first];
  const stem = buildStem(path.slice(0, suffix.index), query);
  return [first, { stem, number: Number(suffix[2]), isLabelled: suffix[1] !== undefined }];
}
