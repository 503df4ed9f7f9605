import type { Element } from '../../../core/html/tree.js';
import { walkTree } from '../../../core/html/walk.js';

/** Returns the descendants of `root` that satisfy `predicate` and have no ancestor below `root` that does. */
export function findOutermost(root: Element, predicate: (element: Element) => boolean): Element[] {
  const matches: Element[] = [];
  walkTree(root, (node) => {
    if (node.type !== 'element' || !predicate(node)) return true;
    matches.push(node);
    return false;
  });
  return matches;
}

/**
 * Returns the elements in `nodes` that descend from `root` and from no other of `nodes`, in document order.
 */
export function filterOutermost(root: Element, nodes: Iterable<unknown>): Element[] {
  const candidates = new Set(nodes);
  return candidates.size > 0 ? findOutermost(root, (element) => candidates.has(element)) : [];
}
