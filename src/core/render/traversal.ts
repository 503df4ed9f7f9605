import { Trait } from '../html/tags.js';
import type { Element, Node } from '../html/tree.js';
import { getNextNode } from '../html/walk.js';

/** Whether `node` is a comment or whitespace-only text. */
export function isBlankOrComment(node: Node): boolean {
  return node.type === 'comment' || (node.type === 'text' && node.isBlank());
}

/** Returns the sibling element on `side` of `node`, unless text comes between them. */
export function getAdjacentElement(node: Node, side: 'next' | 'previous'): Element | undefined {
  let sibling = node[side];
  while (sibling && isBlankOrComment(sibling)) sibling = sibling[side];
  return sibling?.type === 'element' ? sibling : undefined;
}

/** Returns the first child element of `parent`, unless text precedes it. */
export function getLeadingElement(parent: Element): Element | undefined {
  const first = parent.firstChild;
  if (first?.type === 'element') return first;
  return first && isBlankOrComment(first) ? getAdjacentElement(first, 'next') : undefined;
}

/** Returns the only child of `parent`, ignoring whitespace and comments, if it is an element. */
export function getOnlyElement(parent: Element): Element | undefined {
  const first = getLeadingElement(parent);
  return first && isOnlyChild(first) ? first : undefined;
}

export function isOnlyChild(node: Node): boolean {
  for (let sibling = node.previous; sibling; sibling = sibling.previous)
    if (!isBlankOrComment(sibling)) return false;
  for (let sibling = node.next; sibling; sibling = sibling.next) if (!isBlankOrComment(sibling)) return false;
  return true;
}

export function getChildElements(parent: Element): Element[] {
  const elements: Element[] = [];
  for (let child = parent.firstChild; child; child = child.next)
    if (child.type === 'element') elements.push(child);
  return elements;
}

/** Bounds the lookahead, because nested wrappers would otherwise each search the same descendants. */
const MAX_LOOKAHEAD_NODES = 40;

/**
 * Returns the first element that satisfies `predicate` among the first `MAX_LOOKAHEAD_NODES` descendants of
 * `root`.
 */
export function findNearStart(root: Element, predicate: (element: Element) => boolean): Element | undefined {
  let node = root.firstChild;
  for (
    let visitedCount = 0;
    node && visitedCount < MAX_LOOKAHEAD_NODES;
    visitedCount++, node = getNextNode(node, root)
  ) {
    if (node.type === 'element' && predicate(node)) return node;
  }
  return undefined;
}

/** Returns the trimmed text of `root`, or `undefined` if it is longer than `maxLength`. */
export function readShortText(root: Element, maxLength: number): string | undefined {
  let text = '';
  let nodesLeft = MAX_LOOKAHEAD_NODES + maxLength;
  for (let node = root.firstChild; node; node = getNextNode(node, root)) {
    if (nodesLeft-- === 0) return undefined;
    if (node.type === 'element' && node.tag === 'br') text += '\n';
    if (node.type !== 'text' || (node.parent as Element).traits & Trait.Unrendered) continue;
    text += node.isBlank() ? ' ' : node.text;
    if (text.length > maxLength && text.trim().length > maxLength) return undefined;
  }
  return text.trim();
}

export function isHiddenByAttribute(element: Element): boolean {
  return element.hasAttribute('hidden') || /display: ?none/.test(element.attribute('style') ?? '');
}
