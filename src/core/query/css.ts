import { UnhuskError } from '../errors.js';
import type { Element } from '../html/tree.js';
import { containsNode, findElement, findElements } from '../html/walk.js';
import { type CompiledSelectorList, compileSelectorList } from './css/compiler.js';
import type { ElementIndex } from './element-index.js';
import { withMemoScope } from './memo.js';
import { isElement } from './nodes.js';

export interface CssQuery {
  /**
   * Returns the matching descendants of `root` in document order. Queries that share an `index` avoid
   * traversing the tree separately. A leading `:scope` is `root`.
   */
  all(root: Element, index?: ElementIndex): Element[];
  first(root: Element): Element | undefined;
  /** Nothing is memoised between calls, so `all` is much faster for many elements of one tree. */
  matches(element: Element): boolean;
}

/**
 * Compiles a CSS selector. The query keeps no state between calls, so the tree may be edited between them.
 */
export function compileCss(selector: string): CssQuery {
  const { matches, tag, usesScope } = compileOrThrow(selector);
  const getPredicate = (root: Element) =>
    usesScope && isElement(root) ? compileOrThrow(selector, root).matches : matches;
  const selectAll = (root: Element, index?: ElementIndex) => {
    const predicate = getPredicate(root);
    return index?.root === root
      ? index.getElementsByTag(tag).filter((element) => predicate(element) && containsNode(root, element))
      : findElements(root, predicate);
  };
  return {
    all: (root, index) => withMemoScope(() => selectAll(root, index)),
    first: (root) => withMemoScope(() => findElement(root, getPredicate(root))),
    matches: (element) => withMemoScope(() => matches(element)),
  };
}

/** A selector copied from a web page may contain no-break spaces, which CSS would parse as part of a name. */
const LITERAL_OR_NBSP = /(\\.|"[^"]*"|'[^']*')|\u00a0/g;

function compileOrThrow(selector: string, scope?: Element): CompiledSelectorList {
  try {
    return compileSelectorList(
      selector.replace(LITERAL_OR_NBSP, (_, literal = ' ') => literal),
      scope,
    );
  } catch (cause) {
    const reason = cause instanceof RangeError ? 'it is nested too deeply' : (cause as Error).message;
    throw new UnhuskError('invalid_selector', `Invalid CSS selector "${selector}": ${reason}`, { cause });
  }
}
