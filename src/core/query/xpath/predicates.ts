import type { QueryNode } from '../nodes.js';
import type { XPathExpression } from './syntax.js';
import type { EvaluationScope, Evaluator, XPathCompiler } from './values.js';

export type NodeSetTransform = (nodes: QueryNode[], scope: EvaluationScope) => QueryNode[];

/**
 * Applies `predicates` in order. Positions are relative to the candidates that the previous predicate kept.
 */
export function compilePredicates(predicates: XPathExpression[], compiler: XPathCompiler): NodeSetTransform {
  const tests = predicates.map((predicate): Evaluator<boolean> => {
    if (predicate.type !== 'number') return compiler.boolean(predicate);
    const getExpectedPosition = compiler.number(predicate);
    return (node, scope) => getExpectedPosition(node, scope) === scope.position;
  });
  return (nodes, { index, searchRoot }) =>
    tests.reduce((candidates, test) => {
      const scope = { position: 0, size: candidates.length, index, searchRoot };
      return candidates.filter((node) => {
        scope.position++;
        return test(node, scope);
      });
    }, nodes);
}

export function combineWithAnd(tests: Evaluator<boolean>[]): Evaluator<boolean> {
  if (tests.length === 1) return tests[0];
  return (node, scope) => {
    for (const test of tests) if (!test(node, scope)) return false;
    return true;
  };
}

export function combineWithOr(tests: Evaluator<boolean>[]): Evaluator<boolean> {
  return (node, scope) => {
    for (const test of tests) if (test(node, scope)) return true;
    return false;
  };
}
