import { resolveUrl } from '../html/urls.js';
import type { SchemaEntity } from '../metadata/entity.js';
import { getLocalName } from '../metadata/entity.js';
import { cleanDeclaredText } from '../metadata/text.js';
import { resolveCurrency } from './currencies.js';
import type { SourcedFields, SubjectPage } from './fields.js';
import { matchesTitle, withDeclaredText, withSource } from './fields.js';
import type { DeclaredOffer } from './offers.js';
import { readOffers, toDeclaredOffer } from './offers.js';
import type { VisiblePrices } from './product-price.js';
import type { DeclaredEntity } from './schema-org.js';
import { filterByType } from './schema-org.js';
import type { Product, Rating } from './types.js';
import {
  findAvailability,
  findBrand,
  findProductImages,
  findRating,
  findSku,
  findSpecifications,
} from './visible-product.js';

export const PRODUCT_TYPES = /^(?:(?:individual)?product(?:group|model)?|vehicle|car)$/;
const AVAILABILITIES = [
  'InStock',
  'OutOfStock',
  'PreOrder',
  'PreSale',
  'BackOrder',
  'SoldOut',
  'Discontinued',
  'LimitedAvailability',
  'InStoreOnly',
  'OnlineOnly',
  'MadeToOrder',
  'Reserved',
];

export const createEmptyProduct = (): Product => ({
  name: null,
  price: null,
  currency: null,
  availability: null,
  brand: null,
  sku: null,
  rating: null,
  images: [],
  specifications: {},
});

/** Returns the declared entities that describe the product in the page's title. */
export function findDeclaredProducts(page: SubjectPage): DeclaredEntity[] {
  return filterByType(page.declared, PRODUCT_TYPES).filter(({ entity }) =>
    matchesTitle(page, entity.getText('name')),
  );
}

/** Reads each field from the first of `products` that declares it, and else from the visible page. */
export function readProduct(
  page: SubjectPage,
  products: readonly DeclaredEntity[],
  prices: VisiblePrices,
): SourcedFields<Product> {
  const readDeclared = <Value>(read: (entity: SchemaEntity) => Value | undefined) =>
    products.map(({ entity, syntax }) => withSource(syntax, read(entity))).find(Boolean);
  const readText = (read: (entity: SchemaEntity) => string | undefined) =>
    readDeclared((entity) => cleanDeclaredText(read(entity) ?? ''));
  const specifications = readDeclared(readProperties);
  const visibleSpecifications = withSource('table or list of labels', findSpecifications(page));
  const { offer, ...price } = selectPrice(page, products, prices);
  return {
    name: readText((entity) => entity.getText('name')) ?? withSource('title', page.title),
    ...price,
    availability:
      withSource(offer?.source ?? '', parseAvailability(offer?.availability)) ??
      withSource('meta tag', parseAvailability(page.getMeta('product:availability', 'og:availability'))) ??
      withSource('visible text', findAvailability(page)),
    brand:
      readText((entity) => entity.getNames('brand')[0] ?? entity.getNames('manufacturer')[0]) ??
      withDeclaredText('meta tag', page.getMeta('product:brand', 'og:brand')) ??
      withSource('visible text', findBrand(page)),
    sku:
      readText((entity) => entity.getText('sku')) ??
      withDeclaredText(offer?.source ?? '', offer?.sku) ??
      withSource('visible text', findSku(page)),
    rating: readDeclared(readRating) ?? withSource('visible text', findRating(page)),
    images:
      readDeclared((entity) => [
        ...new Set(entity.getUrls('image').flatMap((url) => resolveUrl(url, page.baseUrl) ?? [])),
      ]) ?? withSource('images near the title', findProductImages(page)),
    specifications:
      specifications && visibleSpecifications
        ? withSource(`${specifications.source}, ${visibleSpecifications.source}`, {
            ...specifications.value,
            ...visibleSpecifications.value,
          })
        : (specifications ?? visibleSpecifications),
  };
}

/** A declared price is used if the page shows it as a current price, or shows no price. */
function selectPrice(
  page: SubjectPage,
  products: readonly DeclaredEntity[],
  { best, candidates }: VisiblePrices,
): SourcedFields<Pick<Product, 'price' | 'currency'>> & { offer: DeclaredOffer | undefined } {
  const metaOffer = toDeclaredOffer(
    'meta tag',
    page.getMeta('product:price:amount', 'og:price:amount'),
    page.getMeta('product:price:currency', 'og:price:currency'),
  );
  const offers = [...products.flatMap(readOffers), metaOffer];
  // Templates declare 0 for a price that is not known.
  const priced = offers.filter(({ amount }) => amount);
  // A declared price that is above a reduced one is stale, even if only CSS strikes it out.
  const shown = candidates.filter(
    ({ start, amount }) => !best || amount <= best.amount || Math.abs(start - best.start) > 40,
  );
  const offer =
    priced.find(({ amount }) => amount === best?.amount) ??
    (best ? priced.find(({ amount }) => shown.some((price) => price.amount === amount)) : priced[0]);
  if (offer) {
    const sign = candidates.find(({ amount }) => amount === offer.amount)?.sign;
    const currency =
      withSource(offer.source, offer.currency) ??
      withSource('currency sign', sign && resolveCurrency(sign, page));
    return { offer, price: withSource(offer.source, offer.amount), currency };
  }
  return {
    offer: offers[0],
    price: withSource('visible price', best?.amount),
    currency: withSource('currency sign', best && resolveCurrency(best.sign, page, priced[0]?.currency)),
  };
}

function parseAvailability(text: string | undefined): string | undefined {
  const key = getLocalName(text ?? '')
    .replace(/[\s_-]/g, '')
    .toLowerCase();
  return AVAILABILITIES.find((name) => name.toLowerCase() === key);
}

function readRating(product: SchemaEntity): Rating | undefined {
  const [rating] = product.getEntities('aggregateRating');
  const readNumber = (...properties: string[]) =>
    Number.parseFloat(rating?.getText(...properties)?.replace(',', '.') ?? '') || null;
  const value = readNumber('ratingValue');
  const count = Number(rating?.getText('ratingCount', 'reviewCount')?.replace(/\D/g, '')) || null;
  // In schema.org, the default scale ends at 5.
  return value === null
    ? undefined
    : { value, best: readNumber('bestRating') ?? (value <= 5 ? 5 : null), count };
}

function readProperties(product: SchemaEntity): Record<string, string> {
  return Object.fromEntries(
    product.getEntities('additionalProperty').flatMap((property) => {
      const [name, value, unit = ''] = ['name', 'value', 'unitText'].map((key) => property.getText(key));
      return name && value ? [[cleanDeclaredText(name), cleanDeclaredText(`${value} ${unit}`)]] : [];
    }),
  );
}
