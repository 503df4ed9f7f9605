import { CURRENCY_PATTERN } from './currencies.js';
import type { TextRange, VisibleElement, VisibleTree } from './visible-tree.js';
import { INLINE_BOUNDARY } from './visible-tree.js';

/** An amount of money in the visible text. */
export interface PriceMention extends TextRange {
  readonly amount: number;
  /** The currency sign or code, as written. */
  readonly sign: string;
  /** The innermost element that contains the first digit. */
  readonly node: VisibleElement;
}

const GAP = String.raw`[\u2063\n ]?`;
const INTEGER = String.raw`\d{1,3}(?:,\d\d){1,2},\d{3}(?!\d)|\d{1,3}(?:[,.'’ ]\d{3}(?!\d)){1,4}|\d{1,9}(?!\d)`;
/** Cents follow a decimal mark, or are in an element of their own. */
const FRACTION = String.raw`(?:\u2063?[.,]\u2063?|\u2063[.,][\n ])\d\d?(?!\d)|\u2063\d\d(?![\d%]|[.,]\d| %)|[.,][-–]`;
const AMOUNT = new RegExp(String.raw`(?<!\d[.,]?)(?:${INTEGER})(?:${FRACTION})?`, 'g');
const SIGN_BEFORE = new RegExp(String.raw`(?<!\p{sc=Latin}(?=\p{L}))(${CURRENCY_PATTERN})\.?${GAP}$`, 'u');
/** The longest sign, its separators and the character before it. */
const SIGN_CONTEXT_LENGTH = 6;
/** A sign that is attached to a later digit is the prefix of the next amount, as in "Size 10 $25". */
const SIGN_AFTER = new RegExp(
  String.raw`${GAP}(${CURRENCY_PATTERN})(?!\d|(?<=[$£])\u2063\d|(?<=\p{L})[\p{sc=Latin}\p{sc=Cyrillic}])`,
  'uy',
);
/** In French, the sign can stand for the decimal mark: "49€99". */
const SIGN_AND_CENTS = /\u2063?€\u2063?(\d\d)(?![\d%]|[.,]\d|[\u2063 ]?€)/y;
const FULL_WIDTH_NUMERAL = /[０-９]|(?<=[０-９])[，．]/g;
/** "$5 million" and "$20k" are not prices. */
const MAGNITUDE = /(?: ?(?:[mb]illion|trillion|bn|mio|mrd)|[kmb])\b/iy;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Parses `text` in any common number format: `1,299.00`, `1.299,00`, `1 299`, `1'299.-` or `1,29,900`. */
export function parseAmount(text: string): number | undefined {
  const parts = /^(\d[\d,.'’\s]*?)(?:[.,](\d\d?|\d{4,})|[.,][-–])?$/.exec(text.trim());
  return parts ? Number(`${parts[1].replace(/\D/g, '')}.${parts[2] ?? 0}`) : undefined;
}

/** Returns the amounts in `range` that have a currency sign, in document order. */
export function findPrices(tree: VisibleTree, range: TextRange): PriceMention[] {
  const text = tree.text
    .slice(range.start, range.end)
    .replace(FULL_WIDTH_NUMERAL, (mark) => mark.normalize('NFKC'));
  const prices: PriceMention[] = [];
  let previousEnd = 0;
  for (const { 0: digits, index } of text.matchAll(AMOUNT)) {
    if (index < previousEnd) continue;
    const digitsEnd = index + digits.length;
    const signBefore = SIGN_BEFORE.exec(text.slice(Math.max(0, index - SIGN_CONTEXT_LENGTH), index))?.[1];
    // In "10 € 12 €", the first sign belongs to the first amount.
    const prefix = signBefore && text.lastIndexOf(signBefore, index) >= previousEnd ? signBefore : undefined;
    const cents = prefix || /[.,]\d\d?$/.test(digits) ? null : matchAt(SIGN_AND_CENTS, text, digitsEnd);
    const suffix = cents ?? matchAt(SIGN_AFTER, text, digitsEnd);
    const isCode = suffix !== null && /^.?[A-Z]{3}$/.test(suffix[0]);
    const sign = isCode ? suffix[1] : (prefix ?? (cents ? '€' : suffix?.[1]));
    if (!sign || matchAt(MAGNITUDE, text, digitsEnd)) continue;
    const amount = parseAmount(
      (cents ? `${digits}.${cents[1]}` : digits)
        .replace(/\u2063?[.,][\u2063\n ]?(?=\d\d?$)|\u2063(?=\d\d$)/, '.')
        .replaceAll(INLINE_BOUNDARY, ''),
    );
    if (amount === undefined) continue;
    previousEnd = digitsEnd + (suffix && (isCode || !prefix) ? suffix[0].length : 0);
    prices.push({
      amount,
      sign,
      start: range.start + (prefix ? text.lastIndexOf(prefix, index) : index),
      end: range.start + previousEnd,
      node: tree.getElementAt(range.start + index),
    });
  }
  return prices;
}

const STRUCK_TAGS = new Set(['s', 'del', 'strike']);
const FORMER_NAME =
  /strike|line-through|crossed|\b(?:was|old|rrp|msrp|uvp|compare|compare-at|original|previous|before|list|retail)-?price|price-+(?:was|old|rrp|msrp|compare|original|previous|before|list)\b|\b(?:was|rrp|msrp|compare-at)\b/;
const FORMER_LABEL =
  /\b(?:was|rrp|msrp|uvp|statt|list(?: price)?|(?:original|old|previous|retail) price(?: was)?|originally|compare at|reg\.?|avant|antes)\W{0,3}$/i;
const OTHER_LABEL =
  /\b(?:sav(?:e|ings?)(?: up to)?|over|above|under|spend|shipping|delivery|postage|versand(?:kosten)?|livraison|envío|sparen?|(?:payments?|instal+ments?) of|as low as|worth|valued at|extra|additional)\W{0,3}$|(?:^|[\s\u2063(])[+−-]\u2063?$/i;
const OTHER_SUFFIX =
  /^\+|^\W{0,2}(?:off\b|discount|savings?\b|value\b|shipping|delivery|postage|versand|credit|gift card|coupon|or more|rebate|cash ?back)|^\W{0,2}(?:\/|per |pro )\W?(?:\d+ ?)?(?:k?g|m?l|oz|fl|lb|count|serving)\b/i;
const LABEL_LENGTH = 30;
/** The number of ancestors whose markup describes a price. */
const MAX_MARKUP_DISTANCE = 3;

/** What an amount is: a price that applies now, a struck-out one, or a saving, fee, threshold or unit price. */
export type PriceRole = 'current' | 'former' | 'other';

export function classifyPrice(tree: VisibleTree, { start, end, node }: PriceMention): PriceRole {
  const before = tree.text.slice(Math.max(0, start - LABEL_LENGTH), start);
  const ownLine = before.slice(before.lastIndexOf('\n') + 1);
  // A wrapper of both prices may be named after the former one.
  const isStruck = (ancestor: VisibleElement) =>
    STRUCK_TAGS.has(ancestor.element.tag) ||
    ancestor.element.rawAttribute('style')?.includes('line-through') === true ||
    (ancestor.hasName(FORMER_NAME) && findPrices(tree, ancestor).length < 2);
  const isNear = (ancestor: VisibleElement) => ancestor.textLength < 2 * LABEL_LENGTH;
  if (FORMER_LABEL.test(before)) return 'former';
  if (node.findClosest((ancestor) => isNear(ancestor) && isStruck(ancestor), MAX_MARKUP_DISTANCE))
    return 'former';
  const [after] = tree.text.slice(end, end + LABEL_LENGTH).split('\n');
  return OTHER_LABEL.test(ownLine) || OTHER_SUFFIX.test(after) ? 'other' : 'current';
}

/** The greatest distance in characters between a reduced price and the price that it replaces. */
const MAX_PAIR_DISTANCE = 25;
const REDUCTION_LABEL = /^\W*(?:(?:on )?(?:sale|now|current|special|our|your|jetzt|nur)\b|$)/i;

/** Returns the lower of `price` and the current price directly after it, as a reduction may be marked only in CSS. */
export function selectReducedPrice(
  tree: VisibleTree,
  price: PriceMention,
  currentPrices: readonly PriceMention[],
): PriceMention {
  const next = currentPrices.find(({ start, amount }) => start >= price.end && amount !== price.amount);
  const isReduction =
    next !== undefined &&
    next.start - price.end <= MAX_PAIR_DISTANCE &&
    REDUCTION_LABEL.test(tree.text.slice(price.end, next.start)) &&
    next.sign === price.sign &&
    next.amount < price.amount &&
    next.amount > price.amount / 4;
  return isReduction ? next : price;
}

export function findCurrentPrices(tree: VisibleTree, range: TextRange): PriceMention[] {
  return findPrices(tree, range).filter(
    (price) => price.amount > 0 && classifyPrice(tree, price) === 'current',
  );
}
