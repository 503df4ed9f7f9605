import { UnhuskError } from '../../core/errors.js';
import { compileSelectors } from '../../core/extract/content-options.js';
import { Extraction } from '../../core/extract/extraction.js';
import { decodePageSource } from '../../core/extract/input.js';
import { STATUS_DESCRIPTIONS } from '../../core/extract/status/result.js';
import { parseHtml } from '../../core/html/parse.js';
import { getOuterHtml } from '../../core/html/serialize.js';
import type { Element } from '../../core/html/tree.js';
import { getBaseUrl } from '../../core/html/urls.js';
import { findClosest, getVisibleText } from '../../core/html/walk.js';
import { readItem } from '../../core/structured/item.js';
import type { Item as PageItem } from '../../core/structured/types.js';
import type { Feed } from '../../formats/feeds/feed.js';
import { addOmittedCounts } from '../../formats/feeds/feed.js';
import { normalizeFeed } from '../../formats/feeds/read/normalize.js';
import type { ReadFeedOptions } from '../../formats/feeds/read/read.js';
import type { RawItem } from '../../formats/feeds/read/values.js';
import { convertTextToHtml, sanitizeHtml } from '../../formats/feeds/read/values.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { toStableUrl } from './stable-url.js';

export interface ReadPageFeedOptions extends ReadFeedOptions {
  /** A CSS selector that matches each item. By default, the items are the repeated records in the page's main area. */
  itemSelector?: string;
}

/** An element with more text than this is an entry itself, as in a changelog, and not a card that links to one. */
const MAX_CARD_TEXT_LENGTH = 500;

/** `html` is set if the element is the item's content. */
type FoundItem = PageItem & { html?: string };

/**
 * Creates a feed from the items of a web page, such as a blog index or a listing. It makes no request. Throws
 * with the code `no_items` if there is none.
 */
export function readPageFeed(input: string | Uint8Array, options: ReadPageFeedOptions = {}): Feed {
  const { itemSelector, charset, max } = options;
  const url = options.url === undefined ? undefined : redactCredentials(options.url);
  const html = decodePageSource(input, { charset });
  const extraction = new Extraction(html, { url });
  const { metadata } = extraction.metadata;
  const language = metadata.language ?? undefined;
  const items =
    itemSelector === undefined
      ? extraction.createPageStructure().findListingItems()
      : selectItems(html, itemSelector, url, language);
  if (items.length === 0) {
    const reason =
      itemSelector === undefined ? 'no list of items was found' : `"${itemSelector}" matches no item`;
    const { status } = extraction.classifyStatus();
    const hint = status === 'ok' ? '' : `, and it is ${STATUS_DESCRIPTIONS[status]}`;
    throw new UnhuskError('no_items', `Cannot create a feed from ${url ?? 'the page'}: ${reason}${hint}`);
  }
  // A page may show an item twice, as in a list of featured posts.
  const uniqueItems = Map.groupBy(items.map(toRawItem), ({ link, content }) => content ?? link);
  const feed = {
    title: metadata.title ?? metadata.siteName ?? undefined,
    link: url,
    description: metadata.description ?? undefined,
    language,
    authors: [],
    categories: [],
    modules: {},
    items: Array.from(uniqueItems.values(), ([item]) => item).slice(0, max),
  };
  const capped = uniqueItems.size - feed.items.length;
  return addOmittedCounts({ ...normalizeFeed(feed, url), isFromPage: true }, { capped });
}

/** Parses the page again, because extraction modifies the tree that the user wrote `selector` for. */
function selectItems(html: string, selector: string, url?: string, language?: string): FoundItem[] {
  const document = parseHtml(html);
  const baseUrl = getBaseUrl(document, url);
  const matches = new Set<Element>(compileSelectors(selector)[0].all(document));
  return [...matches]
    .filter(({ parent }) => !(parent && findClosest(parent, (ancestor) => matches.has(ancestor))))
    .map((element) => {
      const item = readItem(element, { baseUrl, language });
      const isEntry = !item.url || getVisibleText(element).length > MAX_CARD_TEXT_LENGTH;
      return { ...item, html: isEntry ? sanitizeHtml(getOuterHtml(element), { baseUrl }) : undefined };
    })
    .filter((item) => item.title || item.url || item.html);
}

function toRawItem({ title, url, summary, image, published, price, currency, html }: FoundItem): RawItem {
  const priceText =
    price === null ? '' : `${price.toFixed(Number.isInteger(price) ? 0 : 2)} ${currency ?? ''}`;
  return {
    title: title ?? undefined,
    link: url ? toStableUrl(url) : undefined,
    summary: html ? undefined : convertTextToHtml([summary, priceText].filter(Boolean).join('\n\n')),
    content: html,
    published: published ?? undefined,
    authors: [],
    categories: [],
    enclosures: [],
    modules: image ? { media: { thumbnails: [{ url: image }] } } : {},
  };
}
