import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseHtml } from '../html/parse.js';
import { getTextContent } from '../html/walk.js';
import { compileCss } from './css.js';
import { ElementIndex } from './element-index.js';
import { compileXPath } from './xpath/xpath.js';

const PAGE = '<div class="a"><p>1</p> <p lang=de>2</p><b>3</b></div><p id=z>4</p>';

test.each([
  ['DIV.a > p + p, #z', ['2', '4']],
  ['p:last-of-type', ['2', '4']],
  ['div:has(> b) :not(p)', ['3']],
  [':root > body > :nth-child(2)', ['4']],
  ['[lang|=de] ~ *', ['3']],
  ['.a > p ~ p ~ b, div ~ p', ['3', '4']],
  ['head ~ body .a > :not(p ~ *)', ['1']],
  ['p:has(~ b):nth-child(n) ~ p, b ~ p', ['2']],
  ['p:has(+ b), div:has(:scope > p + p) > :only-of-type', ['2', '3']],
  ['body :has(div p), :only-child > .a > :first-of-type', []],
  ['div\u00a0b, [lang="de\u00a0"]', ['3']],
  ['p:contains(4)', ['4']],
  ['* > html', []],
  ['div > :nth-last-child(odd)', ['1', '3']],
  ['div > :nth-last-of-type(1)', ['2', '3']],
  ['div > :nth-of-type(2), div > :nth-child(1 of b)', ['2', '3']],
])('%s', (selector, expected) => {
  const document = parseHtml(PAGE);
  for (const index of [undefined, new ElementIndex(document)])
    expect(compileCss(selector).all(document, index).map(getTextContent)).toEqual(expected);
});

test('reflects edits made between calls', () => {
  const document = parseHtml(PAGE);
  const query = compileCss('.a p');
  const first = query.first(document);
  first.parent.attributes.delete('class');
  expect(query.matches(first)).toBe(false);
});

test.each([
  '',
  'p[',
  'p::text',
  ':nope',
  'p:nth-child(x)',
  'p >',
  '> p',
  'p:has(>)',
  ':is()',
  'p:first-child(1)',
  'p || b',
  ':not('.repeat(50_000),
])('rejects invalid selector %#', (selector) => {
  expect(() => compileCss(selector)).toThrow(expect.objectContaining({ code: 'invalid_selector' }));
});

test('counts siblings once per search, and again after an edit', () => {
  const document = parseHtml('<p></p>'.repeat(100_000));
  const query = compileCss('p:nth-child(2n), p:last-of-type');
  expect(query.all(document)).toHaveLength(50_000);
  const second = query.first(document);
  second.previous.remove();
  expect(query.matches(second)).toBe(false);
});

test.each([
  ['h2 ~ p', 0],
  ['p ~ p ~ h2 ~ p', 0],
  ['p:not(h2 ~ p) ~ p', 199_999],
  ['p:has(~ h2)', 0],
  ['p:has(+ p ~ p)', 199_998],
  ['p:nth-child(2n of p)', 100_000],
])('%s takes one pass over the siblings', (selector, count) => {
  expect(compileCss(selector).all(parseHtml('<p></p>'.repeat(200_000)))).toHaveLength(count);
});

test.each(['main div div div p', 'div:has(div div div main)'])(
  '%s does not backtrack through a deep page',
  (selector) => {
    expect(compileCss(selector).all(parseHtml('<div><p></p>'.repeat(500)))).toEqual([]);
  },
);

test('combinators and positional pseudo-classes select the same elements as the equivalent XPath', async () => {
  const tag = fc.constantFrom('div', 'span', 'q');
  const markup = fc.array(fc.tuple(fc.constantFrom('<', '<', '</'), tag), { minLength: 10, maxLength: 40 });
  const AXES = {
    ' ': 'descendant::*',
    '>': 'child::*',
    '+': 'following-sibling::*[1]',
    '~': 'following-sibling::*',
  };
  const listPositionSelectors = (name) => [
    ['', ''],
    [':last-child', '[not(following-sibling::*)]'],
    [':nth-child(2n)', '[count(preceding-sibling::*) mod 2 = 1]'],
    [':first-of-type', `[not(preceding-sibling::${name})]`],
    [':nth-last-of-type(2)', `[count(following-sibling::${name}) = 1]`],
  ];
  const compound = tag.chain((name) =>
    fc
      .constantFrom(...listPositionSelectors(name))
      .map(([css, xpath]) => [name + css, `[self::${name}]${xpath}`]),
  );
  const step = fc.tuple(fc.constantFrom(...Object.keys(AXES)), compound);
  const assertSameMatches = (tags, steps) => {
    const document = parseHtml(tags.map(([open, name]) => `${open}${name}>x`).join(''));
    const css = steps.map(([combinator, [selectorText]]) => `${combinator} ${selectorText}`).join(' ');
    const xpath = steps.map(([combinator, [, selectorText]]) => AXES[combinator] + selectorText).join('/');
    const allElements = compileCss('*').all(document);
    const toIndexes = (nodes) => nodes.map((node) => allElements.indexOf(node));
    for (const [selector, expression] of [
      [`* ${css}`, `//*/${xpath}`],
      [`:has(${css})`, `//*[${xpath}]`],
    ])
      expect(toIndexes(compileCss(selector).all(document))).toEqual(
        toIndexes(compileXPath(expression)(document)),
      );
  };
  await fc.assert(fc.property(markup, fc.array(step, { minLength: 1, maxLength: 3 }), assertSameMatches), {
    seed: 1,
    numRuns: 1000,
  });
});

test('a leading :scope is the element that is searched', () => {
  const [outer, inner] = compileCss('div').all(
    parseHtml('<div><p id="1"></p><div><p id="2"></p></div></div>'),
  );
  const getIds = (selector, root) =>
    compileCss(selector)
      .all(root)
      .map((element) => element.attribute('id'));
  expect([getIds(':scope > p', outer), getIds(':scope > p', inner)]).toEqual([['1'], ['2']]);
  expect([getIds(':scope div p', outer), getIds(':scope div p', inner)]).toEqual([['2'], []]);
});
