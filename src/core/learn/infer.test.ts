import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseHtml } from '../html/parse.js';
import { createElement } from '../html/tree.js';
import { findElements, getVisibleText } from '../html/walk.js';
import { compileCss } from '../query/css.js';
import { compileXPath } from '../query/xpath/xpath.js';
import { findElementsByValue, inferRecordSelector, inferSelector } from './index.js';
import { classifyName } from './names.js';

const repeat = (count, createHtml) => Array.from({ length: count }, (_, index) => createHtml(index)).join('');
const findByText = (document, text) => findElementsByValue(document, text)[0].element;

/** Infers a selector from the elements with `texts`. */
function inferFromTexts(html, texts, { infer = inferSelector, excluded = [], isRepeated = false } = {}) {
  const document = parseHtml(html);
  const [examples, counterExamples] = [texts, excluded].map((list) =>
    list.map((text) => findByText(document, text)),
  );
  const result = infer(document, examples, { excluded: counterExamples, isRepeated });
  return result && { css: result.css, texts: result.matches.map(getVisibleText) };
}

const SHOP = `<nav><ul>${repeat(6, (index) => `<li><a href="/${index}">Menu ${index}</a>`)}</ul></nav>
  <main><h1>Shop</h1><ul class="products">${repeat(
    4,
    (
      index,
    ) => `<li class="product post-10${index} ${index === 1 ? 'featured' : ''} ${index % 2 ? 'odd' : 'even'}">
      <h2><a href="/p${index}">Item ${index}</a></h2>${index === 2 ? '<span class="badge">Sale</span>' : ''}
      <span class="mt-2 price">€${index}</span><ul>${repeat(index + 1, (tag) => `<li>Tag ${index}.${tag}`)}</ul>`,
  )}</ul></main><aside><span class="price">€99</span></aside>`;
const TABLE = `<table><tr><th>Name<th>Age${repeat(3, (index) => `<tr><td>Name ${index}<td>Age ${index}`)}</table>`;
const GRID = `<div class="grid">${repeat(
  3,
  (row) =>
    `<div class="row">${repeat(2, (column) => `<div class="col-6"><div class="card"><h3>Card ${row}.${column}</h3><p>Text</p></div></div>`)}</div>`,
)}</div><footer><h3>About</h3></footer>`;

describe('one element', () => {
  test.each([
    ['<h1 class="text-xl mt-4">X</h1>', 'h1'],
    ['<p>a</p><p class="mb-2 css-1x2y3z byline">X</p>', 'p.byline'],
    ['<span class="a">a</span><span class="name" itemprop="author">X</span>', 'span[itemprop="author"]'],
    ['<div>a</div><div id="post-1234">X</div>', 'div[id^="post-"]'],
    ['<p>a</p><p class="Card_title__a1B2c">X</p>', 'p[class*="Card_title__"]'],
    ['<div class="story"><time>X</time></div><div class="related"><time>a</time></div>', 'div.story time'],
    ['<p>a</p><div class="facts"><p>b</p><p>X</p></div>', 'div.facts p:nth-of-type(2)'],
    ['<h2 id="other">a</h2><div class="intro"><h2 id="getting-started">X</h2></div>', 'div.intro h2'],
  ])('%s', (html, expected) => {
    expect(inferFromTexts(html, ['X'])).toEqual({ css: expected, texts: ['X'] });
  });

  test('is relative to the scope, and works in the other records', () => {
    const document = parseHtml(TABLE);
    const rows = compileCss('tr:has(td)').all(document);
    const { css, xpath } = inferSelector(document, [rows[0].lastChild], { scope: rows[0] });
    const expected = rows.map((row) => [row.lastChild]);
    expect(rows.map((row) => compileCss(css).all(row))).toEqual(expected);
    expect(rows.map((row) => compileXPath(xpath)(row))).toEqual(expected);
  });

  test('there is none for no example, an excluded one, or one outside the scope', () => {
    const document = parseHtml(SHOP);
    const heading = findByText(document, 'Shop');
    expect(inferSelector(document, [])).toBeUndefined();
    expect(inferSelector(document, [heading], { excluded: [heading] })).toBeUndefined();
    expect(inferSelector(document, [heading], { scope: heading })).toBeUndefined();
    expect(inferSelector(document, [createElement('p')])).toBeUndefined();
  });
});

describe('a repeated field', () => {
  test.each([
    [SHOP, ['Item 1'], ['Item 0', 'Item 1', 'Item 2', 'Item 3']],
    [SHOP, ['€1'], ['€0', '€1', '€2', '€3']],
    [SHOP, ['€0', '€2'], ['€0', '€1', '€2', '€3']],
    [SHOP, ['Menu 2'], ['Menu 0', 'Menu 1', 'Menu 2', 'Menu 3', 'Menu 4', 'Menu 5']],
    [TABLE, ['Age 1'], ['Age 0', 'Age 1', 'Age 2']],
    [TABLE, ['Name 0', 'Name 2'], ['Name 0', 'Name 1', 'Name 2']],
    [GRID, ['Card 0.1'], ['Card 0.0', 'Card 0.1', 'Card 1.0', 'Card 1.1', 'Card 2.0', 'Card 2.1']],
    [
      GRID,
      ['Card 0.0', 'Card 0.1'],
      ['Card 0.0', 'Card 0.1', 'Card 1.0', 'Card 1.1', 'Card 2.0', 'Card 2.1'],
    ],
    [
      GRID,
      ['Card 0.0', 'Card 1.0'],
      ['Card 0.0', 'Card 0.1', 'Card 1.0', 'Card 1.1', 'Card 2.0', 'Card 2.1'],
    ],
  ])('%#: generalises from its examples', (html, examples, expected) => {
    const { css, texts } = inferFromTexts(html, examples, { isRepeated: true });
    expect(texts).toEqual(expected);
    expect(css.length).toBeLessThan(30);
  });

  test('a list inside each record is selected whole', () => {
    expect(inferFromTexts(SHOP, ['Tag 1.1'], { isRepeated: true }).texts).toHaveLength(10);
  });

  test('a counter-example is excluded by its name, or else by its position', () => {
    expect(inferFromTexts(SHOP, ['Item 0', 'Item 2'], { excluded: ['Item 1'] })).toEqual({
      css: expect.stringContaining(':not(.featured)'),
      texts: ['Item 0', 'Item 2', 'Item 3'],
    });
    const { texts } = inferFromTexts(SHOP, ['Menu 2'], { isRepeated: true, excluded: ['Menu 0', 'Menu 5'] });
    expect(texts).toEqual(['Menu 1', 'Menu 2', 'Menu 3', 'Menu 4']);
  });
});

