import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import type { BlockSelection } from './block-selection.js';

/** A product's own price is near its title. Prices further away belong to other products. */
const MAX_BLOCKS_BEFORE_TITLE = 6;
const MAX_BLOCKS_AFTER_TITLE = 40;
const MAX_PRICE_LENGTH = 100;
const PRICE_CLASS = /price|preis|prix|precio|prezzo/i;
const PURCHASE_LABEL =
  /\b(?:cart|basket|bag|buy|warenkorb|panier|carrito|cesta|carrello|winkelwagen|koszyka)\b/i;
/** Integer digits with optional group separators, then an optional fraction. */
const AMOUNT = /(\d+(?:[.,' ]\d{3})*)(?:[.,]\d\d?)?/g;

/** On a product page, includes the product's price. It scores low because most reference texts omit it. */
export function includePrice(selection: BlockSelection): void {
  const price = findDeclaredPrice(selection) ?? findPriceNearTitle(selection);
  if (price) selection.requireRange(price.index, price.index + 1, BlockDecision.Price);
}

/** Finds the block that shows the declared amount: the first from the title on, or else the last before it. */
function findDeclaredPrice({ blocks, structure, titleIndex }: BlockSelection): LayoutBlock | undefined {
  const [amount] = listIntegerAmounts(structure.hints.price);
  if (!Number(amount)) return undefined;
  const matches = blocks.filter(
    (block) => scorePriceMarkup(block) > 0 && listIntegerAmounts(block.text).includes(amount),
  );
  return matches.find(({ index }) => index >= titleIndex - MAX_BLOCKS_BEFORE_TITLE) ?? matches.at(-1);
}

function findPriceNearTitle({ blocks, structure, titleIndex }: BlockSelection): LayoutBlock | undefined {
  if (titleIndex < 0) return undefined;
  // Blocks after the title come first, so that they win ties.
  const candidates = [
    ...blocks.slice(titleIndex + 1, titleIndex + 1 + MAX_BLOCKS_AFTER_TITLE),
    ...blocks.slice(Math.max(0, titleIndex - MAX_BLOCKS_BEFORE_TITLE), titleIndex).reverse(),
  ];
  const { price, declaredTypes } = structure.hints;
  if (!price && !/product/i.test(declaredTypes) && !candidates.some(isPurchaseButton)) return undefined;
  const scores = candidates.map(scorePriceMarkup);
  const bestScore = Math.max(1, ...scores);
  return candidates[scores.indexOf(bestScore)];
}

const isPurchaseButton = (block: LayoutBlock) => block.controlLength > 0 && PURCHASE_LABEL.test(block.text);

/** Counts the evidence that a block is a price: a currency sign and a class. */
function scorePriceMarkup(block: LayoutBlock): number {
  const { box, inlines, length, digitCount, currencySignCount, isMenu } = block;
  // A zero amount is the total of an empty cart.
  if (digitCount === 0 || length > MAX_PRICE_LENGTH || isMenu || box.hiddenBy || !/[1-9]/.test(block.text))
    return 0;
  const hasPriceClass = [box.element, box.parent?.element, ...inlines].some(
    (element) => element && PRICE_CLASS.test(element.className),
  );
  return Number(hasPriceClass) + Number(currencySignCount > 0);
}

const listIntegerAmounts = (text: string) =>
  Array.from(text.matchAll(AMOUNT), ([, integer]) => integer.replace(/\D/g, ''));
