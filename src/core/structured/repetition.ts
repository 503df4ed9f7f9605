import { appendToMultimap } from '../multimap.js';
import type { VisibleTree } from './visible-tree.js';
import { VisibleElement } from './visible-tree.js';

/**
 * Groups the `nodes` that come from one template: those at the same depth with the same signature, whose
 * parents have the same signature too. The records of a grid therefore form one group across its rows.
 */
export function groupByTemplate(nodes: readonly VisibleElement[]): VisibleElement[][] {
  const groups = new Map<string, VisibleElement[]>();
  for (const node of nodes) {
    const { parent } = node;
    // Without a class, the signatures would match unrelated lists.
    const container = node.element.className
      ? parent
      : parent?.findClosest(({ element }) => element.className !== '', 3);
    appendToMultimap(groups, `${node.depth} ${node.kind.signature} ${container?.kind.signature}`, node);
  }
  return [...groups.values()];
}

const MAX_TITLE_LINE_LENGTH = 250;
const MAX_FOLLOWING_SIBLINGS = 6;

/**
 * Extends the title lines of a flat list, such as `h2 p h2 p` or `dt dd dt dd`, over the siblings that follow
 * each. The last is extended over as many as the one before it. Any other `nodes` are returned unchanged.
 */
export function withFollowingSiblings(
  tree: VisibleTree,
  nodes: readonly VisibleElement[],
): readonly VisibleElement[] {
  const { parent } = nodes[0];
  const isFlat = nodes.every(
    (node, index) =>
      node.parent === parent &&
      node.textLength <= MAX_TITLE_LINE_LENGTH &&
      node.imageCount === 0 &&
      node.endIndex !== nodes[index + 1]?.index,
  );
  if (!isFlat || !parent) return nodes;
  let siblingCount = 0;
  return nodes.map((node, index) => {
    const next = nodes[index + 1];
    const maxCount = next ? MAX_FOLLOWING_SIBLINGS : siblingCount;
    const span = new VisibleElement(node.index, node.element, parent, node.start);
    span.endIndex = node.index;
    for (
      siblingCount = -1;
      siblingCount < maxCount && span.endIndex < (next?.index ?? parent.endIndex);
      siblingCount++
    ) {
      const part = tree.nodes[span.endIndex];
      span.addTotals(part);
      span.endIndex = part.endIndex;
      span.end = part.end;
    }
    return span;
  });
}

/** Names the templates of `nodes`, for the explanation. */
export function describeElements(nodes: readonly VisibleElement[]): string {
  return [...new Set(nodes.map(({ kind }) => kind.signature))].slice(0, 3).join(', ');
}
