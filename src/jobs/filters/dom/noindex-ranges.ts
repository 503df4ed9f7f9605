import type { Document, Element, Node } from '../../../core/html/tree.js';
import { Comment } from '../../../core/html/tree.js';
import { walkTree } from '../../../core/html/walk.js';

const START_MARKER = 'noindex';
const END_MARKER = 'endnoindex';

export function addNoindexRange(element: Element): void {
  element.before(new Comment(START_MARKER));
  element.after(new Comment(END_MARKER));
}

/** Removes the nodes between each pair of sibling markers. A marker without its counterpart removes nothing. */
export function removeNoindexRanges(document: Document): void {
  const openMarkers = new Map<Node['parent'], Node[]>();
  const ranges: [start: Node, end: Node][] = [];
  walkTree(document, (node) => {
    if (node.type !== 'comment') return true;
    const markers = openMarkers.getOrInsert(node.parent, []);
    if (node.text === START_MARKER) markers.push(node);
    const start = node.text === END_MARKER ? markers.pop() : undefined;
    if (start) ranges.push([start, node]);
    return true;
  });
  // An inner range precedes the one around it.
  for (const [start, end] of ranges) while (start.next !== end) start.next?.remove();
}
