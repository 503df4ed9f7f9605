import { getStringValue } from '../nodes.js';
import { getAttributeName } from './analysis.js';
import type { ComparisonOperator, XPathExpression } from './syntax.js';
import type { Evaluator, XPathCompiler } from './values.js';
import { toXPathNumber } from './values.js';

type Primitive = string | number;

const COMPARATORS: Record<ComparisonOperator, (left: Primitive, right: Primitive) => boolean> = {
  '=': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

/** XPath 1.0, section 3.4: a comparison with a node-set is true if it is true for any of its nodes. */
export function compileComparison(
  operator: ComparisonOperator,
  operands: [XPathExpression, XPathExpression],
  compiler: XPathCompiler,
): Evaluator<boolean> {
  const compare = COMPARATORS[operator];
  const isEquality = operator === '=' || operator === '!=';
  const hasOperandType = (type: XPathExpression['type']) => operands.some((operand) => operand.type === type);
  if (hasOperandType('boolean') && (isEquality || hasOperandType('nodes'))) {
    const [left, right] = operands.map(compiler.boolean);
    return (node, scope) => compare(Number(left(node, scope)), Number(right(node, scope)));
  }
  const comparesStrings = isEquality && !hasOperandType('number');
  const toPrimitive = (text: string) => (comparesStrings ? text : toXPathNumber(text));
  const compilePrimitive = (operand: XPathExpression): Evaluator<Primitive> =>
    compiler[comparesStrings ? 'string' : 'number'](operand);
  if (!hasOperandType('nodes')) {
    const [left, right] = operands.map(compilePrimitive);
    return (node, scope) => compare(left(node, scope), right(node, scope));
  }
  const name = getAttributeName(operands[0]);
  if (name !== undefined && operands[1].type !== 'nodes') {
    const right = compilePrimitive(operands[1]);
    return (node, scope) => {
      const text = node.type === 'element' ? node.attribute(name) : undefined;
      return text !== undefined && compare(toPrimitive(text), right(node, scope));
    };
  }
  const [left, right] = operands.map((operand): Evaluator<Primitive[]> => {
    if (operand.type !== 'nodes') {
      const primitive = compilePrimitive(operand);
      return (node, scope) => [primitive(node, scope)];
    }
    const nodes = compiler.nodes(operand);
    return (node, scope) => nodes(node, scope).map((found) => toPrimitive(getStringValue(found)));
  });
  return (node, scope) => {
    const rightValues = right(node, scope);
    return left(node, scope).some((primitive) =>
      rightValues.some((rightValue) => compare(primitive, rightValue)),
    );
  };
}
