import type { AtomFeed } from 'feedsmith';
import { normalizeWhitespace } from '../../../core/html/walk.js';
import { cleanDeclaredText } from '../../../core/metadata/text.js';
import type { Category, Person } from '../feed.js';
import { FEED_MODULES, ITEM_MODULES } from '../feed.js';
import type { RawFeed, RawItem } from './values.js';
import { convertTextToHtml, pickProperties } from './values.js';

type AtomLinks = AtomFeed.Link<string>[];

export function convertAtomFeed(feed: AtomFeed.Feed<string>): RawFeed {
  const authors = convertPeople(feed.authors);
  return {
    base: feed.xml?.base,
    id: feed.id,
    title: toPlainText(feed.title),
    link: findPageLink(feed.links, 'alternate'),
    description: toPlainText(feed.subtitle),
    language: feed.xml?.lang,
    image: feed.logo ?? feed.icon,
    copyright: toPlainText(feed.rights),
    updated: feed.updated,
    authors,
    categories: convertCategories(feed.categories),
    modules: pickProperties(feed, FEED_MODULES),
    items: (feed.entries ?? []).map((entry) => convertEntry(entry, authors)),
  };
}

function convertEntry(entry: AtomFeed.Entry<string>, feedAuthors: Person[]): RawItem {
  const { links = [], id } = entry;
  const authors = convertPeople(entry.authors ?? entry.dc?.creators?.map((name) => ({ name })));
  return {
    base: entry.xml?.base,
    id,
    title: toPlainText(entry.title),
    link: findPageLink(links, 'alternate'),
    summary: toHtml(entry.summary),
    summaryBase: entry.summary?.xml?.base,
    content: toHtml(entry.content),
    contentBase: entry.content?.xml?.base,
    published: entry.published ?? entry.updated,
    updated: entry.updated,
    language: entry.xml?.lang,
    comments: findPageLink(links, 'replies'),
    // RFC 4287, 4.2.1: an entry with no author inherits the feed's authors.
    authors: authors.length > 0 ? authors : feedAuthors,
    categories: convertCategories(entry.categories),
    enclosures: links.flatMap(({ rel, href, type, length }) =>
      rel === 'enclosure' && href ? { url: href, type, length } : [],
    ),
    modules: pickProperties(entry, ITEM_MODULES),
  };
}

/**
 * Returns the HTML link with this `relation`. An `alternate` link may fall back to another type, such as PDF.
 */
function findPageLink(links: AtomLinks = [], relation: 'alternate' | 'replies'): string | undefined {
  const related = links.filter(({ rel = 'alternate' }) => rel === relation);
  const page = related.find(({ type = 'text/html' }) => type.includes('html'));
  return (page ?? (relation === 'alternate' ? related[0] : undefined))?.href;
}

function toPlainText(text: AtomFeed.Text | undefined): string | undefined {
  return (
    text?.value &&
    (text.type?.includes('html') ? cleanDeclaredText(text.value) : normalizeWhitespace(text.value))
  );
}

/** In HTML, `<script/>` would enclose all that follows. `<br/>` is excluded because `</br>` is a second break. */
const EMPTY_ELEMENT_TAG = /<(?!br\b)([\w:-]+)(\s[^<>]*)?\/>/g;

function toHtml({ value, type }: AtomFeed.Content = {}): string | undefined {
  if (type?.includes('xhtml')) return value?.replace(EMPTY_ELEMENT_TAG, '<$1$2></$1>');
  // Many feeds omit `type` on HTML content.
  const isHtml = type ? type.includes('html') : /<\/\w+>|<(?:br|img)\b/i.test(value ?? '');
  return isHtml ? value : convertTextToHtml(value);
}

function convertPeople(people: AtomFeed.Person[] = []): Person[] {
  return people.map(({ name, email, uri }) => ({ name, email, url: uri }));
}

function convertCategories(categories: AtomFeed.Category[] = []): Category[] {
  return categories.flatMap(({ term, label, scheme }) => {
    const name = term ?? label;
    return name ? { name, scheme } : [];
  });
}
