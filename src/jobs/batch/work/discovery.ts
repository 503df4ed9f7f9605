import { indexLinks } from '../../../core/extract/outlinks.js';
import { decodeHtmlBytes } from '../../../core/html/decode.js';
import { parseHtml } from '../../../core/html/parse.js';
import type { Document, Element } from '../../../core/html/tree.js';
import { getBaseUrl } from '../../../core/html/urls.js';
import { findElements, getVisibleText } from '../../../core/html/walk.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { readCanonical } from '../../../core/metadata/canonical.js';
import { readMarkup } from '../../../core/metadata/markup.js';
import { detectType } from '../../../formats/documents/detect.js';
import { parsePageNumberings, toPageUrl } from '../../../pipeline/urls.js';
import type { Row } from '../../filters/index.js';
import { computeKey } from '../keys.js';
import { Quality, rateRows } from '../quality.js';
import type { FetchedDocument, PageDiscovery } from '../task.js';

/** The `<link>` relations that name other pages. `indexLinks` has `next` and `prev`. */
const PAGE_RELATION = /\b(?:up|top|home|start|first|last|index|contents|search|help|author|copyright)\b/i;
const NOFOLLOW_DIRECTIVE = /(?:^|,|unhusk:)\s*(?:nofollow|none)\s*(?:,|$)/i;

/**
 * Reads what a crawl needs from a page that gave `rows`. The page is parsed apart from the filter chain, so
 * that a chain which strips menus, or fails, does not hide links.
 */
export function readDiscovery(content: FetchedDocument['content'], rows: readonly Row[]): PageDiscovery {
  const { url, bytes, mimeType, charset, metadata: headers } = content;
  const isHtml = mimeType === MEDIA_TYPES.html || detectHtml(content);
  const document = parseHtml(isHtml ? decodeHtmlBytes(bytes, charset) : '');
  const markup = readMarkup(document);
  const baseUrl = getBaseUrl(document, url);
  const directives = [
    ...markup.getMetaValues('robots'),
    ...markup.getMetaValues('unhusk'),
    headers['x-robots-tag'],
  ];
  const isNofollowPage = directives.some((directive) => NOFOLLOW_DIRECTIVE.test(directive ?? ''));
  const [links, nofollowLinks] = [new Set<string>(), new Set<string>()];
  // Menus and cards repeat their links.
  const urlByHref = new Map<string | undefined, string | undefined>();
  for (const [href, isNofollow] of listHrefs(document)) {
    const link = urlByHref.getOrInsertComputed(href, () => toPageUrl(href, baseUrl));
    if (link) (isNofollow || isNofollowPage ? nofollowLinks : links).add(link);
  }
  const text = isHtml ? `${rows[0]?.title} ${getVisibleText(document.body)}` : computeKey(bytes);
  return {
    url,
    links: [...links],
    nofollowLinks: [...nofollowLinks.difference(links)],
    status: rows.find(({ method }) => method)?.status,
    duplicateKeys: computeDuplicateKeys(bytes, url, readCanonical(markup, url, baseUrl)?.value ?? url, rows),
    textKey: computeKey(text),
    wordsKey: computeKey(text.replace(/[\d\s]+/g, '')),
  };
}

function detectHtml({ url, bytes, mimeType, charset }: FetchedDocument['content']): boolean {
  try {
    return detectType(bytes, { name: url, mimeType, charset }) === MEDIA_TYPES.html;
  } catch {
    // The chain reports an unsupported type.
    return false;
  }
}

function listHrefs(document: Document): [href: string | undefined, isNofollow: boolean][] {
  const isPageLink = (element: Element) =>
    element.tag === 'link' &&
    PAGE_RELATION.test(element.attribute('rel') ?? '') &&
    (element.attribute('type') ?? MEDIA_TYPES.html) === MEDIA_TYPES.html;
  const embedded = findElements(document, (element) => element.tag === 'iframe' || isPageLink(element));
  return [
    ...indexLinks(document, () => '')
      .values()
      .map(({ href, rel }): [string, boolean] => [href, rel.includes('nofollow')]),
    ...embedded.map((element): [string | undefined, boolean] => [
      element.attribute(element.tag === 'iframe' ? 'src' : 'href'),
      false,
    ]),
  ];
}

/** Walls and errors have no keys: each URL that is blocked gets its own row. */
function computeDuplicateKeys(
  bytes: Uint8Array,
  url: string,
  canonicalUrl: string,
  rows: readonly Row[],
): string[] {
  if (rows[0]?.status === 'empty') return [computeKey(bytes)];
  if (rateRows(rows).quality < Quality.Partial) return [];
  const title = rows[0].title ?? '';
  const content = rows.map((row) => row.content?.replace(/^---\n.*?\n---\n/s, '')).join('');
  // Sites often declare one canonical URL for a whole section, or for all pages of a list.
  const pageNumber = parsePageNumberings(url).at(-1)?.number ?? 1;
  return [
    computeKey(bytes),
    computeKey('canonical', canonicalUrl, title, pageNumber),
    ...(content.trim() ? [computeKey('content', title, content)] : []),
  ];
}
