// Most positional predicates select a few ranges of positions, which depend only on the number of candidates.
// They can be applied without visiting the candidates.

import type { ComparisonOperator, XPathExpression } from './syntax.js';
import type { Evaluator, XPathCompiler } from './values.js';

/** Indexes from `start` up to, but not including, `end`. */
export type IndexRange = readonly [start: number, end: number];

/** Ascending ranges that do not overlap. */
export type IndexRanges = readonly IndexRange[];

export const countIndexes = (ranges: IndexRanges) =>
  ranges.reduce((sum, [start, end]) => sum + end - start, 0);

const isNonEmpty = ([start, end]: IndexRange) => start < end;

function intersectRanges(first: IndexRanges, second: IndexRanges): IndexRanges {
  return first
    .flatMap(([start, end]) =>
      second.map((other): IndexRange => [Math.max(start, other[0]), Math.min(end, other[1])]),
    )
    .filter(isNonEmpty);
}

/** Returns the indexes from 0 that are not in `ranges`. */
export function complementRanges(ranges: IndexRanges): IndexRanges {
  const starts = [0, ...ranges.map(([, end]) => end)];
  return starts.map((start, index): IndexRange => [start, ranges[index]?.[0] ?? Infinity]).filter(isNonEmpty);
}

/** Returns the indexes in `ranges` whose offsets among those indexes are in `offsets`. */
export function selectOffsets(ranges: IndexRanges, offsets: IndexRanges): IndexRanges {
  let skippedCount = 0;
  return ranges.flatMap(([start, end]) => {
    const shift = start - skippedCount;
    skippedCount += end - start;
    return intersectRanges(
      [[start, end]],
      offsets.map(([from, to]) => [from + shift, to + shift]),
    );
  });
}

/** The offsets, which are positions minus one, for which `position() OPERATOR value` is true. */
const OFFSETS_BY_OPERATOR: Record<ComparisonOperator, (value: number) => IndexRanges> = {
  '<': (value) => [[0, Math.ceil(value) - 1]],
  '<=': (value) => [[0, Math.floor(value)]],
  '>': (value) => [[Math.floor(value), Infinity]],
  '>=': (value) => [[Math.ceil(value) - 1, Infinity]],
  '=': (value) => [[Math.ceil(value) - 1, Math.floor(value)]],
  '!=': (value) => complementRanges(getOffsets('=', value)),
};

const getOffsets = (operator: ComparisonOperator, value: number) =>
  intersectRanges(OFFSETS_BY_OPERATOR[operator](value), [[0, Infinity]]);

const MIRRORED_OPERATORS = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '=': '=', '!=': '!=' } as const;

const isCall = (expression: XPathExpression, name: string) =>
  expression.kind === 'call' && expression.name === name;

/** Whether `expression` is a number that is computed from literals and `last()` alone. */
function dependsOnlyOnSize(expression: XPathExpression): boolean {
  if (expression.kind === 'literal') return expression.type === 'number';
  if (expression.kind === 'arithmetic') return expression.operands.every(dependsOnlyOnSize);
  return (
    expression.kind === 'call' &&
    ['last', 'floor', 'ceiling', 'round'].includes(expression.name) &&
    expression.operands.every(dependsOnlyOnSize)
  );
}

function compileComparison(operator: ComparisonOperator, value: XPathExpression, compiler: XPathCompiler) {
  if (!dependsOnlyOnSize(value)) return undefined;
  const evaluate = compiler.number(value);
  return ((node, scope) => getOffsets(operator, evaluate(node, scope))) satisfies Evaluator<IndexRanges>;
}

/** Compiles a boolean `test` to the offsets that satisfy it, if they depend only on the scope's `size`. */
export function compileOffsetTest(
  test: XPathExpression,
  compiler: XPathCompiler,
): Evaluator<IndexRanges> | undefined {
  if (test.kind === 'comparison') {
    const [left, right] = test.operands;
    if (isCall(left, 'position')) return compileComparison(test.operator, right, compiler);
    return isCall(right, 'position')
      ? compileComparison(MIRRORED_OPERATORS[test.operator], left, compiler)
      : undefined;
  }
  if (test.kind !== 'and' && test.kind !== 'or' && !(test.kind === 'call' && test.name === 'not'))
    return undefined;
  const operands = test.operands.map((operand) => compileOffsetTest(operand, compiler));
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  return (node, scope) => {
    const offsets = operands.map((operand) => operand(node, scope));
    if (test.kind === 'and') return offsets.reduce(intersectRanges);
    const unselected = offsets.map(complementRanges).reduce(intersectRanges);
    return test.kind === 'or' ? complementRanges(unselected) : unselected;
  };
}

/** Like `compileOffsetTest` for a predicate, in which a number selects that position. */
export function compileOffsets(
  predicate: XPathExpression,
  compiler: XPathCompiler,
): Evaluator<IndexRanges> | undefined {
  return predicate.type === 'number'
    ? compileComparison('=', predicate, compiler)
    : compileOffsetTest(predicate, compiler);
}
