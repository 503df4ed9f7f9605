import { parseHtml } from '../../../core/html/parse.js';
import { getBaseUrl, resolveUrl } from '../../../core/html/urls.js';
import { parseDate } from '../../../core/metadata/dates.js';
import type { Content } from '../../../core/render/content.js';
import { readContent } from '../../../core/render/read.js';
import type { ReadContentOptions } from '../../../core/render/reader.js';
import { renderContent } from '../../../core/render/render.js';
import type { Feed, Item } from '../feed.js';

/** An item before normalization: its URLs are unresolved, its dates unparsed and its HTML unsanitized. */
export interface RawItem extends Omit<Item, 'id'> {
  id?: string;
  /** Its `xml:base`. */
  base?: string;
  /** The `xml:base` of its summary, relative to that of the item. */
  summaryBase?: string;
  contentBase?: string;
}

export interface RawFeed extends Omit<Feed, 'items'> {
  base?: string;
  items: RawItem[];
}

/** Parses an HTML fragment into the content model, which cannot contain executable content. */
export function parseHtmlFragment(html: string, options?: ReadContentOptions): Content {
  const document = parseHtml(`<body>${html}`);
  return readContent(document.body, { ...options, baseUrl: getBaseUrl(document, options?.baseUrl) });
}

export function sanitizeHtml(html: string | undefined, options?: ReadContentOptions): string | undefined {
  return (html && renderContent(parseHtmlFragment(html, options), 'html')) || undefined;
}

/** Converts plain text to HTML, preserving paragraphs and line breaks. */
export function convertTextToHtml(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<p>${escaped.replace(/\r?\n(\r?\n)?/g, (_, blank) => (blank ? '<p>' : '<br>'))}`;
}

export function toAbsoluteUrl(href: string | undefined, base: string | undefined): string | undefined {
  return href ? resolveUrl(href, base) : undefined;
}

/**
 * Converts a date in any supported format to ISO 8601 in UTC. A date with no time zone is treated as UTC,
 * regardless of the local zone.
 */
export function toUtcTimestamp(text: string | null | undefined, language?: string): string | undefined {
  // CST is ambiguous in general, but RFC 822 defines it as US Central Time.
  const iso = text && parseDate(text.replace(/ CST$/, ' -0600'), language);
  if (!iso) return undefined;
  const date = new Date(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** Returns the properties of `source` that are listed in `names`. */
export function pickProperties<Source extends object, Name extends string>(
  source: Source,
  names: readonly Name[],
): Pick<Source, Name & keyof Source> {
  const entries = Object.entries(source).filter(([name]) => names.includes(name as Name));
  return Object.fromEntries(entries) as Pick<Source, Name & keyof Source>;
}
