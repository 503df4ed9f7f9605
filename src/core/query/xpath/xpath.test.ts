import { expect, test } from 'vitest';
import { parseHtml } from '../../html/parse.js';
import { ElementIndex } from '../element-index.js';
import { getStringValue } from '../nodes.js';
import { compileXPath } from './xpath.js';

const PAGE = `<html lang="en-GB"><div id="a" CLASS="x\ty"><p>1</p><p title="t">2</p></div><div id="b"><p>3</p></div>
<fb:like>4</fb:like><svg viewBox="0 1"></svg>`;

function evaluateXPath(expression, document = parseHtml(PAGE), index = undefined) {
  const value = compileXPath(expression)(document, index);
  return Array.isArray(value) ? value.map(getStringValue) : value;
}

test.each([
  ['//p[1]', ['1', '3']],
  ['(//p)[last()]', ['3']],
  ['//p[.=3]/preceding::p[1]', ['2']],
  ['//p/following::p[last()] | //p/preceding-sibling::p[last()]', ['1', '3']],
  ['//p/following::p[1][@title]', ['2']],
  ['//div[1]/following-sibling::*[position() < 3][last()]', ['4']],
  ['//svg/preceding-sibling::div[position() = 2]/@id', ['a']],
  ['//p[.=3]/preceding::p[position() <= 2]', ['1', '2']],
  ['//p | //@id | //p[1]', ['a', '1', '2', 'b', '3']],
  ['//div[contains(concat(" ",normalize-space(@class)," ")," y ")]/@id', ['a']],
  ['//DIV/@Class | //svg/@viewBox', ['x\ty', '0 1']],
  ['//fb:like | //fb:*', ['4']],
  ['local-name(//fb:like)', 'like'],
  ['///p[@title]', ['2']],
  ['id("b a")/p[1]', ['1', '3']],
  ['//p[lang("EN")][not(lang("e"))]/@title', ['t']],
  ['//@id/self::*', []],
  ['//@title/following::text()[1]', ['2']],
  ['//div > false()', true],
  ['count(/parent::node() | //processing-instruction("x") | //namespace::*)', 0],
  ['count(/html/ancestor::*)', 0],
  ['concat(1,*/div,div)', '1'],
  ['2 * -3 - -1 mod 2 div 4', -5.75],
  ['substring("12345", 1.5, 2.6)', '234'],
  ['substring("12345", -42, 1 div 0)', '12345'],
  ['substring("12345", 0 div 0)', ''],
  ['substring("a😀b", 2, 1)', '😀'],
  ['translate("--aaa--", "abc-", "ABC")', 'AAA'],
  ['normalize-space(" a \u00a0\n b ")', 'a \u00a0 b'],
  ['concat(1 div 10000000, " ", 1000000000000 * -1500000000000)', '0.0000001 -1500000000000000000000000'],
  ['number("1e3")', Number.NaN],
  ['ceiling(1.2) + round(-2.5)', 0],
])('%s', (expression, expected) => {
  expect(evaluateXPath(expression)).toEqual(expected);
});

test.each([
  ['', 'expected an expression at the end'],
  ['//p[@a="b]', 'unclosed string at character 8'],
  ['//p[1', 'expected "]" at the end'],
  ['//p]', 'unexpected "]" at character 4'],
  ['//p[contain(., "a")]', 'unknown function contain() at character 5'],
  ['//p[contains("a")]', 'too few arguments to contains() at character 5'],
  ['//sibling::p', 'unknown axis "sibling" at character 3'],
  ['//p | 1', '"|" requires a node-set, not a number, at the end'],
  ['$name', 'undefined variable at character 1'],
  ['('.repeat(100_000), 'more than 100 levels'],
  [`${'-'.repeat(100_000)}1`, 'more than 100 levels'],
  [`${'1+'.repeat(100_000)}1`, 'more than 100 levels'],
])('rejects invalid expression %#', (expression, reason) => {
  expect(() => compileXPath(expression)).toThrow(
    expect.objectContaining({ code: 'invalid_xpath', message: expect.stringContaining(reason) }),
  );
});

test('a scoped // searches inside the context node, and / still starts at the root', () => {
  const [, second] = compileXPath('//div')(parseHtml(PAGE));
  expect(compileXPath('concat(count(//p), count(/html//p))', { scoped: true })(second)).toBe('13');
});

test('the content of an element follows its attribute, at any position', () => {
  const document = parseHtml('<p>0</p><p id="a"><b>1</b><b>2</b></p><b>3</b>');
  expect(evaluateXPath('//@id/following::*[2] | //@id/preceding::p[last()]', document)).toEqual(['0', '2']);
});

test('long lists of alternatives do not count as nesting', () => {
  const joinAlternatives = (operand, operator) => Array(5000).fill(operand).join(operator);
  expect(evaluateXPath(`//p[${joinAlternatives('@id="z"', ' or ')} or @title]`)).toEqual(['2']);
  expect(evaluateXPath(joinAlternatives('//p[@title]', '|'))).toEqual(['2']);
});

test('an index stays valid when elements are removed', () => {
  const document = parseHtml(PAGE);
  const index = new ElementIndex(document);
  expect(evaluateXPath('//*[@title="t"] | //p', document, index)).toEqual(['1', '2', '3']);
  compileXPath('//div')(document, index)[0].remove();
  expect(evaluateXPath('//*[@title="t"] | //p', document, index)).toEqual(['3']);
});

test.each([
  ['<p>a</p>', 'count(//p/following-sibling::p | //p/preceding::p | //p/following::p)'],
  ['<p><a></a><b></b></p>', 'count(//p[count(a | b) = 2])'],
  ['<p>a</p>', 'count(//p[not(preceding-sibling::hr | following-sibling::hr | following::hr)])'],
  ['<p>a</p>', 'count(//p[not(//hr)])'],
  ['<p>a</p>', 'count(//p[not(preceding::hr | preceding::hr[1] | preceding::p[last()][@id])])'],
  [
    '<p>a</p>',
    'count(//p/following-sibling::p[last()] | //p/following::p[last()] | //p/preceding-sibling::p[1])',
  ],
  [
    '<p>a</p>',
    'count(//p[not(preceding-sibling::hr[1] | following::hr[1] | preceding-sibling::hr[last()])])',
  ],
  ['<p>a</p>', 'count(//p/following::p[position() < 3] | //p/preceding-sibling::p[position() <= 2])'],
  ['<p>a</p>', 'count(//p[not(following-sibling::hr[2] | preceding-sibling::hr[position() = 3])])'],
  ['<p>a</p>', 'count(//p/following-sibling::p[position() > 1] | //p/preceding-sibling::p[position() > 1])'],
  [
    '<p>a</p>',
    'count(//p/following::p[position() != 2][not(@id)][position() < last()] | //p[1] | //p[last()])',
  ],
  ['<p>a</p>', 'count(//p[following-sibling::p[last() - 1] or preceding::p[position() > 1 and not(@id)]])'],
  ['<p>a</p>', 'count(//p[not(following::hr[2] | preceding::hr[2] | following-sibling::p/hr)])'],
  ['<p>a</p>', 'count(//p[count(preceding-sibling::p) + count(following::p) = 49999])'],
  ['<div>', 'count(//div//div | //div/ancestor::div)'],
])('a step from many context nodes does not traverse the tree once per node: %s', (markup, expression) => {
  const document = parseHtml(markup.repeat(50_000));
  expect(evaluateXPath(expression, document)).toBe(50_000);
});
