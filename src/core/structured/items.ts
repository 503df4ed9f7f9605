import type { ItemHeadline } from './item.js';
import { HeadlineCache, readHeadline, readItemFields } from './item.js';
import type { PageRegions } from './regions.js';
import { describeElements, groupByTemplate, withFollowingSiblings } from './repetition.js';
import type { Item, PageContext } from './types.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

const MIN_RECORD_COUNT = 3;
/** The weight of a record that the content model dropped, relative to one that it kept. */
const DROPPED_RECORD_WEIGHT = 0.35;
/** Another list is added to the best one if its records score this fraction of the best list's mean. */
const MIN_RELATIVE_QUALITY = 0.6;
/** A list of bare one-word links scores below this. */
const MIN_RECORD_QUALITY = 0.5;
/** A shorter record without an image cannot reach that score if the content model dropped it. */
const MIN_DROPPED_RECORD_LENGTH = 33;
/** An element with more text is a card only if its title is a link. */
const MAX_CARD_LENGTH = 600;
/** The required content may be spread over this many lists, such as the sections of a front page. */
const MAX_SECTION_COUNT = 4;
/** A cheap test that only ranks lists. */
const PRICE_HINT = /[$€£¥₹]\W?\d|\d\W?(?:€|kr|zł)/;

interface ItemRecord {
  readonly node: VisibleElement;
  readonly headline: ItemHeadline;
  readonly hasPrice: boolean;
  readonly score: number;
}

interface RecordList {
  readonly records: readonly ItemRecord[];
  readonly score: number;
}

export interface FoundItems {
  readonly items: Item[];
  /** The signatures of the records, for the explanation. */
  readonly source: string;
}

/**
 * Finds the repeated records in the main area of a page. They must hold at least
 * `minContentRatio` of the main content.
 */
export function findItems(
  tree: VisibleTree,
  regions: PageRegions,
  context: PageContext,
  minContentRatio: number,
  minRecordCount = MIN_RECORD_COUNT,
): FoundItems | undefined {
  const minContentLength = minContentRatio * tree.root.contentLength;
  const minListContentLength = minContentLength / MAX_SECTION_COUNT;
  const candidates = groupByTemplate(tree.nodes.filter(mayBeRecord))
    .filter((nodes) => nodes.length >= minRecordCount)
    .map((nodes) => withFollowingSiblings(tree, nodes))
    .filter((nodes) => sumContentLength(nodes) >= minListContentLength);
  const lists: RecordList[] = [];
  const cache = new HeadlineCache();
  /** For each element, the record of `lists` that contains it. A list precedes the lists inside its records. */
  const enclosingRecords = new Array<ItemRecord | undefined>(tree.nodes.length);
  for (const candidate of candidates) {
    if (isPartOfCards(candidate, enclosingRecords) || !candidate.some(mayBeGoodRecord)) continue;
    const list = readRecordList(
      tree,
      candidate.filter((node) => !regions.isPeripheral(node)),
      context,
      cache,
    );
    const { records, score } = list;
    if (records.length < minRecordCount || score < MIN_RECORD_QUALITY * records.length) continue;
    if (sumContentLength(records.map(({ node }) => node)) < minListContentLength) continue;
    lists.push(list);
    for (const record of records) enclosingRecords.fill(record, record.node.index, record.node.endIndex);
  }
  lists.sort((a, b) => b.score - a.score);
  if (lists.length === 0) return undefined;
  const records = mergeLists(tree, withoutVariantLists(tree, lists));
  if (sumContentLength(records.map(({ node }) => node)) < minContentLength) return undefined;
  return {
    items: records.map(({ node, headline }) => readItemFields(tree, node, headline, context)),
    source: describeElements(records.map(({ node }) => node)),
  };
}

