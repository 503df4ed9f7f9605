// The DOM of a browser or of jsdom, described by the members that are read, as core/ has no DOM types.
import { escapeAttribute, escapeText } from 'entities/escape';

interface HostNode {
  readonly nodeType: number;
  readonly nodeValue: string | null;
}

interface HostParent {
  readonly childNodes: ArrayLike<HostNode>;
  querySelectorAll(selectors: string): ArrayLike<HostElement>;
}

/** An `Element` of the standard DOM. */
export interface HostElement extends HostNode, HostParent {
  readonly localName: string;
  readonly attributes: ArrayLike<{ readonly name: string; readonly value: string }>;
  readonly outerHTML: string;
  readonly baseURI: string;
  readonly parentElement: HostElement | null;
  readonly shadowRoot?: HostParent | null;
}

/** A `Document` of the standard DOM. */
export interface HostDocument extends HostNode {
  readonly URL: string;
  readonly documentElement: HostElement | null;
}

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;
const DOCUMENT_NODE = 9;

export function isHostNode(value: unknown): value is HostDocument | HostElement {
  const { nodeType } = Object(value);
  return nodeType === ELEMENT_NODE || nodeType === DOCUMENT_NODE;
}

/** Serializes a DOM node without changing it. `url` is set if the node belongs to a web page. */
export function readHostNode(node: HostDocument | HostElement): { html: string; url: string | undefined } {
  const [root, url] = 'documentElement' in node ? [node.documentElement, node.URL] : [node, node.baseURI];
  return {
    html: root ? serializeNode(root, findShadowAncestors(root, new Set())) : '',
    url: /^https?:/.test(url) ? url : undefined,
  };
}

/** Adds to `found` each element that has an open shadow root, or has a descendant with one. */
function findShadowAncestors(root: HostParent, found: Set<HostNode>): Set<HostNode> {
  for (const element of [root as HostElement, ...Array.from(root.querySelectorAll('*'))]) {
    if (!element.shadowRoot) continue;
    for (let node: HostElement | null = element; node && !found.has(node); node = node.parentElement)
      found.add(node);
    findShadowAncestors(element.shadowRoot, found);
  }
  return found;
}

/** `outerHTML` omits shadow roots, so they are written here as declarative shadow DOM. */
function serializeNode(node: HostNode, shadowAncestors: ReadonlySet<HostNode>): string {
  if (node.nodeType !== ELEMENT_NODE)
    return node.nodeType === TEXT_NODE ? escapeText(node.nodeValue ?? '') : '';
  const element = node as HostElement;
  if (!shadowAncestors.has(element)) return element.outerHTML;
  const serializeChildren = ({ childNodes }: HostParent) =>
    Array.from(childNodes, (child) => serializeNode(child, shadowAncestors)).join('');
  const { localName, shadowRoot } = element;
  const attributes = Array.from(
    element.attributes,
    ({ name, value }) => ` ${name}="${escapeAttribute(value)}"`,
  );
  const shadow = shadowRoot
    ? `<template shadowrootmode="open">${serializeChildren(shadowRoot)}</template>`
    : '';
  return `<${localName}${attributes.join('')}>${shadow}${serializeChildren(element)}</${localName}>`;
}
