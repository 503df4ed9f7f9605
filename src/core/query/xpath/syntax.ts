import { UnhuskError } from '../../errors.js';
import type { AxisName } from './axes.js';

export type XPathValueType = 'nodes' | 'string' | 'number' | 'boolean';
export type ComparisonOperator = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type ArithmeticOperator = '+' | '-' | '*' | 'div' | 'mod';

export interface LocationStep {
  axis: AxisName;
  /** A lower-case name, `*`, `prefix:*`, or a node type with its parentheses, such as `text()`. */
  test: string;
  predicates: XPathExpression[];
}

export interface PathExpression {
  kind: 'path';
  type: 'nodes';
  from: 'root' | 'context' | XPathExpression;
  steps: LocationStep[];
}

/** Variables are not supported, so the type of every expression is known statically. */
export type XPathExpression =
  | PathExpression
  | { kind: 'filter'; type: 'nodes'; from: XPathExpression; predicates: XPathExpression[] }
  | { kind: 'union'; type: 'nodes'; operands: XPathExpression[] }
  | { kind: 'or' | 'and'; type: 'boolean'; operands: XPathExpression[] }
  | {
      kind: 'comparison';
      type: 'boolean';
      operator: ComparisonOperator;
      operands: [XPathExpression, XPathExpression];
    }
  | {
      kind: 'arithmetic';
      type: 'number';
      operator: ArithmeticOperator;
      operands: [XPathExpression, XPathExpression];
    }
  | { kind: 'call'; type: XPathValueType; name: string; operands: XPathExpression[] }
  | { kind: 'literal'; type: 'string' | 'number'; value: string | number };

export function createXPathError(source: string, offset: number, reason: string): UnhuskError {
  const location = offset < source.length ? `at character ${offset + 1}` : 'at the end';
  return new UnhuskError('invalid_xpath', `Invalid XPath "${source}": ${reason} ${location}`);
}