/** Whether each of `nodes` is in another card, as the titles, images and buttons of one list are. */
function isPartOfCards(
  nodes: readonly VisibleElement[],
  enclosingRecords: readonly (ItemRecord | undefined)[],
): boolean {
  return nodes.every(({ index }, position) => {
    const card = enclosingRecords[index];
    return (
      card !== undefined &&
      card.node.textLength <= MAX_CARD_LENGTH &&
      (position === 0 || card !== enclosingRecords[nodes[position - 1].index])
    );
  });
}

const sumContentLength = (nodes: readonly VisibleElement[]) =>
  nodes.reduce((sum, node) => sum + node.contentLength, 0);

/** A record has a link, and is the outermost element that has exactly its links. */
function mayBeRecord({ linkCount, textLength, imageCount, parent }: VisibleElement): boolean {
  return linkCount > 0 && textLength + imageCount > 0 && parent !== undefined && parent.linkCount > linkCount;
}

/** Rejects facets and link lists outside the content without reading them. */
const mayBeGoodRecord = ({ contentLength, imageCount, textLength }: VisibleElement) =>
  textLength > 0 && (contentLength > 0 || imageCount > 0 || textLength >= MIN_DROPPED_RECORD_LENGTH);

function readRecordList(
  tree: VisibleTree,
  nodes: readonly VisibleElement[],
  context: PageContext,
  cache: HeadlineCache,
): RecordList {
  const recordsByUrl = new Map<string, ItemRecord>();
  for (const node of nodes) {
    const headline = readHeadline(tree, node, context, cache);
    const { title, url } = headline;
    if (!title || !url || url === context.baseUrl || recordsByUrl.has(url)) continue;
    if (isArticleText(tree, node, headline)) continue;
    const hasPrice = PRICE_HINT.test(
      tree.text.slice(node.start, Math.min(node.end, node.start + MAX_CARD_LENGTH)),
    );
    recordsByUrl.set(url, { node, headline, hasPrice, score: scoreRecord(node, headline, hasPrice) });
  }
  const records = [...recordsByUrl.values()];
  // The titles of buttons and labels repeat.
  const distinctRatio = new Set(records.map(({ headline }) => headline.title)).size / (records.length || 1);
  // Paragraphs and sections of which a few resemble cards are not a list.
  const validRatio = records.length / nodes.length;
  return {
    records,
    score:
      records.reduce((sum, { score }) => sum + score, 0) *
      Math.min(1, 2 * distinctRatio) *
      Math.min(1, 3 * validRatio),
  };
}

/** Scores how much `node` resembles a card: a long, marked title, an image, a price and further text. */
function scoreRecord(
  node: VisibleElement,
  { title = '', isMarked }: ItemHeadline,
  hasPrice: boolean,
): number {
  const quality =
    Math.min(title.length, 40) / 40 +
    (isMarked ? 0.6 : 0) +
    (node.imageCount > 0 ? 0.8 : 0) +
    (hasPrice ? 1 : 0) +
    Math.min(node.textLength - title.length, 60) / 100;
  // Image links without text are the colour variants in a card, or a gallery.
  if (node.textLength === 0) return quality * DROPPED_RECORD_WEIGHT ** 2;
  const contentRatio = node.contentLength / (node.textLength || 1);
  return quality * (DROPPED_RECORD_WEIGHT + (1 - DROPPED_RECORD_WEIGHT) * Math.min(1, 2 * contentRatio));
}

/** Whether `record` is a section or a sentence that has a link in it, rather than a record of that link. */
function isArticleText(
  { text }: VisibleTree,
  record: VisibleElement,
  { node: link, isMarked, isLinked }: ItemHeadline,
): boolean {
  const isLeadingLink = isLinked && link !== undefined && link.start - record.start < MAX_CARD_LENGTH / 2;
  const hasTitleLink = isLeadingLink && (isMarked || link.start === record.start);
  if (record.textLength > MAX_CARD_LENGTH && !hasTitleLink && record.element.tag !== 'article') return true;
  if (isMarked || !link || record.imageCount > 0) return false;
  const before = text.slice(Math.max(0, link.start - 30), link.start + 1);
  return (
    /\p{L}+ \p{Ll}+,? $/u.test(before) || /^,? \p{Ll}+ \p{Ll}/u.test(text.slice(link.end, link.end + 30))
  );
}

