import type { RssFeed } from 'feedsmith';
import { generateRssFeed } from 'feedsmith';
import type { Category, Feed, Item } from '../feed.js';
import { getItemHtml, getPersonName, getTitleOrFallback } from '../feed.js';
import { repairXml } from './xml.js';

export function writeRss(feed: Feed, self: string | undefined): string {
  const link = feed.link ?? feed.url;
  const title = getTitleOrFallback(feed);
  const channel: RssFeed.Feed<string> = {
    ...feed.modules,
    title,
    link,
    description: feed.description ?? title,
    language: feed.language,
    copyright: feed.copyright,
    lastBuildDate: feed.updated,
    ttl: feed.ttl,
    image: feed.image ? { url: feed.image, title, link } : undefined,
    categories: feed.categories.map(toCategory),
    dc: { creators: feed.authors.map(getPersonName) },
    atom: { links: self ? [{ rel: 'self', href: self, type: 'application/rss+xml' }] : [] },
    items: feed.items.map(toItem),
  };
  return repairXml(generateRssFeed(channel));
}

function toItem(item: Item): RssFeed.Item<string> {
  const body = getItemHtml(item);
  const summary = item.content && item.summary;
  return {
    ...item.modules,
    title: item.title,
    link: item.link,
    guid: { value: item.id, isPermaLink: item.isPermaLink ?? item.id === item.link },
    // Every feed reader shows `description`, so it gets the full text unless there is a summary to preserve.
    description: summary || body,
    content: summary ? { encoded: body } : undefined,
    pubDate: item.published,
    comments: item.comments,
    // The RSS `author` element requires an email address.
    authors: item.authors.filter(({ email }) => email),
    dc: {
      creators: item.authors.filter(({ email }) => !email).map(getPersonName),
      languages: item.language ? [item.language] : [],
    },
    atom: { updated: item.updated },
    categories: item.categories.map(toCategory),
    enclosures: item.enclosures.map(({ url, type, length }) => ({ url, type, length: length ?? 0 })),
  };
}

function toCategory({ name, scheme }: Category): RssFeed.Category {
  return { name, domain: scheme };
}
