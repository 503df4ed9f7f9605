import type { AtomFeed } from 'feedsmith';
import { generateAtomFeed } from 'feedsmith';
import type { Category, Feed, Item, Person } from '../feed.js';
import { getItemHtml, getPersonName, getTitleOrFallback } from '../feed.js';
import { repairXml } from './xml.js';

/** Atom requires dates. Using the current time would make the feed appear changed at every poll. */
const FALLBACK_DATE = new Date(0).toISOString();

export function writeAtom(feed: Feed, self: string | undefined): string {
  const dates = feed.items.flatMap(({ updated, published }) => updated ?? published ?? []);
  const updated = feed.updated ?? dates.sort().at(-1) ?? FALLBACK_DATE;
  const title = getTitleOrFallback(feed);
  const hasAuthors = feed.authors.length > 0 || feed.items.every(({ authors }) => authors.length > 0);
  const atom: AtomFeed.Feed<string> = {
    ...feed.modules,
    id: feed.id ?? feed.url ?? feed.link ?? `urn:unhusk:${Buffer.from(title).toString('hex')}`,
    title: { value: title },
    subtitle: toAtomText(feed.description),
    rights: toAtomText(feed.copyright),
    updated,
    logo: feed.image,
    links: [...toLinks(feed.link, 'alternate'), ...toLinks(self, 'self')],
    // An entry with no author is valid only if the feed has one.
    authors: hasAuthors ? feed.authors.map(toPerson) : [{ name: title }],
    categories: feed.categories.map(toCategory),
    xml: { lang: feed.language },
    entries: feed.items.map(toEntry),
  };
  return repairXml(generateAtomFeed(atom));
}

function toEntry(item: Item): AtomFeed.Entry<string> {
  const enclosures = item.enclosures.map(({ url, ...rest }) => ({ rel: 'enclosure', href: url, ...rest }));
  return {
    ...item.modules,
    id: item.id,
    title: { value: getTitleOrFallback(item) },
    published: item.published,
    updated: item.updated ?? item.published ?? FALLBACK_DATE,
    links: [...toLinks(item.link, 'alternate'), ...toLinks(item.comments, 'replies'), ...enclosures],
    summary: toAtomText(item.content && item.summary, 'html'),
    content: toAtomText(getItemHtml(item), 'html'),
    authors: item.authors.map(toPerson),
    categories: item.categories.map(toCategory),
    xml: { lang: item.language },
  };
}

function toAtomText(value: string | undefined, type?: 'html'): AtomFeed.Text | undefined {
  return value ? { value, type } : undefined;
}

function toLinks(href: string | undefined, rel: string): AtomFeed.Link<string>[] {
  return href ? [{ rel, href }] : [];
}

function toPerson(person: Person): AtomFeed.Person {
  return { name: getPersonName(person), email: person.email, uri: person.url };
}

function toCategory({ name, scheme }: Category): AtomFeed.Category {
  return { term: name, scheme };
}
