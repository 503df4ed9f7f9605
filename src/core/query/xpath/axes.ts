import type { Node } from '../../html/tree.js';
import { getNextNode, getNodeAfterSubtree } from '../../html/walk.js';
import type { QueryNode } from '../nodes.js';
import { getRootNode, getTreeNode, isElement } from '../nodes.js';

/**
 * Visits the nodes of an axis, nearest first, until `visit` returns true. Returns whether it stopped early.
 */
export type Axis = (node: QueryNode, visit: NodeVisitor) => boolean;
export type NodeVisitor = (node: QueryNode) => boolean;

const getParentNode = (node: QueryNode) => (node.type === 'attribute' ? node.owner : node.parent);

const visitDescendants: Axis = (node, visit) => {
  if (node.type !== 'element') return false;
  for (let current = node.firstChild; current; current = getNextNode(current, node))
    if (visit(current)) return true;
  return false;
};

const visitAncestors: Axis = (node, visit) => {
  for (let current = getParentNode(node); current; current = current.parent) if (visit(current)) return true;
  return false;
};

function visitSiblingsFrom(first: Node | null, visit: NodeVisitor): boolean {
  for (let current = first; current; current = current.next) if (visit(current)) return true;
  return false;
}

export const AXES = {
  self: (node, visit) => visit(node),
  child: (node, visit) => node.type === 'element' && visitSiblingsFrom(node.firstChild, visit),
  descendant: visitDescendants,
  'descendant-or-self': (node, visit) => visit(node) || visitDescendants(node, visit),
  parent(node, visit) {
    const parent = getParentNode(node);
    return parent !== null && visit(parent);
  },
  ancestor: visitAncestors,
  'ancestor-or-self': (node, visit) => visit(node) || visitAncestors(node, visit),
  'following-sibling': (node, visit) => node.type !== 'attribute' && visitSiblingsFrom(node.next, visit),
  'preceding-sibling'(node, visit) {
    if (node.type === 'attribute') return false;
    for (let current = node.previous; current; current = current.previous) if (visit(current)) return true;
    return false;
  },
  following(node, visit) {
    const root = getRootNode(node);
    const first = node.type === 'attribute' ? getNextNode(node.owner, root) : getNodeAfterSubtree(node, root);
    for (let current = first; current; current = getNextNode(current, root)) if (visit(current)) return true;
    return false;
  },
  preceding(node, visit) {
    let current = getTreeNode(node);
    let nextAncestor = current.parent;
    while (current.parent) {
      if (current.previous) {
        current = current.previous;
        while (current.type === 'element' && current.lastChild) current = current.lastChild;
      } else current = current.parent;
      if (current === nextAncestor) nextAncestor = current.parent;
      else if (visit(current)) return true;
    }
    return false;
  },
  attribute(owner, visit) {
    if (owner.type !== 'element' || !owner.hasAttributes()) return false;
    for (const [name, text] of owner.attributes)
      if (visit({ type: 'attribute', owner, name, text })) return true;
    return false;
  },
  // The parsed tree has no namespaces.
  namespace: () => false,
} satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;

export function isAxisName(name: string): name is AxisName {
  return Object.hasOwn(AXES, name);
}

export function isReverseAxis(axis: AxisName): boolean {
  return axis.startsWith('ancestor') || axis.startsWith('preceding');
}

/** Whether a node test is a single name, rather than a wildcard or a node type. */
export function isExactNameTest(test: string): boolean {
  return !test.endsWith('*') && !test.endsWith(')');
}

/** Returns the attribute axis restricted to `name`, which avoids listing all attributes. */
export function createAttributeAxis(name: string): Axis {
  return (owner, visit) => {
    if (owner.type !== 'element') return false;
    const text = owner.attribute(name);
    return text !== undefined && visit({ type: 'attribute', owner, name, text });
  };
}

export function compileNodeTest(axis: AxisName, test: string): NodeVisitor {
  if (test === 'node()') return () => true;
  if (test.endsWith(')')) {
    const type = test.slice(0, -2);
    return (node) => node.type === type;
  }
  const prefix = test.slice(0, -1);
  if (axis === 'attribute')
    return isExactNameTest(test) ? () => true : (node) => getNodeName(node).startsWith(prefix);
  if (isExactNameTest(test)) return (node) => node.type === 'element' && node.tag === test;
  return test === '*' ? isElement : (node) => getNodeName(node).startsWith(prefix) && isElement(node);
}

export function getNodeName(node: QueryNode): string {
  if (node.type === 'attribute') return node.name;
  return isElement(node) ? node.tag : '';
}
