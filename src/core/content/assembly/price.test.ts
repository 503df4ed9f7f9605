import { expect, test } from 'vitest';
import { buildPage, extractText, renderParagraphs } from '../../../../test/article-page.js';

test.each([
  ['a purchase button', '', '<div>£1,249.00</div><button>Add to basket</button>', '£1,249.00'],
  [
    'a declared amount',
    '<meta property="product:price:amount" content="1249.00">',
    '<div class="finance-price">ab 52 CHF im Monat</div><div class="price">1.249,00 CHF</div>',
    '1.249,00 CHF',
  ],
])('the price of a product with %s is kept', (_, head, fragment, price) => {
  expect(
    extractText(buildPage(`<div class="widget">${fragment}</div>${renderParagraphs()}`, { head })),
  ).toContain(price);
});