describe('a record', () => {
  test.each([
    [SHOP, ['€1'], 'li.product', 4],
    [SHOP, ['Item 1', '€1'], 'li.product', 4],
    [SHOP, ['Item 0', '€3'], 'li.product', 4],
    [SHOP, ['Tag 1.0'], 'li.product', 4],
    [TABLE, ['Age 1'], 'tr:has(> td)', 3],
    [GRID, ['Card 1.0'], 'div.card', 6],
  ])('%#', (html, examples, expectedCss, expectedCount) => {
    const { css, texts } = inferFromTexts(html, examples, { infer: inferRecordSelector });
    expect([css, texts.length]).toEqual([expectedCss, expectedCount]);
  });

  test('there is none if nothing repeats', () => {
    expect(inferFromTexts('<h1>X</h1><p>Text', ['X'], { infer: inferRecordSelector })).toBeUndefined();
  });
});

test.each([
  ['meaningful', 'byline entry-title article__body storyBody author-name h-entry text-content post-content'],
  ['utility', 'mt-4 md:flex text-gray-500 col-md-8 w-1/2 flex'],
  ['generated', 'css-1x2y3z sc-bdVaJa jsx-123456 Card_title__a1B2c e1h9rw200 kXyZaB'],
  ['volatile', 'post-1234 active is-open category-news tag-rust item3'],
])('%s names', (expected, names) => {
  expect(names.split(' ').filter((name) => classifyName(name) !== expected)).toEqual([]);
});

describe('findElementsByValue', () => {
  const document = parseHtml(`<title>It’s “Here” – Site</title><meta name="x" content="It's &quot;here&quot;">
    <script>"It's 'here'"</script><p>Yes, it’s “here”, since 2010.</p><h1><b>IT’S</b>\n “Here”</h1><i>Top 10</i><a href="/a.pdf">PDF</a>`);
  const describeMatches = (value) =>
    findElementsByValue(document, value).map(
      ({ element, attribute }) => element.tag + (attribute ? `@${attribute}` : ''),
    );

  test('ranks exact text first, and ignores case, whitespace and the style of quotes', () => {
    expect(describeMatches(`it's  "here"`)).toEqual(['h1', 'meta@content', 'p', 'title']);
  });
  test('ranks a whole word before part of one', () => expect(describeMatches('10')).toEqual(['i', 'p']));
  test('finds attributes', () => expect(describeMatches('a.pdf')).toEqual(['a@href']));
  test('finds nothing for a blank value', () => expect(describeMatches(' ')).toEqual([]));
});

test('an inferred selector matches its examples and no counter-example, in CSS and in XPath', async () => {
  const name = fc.constantFrom(
    'a',
    'b',
    'item',
    'mt-2',
    'css-1x2y3z',
    'post-123',
    'w-1/2',
    `it's`,
    `"q'`,
    'é',
    '1a',
    'a\\b',
    'Author',
    'author',
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.tuple(
      fc.constantFrom('div', 'div', 'li', 'span', 'td', 'o:p', 'x-y'),
      fc.record(
        { class: fc.array(name, { maxLength: 3 }).map((names) => names.join(' ')), id: name, rel: name },
        { requiredKeys: [] },
      ),
      fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie('tree'), { maxLength: 4 })),
    ),
  }));
  const toElement = ([tag, attributes, children]) =>
    createElement(tag, attributes, ['text', ...children.map(toElement)]);
  const indexes = (minLength) => fc.array(fc.nat(), { minLength, maxLength: 2 });
  const property = fc.property(
    fc.array(tree, { minLength: 1, maxLength: 4 }),
    indexes(1),
    indexes(0),
    fc.boolean(),
    fc.boolean(),
    (trees, exampleIndexes, excludedIndexes, isRepeated, isScoped) => {
      const document = parseHtml('');
      const root = createElement('div', { class: 'item' }, trees.map(toElement));
      document.body.append(root);
      const elements = findElements(root, () => true);
      const [examples, others] = [exampleIndexes, excludedIndexes].map((list) =>
        list.map((index) => elements[index % elements.length]),
      );
      const excluded = others.filter((element) => !examples.includes(element));
      const scope = isScoped ? root : document;
      const result = inferSelector(document, examples, { scope, excluded, isRepeated });
      // Two examples may have nothing in common that a counter-example lacks.
      if (!result && excluded.length > 0 && new Set(examples).size > 1) return;
      const toIndexes = (list) => list.map((element) => elements.indexOf(element));
      const matches = toIndexes(result.matches);
      expect(matches).toEqual(expect.arrayContaining(toIndexes(examples)));
      expect(toIndexes(excluded).filter((index) => matches.includes(index))).toEqual([]);
      expect(toIndexes(compileCss(result.css).all(scope))).toEqual(matches);
      expect(toIndexes(compileXPath(result.xpath)(scope))).toEqual(matches);
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 400 });
});
