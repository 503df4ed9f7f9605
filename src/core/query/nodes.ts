import type { Element, Node } from '../html/tree.js';
import { getTextContent } from '../html/walk.js';

/**
 * An attribute in a query result. The tree has no attribute nodes, so two objects may represent the same
 * attribute.
 */
export interface AttributeNode {
  readonly type: 'attribute';
  readonly owner: Element;
  readonly name: string;
  readonly text: string;
}

export type QueryNode = Node | AttributeNode;

/** The document root is an `Element` instance, but queries do not treat it as an element. */
export function isElement(node: QueryNode): node is Element {
  return node.type === 'element' && (node.parent !== null || node.tag !== '#document');
}

export function getStringValue(node: QueryNode): string {
  return node.type === 'element' ? getTextContent(node) : node.text;
}

/** Returns `node`, or its owner element if it is an attribute. */
export function getTreeNode(node: QueryNode): Node {
  return node.type === 'attribute' ? node.owner : node;
}

export function getRootNode(node: QueryNode): Node {
  let root = getTreeNode(node);
  while (root.parent) root = root.parent;
  return root;
}

/**
 * Sorts `nodes` of one tree and removes duplicates. Nodes store no sequence number, because edits would
 * invalidate it, so this traverses the branches from the root to the nodes.
 */
export function sortInDocumentOrder(nodes: readonly QueryNode[]): QueryNode[] {
  const branches = new Map<Node, Branch>();
  let root: Branch | undefined;
  for (const node of nodes) {
    let branch = branches.get(getTreeNode(node));
    if (!branch) {
      branch = { node: getTreeNode(node), children: [] };
      root = attachBranch(branch, branches) ?? root;
    }
    if (node.type === 'attribute') branch.attributes = (branch.attributes ?? new Map()).set(node.name, node);
    else branch.isSelected = true;
  }
  const sorted: QueryNode[] = [];
  const pending = root ? [root] : [];
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    const { node, isSelected, attributes, children } = branch;
    if (isSelected) sorted.push(node);
    if (node.type !== 'element') continue;
    for (const name of (attributes && attributes.size > 1 ? node.attributes : attributes)?.keys() ?? []) {
      const attribute = attributes?.get(name);
      if (attribute) sorted.push(attribute);
    }
    // A single child branch needs no scan of its siblings, of which a table row can have thousands.
    if (children.length === 1) pending.push(children[0]);
    for (let child = children.length > 1 ? node.lastChild : null; child; child = child.previous) {
      const next = branches.get(child);
      if (next) pending.push(next);
    }
  }
  return sorted;
}

/** A node on the path from the root to a node being sorted. */
interface Branch {
  node: Node;
  children: Branch[];
  isSelected?: boolean;
  attributes?: Map<string, AttributeNode>;
}

/** Links `leaf` and its ancestors into `branches`. Returns the root branch if this call created it. */
function attachBranch(leaf: Branch, branches: Map<Node, Branch>): Branch | undefined {
  for (let branch = leaf; ;) {
    branches.set(branch.node, branch);
    const { parent } = branch.node;
    if (!parent) return branch;
    const parentBranch = branches.get(parent);
    if (parentBranch) return void parentBranch.children.push(branch);
    branch = { node: parent, children: [branch] };
  }
}
