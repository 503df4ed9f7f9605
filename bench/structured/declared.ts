// Declared data as labels: what a page declares is removed from it, and compared with what its text gives.
import type { Document } from '../../src/core/html/tree.js';
import { findElements } from '../../src/core/html/walk.js';
import type { JsonObject } from '../../src/core/json.js';
import { isObject } from '../../src/core/json.js';

const DECLARING_ATTRIBUTES = ['itemscope', 'itemtype', 'itemprop', 'itemid', 'typeof', 'property', 'content'];

/** Removes JSON-LD, microdata, RDFa and Open Graph, as an `edit` hook. */
export function removeDeclaredData(document: Document): void {
  for (const element of findElements(document, () => true)) {
    if (/ld\+json/i.test(element.attribute('type') ?? '') || element.tag === 'meta') element.remove();
    for (const name of DECLARING_ATTRIBUTES) if (element.hasAttribute(name)) element.attributes.delete(name);
  }
}

const toList = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());

/** Returns the objects in `value`, at any depth, whose `@type` matches `type`. */
export function findTyped(value: unknown, type: RegExp): JsonObject[] {
  const nested =
    typeof value === 'object' ? Object.values(value ?? {}).flatMap((child) => findTyped(child, type)) : [];
  return isObject(value) && toList(value['@type']).some((name) => type.test(String(name)))
    ? [value, ...nested]
    : nested;
}

/** Returns the values at `path` in `value`, through any arrays. */
function getValues(value: unknown, path: readonly string[]): unknown[] {
  if (path.length === 0) return toList(value);
  return toList(value).flatMap((member) =>
    isObject(member) ? getValues(member[path[0]], path.slice(1)) : [],
  );
}

/** Returns the strings at any of the dot-separated `paths`. */
export function getStrings(value: unknown, ...paths: string[]): string[] {
  return paths
    .flatMap((path) => getValues(value, path.split('.')))
    .filter((member) => typeof member === 'string');
}

/** Returns the prices of the first top-level product and of its variants. */
export function getDeclaredPrices(schemaOrg: readonly JsonObject[]): number[] {
  const offerPaths = ['offers', 'offers.offers', 'hasVariant.offers'];
  const pricePaths = offerPaths.flatMap((path) => [
    `${path}.price`,
    `${path}.lowPrice`,
    `${path}.priceSpecification.price`,
  ]);
  const prices = [...schemaOrg, ...getValues(schemaOrg, ['mainEntity'])]
    .filter((entity) => getStrings(entity, '@type').some((type) => /^product/i.test(type)))
    .map((product) =>
      getStrings(product, ...pricePaths)
        .map((price) => Number(price.replace(/[^\d.]/g, '')))
        .filter(Boolean),
    );
  return prices.find(({ length }) => length > 0) ?? [];
}

/** Whether `text` shows `amount` with cents or beside a currency sign. It does not use the price parser. */
export function showsAmount(text: string, amount: number): boolean {
  const [units, cents] = amount.toFixed(2).split('.');
  const grouped = String.raw`(?<![\d.,])${units.replace(/\B(?=(\d{3})+$)/g, String.raw`[,.\s]?`)}`;
  const withoutCents = String.raw`[$€£¥₹]\s?${grouped}(?![.,]?\d)|${grouped}\s?[€£]`;
  return new RegExp(
    String.raw`${grouped}\s?[.,]?\s?${cents}(?!\d)${cents === '00' ? `|${withoutCents}` : ''}`,
  ).test(text);
}
