import { expect, test } from 'vitest';
import { parseHtml } from '../html/parse.js';
import { resolveCurrency } from './currencies.js';
import { findCurrentPrices } from './prices.js';
import { VisibleTree } from './visible-tree.js';

function readPrices(html) {
  const tree = new VisibleTree(parseHtml(html).body, { isHidden: () => false });
  return findCurrentPrices(tree, tree.root).map(({ amount, sign }) => `${amount} ${sign}`);
}

test.each([
  ['$1,299.00', '1299 $'],
  ['1.299,00 €', '1299 €'],
  ['1&nbsp;299,5 zł', '1299.5 zł'],
  ["CHF 1'299.–", '1299 CHF'],
  ['₹1,29,900', '129900 ₹'],
  ['Rs. 499', '499 Rs'],
  ['12,800円', '12800 円'],
  ['￥１２，８００', '12800 ￥'],
  ['49€99', '49.99 €'],
  ['1 299<sup>€99</sup>', '1299.99 €'],
  ['Size 10 €25', '25 €'],
  ['<del>60€</del><ins>49€</ins>', '49 €'],
  ['R$ 49,90', '49.9 R$'],
  ['499,- kr', '499 kr'],
  ['$49.00 CAD', '49 CAD'],
  ['<span>$</span><span>49</span><sup>99</sup>', '49.99 $'],
  ['<span>£</span>49<span>.</span><span>99</span>', '49.99 £'],
  ['Size 10 $25', '25 $'],
  ['<del>$60</del> <ins>$49</ins>', '49 $'],
  ['<span class="price--compare">$60</span> <span>$49</span>', '49 $'],
  ['Was $60, now $49', '49 $'],
  ['$49 + $5 shipping', '49 $'],
  ['<p>$49</p><p>Save $11</p><p>Free delivery over $75</p><p>4 payments of $12.25</p>', '49 $'],
  ['3,49 € (6,98 €/kg)', '3.49 €'],
])('the current price in %s is %s', (html, expected) => {
  expect(readPrices(html)).toEqual([expected]);
});

test.each(['raised $5 million', '12 EUROPEAN cities', 'ALARM 20', 'version 4.99'])(
  '%s has no price',
  (html) => {
    expect(readPrices(html)).toEqual([]);
  },
);

test.each([
  ['$', { baseUrl: 'https://example.com/', language: 'en' }, 'USD'],
  ['$', { baseUrl: 'https://example.com.au/' }, 'AUD'],
  ['$', { language: 'fr-CA' }, 'CAD'],
  ['¥', { language: 'zh' }, 'CNY'],
  ['kr', { language: 'sv' }, 'SEK'],
  ['kr', { language: 'en' }, null],
])('%s with %o is %s', (sign, context, expected) => {
  expect(resolveCurrency(sign, context)).toBe(expected);
});
