import type { SchemaEntity } from '../metadata/entity.js';
import { parseAmount } from './prices.js';
import type { DeclaredEntity } from './schema-org.js';

export interface DeclaredOffer {
  readonly source: string;
  readonly amount: number | undefined;
  readonly currency: string | undefined;
  readonly availability?: string | undefined;
  readonly sku?: string | undefined;
}

/** Variants and offers can reference each other, so without a limit their expansion would be cubic. */
const MAX_OFFERS = 200;
const FORMER_PRICE_TYPE = /ListPrice|Strikethrough|MSRP/i;

export function toDeclaredOffer(
  source: string,
  price: string | undefined,
  currency: string | undefined,
): DeclaredOffer {
  const digits = /\d(?:[\d,.'’\s]*\d)?/.exec(price ?? '')?.[0] ?? '';
  // In schema.org a full stop is a decimal mark, so `12.500` is not twelve thousand.
  const amount = /^\d+\.\d+$/.test(digits) ? Number(digits) : parseAmount(digits);
  return {
    source,
    amount,
    currency: /^[a-z]{3}$/i.test(currency ?? '') ? currency?.toUpperCase() : undefined,
  };
}

/** Returns the offers of a product or event and of its variants. */
export function readOffers({ entity, syntax }: DeclaredEntity): DeclaredOffer[] {
  const expand = (entities: SchemaEntity[], property: string) =>
    entities
      .flatMap((parent) => [parent, ...parent.getEntities(property).slice(0, MAX_OFFERS)])
      .slice(0, MAX_OFFERS);
  const variants = expand([entity], 'hasVariant');
  const offers = variants
    .flatMap((variant) => variant.getEntities('offers').slice(0, MAX_OFFERS))
    .slice(0, MAX_OFFERS);
  return expand(offers, 'offers').map((offer) => {
    const specification = offer
      .getEntities('priceSpecification')
      .find((entry) => !FORMER_PRICE_TYPE.test(entry.getText('priceType') ?? ''));
    const readText = (...properties: string[]) =>
      offer.getText(...properties) ?? specification?.getText(...properties);
    return {
      ...toDeclaredOffer(syntax, readText('price', 'lowPrice'), readText('priceCurrency')),
      availability: offer.getText('availability'),
      sku: offer.getText('sku'),
    };
  });
}
