import { MemoCache } from '../memo.js';
import type { QueryNode } from '../nodes.js';
import { getRootNode, sortInDocumentOrder } from '../nodes.js';
import { getAttributeName, usesSearchRoot } from './analysis.js';
import { compileComparison } from './comparisons.js';
import { XPATH_FUNCTIONS } from './functions.js';
import { combineWithAnd, combineWithOr, compilePredicates } from './predicates.js';
import { compileExists, compileSteps } from './steps.js';
import type { ArithmeticOperator, PathExpression, XPathExpression } from './syntax.js';
import type { EvaluationScope, Evaluator, XPathCompiler, XPathValue } from './values.js';
import { toXPathBoolean, toXPathNumber, toXPathString } from './values.js';

const ARITHMETIC_OPERATIONS: Record<ArithmeticOperator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  div: (left, right) => left / right,
  mod: (left, right) => left % right,
};

export const compiler: XPathCompiler = {
  value: compileValue,
  // The parser has checked the type: nothing converts to a node-set.
  nodes: (expression) => compileValue(expression) as Evaluator<QueryNode[]>,
  number: (expression) => compileWithConversion(expression, 'number', toXPathNumber),

  string(expression) {
    const name = getAttributeName(expression);
    if (name === undefined) return compileWithConversion(expression, 'string', toXPathString);
    return (node) => (node.type === 'element' && node.attribute(name)) || '';
  },

  boolean(expression) {
    if (expression.kind === 'union') return combineWithOr(expression.operands.map(compiler.boolean));
    const exists = expression.kind === 'path' ? compileExists(expression, compiler) : undefined;
    return exists ?? compileWithConversion(expression, 'boolean', toXPathBoolean);
  },
};

function compileWithConversion<Value extends XPathValue>(
  expression: XPathExpression,
  type: XPathExpression['type'],
  convert: (value: XPathValue) => Value,
): Evaluator<Value> {
  const evaluate = compileValue(expression);
  if (expression.type === type) return evaluate as Evaluator<Value>;
  return (node, scope) => convert(evaluate(node, scope));
}

function compileValue(expression: XPathExpression): Evaluator<XPathValue> {
  switch (expression.kind) {
    case 'literal': {
      const { value } = expression;
      return () => value;
    }
    case 'path':
      return compilePath(expression);
    case 'filter': {
      const from = compiler.nodes(expression.from);
      const applyPredicates = compilePredicates(expression.predicates, compiler);
      return (node, scope) => applyPredicates(from(node, scope), scope);
    }
    case 'union': {
      const operands = expression.operands.map(compiler.nodes);
      return (node, scope) => {
        const sets = operands.map((operand) => operand(node, scope)).filter((set) => set.length > 0);
        return sets.length === 1 ? sets[0] : sortInDocumentOrder(sets.flat());
      };
    }
    case 'or':
      return combineWithOr(expression.operands.map(compiler.boolean));
    case 'and':
      return combineWithAnd(expression.operands.map(compiler.boolean));
    case 'comparison':
      return compileComparison(expression.operator, expression.operands, compiler);
    case 'arithmetic': {
      const [left, right] = expression.operands.map(compiler.number);
      const calculate = ARITHMETIC_OPERATIONS[expression.operator];
      return (node, scope) => calculate(left(node, scope), right(node, scope));
    }
    case 'call':
      return XPATH_FUNCTIONS[expression.name].compile(expression.operands, compiler);
  }
}

function compilePath({ from, steps }: PathExpression): Evaluator<QueryNode[]> {
  const stages = compileSteps(steps, compiler);
  const evaluateSteps = (start: QueryNode[], scope: EvaluationScope) => {
    let nodes = start;
    for (let stageIndex = 0; stageIndex < stages.length && nodes.length > 0; stageIndex++)
      nodes = stages[stageIndex](nodes, scope);
    return nodes;
  };
  if (from === 'context') return (node, scope) => evaluateSteps([node], scope);
  if (from !== 'root') {
    const start = compiler.nodes(from);
    return (node, scope) => evaluateSteps(start(node, scope), scope);
  }
  // An absolute path is evaluated once, however many context nodes a predicate or a scraper evaluates it for.
  const memo = new MemoCache<QueryNode[]>();
  const startsWithDescendants = steps[0]?.axis === 'descendant-or-self';
  const readsSearchRoot =
    !startsWithDescendants && steps.some(({ predicates }) => predicates.some(usesSearchRoot));
  return (node, scope) => {
    const start = (startsWithDescendants && scope.searchRoot) || getRootNode(node);
    if (readsSearchRoot && scope.searchRoot) return evaluateSteps([start], scope);
    return memo.get(start) ?? memo.set(start, evaluateSteps([start], scope));
  };
}
