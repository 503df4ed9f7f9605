import type { Feed, Item } from '../../formats/feeds/feed.js';
import { FAILURE_NOTICE, getPersonName, getTitleOrFallback } from '../../formats/feeds/feed.js';
import { pickProperties, toUtcTimestamp } from '../../formats/feeds/read/values.js';
import { escapeXml } from '../../formats/xml/escape.js';
import type { FetchedArticle } from '../../jobs/feeds/articles.js';
import type { ItemEntry } from '../../jobs/feeds/held-items.js';
import { chooseItemContent } from '../../jobs/feeds/item-content.js';
import type { ResolvedSettings } from '../settings.js';
import { formatBody } from './body.js';
import type { ItemFormatOptions } from './item-format.js';
import { formatLanguage, getEffectiveUrl, getSocialFields } from './record.js';
import type { ElementTree } from './tree.js';
import { LeafElement, toJson, toXml } from './tree.js';

export interface FeedChannel {
  feed: Omit<Feed, 'items'>;
  entries: ItemEntry[];
  self: string | undefined;
  format: 'rss' | 'json';
  itemFormat: ItemFormatOptions;
  messages: Pick<ResolvedSettings['fullTextRss'], 'failureMessage' | 'prepend' | 'append'>;
}

const NAMESPACES = [
  'xmlns:atom="http://www.w3.org/2005/Atom"',
  'xmlns:content="http://purl.org/rss/1.0/modules/content/"',
  'xmlns:dc="http://purl.org/dc/elements/1.1/"',
  'xmlns:media="http://search.yahoo.com/mrss/"',
].join(' ');

const MEDIA_ATTRIBUTES = [
  ...(['url', 'fileSize', 'type', 'medium', 'expression', 'bitrate', 'framerate'] as const),
  ...(['samplingrate', 'channels', 'duration', 'height', 'width', 'lang'] as const),
];

/** Serializes the response body of `makefulltextfeed.php`. */
export function writeChannel(channel: FeedChannel): string {
  const { feed, entries, self, format } = channel;
  const { title = getTitleOrFallback(feed), link = feed.url, description = '', ttl, image } = feed;
  const tree: ElementTree = {
    title,
    link,
    description,
    ttl,
    image: image && { title, link, url: image },
    item: entries.map(({ item, outcome }) =>
      buildItemElement(item, 'article' in outcome ? outcome.article : undefined, channel),
    ),
  };
  if (format === 'json')
    return JSON.stringify({ rss: { '@attributes': { version: '2.0' }, channel: toJson(tree) } });
  const links = [
    ...(self ? [new LeafElement({ rel: 'self', href: self })] : []),
    new LeafElement({ rel: 'alternate', title: 'Source URL', href: feed.url }),
  ];
  const xml = toXml({ channel: { 'atom:link': links, ...tree } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0" ${NAMESPACES}>\n${xml}\n</rss>\n`;
}

function buildItemElement(
  item: Item,
  article: FetchedArticle | undefined,
  channel: FeedChannel,
): ElementTree {
  const { feed, itemFormat, format } = channel;
  const page = article?.page;
  const articleUrl = article && getEffectiveUrl(article);
  const published = item.published ?? toUtcTimestamp(page?.published);
  // Only an RSS source's guid is preserved. For other formats, including Atom, existing subscribers identify
  // items by link.
  const usesSourceGuid = item.isPermaLink !== undefined || !item.link;
  return {
    title: (itemFormat.useExtractedTitle && page?.title) || item.title || page?.title || '',
    link: (itemFormat.useEffectiveUrl && articleUrl) || item.link,
    guid: usesSourceGuid
      ? new LeafElement({ isPermaLink: item.isPermaLink ?? false }, item.id)
      : new LeafElement({ isPermaLink: true }, item.link),
    ...buildContentElements(item, article, channel),
    pubDate: published && new Date(published).toUTCString().replace('GMT', '+0000'),
    'dc:creator': item.authors.length > 0 ? item.authors.map(getPersonName) : page?.authors?.[0],
    'dc:language': formatLanguage(page?.language ?? feed.language, itemFormat),
    'dc:format': article?.mimeType,
    'dc:identifier': articleUrl,
    'dc:type': page?.nativeAd && 'Native Ad',
    category: item.categories.map(({ name }) => name),
    ...buildMediaElements(item),
    ...(format === 'json' && getSocialFields(article)),
  };
}

function buildContentElements(
  item: Item,
  article: FetchedArticle | undefined,
  { itemFormat, messages }: FeedChannel,
): ElementTree {
  const { failureMessage = `<p><em>${FAILURE_NOTICE}</em></p>`, prepend, append } = messages;
  const expandPlaceholders = (message: string) =>
    message.replace(/\{(effective-)?url\}/g, (_, isEffective) =>
      escapeXml((isEffective && article ? getEffectiveUrl(article) : item.link) ?? ''),
    );
  const html = article ? chooseItemContent(item, article) : (item.content ?? item.summary ?? '');
  const { content, excerpt } = formatBody(html, item.link, itemFormat);
  const isHtml = itemFormat.content === 'html';
  const [before, after] = article ? [prepend, append] : [failureMessage, ''];
  // Feed readers parse these elements as HTML, so plain text is escaped.
  const fullContent =
    content !== undefined
      ? expandPlaceholders(before) + (isHtml ? content : escapeTags(content)) + expandPlaceholders(after)
      : undefined;
  return itemFormat.summary
    ? { description: escapeTags(excerpt), 'content:encoded': fullContent }
    : { description: fullContent };
}

function escapeTags(text: string): string {
  return text.replaceAll('<', '&lt;');
}

function buildMediaElements({ enclosures, modules: { media } }: Item): ElementTree {
  const groups = media ? [media, ...(media.groups ?? [])] : [];
  const contents = groups.flatMap(({ contents = [] }) => contents);
  const listedUrls = new Set(contents.map(({ url }) => url));
  const files = enclosures
    .filter(({ url }) => !listedUrls.has(url))
    .map(({ url, length, type }) => ({ url, fileSize: length, type }));
  return {
    'media:thumbnail': groups.flatMap(({ thumbnails = [] }) =>
      thumbnails.map(({ url }) => new LeafElement({ url })),
    ),
    'media:content': [...contents, ...files].map(
      (file) => new LeafElement(pickProperties(file, MEDIA_ATTRIBUTES)),
    ),
    enclosure: enclosures.map(({ url, length = 0, type }) => new LeafElement({ url, length, type })),
  };
}
