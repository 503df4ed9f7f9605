import type { Element, Node } from '../../html/tree.js';
import { decodeFragment } from '../../html/urls.js';
import { getNextNode } from '../../html/walk.js';
import type { LinkTarget } from '../content.js';
import { getAdjacentElement, isBlankOrComment, readShortText } from '../traversal.js';

/** Bounds each search, so that the cost per heading is constant. */
const MAX_VISITED_NODES = 80;
const MAX_OUTER_ELEMENTS = 8;
/** A link with a longer label is content, not a permalink or a "Source" button. */
const MAX_CONTROL_LENGTH = 8;

/** Sets `target.anchors` to the URL fragments that lead to the heading or term `element`, if it has any. */
export function withAnchors<Target extends object>(target: Target, element: Element): Target & LinkTarget {
  const anchors: string[] = [];
  const selfLinks: string[] = [];
  collectAnchors(element, anchors, selfLinks);
  const next = getAdjacentElement(element, 'next');
  if (next?.tag === 'a' && isPermalink(next)) collectAnchors(next, anchors, selfLinks);
  collectOuterAnchors(element, anchors, selfLinks);
  if (anchors.length === 0) return target;
  if (anchors.length === 1 && selfLinks.length === 0) return Object.assign(target, { anchors });
  // The page's own permalink comes first. GitHub's omit the prefix of the `id`.
  const permalinks = selfLinks.filter(
    (fragment) => anchors.includes(fragment) || anchors.includes(`user-content-${fragment}`),
  );
  return Object.assign(target, { anchors: [...new Set(permalinks.concat(anchors))] });
}

/** Collects from the empty elements just before `element`, and from the containers that it starts. */
function collectOuterAnchors(element: Element, anchors: string[], selfLinks: string[]): void {
  let current = element;
  for (let visitedCount = 0; visitedCount < MAX_OUTER_ELEMENTS; visitedCount++) {
    let previous: Node | null = current.previous;
    while (previous && isBlankOrComment(previous)) previous = previous.previous;
    if (previous) {
      if (previous.type !== 'element' || !isAnchorHolder(previous)) return;
      collectAnchors(previous, anchors, selfLinks);
      current = previous;
    } else {
      const { parent } = current;
      if (!parent || parent.tag === 'body' || parent.tag === 'main') return;
      addOwnAnchor(parent, anchors);
      current = parent;
    }
  }
}

/** An empty `div` is not one: its `id` names an advert's slot or a widget. */
function isAnchorHolder(element: Element): boolean {
  const { tag } = element;
  if (tag !== 'a' && tag !== 'span' && tag !== 'p') return false;
  return readShortText(element, element.hasAttribute('href') ? MAX_CONTROL_LENGTH : 0) !== undefined;
}

function isPermalink(link: Element): boolean {
  return link.attribute('href')?.[0] === '#' && readShortText(link, 1) !== undefined;
}

function collectAnchors(root: Element, anchors: string[], selfLinks: string[]): void {
  let node: Node | null = root;
  for (let visitedCount = 0; node && visitedCount < MAX_VISITED_NODES; visitedCount++) {
    if (node.type === 'element' && node.hasAttributes()) {
      addOwnAnchor(node, anchors);
      const href = node.tag === 'a' ? node.attribute('href') : undefined;
      if (href?.[0] === '#') selfLinks.push(decodeFragment(href.slice(1)));
    }
    node = getNextNode(node, root);
  }
}

function addOwnAnchor(element: Element, anchors: string[]): void {
  const anchor = element.attribute('id') || (element.tag === 'a' && element.attribute('name'));
  if (anchor) anchors.push(anchor);
}
