import type { DcNs, RdfFeed, RssFeed } from 'feedsmith';
import { cleanDeclaredText } from '../../../core/metadata/text.js';
import type { Category, Person } from '../feed.js';
import { FEED_MODULES, ITEM_MODULES } from '../feed.js';
import type { RawFeed, RawItem } from './values.js';
import { pickProperties } from './values.js';

/** RSS 0.9 and 1.0 are RDF, and have a subset of the same elements. */
type RssChannel = Omit<RssFeed.Feed<string>, 'items'> & { items?: RssEntry[] };
type RssEntry = RssFeed.Item<string> & Pick<RdfFeed.Item<string>, 'rdf'>;

export function convertRssFeed(channel: RssChannel): RawFeed {
  const { dc } = channel;
  return {
    base: channel.xml?.base,
    title: channel.title && cleanDeclaredText(channel.title),
    link: channel.link,
    description: channel.description && cleanDeclaredText(channel.description),
    language: channel.language ?? dc?.languages?.[0],
    image: channel.image?.url,
    copyright: channel.copyright ?? dc?.rights?.[0],
    updated: channel.lastBuildDate ?? channel.pubDate ?? dc?.dates?.[0],
    ttl: channel.ttl,
    authors: convertPeople(channel.managingEditor && [channel.managingEditor], dc),
    categories: convertCategories(channel),
    modules: pickProperties(channel, FEED_MODULES),
    items: (channel.items ?? []).map(convertEntry),
  };
}

function convertEntry(entry: RssEntry): RawItem {
  const { guid, dc, dcterms, atom } = entry;
  const title = entry.title ?? dc?.titles?.[0];
  const isPermaLink = guid?.value === undefined ? undefined : (guid.isPermaLink ?? true);
  const permalink = isPermaLink && /^https?:\/\//i.test(guid?.value ?? '') ? guid?.value : undefined;
  return {
    base: entry.xml?.base,
    id: guid?.value ?? entry.rdf?.about,
    isPermaLink,
    title: title && cleanDeclaredText(title),
    link: entry.link ?? permalink ?? entry.rdf?.about,
    summary: entry.description ?? dc?.descriptions?.[0],
    content: entry.content?.encoded,
    published: entry.pubDate ?? dc?.dates?.[0] ?? atom?.published,
    updated: atom?.updated ?? dcterms?.modified?.[0],
    language: dc?.languages?.[0],
    comments: entry.comments,
    authors: convertPeople(entry.authors, dc),
    categories: convertCategories(entry),
    enclosures: (entry.enclosures ?? []).flatMap(({ url, ...rest }) => (url ? { url, ...rest } : [])),
    modules: pickProperties(entry, ITEM_MODULES),
  };
}

function convertPeople(people: RssFeed.Person[] = [], dc?: DcNs.ItemOrFeed<string>): Person[] {
  const names = new Set(people.map(({ name }) => name));
  const creators = (dc?.creators ?? []).filter((name) => !names.has(name)).map((name) => ({ name }));
  return [...people.map(({ name, email, link }) => ({ name, email, url: link })), ...creators];
}

function convertCategories({ categories = [], dc }: RssChannel | RssEntry): Category[] {
  const declared = categories.flatMap(({ name, domain }) => (name ? { name, scheme: domain } : []));
  return declared.length > 0 ? declared : (dc?.subjects ?? []).map((name) => ({ name }));
}
