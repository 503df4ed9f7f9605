import { createHiddenPredicate } from '../content/visibility.js';
import type { Element } from '../html/tree.js';
import { resolveUrl } from '../html/urls.js';
import { findClosest, normalizeWhitespace } from '../html/walk.js';
import { appendToMultimap } from '../multimap.js';
import { resolveImageSource } from '../render/images.js';
import { resolveCurrency } from './currencies.js';
import { findCurrentPrices, findPrices, selectReducedPrice } from './prices.js';
import type { Item, PageContext } from './types.js';
import { findDateInText, findVisibleDates } from './visible-date.js';
import type { VisibleElement } from './visible-tree.js';
import { isHeadingElement, isLinkElement, VisibleTree } from './visible-tree.js';

/** A record's fields are near its start. The limits keep nested records from taking quadratic time. */
const MAX_RECORD_ELEMENTS = 300;
const MAX_RECORD_TEXT_LENGTH = 3000;
const MAX_TITLE_LENGTH = 250;
const MIN_SUMMARY_LENGTH = 40;
/** A smaller image is an icon or an avatar. */
export const MIN_IMAGE_SIZE_PX = 60;

const TITLE_NAME = /(?<!sub-?)(?:title|headline|heading)|(?:product|item|card)-+name|(?:^| )name\b/;
const BYLINE_NAME = /author|byline|categor|\btags?\b|vendor|brand|kicker|eyebrow|badge|swatch/;
const SECONDARY_URL =
  /\/(?:authors?|tags?|category|users?|u|members?|profile)\/|add[-_]to[-_](?:cart|wishlist)|\/cart\b/;
const ACTION_TEXT =
  /^(?:(?:read|learn|see|view|show|find out|discover|explore) (?:more|all|details|now|product|article|post|story)|continue reading|(?:shop|buy) now|quick ?(?:view|shop|add|buy|look)|add to \w+|(?:select|choose) options|more(?: info)?|details|weiterlesen|mehr(?: erfahren)?|lire la suite|leer más|\d+ (?:comments?|reviews?)|\d+ \w+ ago|sale|new|sold out)\W*$/i;
const DECORATIVE_IMAGE = /avatar|\bicon|badge|\bstars?\b|rating|swatch|emoji/;

/** The title and link of a record, which are enough to tell whether it is an item. */
export interface ItemHeadline {
  readonly title: string | undefined;
  readonly url: string | undefined;
  /** The element that shows the title. */
  readonly node: VisibleElement | undefined;
  /** Whether the title is a heading or is named as a title, rather than being only the text of a link. */
  readonly isMarked: boolean;
  /** Whether the title is itself the link. */
  readonly isLinked: boolean;
}

/** Reads the item that `element` shows, such as one card of a listing. It does not modify the tree. */
export function readItem(element: Element, context: PageContext = {}): Item {
  const tree = new VisibleTree(element, { isHidden: createHiddenPredicate([]) });
  return readItemFields(tree, tree.root, readHeadline(tree, tree.root, context), context);
}

