import { createHash } from 'node:crypto';
import type { MediaNs } from 'feedsmith';
import type { Feed, Item, Person } from '../feed.js';
import type { RawFeed, RawItem } from './values.js';
import { sanitizeHtml, toAbsoluteUrl, toUtcTimestamp } from './values.js';

/** The normalization shared by all formats: resolves URLs, parses dates, sanitizes HTML and assigns IDs. */
export function normalizeFeed({ base: xmlBase, ...feed }: RawFeed, url: string | undefined): Feed {
  const base = toAbsoluteUrl(xmlBase, url ?? feed.link) ?? url ?? feed.link;
  // Podcast apps would follow this tag from the full-text feed back to the source feed.
  delete feed.modules.itunes?.newFeedUrl;
  return {
    ...feed,
    url,
    link: toAbsoluteUrl(feed.link, base),
    image: toAbsoluteUrl(feed.image, base),
    updated: toUtcTimestamp(feed.updated, feed.language),
    authors: normalizePeople(feed.authors, base),
    items: withUniqueIds(feed.items).map((item) =>
      normalizeItem(item, { base, hasXmlBase: Boolean(xmlBase), language: feed.language }),
    ),
  };
}

/** A link that several items share cannot be their ID, because a feed reader would show only one of them. */
function withUniqueIds(items: RawItem[]): RawItem[] {
  const linkCounts = new Map<string | undefined, number>();
  for (const { link } of items) linkCounts.set(link, (linkCounts.get(link) ?? 0) + 1);
  return items.map((item) =>
    linkCounts.get(item.link) === 1 ? item : { ...item, id: item.id ?? hashItem(item) },
  );
}

/** What an item inherits from its feed. */
interface FeedContext {
  base: string | undefined;
  hasXmlBase: boolean;
  language: string | undefined;
}

function normalizeItem(
  { base: xmlBase, summaryBase, contentBase, ...item }: RawItem,
  { base: feedBase, hasXmlBase, language }: FeedContext,
): Item {
  const base = toAbsoluteUrl(xmlBase, feedBase) ?? feedBase;
  // Feed readers may identify an item by its link, so an absolute link is not normalized.
  const link = /^https?:\/\/\S+$/.test(item.link ?? '') ? item.link : toAbsoluteUrl(item.link, base);
  // Without any `xml:base`, relative URLs in an item's HTML are written for the item's own page.
  const htmlBase = xmlBase || hasXmlBase ? base : (link ?? base);
  normalizeMedia(item.modules.media, base);
  return {
    ...item,
    id: item.id ?? link ?? hashItem(item),
    link,
    summary: sanitizeHtml(item.summary, { baseUrl: toAbsoluteUrl(summaryBase, base) ?? htmlBase }),
    content: sanitizeHtml(item.content, { baseUrl: toAbsoluteUrl(contentBase, base) ?? htmlBase }),
    published: toUtcTimestamp(item.published, language),
    updated: toUtcTimestamp(item.updated, language),
    comments: toAbsoluteUrl(item.comments, base),
    authors: normalizePeople(item.authors, base),
    enclosures: withAbsoluteUrls(item.enclosures, base),
  };
}

function normalizePeople(people: Person[], base?: string): Person[] {
  return people
    .filter(({ name, email }) => name || email)
    .map((person) => ({ ...person, url: toAbsoluteUrl(person.url, base) }));
}

function normalizeMedia(media: MediaNs.ItemOrFeed | undefined, base?: string): void {
  if (!media) return;
  media.thumbnails &&= withAbsoluteUrls(media.thumbnails, base);
  media.contents &&= withAbsoluteUrls(media.contents, base);
  for (const group of media.groups ?? []) normalizeMedia(group, base);
}

/** Drops files whose URL is unsafe. */
function withAbsoluteUrls<File extends { url?: string }>(files: File[], base?: string): File[] {
  return files.flatMap((file) => {
    const url = toAbsoluteUrl(file.url, base);
    return url || !file.url ? { ...file, url } : [];
  });
}

function hashItem({ title, published, enclosures, summary, content }: RawItem): string {
  return toHashId([title ?? summary ?? content, published, enclosures[0]?.url]);
}

export function toHashId(fields: unknown[]): string {
  return `urn:sha1:${createHash('sha1').update(JSON.stringify(fields)).digest('hex')}`;
}
