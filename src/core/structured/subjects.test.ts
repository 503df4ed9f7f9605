import { describe, expect, test } from 'vitest';
import { extract } from '../extract/extract.js';
import { parseMinutes } from './recipe.js';

const TEXT =
  '<p>We make it by hand in a small workshop by the river, in the same way as our grandparents did.</p>';

function extractPage(path, title, main, declared) {
  const script = declared ? `<script type="application/ld+json">${JSON.stringify(declared)}</script>` : '';
  const html = `<html lang="en"><title>${title}</title>${script}<header><p>Free shipping over $75</p><a href="/cart">Cart $12.00</a></header>
    <main><h1>${title}</h1>${main}</main>`;
  return extract(html, { url: `https://example.com/${path}`, structured: true, explain: true });
}

describe('product', () => {
  const RELATED = `<h2>You may also like</h2><div>${[1, 2, 3]
    .map(
      (index) =>
        `<div><a href="/products/${index}"><img src="/${index}.jpg"></a><p>Trowel</p><p class="price">$1${index}.00</p></div>`,
    )
    .join('')}</div>`;
  const extractProduct = (price, declared) =>
    extractPage(
      'products/spade',
      'Steel spade',
      `<div class="gallery"><img src="/spade.jpg"></div><p>4.5 out of 5 (1,200 reviews)</p>${price}<p>In stock</p><button>Add to cart</button>
        <p>SKU: SP-100</p>${TEXT}<table><tr><th>Brand</th><td>Acme</td></tr><tr><th>Weight</th><td>2 kg</td></tr></table>${RELATED}`,
      declared,
    );
  const PRICE = '<p class="price"><s>$60.00</s> $49.00</p><p>Shipping: $4.95</p>';
  const declare = (price, name = 'Steel spade') => ({
    '@type': 'Product',
    name,
    brand: { name: 'Forge' },
    offers: { price, priceCurrency: 'CAD' },
  });

  test('is read from the visible page', () => {
    const { pageType, structured } = extractProduct(PRICE);
    expect(pageType).toBe('product');
    expect(structured).toEqual({
      schemaOrg: [],
      product: {
        name: 'Steel spade',
        price: 49,
        currency: 'USD',
        availability: 'InStock',
        brand: 'Acme',
        sku: 'SP-100',
        rating: { value: 4.5, best: 5, count: 1200 },
        images: ['https://example.com/spade.jpg'],
        specifications: { Brand: 'Acme', Weight: '2 kg' },
      },
    });
  });

  test.each([
    [
      'a declared price that the page shows',
      PRICE,
      declare('49.00'),
      { price: 49, currency: 'CAD', brand: 'Forge' },
      'JSON-LD',
    ],
    [
      'the visible price over a struck-out declared one',
      PRICE,
      declare(60),
      { price: 49, currency: 'CAD' },
      'visible price',
    ],
    ['the declared price if none is visible', '', declare(49), { price: 49 }, 'JSON-LD'],
    [
      "nothing from another product's data",
      PRICE,
      declare(11, 'Trowel'),
      { price: 49, brand: 'Acme' },
      'visible price',
    ],
    ["no price rather than another product's", '', undefined, { price: null, currency: null }, undefined],
    ['no price rather than a declared 0', '', declare(0), { price: null }, undefined],
  ])('takes %s', (_, price, declared, expected, source) => {
    const { structured, explanation } = extractProduct(price, declared);
    expect(structured.product).toMatchObject(expected);
    expect(explanation.sources['structured.product.price']).toBe(source);
  });

  test('is absent from an article that mentions a price', () => {
    const { pageType, structured } = extractPage(
      'blog/why-we-dig',
      'Why we dig',
      `<p>A spade cost $49.00 in the year that we moved here, which was a week of rent.</p>${TEXT.repeat(8)}`,
    );
    expect({ pageType, structured }).toEqual({ pageType: 'article', structured: { schemaOrg: [] } });
  });
});

