// The `following` and `preceding` axes and their sibling forms continue from a node identically for every
// context node. Their nearest match can therefore be memoised. Unlike a slice, it is found without reading the
// rest of the page.

import { MemoCache } from '../memo.js';
import type { QueryNode } from '../nodes.js';
import { usesSearchRoot } from './analysis.js';
import type { Axis, AxisName } from './axes.js';
import { AXES } from './axes.js';
import type { LocationStep } from './syntax.js';
import type { Evaluator } from './values.js';

type AxisSearch = Evaluator<QueryNode | null>;

export function canMemoizeAxis({ axis, predicates }: LocationStep): boolean {
  return /^(?:following|preceding)/.test(axis) && !predicates.some(usesSearchRoot);
}

export function compileNearestMatch(axis: AxisName, isMatch: Evaluator<boolean>): AxisSearch {
  if (axis !== 'preceding')
    return createMemoizedSearch(AXES[axis], (node, scope) => (isMatch(node, scope) ? node : null));
  // The ancestors that `preceding` skips depend on the context node, so it is searched subtree by subtree.
  const findLastMatch: AxisSearch = (subtree, scope) => {
    let match: QueryNode | null = null;
    AXES['descendant-or-self'](subtree, (node) => {
      if (isMatch(node, scope)) match = node;
      return false;
    });
    return match;
  };
  return createMemoizedSearch(visitPrecedingSubtrees, findLastMatch);
}

const visitPrecedingSubtrees: Axis = (node, visit) =>
  AXES['ancestor-or-self'](node, (ancestor) => AXES['preceding-sibling'](ancestor, visit));

function createMemoizedSearch(axis: Axis, findMatch: AxisSearch): AxisSearch {
  const memo = new MemoCache<QueryNode | null>();
  return (context, scope) => {
    const visited: QueryNode[] = [];
    let match: QueryNode | null = null;
    axis(context, (node) => {
      const cached = memo.get(node);
      if (cached === undefined) visited.push(node);
      match = cached === undefined ? findMatch(node, scope) : cached;
      return match !== null || cached === null;
    });
    for (const node of visited) memo.set(node, match);
    return match;
  };
}
