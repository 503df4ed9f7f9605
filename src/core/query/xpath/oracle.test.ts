import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createXPathOracle, isSameValue } from '../../../../bench/xpath/oracle.js';
import { UnhuskError } from '../../errors.js';
import { parseHtml } from '../../html/parse.js';
import { ElementIndex } from '../element-index.js';
import { AXES } from './axes.js';
import { compileXPath, type XPathQuery } from './xpath.js';

const document =
  parseHtml(`<div id="x" class="a  b">1<p class="a">2<b id="y">3</b><!--c--><b class="b">a b</b></p>
<div class="b"><p>1</p><p id="z" class=" a">-4.5</p><div><b>2</b></div>x</div><p class="">b</p></div><p id="2">2</p>`);

const pick = fc.constantFrom;
const joinArbitraries = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
const depthIdentifier = fc.createDepthIdentifier();
const chooseRecursive = (...options) => fc.oneof({ maxDepth: 4, depthIdentifier }, ...options);

const formatBinary = ([left, operator, right]) => `(${left}) ${operator} (${right})`;

// The xpath package deviates from the standard in two cases, which xpath.test.ts covers instead: it converts
// a node-set to a number for a relational comparison with a boolean, and `self::*` matches attributes.
const isComparableByOracle = ([left, operator, right]) =>
  !/[<>]/.test(operator) ||
  [left, right]
    .map((side) => compileXPath(side).type)
    .sort()
    .join() !== 'boolean,nodes';
const isSelectableByOracle = (expression) => !/@.*self::\*/.test(expression);

const { any } = fc.letrec((tie) => {
  const [nodes, value, step, path] = ['nodes', 'any', 'step', 'path'].map(tie);
  const literal = pick(
    '1',
    '2',
    '0',
    '1.5',
    '"a"',
    '"b"',
    '" a "',
    '""',
    '"2"',
    'true()',
    'position()',
    'last()',
  );
  const axes = Object.keys(AXES).filter((axis) => axis !== 'namespace' && axis !== 'attribute');
  const axis = fc.oneof(pick(''), pick(...axes.map((name) => `${name}::`)));
  const simpleStep = fc.oneof(
    {
      weight: 4,
      arbitrary: joinArbitraries(axis, pick('p', 'b', 'div', '*', '*', 'node()', 'text()', 'comment()')),
    },
    pick('@class', '@id', '@*'),
  );
  const operator = pick('=', '=', '!=', '<', '<=', '>', '>=', 'or', 'and', '+', '-', '*', 'div', 'mod');
  const unary = pick(
    'not',
    'string',
    'number',
    'boolean',
    'normalize-space',
    'string-length',
    'floor',
    'round',
  );
  const binary = pick(
    'contains',
    'starts-with',
    'concat',
    'substring-before',
    'substring-after',
    'substring',
  );
  return {
    step: chooseRecursive(
      simpleStep,
      pick('.', '..'),
      joinArbitraries(simpleStep, '[', value, ']'),
      joinArbitraries(simpleStep, '[', value, '][', literal, ']'),
    ),
    path: chooseRecursive(step, joinArbitraries(step, pick('/', '//'), path)),
    nodes: chooseRecursive(
      joinArbitraries('//', simpleStep),
      joinArbitraries(pick('', '//', '//'), path),
      joinArbitraries('//', step, pick('/', '//'), step),
      joinArbitraries('(', nodes, '|', nodes, ')'),
      joinArbitraries('(', nodes, ')[', value, ']'),
      joinArbitraries('(', nodes, ')/', step),
    ),
    any: chooseRecursive(
      fc.oneof(literal, simpleStep),
      nodes,
      nodes,
      fc.tuple(value, operator, value).filter(isComparableByOracle).map(formatBinary),
      fc.tuple(simpleStep, operator, literal).filter(isComparableByOracle).map(formatBinary),
      joinArbitraries(unary, '(', value, ')'),
      joinArbitraries(binary, '(', value, ',(', value, '))'),
      joinArbitraries(pick('count', 'sum', 'name'), '(', nodes, ')'),
      joinArbitraries('contains(concat(" ",normalize-space(', simpleStep, ')," "),', literal, ')'),
    ),
  };
});

test('agrees with the xpath package, with and without an index', async () => {
  const oracle = createXPathOracle(document);
  const index = new ElementIndex(document);
  const matchesOracle = (expression) => {
    const [query, expected] = [compileXPath(expression), oracle(expression)];
    return isSameValue(query(document), expected) && isSameValue(query(document, index), expected);
  };
  const expression = fc
    .oneof(any, joinArbitraries(pick('//*[', '//p['), any, ']'))
    .filter(isSelectableByOracle);
  await fc.assert(fc.property(expression, matchesOracle), { seed: 1, numRuns: 4000 });
});

const POSITIONAL_PREDICATES = [
  '',
  '[1]',
  '[2]',
  '[1.5]',
  '[last()]',
  '[last() - 1]',
  '[position() > 1]',
  '[2.5 > position()]',
  '[position() != 2][2]',
  '[position() != 0 div 0]',
  '[position() = 1 or position() >= last() - 1]',
  '[not(position() <= floor(last() div 2))]',
  '[position() > 1][@class][1]',
  '[@class and position() > 1 and position() < last()]',
  '[position() > 1][position() mod 2 = 1]',
];

test.each(['following', 'following-sibling', 'preceding', 'preceding-sibling'])(
  'agrees on the positions of %s, from many context nodes',
  (axis) => {
    const oracle = createXPathOracle(document);
    for (const step of ['p', 'b', 'div', '*[@id]', 'node()'].map((test) => `${axis}::${test}`)) {
      for (const path of POSITIONAL_PREDICATES.map((predicates) => step + predicates)) {
        const fromElements = [
          `//*[${path}/@class]`,
          `//*[${path}]`,
          `//*[count(${path}) = 2]`,
          `//*[@id='z']/${path}`,
        ];
        for (const expression of [`//node()/${path}`, ...fromElements])
          expect(isSameValue(compileXPath(expression)(document), oracle(expression)), expression).toBe(true);
      }
    }
  },
);

test('a mutated expression is rejected as invalid, or runs without throwing', async () => {
  const insertion = pick('', ...'()[]/@:|,*.-"$!<é\0 ', '::', ' or ', 'id(', 'constructor(', 'text()');
  const assertMutationIsHandled = (expression, seed, deleteCount, insert) => {
    const offset = seed % expression.length;
    let query: XPathQuery;
    try {
      query = compileXPath(expression.slice(0, offset) + insert + expression.slice(offset + deleteCount));
    } catch (error) {
      expect(error).toBeInstanceOf(UnhuskError);
      return;
    }
    expect(typeof query(document)).toBe(query.type === 'nodes' ? 'object' : query.type);
  };
  await fc.assert(fc.property(any, fc.nat(), fc.nat(3), insertion, assertMutationIsHandled), {
    seed: 1,
    numRuns: 4000,
  });
});
