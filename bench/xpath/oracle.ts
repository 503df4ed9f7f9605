import { createRequire } from 'node:module';
import type { Document, Node } from '../../src/core/html/tree.js';
import { walkTree } from '../../src/core/html/walk.js';
import type { QueryNode } from '../../src/core/query/nodes.js';
import type { XPathValue } from '../../src/core/query/xpath/xpath.js';

const NODE_TYPES = { element: 1, attribute: 2, text: 3, comment: 8 };
const DOCUMENT_NODE = 9;
const [PRECEDING, FOLLOWING] = [2, 4];

/** Exposes an Unhusk node with the DOM properties that the `xpath` package needs. */
class DomNodeAdapter {
  readonly original: QueryNode;
  readonly order: number;
  readonly nodeType: number;
  readonly nodeName: string;
  readonly localName: string;
  readonly nodeValue: string | null;
  readonly childNodes: DomNodeAdapter[] = [];
  readonly attributes = Object.assign([] as DomNodeAdapter[], {
    item: (index: number) => this.attributes[index],
  });
  ownerDocument: DomNodeAdapter | null = null;
  ownerElement: DomNodeAdapter | null = null;
  parentNode: DomNodeAdapter | null = null;
  firstChild: DomNodeAdapter | null = null;
  previousSibling: DomNodeAdapter | null = null;
  nextSibling: DomNodeAdapter | null = null;

  constructor(node: QueryNode, order: number) {
    this.original = node;
    this.order = order;
    this.nodeType = order === 0 ? DOCUMENT_NODE : NODE_TYPES[node.type];
    const name = node.type === 'element' ? node.tag : node.type === 'attribute' ? node.name : '';
    this.nodeName = this.localName = order === 0 ? '' : name;
    this.nodeValue = node.type === 'element' ? null : node.text;
  }

  get name(): string {
    return this.nodeName;
  }

  getAttributeNS(_namespace: null, name: string): string | null {
    return this.getAttribute(name);
  }

  getAttribute(name: string): string | null {
    return this.attributes.find((attribute) => attribute.nodeName === name)?.nodeValue ?? null;
  }

  compareDocumentPosition(expected: DomNodeAdapter): number {
    return expected.order < this.order ? PRECEDING : FOLLOWING;
  }
}

/**
 * Creates a function that evaluates an expression on a copy of `document` with the `xpath` package, and
 * returns the original nodes.
 */
export function createXPathOracle(document: Document): (expression: string) => XPathValue {
  // The package's type declarations need the DOM library, which this project does not include.
  const xpath = createRequire(import.meta.url)('xpath');
  let order = 0;
  const root = new DomNodeAdapter(document, order++);
  const adapters = new Map<Node | null, DomNodeAdapter>([[document, root]]);
  const createAdapter = (node: QueryNode) =>
    Object.assign(new DomNodeAdapter(node, order++), { ownerDocument: root });
  walkTree(document, (node) => {
    const adapter = createAdapter(node);
    const parent = adapters.get(node.parent) as DomNodeAdapter;
    adapters.set(node, adapter);
    adapter.parentNode = parent;
    adapter.previousSibling = parent.childNodes.at(-1) ?? null;
    if (adapter.previousSibling) adapter.previousSibling.nextSibling = adapter;
    parent.firstChild ??= adapter;
    parent.childNodes.push(adapter);
    if (node.type !== 'element') return true;
    for (const [name, text] of node.copy().attributes) {
      const attribute = createAdapter({ type: 'attribute', owner: node, name, text });
      adapter.attributes.push(Object.assign(attribute, { ownerElement: adapter }));
    }
    return true;
  });
  return (expression) => {
    const result = xpath.parse(expression).evaluate({ node: root, isHtml: true });
    if (result instanceof xpath.XNodeSet)
      return result.toArray().map((node: DomNodeAdapter) => node.original);
    if (result instanceof xpath.XNumber) return result.numberValue();
    return result instanceof xpath.XString ? result.stringValue() : result.booleanValue();
  };
}

export function isSameValue(actual: XPathValue, expected: XPathValue): boolean {
  if (typeof actual !== 'object' || typeof expected !== 'object')
    return actual === expected || Object.is(actual, expected);
  return (
    actual.length === expected.length && actual.every((node, index) => isSameNode(node, expected[index]))
  );
}

function isSameNode(actual: QueryNode, expected: QueryNode): boolean {
  if (actual.type !== 'attribute' || expected.type !== 'attribute') return actual === expected;
  return actual.owner === expected.owner && actual.name === expected.name;
}
