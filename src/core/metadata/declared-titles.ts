import type { PageMarkup } from './markup.js';
import type { SourcedValue } from './ranker.js';
import type { SiteIdentity } from './site.js';
import { cleanDeclaredText, toComparisonKey } from './text.js';

/** Longer text is treated as a paragraph, whatever its source. */
export const MAX_TITLE_LENGTH = 400;
const MAX_REMOVED_SEGMENTS = 3;

/** Chinese and Japanese titles have no spaces around their separators. */
const SEPARATOR = /( [-–—|·•»«›>/~]{1,3} | ::? | ?[|｜] ?|: |(?<=[⺀-￯])[-_–—]{1,2}|[-_–—]{1,2}(?=[⺀-￯]))/;
/** These separators never occur as sentence punctuation, so the text after one is not part of the title. */
export const STRONG_SEPARATOR = /[|｜·•»«›]|::/;

/** Words that are typical of the name of a site, a book or a section. */
const SITE_WORD = /\b(?:docs|documentation|manual|handbook|book|blog|wiki|forums?|community|magazine?)\b/i;

/** Most specific first. */
const TITLE_SOURCES: readonly (readonly [
  source: string,
  read: (markup: PageMarkup) => string | undefined,
])[] = [
  ['schema.org headline', (markup) => markup.getMainText('headline')],
  ['scholarly title', (markup) => markup.getMeta('citation_title', 'dc.title', 'dcterms.title')],
  ['og:title', (markup) => markup.getMeta('og:title')],
  ['twitter:title', (markup) => markup.getMeta('twitter:title')],
  ['schema.org name', (markup) => markup.getMainText('name')],
  ['meta title', (markup) => markup.getMeta('title', 'parsely-title', 'sailthru.title')],
  ['<title>', (markup) => markup.title],
];

/** Maps each distinct declared title to its sources, most specific first. Reads at most `limit` titles. */
export function readDeclaredTitles(markup: PageMarkup, limit = Infinity): Map<string, string[]> {
  const titles = new Map<string, string[]>();
  for (const [source, read] of TITLE_SOURCES) {
    const value = read(markup);
    if (!value || value.length > MAX_TITLE_LENGTH) continue;
    const text = cleanDeclaredText(value);
    titles.set(text, [...(titles.get(text) ?? []), source]);
    if (titles.size >= limit) break;
  }
  return titles;
}

export interface TitleVariant {
  readonly text: string;
  readonly key: string;
  readonly features: string[];
  /** Whether the variant is a candidate even if no block of the page displays it. */
  readonly isReliable: boolean;
}

/** Matches "Chapter (Book)", where the book's name may have parentheses of its own. */
const PARENTHESIZED_SUFFIX = /^([^(]+)( \()(.+\))$/;

/** Returns the segments of `title`, alternating with their separators. */
function splitTitle(title: string, site: SiteIdentity): string[] {
  const match = PARENTHESIZED_SUFFIX.exec(title);
  return match && site.resemblesSiteName(toComparisonKey(match[3]))
    ? [...match[1].split(SEPARATOR), match[2], match[3]]
    : title.split(SEPARATOR);
}

/** Returns `title` and its variants with leading or trailing segments removed. */
export function listTitleVariants(title: string, site: SiteIdentity): TitleVariant[] {
  const tokens = splitTitle(title, site);
  const keys = tokens.filter((_, index) => index % 2 === 0).map(toComparisonKey);
  const isSite = keys.map((key) => !key || site.resemblesSiteName(key));
  const maxIndex = keys.length - 1;
  const variants: TitleVariant[] = [];
  for (let first = 0; first <= maxIndex && first < MAX_REMOVED_SEGMENTS; first++) {
    for (let last = maxIndex; last >= first && first + maxIndex - last <= MAX_REMOVED_SEGMENTS; last--) {
      if (!keys[first] || !keys[last] || tokens[2 * first - 1] === ' (') continue;
      const features: string[] = [];
      let isReliable = true;
      if (first > 0) {
        features.push(isSite[first - 1] ? 'site name prefix removed' : 'prefix removed');
        isReliable = isSite[first - 1] || (isSite[0] && STRONG_SEPARATOR.test(tokens[2 * first - 1]));
      }
      if (last < maxIndex) {
        const isAtStrongSeparator = STRONG_SEPARATOR.test(tokens[2 * last + 1]);
        features.push(
          isSite[last + 1]
            ? 'site name suffix removed'
            : isAtStrongSeparator
              ? 'suffix removed at a strong separator'
              : 'suffix removed',
        );
        isReliable &&= isSite[last + 1] || isAtStrongSeparator;
      }
      // A variant that still contains the exact site name must be confirmed by a heading.
      if (last > first && (site.isSiteName(keys[first]) || site.isSiteName(keys[last]))) isReliable = false;
      if (last > first && isSite[last]) features.push('ends with the site name');
      if (last > first && isSite[first]) features.push('starts with the site name');
      if (first > 0 && last === maxIndex) features.push('last segment');
      if (first === 0 && last < maxIndex) features.push('first segment');
      if (last < maxIndex && SITE_WORD.test(tokens[2 * last + 2]))
        features.push('site keyword suffix removed');
      if (tokens[2 * last + 1] === ': ') features.push('suffix removed at a colon');
      if (last > 0 && SITE_WORD.test(tokens[2 * last])) features.push('ends with a site keyword');
      const text = tokens.slice(2 * first, 2 * last + 1).join('');
      variants.push({ text, key: keys.slice(first, last + 1).join(''), features, isReliable });
    }
  }
  return variants;
}

/**
 * Returns the last segment of `pageTitle` (the `<title>` text), if the text before it starts with `title`.
 */
export function readSiteNameSuffix(pageTitle = '', title = ''): SourcedValue<string> | undefined {
  const last = pageTitle.length <= MAX_TITLE_LENGTH && pageTitle.split(SEPARATOR).at(-1)?.trim();
  const isSuffix =
    last && title && toComparisonKey(pageTitle.slice(0, -last.length)).startsWith(toComparisonKey(title));
  return isSuffix ? { value: last, source: 'end of <title>' } : undefined;
}
