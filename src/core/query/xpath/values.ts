import type { ElementIndex } from '../element-index.js';
import type { QueryNode } from '../nodes.js';
import { getStringValue } from '../nodes.js';
import type { XPathExpression } from './syntax.js';

/** A node-set is in document order and has no duplicates. */
export type XPathValue = QueryNode[] | string | number | boolean;

/** The evaluation context, apart from the context node. */
export interface EvaluationScope {
  position: number;
  size: number;
  readonly index: ElementIndex | undefined;
  /** The node at which a path that begins with `//` starts. `undefined` means the document root. */
  readonly searchRoot: QueryNode | undefined;
}

export type Evaluator<Value> = (node: QueryNode, scope: EvaluationScope) => Value;

/**
 * Each method compiles an expression and converts its result to the type that the method is named for. Paths
 * and functions compile their operands with it.
 */
export interface XPathCompiler {
  value(expression: XPathExpression): Evaluator<XPathValue>;
  nodes(expression: XPathExpression): Evaluator<QueryNode[]>;
  string(expression: XPathExpression): Evaluator<string>;
  number(expression: XPathExpression): Evaluator<number>;
  boolean(expression: XPathExpression): Evaluator<boolean>;
}

/** XPath's `string()`. */
export function toXPathString(value: XPathValue): string {
  if (typeof value === 'object') return value.length > 0 ? getStringValue(value[0]) : '';
  return typeof value === 'number' ? formatWithoutExponent(value) : String(value);
}

function formatWithoutExponent(value: number): string {
  const [mantissa, exponent] = String(value).split('e');
  if (exponent === undefined) return mantissa;
  const sign = value < 0 ? '-' : '';
  const digits = mantissa.replace(/[-.]/g, '');
  const power = Number(exponent);
  return sign + (power > 0 ? digits.padEnd(power + 1, '0') : `0.${'0'.repeat(-power - 1)}${digits}`);
}

const NUMBER = /^[ \t\r\n]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\r\n]*$/;

export function toXPathNumber(value: XPathValue): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  const text = toXPathString(value);
  return NUMBER.test(text) ? Number(text) : Number.NaN;
}

export function toXPathBoolean(value: XPathValue): boolean {
  return typeof value === 'object' ? value.length > 0 : Boolean(value);
}

/** XPath's definition of whitespace excludes the no-break space. */
export function normalizeXPathSpace(text: string): string {
  return text.replace(/[ \t\r\n]{2,}|[\t\r\n]/g, ' ').replace(/^ | $/g, '');
}