/** Returns the host and the number of path segments of `url`, which the links to one kind of page share. */
function getUrlShape(url = ''): string {
  const segments = url.replace(/\/?(?:[?#].*)?$/, '').split('/');
  return `${segments[2]} ${segments.length}`;
}

const getRatio = (records: readonly ItemRecord[], predicate: (record: ItemRecord) => boolean) =>
  records.filter(predicate).length / records.length;

/** Whether `list` holds the same kind of item as `best`, as the sections of a front page do. */
function isComparable(list: RecordList, best: RecordList, urlShapes: ReadonlySet<string>): boolean {
  const [quality, bestQuality] = [list, best].map(({ score, records }) => score / records.length);
  const [priceRatio, bestPriceRatio] = [list, best].map(({ records }) =>
    getRatio(records, ({ hasPrice }) => hasPrice),
  );
  return (
    quality >= MIN_RELATIVE_QUALITY * bestQuality &&
    priceRatio >= bestPriceRatio - 0.5 &&
    getRatio(list.records, ({ headline }) => urlShapes.has(getUrlShape(headline.url))) >= 0.5
  );
}

/** Fewer elements with a price are as likely to be the sections of a page as its products. */
const MIN_PRODUCT_COUNT = 8;

/** Omits the lists of links without a price that are inside the cards of products. */
function withoutVariantLists(tree: VisibleTree, lists: readonly RecordList[]): readonly RecordList[] {
  const getPriceRatio = ({ records }: RecordList) => getRatio(records, ({ hasPrice }) => hasPrice);
  const products = lists.find(
    (list) => list.records.length >= MIN_PRODUCT_COUNT && getPriceRatio(list) > 0.8,
  );
  if (!products) return lists;
  const isInProduct = new Uint8Array(tree.nodes.length);
  for (const { node } of widenRecords(products.records)) isInProduct.fill(1, node.index, node.endIndex);
  return lists.filter(
    (list) =>
      getPriceRatio(list) > 0.2 || getRatio(list.records, ({ node }) => isInProduct[node.index] === 1) < 0.5,
  );
}

/** Returns the records of the first of `lists`, and of the comparable lists beside it, in document order. */
function mergeLists(tree: VisibleTree, lists: readonly RecordList[]): ItemRecord[] {
  const urlShapes = new Set(lists[0].records.map(({ headline }) => getUrlShape(headline.url)));
  const isCovered = new Uint8Array(tree.nodes.length);
  const recordsByUrl = new Map<string | undefined, ItemRecord>();
  for (const list of lists.filter((other) => isComparable(other, lists[0], urlShapes))) {
    const records = list.records.filter(
      ({ node, headline }) => !isCovered[node.index] && !recordsByUrl.has(headline.url),
    );
    if (records.length * 2 < list.records.length) continue;
    for (const record of widenRecords(records)) {
      const { node, headline } = record;
      recordsByUrl.set(headline.url, record);
      isCovered.fill(1, node.index, node.endIndex);
      for (let parent = node.parent; parent && !isCovered[parent.index]; parent = parent.parent)
        isCovered[parent.index] = 1;
    }
  }
  return [...recordsByUrl.values()].sort((a, b) => a.node.index - b.node.index);
}

/** Replaces `records` by their ancestors while each has its own, as a card's image may be beside its text. */
function widenRecords(records: readonly ItemRecord[]): readonly ItemRecord[] {
  const parents = new Set(records.flatMap(({ node }) => node.parent ?? []));
  const canWiden =
    records.length >= MIN_RECORD_COUNT &&
    parents.size === records.length &&
    records.every(
      ({ node }) => (node.parent as VisibleElement).textLength - node.textLength < MAX_CARD_LENGTH,
    );
  return canWiden
    ? widenRecords(records.map((record) => ({ ...record, node: record.node.parent as VisibleElement })))
    : records;
}
