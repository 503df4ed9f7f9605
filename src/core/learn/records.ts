import { Trait } from '../html/tags.js';
import type { Element, Node } from '../html/tree.js';
import { getNextNode } from '../html/walk.js';
import { getAncestors } from './candidates.js';
import { getChildElements, getClassNames, getConditions, isMeaningful } from './conditions.js';
import { classifyName } from './names.js';

/** The structure of an element is read from this many of its first nodes, which bounds the cost per sibling. */
const MAX_SHAPE_NODES = 80;
/** The Jaccard similarity from which two structures are alike. Records often lack a badge, a rating or an image. */
const MIN_SIMILARITY = 0.5;

const RECORD_TAGS = new Set(['li', 'tr', 'article', 'option']);
/** A cell is a field of its row. */
const CELL_TAGS = new Set(['td', 'th']);

function* iterateLeadingNodes(root: Element): Iterable<Node> {
  let node: Node | null = root;
  for (let count = 0; node && count < MAX_SHAPE_NODES; count++, node = getNextNode(node, root)) yield node;
}

/** Returns the tags and class names in `root`. */
function getShape(root: Element): Set<string> {
  const shape = new Set<string>();
  for (const node of iterateLeadingNodes(root)) {
    if (node.type !== 'element') continue;
    shape.add(node.tag);
    for (const name of getClassNames(node)) shape.add(`.${name}`);
  }
  return shape;
}

/** Returns the siblings of `element` with its tag and a similar structure, including itself. */
export function findSimilarSiblings(element: Element): Element[] {
  const siblings = getChildElements(element.parent).filter(({ tag }) => tag === element.tag);
  if (siblings.length === 1) return siblings;
  const isStable = (part: string) => part[0] !== '.' || classifyName(part.slice(1)) !== 'volatile';
  const getStableShape = (root: Element) => new Set([...getShape(root)].filter(isStable));
  const shape = getStableShape(element);
  return siblings.filter((sibling) => {
    const other = getStableShape(sibling);
    return shape.intersection(other).size >= MIN_SIMILARITY * shape.union(other).size;
  });
}

function hasSeveralFields(element: Element): boolean {
  const isField = (node: Node) =>
    node.type === 'text' ? !node.isBlank() : node.type === 'element' && node.tag === 'img';
  return [...iterateLeadingNodes(element)].filter(isField).length >= 2;
}

/** Whether `element` is one of the like blocks that fill its parent, such as a card in a row of cards. */
export function isGridItem(element: Element): boolean {
  return (
    !CELL_TAGS.has(element.tag) &&
    hasSeveralFields(element) &&
    getChildElements(element).some(({ traits }) => traits & Trait.Block) &&
    findSimilarSiblings(element).length === getChildElements(element.parent).length
  );
}

/** Whether `root` has a descendant at the end of the path of child `tags`. */
const hasPath = (root: Element, tags: readonly string[]) =>
  tags.reduce(
    (parents, tag) => parents.flatMap(getChildElements).filter((child) => child.tag === tag),
    [root],
  ).length > 0;

/** Records further above an example than this are sections of the page. */
const MAX_RECORD_DEPTH = 12;

/**
 * Returns the repeated element that is or contains `element`. The nearest one with several fields is
 * preferred, unless it has no name and an outer one repeats more often, as a product does around its tags.
 */
export function findRecord(element: Element, scope: Element): Element | undefined {
  const chain = [element, ...getAncestors(element, scope)].slice(0, MAX_RECORD_DEPTH);
  const repeated = chain
    .map((record, depth) => {
      const path = chain
        .slice(0, depth)
        .map(({ tag }) => tag)
        .reverse();
      return {
        record,
        count: findSimilarSiblings(record).filter((sibling) => hasPath(sibling, path)).length,
      };
    })
    .filter(({ count }) => count >= 2);
  const [nearest, ...outer] = repeated.filter(
    ({ record }) => RECORD_TAGS.has(record.tag) || (!CELL_TAGS.has(record.tag) && hasSeveralFields(record)),
  );
  if (!nearest) return repeated[0]?.record;
  if (getConditions(nearest.record).some(isMeaningful) || isGridItem(nearest.record)) return nearest.record;
  return (outer.find(({ count }) => count > nearest.count) ?? nearest).record;
}

/** Returns the deepest element that is or contains each of `elements`, which must be in one tree. */
export function findCommonAncestor([first, ...others]: readonly Element[]): Element {
  const depths = new Map<Element | null, number>();
  const chain: Element[] = [];
  for (let current: Element | null = first; current; current = current.parent)
    depths.set(current, chain.push(current) - 1);
  let depth = 0;
  for (const other of others) {
    let current: Element | null = other;
    while (current && !depths.has(current)) current = current.parent;
    depth = Math.max(depth, depths.get(current) ?? 0);
  }
  return chain[depth];
}
