import type { Document, Element, Node } from '../../html/tree.js';
import { containsNode, findElements } from '../../html/walk.js';

/**
 * React marks the position of streamed segment `S:n` with a template: `B:n` before a fallback, or `P:n`
 * without one.
 */
const PLACEHOLDER = /^(.*)([BP]):([0-9a-f]+)$/;

/** Replaces each placeholder with its streamed segment, as React's inline scripts do. */
export function insertStreamedSegments(document: Document, templates: readonly Element[]): void {
  const placeholders = new Map<string, { template: Element; hasFallback: boolean }>();
  for (const template of templates) {
    const [, prefix, kind, number] = PLACEHOLDER.exec(template.attribute('id') ?? '') ?? [];
    if (kind) placeholders.set(`${prefix}S:${number}`, { template, hasFallback: kind === 'B' });
  }
  if (placeholders.size === 0) return;
  for (const segment of findElements(document, (element) =>
    placeholders.has(element.attribute('id') ?? ''),
  )) {
    const { template, hasFallback } = placeholders.get(segment.attribute('id') ?? '') ?? {};
    if (!template?.parent || containsNode(segment, template)) continue;
    if (hasFallback) for (const node of getFallbackNodes(template)) node.remove();
    for (const node of segment.children) template.before(node);
    template.remove();
  }
}

/**
 * Returns the nodes after `template`, up to the comment that closes its Suspense boundary. Boundaries can
 * nest.
 */
function getFallbackNodes(template: Element): Node[] {
  const nodes: Node[] = [];
  let depth = 0;
  for (let node = template.next; node; node = node.next) {
    if (node.type === 'comment' && node.text === '/$' && depth-- === 0) return nodes;
    if (node.type === 'comment' && node.text.startsWith('$')) depth++;
    nodes.push(node);
  }
  return [];
}
