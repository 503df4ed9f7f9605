import { isExactNameTest } from './axes.js';
import type { XPathExpression } from './syntax.js';
import { normalizeXPathSpace, toXPathString } from './values.js';

/** Whether `predicate` depends on the context position or size, and not only on the node. */
export function isPositional(predicate: XPathExpression): boolean {
  return predicate.type === 'number' || readsPosition(predicate);
}

function readsPosition(expression: XPathExpression): boolean {
  if (expression.kind === 'literal') return false;
  if ('from' in expression) return typeof expression.from === 'object' && readsPosition(expression.from);
  if (expression.kind === 'call' && (expression.name === 'position' || expression.name === 'last'))
    return true;
  return expression.operands.some(readsPosition);
}

/** Returns an upper bound on the positions that satisfy `predicate`, as for `[2]` and `[position() < 3]`. */
export function getMaxPosition(predicate: XPathExpression | undefined): number {
  if (predicate?.kind === 'literal') return Number(predicate.value);
  if (predicate?.kind !== 'comparison' || !['=', '<', '<='].includes(predicate.operator)) return Infinity;
  const [left, right] = predicate.operands;
  const isBound = left.kind === 'call' && left.name === 'position' && right.kind === 'literal';
  return isBound ? Number(right.value) : Infinity;
}

/**
 * Whether `expression` contains a path that begins with `//`, whose result depends on the scope's
 * `searchRoot`.
 */
export function usesSearchRoot(expression: XPathExpression): boolean {
  const isSearch =
    expression.kind === 'path' &&
    expression.from === 'root' &&
    expression.steps[0]?.axis === 'descendant-or-self';
  return isSearch || getSubexpressions(expression).some(usesSearchRoot);
}

/** Returns the direct children of `expression`. */
export function getSubexpressions(expression: XPathExpression): XPathExpression[] {
  if (expression.kind === 'literal') return [];
  if ('operands' in expression) return expression.operands;
  const predicates =
    expression.kind === 'path' ? expression.steps.flatMap((step) => step.predicates) : expression.predicates;
  return typeof expression.from === 'object' ? [expression.from, ...predicates] : predicates;
}

/** Returns the attribute name if `expression` is exactly `@name`. */
export function getAttributeName(expression: XPathExpression): string | undefined {
  if (expression.kind !== 'path' || expression.from !== 'context' || expression.steps.length !== 1) return;
  const [{ axis, test, predicates }] = expression.steps;
  return axis === 'attribute' && isExactNameTest(test) && predicates.length === 0 ? test : undefined;
}

/** Unwraps the calls around a string expression that only add or remove whitespace. */
export function unwrapWhitespaceCalls(expression: XPathExpression): XPathExpression {
  if (expression.kind !== 'call' || !['concat', 'normalize-space', 'string'].includes(expression.name)) {
    return expression;
  }
  const sources = expression.operands.filter(
    (operand) => operand.kind !== 'literal' || getFirstWord(operand),
  );
  return sources.length === 1 ? unwrapWhitespaceCalls(sources[0]) : expression;
}

/**
 * Returns the first word of a literal. Any string that contains the literal contains this word, regardless of
 * whitespace changes.
 */
export function getFirstWord(expression: XPathExpression): string {
  return expression.kind === 'literal'
    ? normalizeXPathSpace(toXPathString(expression.value)).split(' ', 1)[0]
    : '';
}

/** A necessary condition of a predicate: the element's attribute `name` contains one of `substrings`. */
export interface AttributeRequirement {
  name: string;
  substrings: string[];
}

export function inferAttributeRequirement(predicate: XPathExpression): AttributeRequirement | undefined {
  const createRequirement = (value: XPathExpression, substring: string) => {
    const name = getAttributeName(value);
    return name === undefined ? undefined : { name, substrings: [substring] };
  };
  switch (predicate.kind) {
    case 'and':
      return predicate.operands.map(inferAttributeRequirement).find(Boolean);
    case 'or': {
      const requirements = predicate.operands.map(inferAttributeRequirement);
      const name = requirements[0]?.name;
      if (name === undefined || requirements.some((requirement) => requirement?.name !== name))
        return undefined;
      return { name, substrings: requirements.flatMap((requirement) => requirement?.substrings ?? []) };
    }
    case 'comparison': {
      const [left, right] = predicate.operands;
      if (right.kind !== 'literal') return undefined;
      return createRequirement(
        left,
        predicate.operator === '=' && typeof right.value === 'string' ? right.value : '',
      );
    }
    case 'call': {
      const [text, substring] = predicate.operands;
      const word =
        predicate.name === 'contains' || predicate.name === 'starts-with' ? getFirstWord(substring) : '';
      return word ? createRequirement(unwrapWhitespaceCalls(text), word) : undefined;
    }
    default:
      return createRequirement(predicate, '');
  }
}
