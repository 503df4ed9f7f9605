import type { SubjectPage } from './fields.js';
import type { PriceMention } from './prices.js';
import { findCurrentPrices, selectReducedPrice } from './prices.js';
import type { VisibleElement } from './visible-tree.js';

/** The range around the title, in characters, in which a product's own price is sought. */
const SEARCH_LENGTH_BEFORE = 1500;
const SEARCH_LENGTH_AFTER = 6000;
const PRICE_NAME = /price|preis|prix|precio|money|amount/;
const SALE_NAME = /sale|special|current|final|\bnow\b|actual|offer/;
const OTHER_NAME =
  /shipping|delivery|instal+ment|financ|klarna|afterpay|affirm|warranty|protection|add-?on|subscription|accessor|bundle|saving|unit-price|price-per|subtotal|announcement|promo-?(?:bar|banner)/;
export const BUY_BUTTON =
  /add to (?:cart|bag|basket|trolley)|buy (?:it )?now|in den warenkorb|ajouter au panier|añadir al carrito/i;
const BUY_BOX_LABEL = /^(?:(?:in|out of) stock|sold out|one-time purchase|quantity)\b/im;
const RECURRING_SUFFIX = /^\W{0,3}(?:\/|per |a )\W?(?:mo|month|week|wk)\b/i;
const MAX_BUTTON_DISTANCE = 400;
const MAX_LABEL_LINE_LENGTH = 60;
/** Below this score, an amount is as likely to be another product's as this one's. */
const MIN_SCORE = 0;
const MIN_PROMINENT_SCORE = 2;

export interface VisiblePrices {
  /** The product's price, if the page shows it unambiguously. */
  readonly best: PriceMention | undefined;
  /** Whether `best` stands directly by the title, or is marked as a price near it. */
  readonly isProminent: boolean;
  /** Whether a button or label shows that something is on sale. */
  readonly isInBuyBox: boolean;
  /** Whether `best` has at most one other amount near it, unlike the first price of a grid. */
  readonly isAlone: boolean;
  /** Every current price near the title that is not in another product's card. */
  readonly candidates: readonly PriceMention[];
}

export function findProductPrices(page: SubjectPage): VisiblePrices {
  const { tree, regions, titleNode } = page;
  const titleOffset = titleNode?.end ?? tree.nodes.find(({ element }) => element.tag === 'main')?.start ?? 0;
  const range = {
    start: Math.max(0, titleOffset - SEARCH_LENGTH_BEFORE),
    end: titleOffset + SEARCH_LENGTH_AFTER,
  };
  const buttonOffsets = [
    ...tree.text.slice(range.start, range.end).matchAll(new RegExp(BUY_BUTTON, 'gi')),
  ].map(({ index }) => range.start + index);
  const prices = findCurrentPrices(tree, range);
  const candidates = prices.filter(({ node }) => !regions.isPeripheral(node) && !isInOtherCard(node, page));
  let best: PriceMention | undefined;
  let bestScore = MIN_SCORE;
  for (const price of candidates) {
    const { node, start, end } = price;
    const hasName = (pattern: RegExp, maxDistance: number) =>
      node.findClosest(
        (ancestor) => !(titleNode && ancestor.contains(titleNode)) && ancestor.hasName(pattern),
        maxDistance,
      ) !== undefined;
    const lineEnd = tree.text.indexOf('\n', end);
    const lineLength = (lineEnd < 0 ? tree.text.length : lineEnd) - tree.text.lastIndexOf('\n', start);
    const distance = start >= titleOffset ? start - titleOffset : 3 * (titleOffset - start);
    const score =
      3 -
      Math.log2(1 + distance / 100) +
      (hasName(PRICE_NAME, 3) ? 2.5 : 0) +
      (hasName(SALE_NAME, 1) ? 0.5 : 0) +
      (hasName(OTHER_NAME, 4) ? -3 : 0) +
      (lineLength > MAX_LABEL_LINE_LENGTH ? -2.5 : 0) +
      (RECURRING_SUFFIX.test(tree.text.slice(end, end + 15)) ? -2.5 : 0) +
      (buttonOffsets.some((offset) => offset > start - 40 && offset - start < MAX_BUTTON_DISTANCE) ? 1 : 0);
    if (score > bestScore) [best, bestScore] = [price, score];
  }
  const nearText = tree.text.slice(titleOffset, titleOffset + MAX_BUTTON_DISTANCE);
  return {
    best: best && selectReducedPrice(tree, best, candidates),
    candidates,
    isProminent: bestScore >= MIN_PROMINENT_SCORE,
    isInBuyBox: buttonOffsets.length > 0 || BUY_BOX_LABEL.test(nearText),
    isAlone:
      new Set(
        prices
          .filter(({ start }) => best && Math.abs(start - best.start) < MAX_BUTTON_DISTANCE)
          .map(({ amount }) => amount),
      ).size <= 2,
  };
}

const MAX_CARD_TEXT_LENGTH = 400;

/** Whether `node` is in a small box that has an image and links to another page. */
function isInOtherCard(node: VisibleElement, { tree, titleNode, baseUrl }: SubjectPage): boolean {
  let card = node;
  while (
    card.parent &&
    card.parent.textLength <= MAX_CARD_TEXT_LENGTH &&
    !(titleNode && card.parent.contains(titleNode))
  )
    card = card.parent;
  const path = baseUrl && URL.parse(baseUrl)?.pathname;
  const isLinkToOtherPage = ({ element, isLink }: VisibleElement) => {
    const href = isLink ? (element.attribute('href') as string) : '#';
    return !/^(?:#|\?|javascript:|$)/.test(href) && !(path && href.includes(path));
  };
  if (node.findClosest(isLinkToOtherPage, 8)) return true;
  const links = tree.getSubtree(card, 200).filter(isLinkToOtherPage);
  const hasLinkedImage = links.some(({ imageCount, start }) => imageCount > 0 && start <= node.start);
  return hasLinkedImage && !(titleNode && card.start >= titleNode.end && card.start - titleNode.end < 30);
}
