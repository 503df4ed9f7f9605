import type { JsonFeed } from 'feedsmith';
import type { Person } from '../feed.js';
import type { RawFeed, RawItem } from './values.js';
import { convertTextToHtml } from './values.js';

export function convertJsonFeed(feed: JsonFeed.Feed<string>): RawFeed {
  const authors = convertPeople(feed.authors);
  return {
    title: feed.title,
    link: feed.home_page_url,
    description: feed.description,
    language: feed.language,
    image: feed.icon,
    authors,
    categories: [],
    modules: {},
    items: (feed.items ?? []).map((item) => convertItem(item, authors)),
  };
}

function convertItem(item: JsonFeed.Item<string>, feedAuthors: Person[]): RawItem {
  return {
    id: item.id,
    title: item.title,
    link: item.url ?? item.external_url,
    summary: convertTextToHtml(item.summary),
    content: item.content_html ?? convertTextToHtml(item.content_text),
    published: item.date_published,
    updated: item.date_modified,
    language: item.language,
    authors: item.authors ? convertPeople(item.authors) : feedAuthors,
    categories: (item.tags ?? []).map((name) => ({ name })),
    enclosures: (item.attachments ?? []).flatMap(({ url, mime_type, size_in_bytes }) =>
      url ? { url, type: mime_type, length: size_in_bytes } : [],
    ),
    modules: item.image ? { media: { thumbnails: [{ url: item.image }] } } : {},
  };
}

function convertPeople(authors: JsonFeed.Author[] = []): Person[] {
  return authors.map(({ name, url }) => ({ name, url }));
}
