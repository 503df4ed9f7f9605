import { Trait } from './tags.js';
import type { Element, Node } from './tree.js';

/** Returns the node after `node` in document order, within `root`. */
export function getNextNode(node: Node, root: Node): Node | null {
  return node.type === 'element' && node.firstChild !== null
    ? node.firstChild
    : getNodeAfterSubtree(node, root);
}

/** Returns the first node after `node` and its descendants, within `root`. */
export function getNodeAfterSubtree(node: Node, root: Node): Node | null {
  for (let current: Node | null = node; current !== null && current !== root; current = current.parent)
    if (current.next !== null) return current.next;
  return null;
}

/** Returns the first descendant element of `root` that satisfies `predicate`. */
export function findElement(root: Element, predicate: (element: Element) => boolean): Element | undefined {
  for (let node = root.firstChild; node; node = getNextNode(node, root)) {
    if (node.type === 'element' && predicate(node)) return node;
  }
  return undefined;
}

/** Returns all descendant elements of `root` that satisfy `predicate`, in document order. */
export function findElements(root: Element, predicate: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  for (let node = root.firstChild; node; node = getNextNode(node, root)) {
    if (node.type === 'element' && predicate(node)) found.push(node);
  }
  return found;
}

/** Returns the nearest element among `node` and its ancestors that satisfies `predicate`. */
export function findClosest(node: Node, predicate: (element: Element) => boolean): Element | undefined {
  for (let current = node.type === 'element' ? node : node.parent; current; current = current.parent)
    if (predicate(current)) return current;
  return undefined;
}

/** Whether `node` is `ancestor` or one of its descendants. */
export function containsNode(ancestor: Element, node: Node): boolean {
  for (let current: Node | null = node; current; current = current.parent)
    if (current === ancestor) return true;
  return false;
}

/**
 * Traverses the descendants of `root` in document order, without recursion. `enter` returns `false` to skip
 * an element's content. `leave` is called after the content of each element that was not skipped.
 */
export function walkTree(
  root: Element,
  enter: (node: Node) => boolean | undefined,
  leave?: (element: Element) => void,
): void {
  let node = root.firstChild;
  while (node) {
    if (enter(node) !== false && node.type === 'element') {
      if (node.firstChild) {
        node = node.firstChild;
        continue;
      }
      leave?.(node);
    }
    while (!node.next) {
      node = node.parent as Element;
      if (node === root) return;
      leave?.(node);
    }
    node = node.next;
  }
}

/** Returns all text in `root`, like the DOM's `getTextContent`. */
export function getTextContent(root: Node): string {
  if (root.type !== 'element') return root.text;
  let text = '';
  for (let node = root.firstChild; node; node = getNextNode(node, root)) {
    if (node.type === 'text') text += node.text;
  }
  return text;
}

/**
 * Returns the text of `root` as one line, without scripts or styles, and with a space for each line break.
 */
export function getVisibleText(root: Element): string {
  let text = '';
  const appendSeparator = (element: Element) => {
    if (element.traits & Trait.Block || element.tag === 'br') text += ' ';
  };
  walkTree(
    root,
    (node) => {
      if (node.type === 'text') text += node.text;
      if (node.type !== 'element' || node.traits & Trait.Unrendered) return false;
      appendSeparator(node);
      return true;
    },
    appendSeparator,
  );
  return normalizeWhitespace(text);
}

/** Trims `text` and replaces each whitespace sequence with one space. */
export function normalizeWhitespace(text: string): string {
  return collapseWhitespace(text.trim());
}

/** Replaces each whitespace sequence with one space. */
export function collapseWhitespace(text: string): string {
  // Matching single spaces too would rewrite every string.
  return text.replace(/\s(?:\s+|(?<! ))/g, ' ');
}

/** Whether `name` is one of the element's class names. */
export function hasClass(element: Element, name: string): boolean {
  const names = element.attribute('class');
  return names?.includes(name) === true && names.split(/\s+/).includes(name);
}

/** Returns a deep copy of `root` that has no parent. */
export function cloneTree<Root extends Element>(root: Root): Root {
  const copy = root.copy() as Root;
  let parent: Element = copy;
  walkTree(
    root,
    (node) => {
      const child = node.copy();
      parent.append(child);
      if (child.type === 'element') parent = child;
      return true;
    },
    () => {
      parent = parent.parent as Element;
    },
  );
  return copy;
}