function resolveLink(link: Element | undefined, { baseUrl }: PageContext): string | undefined {
  const href = link?.attribute('href')?.trim();
  const url = href && href[0] !== '#' ? resolveUrl(href, baseUrl) : undefined;
  return url && !/^(?!https?:)[a-z]+:/.test(url) ? url.replace(/#$/, '') : undefined;
}

/** Returns the line of `node` that can be a title: not a button's label, a price or a date. */
function readTitleText(
  tree: VisibleTree,
  node: VisibleElement,
  { language }: PageContext,
): string | undefined {
  if (node.textLength > MAX_RECORD_TEXT_LENGTH) return undefined;
  const isValue = (line: string) =>
    line.length < 25 &&
    /\d/.test(line) &&
    (findDateInText(line, language) !== undefined ||
      (/[$€£¥₹]/.test(line) && findPrices(tree, node).length > 0));
  const lines = (isHeadingElement(node) ? [tree.getText(node)] : tree.getLines(node)).filter(
    (line) =>
      line.length <= MAX_TITLE_LENGTH && /\p{L}/u.test(line) && !ACTION_TEXT.test(line) && !isValue(line),
  );
  // A line of one or two words before a longer line is a category or a badge.
  return lines.find((line) => line.indexOf(' ') < line.lastIndexOf(' ') && line.length < 120) ?? lines[0];
}

const hasTitleName = (node: VisibleElement) =>
  node.hasName(TITLE_NAME) ||
  (node.isLink && node.parent?.start === node.start && node.parent.hasName(TITLE_NAME));

/** The URLs and titles of the elements that have been read, as the candidates for records are nested. */
export class HeadlineCache {
  readonly urls = new Map<number, string | undefined>();
  readonly titles = new Map<number, string | undefined>();
}

function getCached(
  cache: Map<number, string | undefined>,
  { index }: VisibleElement,
  compute: () => string | undefined,
) {
  if (!cache.has(index)) cache.set(index, compute());
  return cache.get(index);
}

export function readHeadline(
  tree: VisibleTree,
  record: VisibleElement,
  context: PageContext,
  cache = new HeadlineCache(),
): ItemHeadline {
  const nodes = tree.getSubtree(record, MAX_RECORD_ELEMENTS);
  const links: { node: VisibleElement; url: string }[] = [];
  for (const node of nodes) {
    const url = node.isLink && getCached(cache.urls, node, () => resolveLink(node.element, context));
    if (url) links.push({ node, url });
  }
  // A card links to its subject from the image, the title and a button, and to anything else once.
  const linksByUrl = new Map<string, typeof links>();
  for (const link of links) appendToMultimap(linksByUrl, link.url, link);
  const scoreUrl = (url: string) => {
    const same = linksByUrl.get(url) ?? [];
    const hasImage = same.some(({ node }) => node.imageCount > 0);
    return Math.min(same.length, 3) + Number(hasImage) - (SECONDARY_URL.test(url) ? 4 : 0);
  };
  let best: { score: number; headline: ItemHeadline } | undefined;
  for (const node of nodes) {
    if (node.textLength === 0) continue;
    const isHeading = isHeadingElement(node);
    const isMarked = isHeading || (node.textLength <= MAX_TITLE_LENGTH && hasTitleName(node));
    if (!isMarked && !node.isLink) continue;
    const link = links.find((other) => other.node.contains(node) || node.contains(other.node));
    // A line that is named as a title may hold a date and a byline after its link.
    if (
      !isHeading &&
      link &&
      link.node.start === node.start &&
      link.node.textLength > 0 &&
      link.node.textLength < node.textLength
    )
      continue;
    const title = getCached(cache.titles, node, () => readTitleText(tree, node, context));
    if (!title) continue;
    const url = link?.url;
    const score =
      (isHeading ? 4 : isMarked ? 3 : 0) +
      (url ? scoreUrl(url) : 0) +
      Math.min(title.length, 50) / 20 -
      (node !== record && node.hasName(BYLINE_NAME) ? 3 : 0) -
      (node.start - record.start) / 100;
    if (!best || score > best.score)
      best = { score, headline: { title, url, node, isMarked, isLinked: url !== undefined } };
  }
  const url =
    best?.headline.url ??
    [...linksByUrl.keys()].toSorted((a, b) => scoreUrl(b) - scoreUrl(a))[0] ??
    resolveLink(findClosest(record.element, isLinkElement), context);
  if (best) return { ...best.headline, url };
  return {
    title: readTitleText(tree, record, context) ?? readLabel(nodes),
    url,
    node: undefined,
    isMarked: false,
    isLinked: false,
  };
}

/** Returns the accessible name of a record that has no text. */
function readLabel(nodes: readonly VisibleElement[]): string | undefined {
  for (const { element, isLink } of nodes) {
    const label = isLink
      ? (element.attribute('aria-label') ?? element.attribute('title'))
      : element.attribute('alt');
    if (label?.trim()) return normalizeWhitespace(label);
  }
  return undefined;
}

/** Returns the URL of `node` if it is an image that is not an icon. */
export function readPhotoUrl(node: VisibleElement, { baseUrl }: PageContext): string | undefined {
  if (node.element.tag !== 'img' || node.hasName(DECORATIVE_IMAGE)) return undefined;
  const source = resolveImageSource(node.element, baseUrl);
  return source && (source.width ?? Infinity) >= MIN_IMAGE_SIZE_PX ? source.url : undefined;
}

function findPhotoUrl(nodes: readonly VisibleElement[], context: PageContext): string | undefined {
  for (const node of nodes) {
    const url = readPhotoUrl(node, context);
    if (url) return url;
  }
  return undefined;
}

export function readItemFields(
  tree: VisibleTree,
  record: VisibleElement,
  { title, url, node: titleNode, isMarked }: ItemHeadline,
  context: PageContext,
): Item {
  const nodes = tree.getSubtree(record, MAX_RECORD_ELEMENTS);
  const range = { start: record.start, end: Math.min(record.end, record.start + MAX_RECORD_TEXT_LENGTH) };
  // Lines are taken from beyond `range`, so that a summary is never truncated.
  const summary = tree
    .getLines(record)
    .find((line) => isSentence(line) && !(title && line.includes(title) && line.length < 2 * title.length));
  const isInTitle = (node: VisibleElement) =>
    titleNode !== undefined &&
    (isMarked || titleNode.endIndex === titleNode.index + 1) &&
    titleNode.contains(node);
  const dates = findVisibleDates(tree, nodes, context.language).filter(
    ({ node }) => node.element.tag === 'time' || (!isInTitle(node) && tree.getText(node) !== summary),
  );
  const prices = findCurrentPrices(tree, range).filter((price) => !isInSentence(tree, price.node, title));
  const price = prices.length > 0 ? selectReducedPrice(tree, prices[0], prices) : undefined;
  return {
    title: title ?? null,
    url: url ?? null,
    summary: summary ?? null,
    image: findPhotoUrl(nodes, context) ?? null,
    published: dates[0]?.iso ?? null,
    price: price?.amount ?? null,
    currency: price ? resolveCurrency(price.sign, context) : null,
  };
}

/** A line of prices, dates and counts is not a summary. */
function isSentence(line: string): boolean {
  return line.length >= MIN_SUMMARY_LENGTH && line.replace(/[^\d$€£|·•]/g, '').length < line.length / 8;
}

/** An amount in a title or a summary is not the item's price. */
function isInSentence(tree: VisibleTree, node: VisibleElement, title: string | undefined): boolean {
  if (node.textLength > MAX_RECORD_TEXT_LENGTH) return true;
  const text = tree.getText(node);
  return text === title || isSentence(text);
}
