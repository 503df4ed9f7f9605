import type { PageContext } from './types.js';

const ISO_CODES =
  'USD EUR GBP CAD AUD NZD CHF JPY CNY INR SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH TRY BRL MXN ARS CLP COP ZAR SGD HKD TWD KRW THB VND IDR MYR PHP PKR BDT LKR NPR AED SAR QAR EGP ILS NGN KES';

/** The signs that stand for one currency. */
const CURRENCIES_BY_SIGN: Readonly<Record<string, string>> = {
  ...Object.fromEntries(ISO_CODES.split(' ').map((code) => [code, code])),
  US$: 'USD',
  C$: 'CAD',
  CA$: 'CAD',
  A$: 'AUD',
  AU$: 'AUD',
  NZ$: 'NZD',
  HK$: 'HKD',
  S$: 'SGD',
  NT$: 'TWD',
  MX$: 'MXN',
  R$: 'BRL',
  '€': 'EUR',
  '£': 'GBP',
  '₹': 'INR',
  '₩': 'KRW',
  원: 'KRW',
  円: 'JPY',
  '₽': 'RUB',
  руб: 'RUB',
  '₴': 'UAH',
  грн: 'UAH',
  '₺': 'TRY',
  TL: 'TRY',
  '₪': 'ILS',
  '₫': 'VND',
  '฿': 'THB',
  '₱': 'PHP',
  '₦': 'NGN',
  zł: 'PLN',
  Kč: 'CZK',
  Ft: 'HUF',
  lei: 'RON',
  Rp: 'IDR',
  RM: 'MYR',
};

const YEN_CURRENCIES = { cn: 'CNY', zh: 'CNY', default: 'JPY' };

/** The signs that several currencies share, by country or language code. */
const CURRENCIES_BY_LOCALE: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  $: {
    ca: 'CAD',
    au: 'AUD',
    nz: 'NZD',
    sg: 'SGD',
    hk: 'HKD',
    tw: 'TWD',
    mx: 'MXN',
    ar: 'ARS',
    cl: 'CLP',
    default: 'USD',
  },
  '¥': YEN_CURRENCIES,
  '￥': YEN_CURRENCIES,
  元: { tw: 'TWD', hk: 'HKD', default: 'CNY' },
  kr: { se: 'SEK', sv: 'SEK', no: 'NOK', nb: 'NOK', nn: 'NOK', dk: 'DKK', da: 'DKK', is: 'ISK' },
  Rs: { in: 'INR', pk: 'PKR', lk: 'LKR', np: 'NPR' },
};

/** A regular expression that matches any currency sign or code. A word must not be part of a longer word. */
export const CURRENCY_PATTERN = `(?:${Object.keys({ ...CURRENCIES_BY_SIGN, ...CURRENCIES_BY_LOCALE })
  .toSorted((a, b) => b.length - a.length)
  .join('|')
  .replaceAll('$', '\\$')})`;

/** Returns the ISO 4217 code of `sign`. A shared sign is resolved by `declaredCode`, the site's country or its language. */
export function resolveCurrency(
  sign: string,
  { baseUrl, language }: PageContext,
  declaredCode?: string,
): string | null {
  if (Object.hasOwn(CURRENCIES_BY_SIGN, sign)) return CURRENCIES_BY_SIGN[sign];
  if (!Object.hasOwn(CURRENCIES_BY_LOCALE, sign)) return null;
  const currencies = CURRENCIES_BY_LOCALE[sign];
  if (declaredCode && Object.values(currencies).includes(declaredCode)) return declaredCode;
  const countryDomain = /^https?:\/\/[^/]+\.([a-z]{2})(?:[:/]|$)/.exec(baseUrl ?? '')?.[1];
  const [languageCode, ...subtags] = language?.toLowerCase().split('-') ?? [];
  // As a language, `ca` is Catalan and `ar` is Arabic.
  const codes = [countryDomain, ...subtags, sign === '$' ? undefined : languageCode, 'default'];
  const code = codes.find((candidate) => candidate && Object.hasOwn(currencies, candidate));
  return code ? currencies[code] : null;
}
