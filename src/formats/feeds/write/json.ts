import { renderContent } from '../../../core/render/render.js';
import type { Feed, Item, Person } from '../feed.js';
import { getItemHtml, getPersonName, getTitleOrFallback } from '../feed.js';
import { parseHtmlFragment } from '../read/values.js';

/** Writes JSON Feed 1.1 directly, because feedsmith would drop the `_unhusk` extension. */
export function writeJsonFeed(feed: Feed, self: string | undefined): string {
  const json = {
    version: 'https://jsonfeed.org/version/1.1',
    title: getTitleOrFallback(feed),
    home_page_url: feed.link,
    feed_url: self,
    description: feed.description,
    icon: feed.image,
    language: feed.language,
    authors: omitIfEmpty(feed.authors.map(toAuthor)),
    items: feed.items.map(toItem),
    _unhusk: (feed.failures || feed.omitted) && { failures: feed.failures, omitted: feed.omitted },
  };
  return `${JSON.stringify(json, null, 2)}\n`;
}

function toItem(item: Item): object {
  const { media, itunes } = item.modules;
  const attachments = item.enclosures.map(({ url, type, length }) => ({
    url,
    mime_type: type ?? 'application/octet-stream',
    size_in_bytes: length,
    duration_in_seconds: itunes?.duration,
  }));
  return {
    id: item.id,
    url: item.link,
    title: item.title,
    content_html: getItemHtml(item),
    summary: item.summary && renderContent(parseHtmlFragment(item.summary), 'text'),
    image: media?.thumbnails?.[0]?.url ?? itunes?.image,
    date_published: item.published,
    date_modified: item.updated,
    language: item.language,
    authors: omitIfEmpty(item.authors.map(toAuthor)),
    tags: omitIfEmpty(item.categories.map(({ name }) => name)),
    attachments: omitIfEmpty(attachments),
    _unhusk: item.failure && { failure: item.failure },
  };
}

function toAuthor(person: Person): object {
  return { name: getPersonName(person), url: person.url ?? (person.email && `mailto:${person.email}`) };
}

function omitIfEmpty<Entry>(list: Entry[]): Entry[] | undefined {
  return list.length > 0 ? list : undefined;
}
