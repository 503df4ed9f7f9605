import type { ElementIndex } from '../element-index.js';
import { withMemoScope } from '../memo.js';
import type { QueryNode } from '../nodes.js';
import { compiler } from './compiler.js';
import { parseXPath } from './parser.js';
import type { XPathValueType } from './syntax.js';
import type { XPathValue } from './values.js';

export type { XPathValue } from './values.js';
export { toXPathString as asString } from './values.js';

export interface XPathQuery {
  /** Queries that share an `index` of their document avoid traversing it separately. */
  (context: QueryNode, index?: ElementIndex): XPathValue;
  /** The type of every result. */
  readonly type: XPathValueType;
}

/**
 * Compiles XPath 1.0. Names match case-insensitively, and a prefix is part of the name. All errors, including
 * a wrong argument type or count, are thrown here as `invalid_xpath`; the returned query never throws. If
 * `scoped` is true, a path that begins with `//` searches inside the context node, as a CSS selector does.
 */
export function compileXPath(source: string, { scoped = false } = {}): XPathQuery {
  const expression = parseXPath(source);
  const evaluate = compiler.value(expression);
  const query = (context: QueryNode, index?: ElementIndex) =>
    withMemoScope(() =>
      evaluate(context, { position: 1, size: 1, index, searchRoot: scoped ? context : undefined }),
    );
  return Object.assign(query, { type: expression.type });
}