describe('recipe', () => {
  const MAIN = `${TEXT}<p>Prep time: 10 mins</p><p>Cook time: 1 hour 5 mins</p><p>Serves: 4</p>
    <h2>Ingredients</h2><ul><li>200 g flour</li><li>2 eggs</li><li>Salt</li></ul>
    <h2>Method</h2><ol><li>Whisk everything.</li><li>Fry thinly.</li></ol><h2>Notes</h2><ul><li>They freeze well.</li></ul>`;
  const EXPECTED = {
    name: 'Pancakes',
    ingredients: ['200 g flour', '2 eggs', 'Salt'],
    instructions: ['Whisk everything.', 'Fry thinly.'],
    yield: '4',
    prepMinutes: 10,
    cookMinutes: 65,
    totalMinutes: null,
    image: null,
  };
  const extractRecipe = (main, declared) =>
    extractPage('pancakes', 'Pancakes', main, declared).structured.recipe;

  test('is read from the visible page', () => {
    expect(extractRecipe(MAIN)).toEqual(EXPECTED);
  });

  test('takes the declared fields, but not ingredients that the page contradicts', () => {
    const steps = ['Whisk everything.', 'Fry <b>thinly</b>.'].map((text) => ({ '@type': 'HowToStep', text }));
    const declared = {
      '@type': 'Recipe',
      name: 'Pancakes',
      totalTime: 'PT1H15M',
      recipeIngredient: ['lorem ipsum'],
      recipeInstructions: [{ '@type': 'HowToSection', itemListElement: steps }],
    };
    expect(extractRecipe(MAIN, declared)).toEqual({ ...EXPECTED, totalMinutes: 75 });
  });

  test('is absent from a label of ingredients without quantities', () => {
    expect(
      extractRecipe(
        '<h2>Ingredients</h2><ul><li>Aqua</li><li>Glycerin</li></ul><h2>Directions</h2><p>Apply daily.</p>',
      ),
    ).toBeUndefined();
  });

  test.each([
    ['P0Y0M0DT0H35M', 35],
    ['P1DT2H', 1560],
    ['1,5 Std.', 90],
    ['10-15 minutes', undefined],
    ['overnight', undefined],
  ])('the duration %s is %s minutes', (text, expected) => {
    expect(parseMinutes(text)).toBe(expected);
  });
});

describe('event', () => {
  const createMain = (date) =>
    `<dl><dt>When</dt><dd>${date}</dd><dt>Where</dt><dd>Town Hall, Leeds</dd><dt>Tickets</dt><dd>£12.50</dd></dl>${TEXT}`;
  const extractEvent = (main, declared) =>
    extractPage('events/fair', 'Seed fair', main, declared).structured.event;

  test.each([
    ['3 May 2025, 7:30 pm', '2025-05-03T19:30', null],
    ['3–5 May 2025', '2025-05-03', '2025-05-05'],
    ['May 30 – June 2, 2025', '2025-05-30', '2025-06-02'],
  ])('is read from the visible page, on %s', (date, start, end) => {
    expect(extractEvent(createMain(date))).toEqual({
      name: 'Seed fair',
      start,
      end,
      location: 'Town Hall, Leeds',
      organizer: null,
      price: 12.5,
      currency: 'GBP',
    });
  });

  test.each([
    ['2025-05-03T19:30:00+01:00', '2025-05-03T19:30:00+01:00'],
    ['2024-05-04', '2025-05-03'],
  ])('with the declared start %s, starts on %s', (startDate, start) => {
    const location = {
      name: 'Town Hall',
      address: { streetAddress: '1 High Street', addressLocality: 'Leeds' },
    };
    expect(
      extractEvent(createMain('3 May 2025'), { '@type': 'Festival', name: 'Seed fair', startDate, location }),
    ).toMatchObject({ start, location: 'Town Hall, 1 High Street, Leeds' });
  });

  test('is absent from a job advert with a date and a location', () => {
    expect(
      extractPage('jobs/1', 'Gardener', `<p>Date: 3 May 2025</p><p>Location: Leeds</p>${TEXT}`).structured
        .event,
    ).toBeUndefined();
  });
});
