import type { Element, Node } from '../../html/tree.js';
import { walkTree } from '../../html/walk.js';
import { appendToMultimap } from '../../multimap.js';

/** Replaces each shadow host's children with its flattened shadow tree, with the slots filled. */
export function flattenShadowRoots(templates: readonly Element[]): void {
  // Inner roots come first, so that all slots remaining in a template belong to it.
  for (const template of templates.toReversed()) {
    const host = template.parent;
    if (!host || !(template.hasAttribute('shadowrootmode') || template.hasAttribute('shadowroot'))) continue;
    template.remove();
    const assigned = detachSlottables(host);
    for (const slot of findSlots(template)) {
      const name = slot.attribute('name') ?? '';
      const nodes = assigned.get(name) ?? [];
      assigned.delete(name);
      if (nodes.some((node) => node.type === 'element' || (node.type === 'text' && !node.isBlank()))) {
        for (const fallback of slot.children) fallback.remove();
        for (const node of nodes) slot.append(node);
      }
      slot.unwrap();
    }
    host.adoptChildren(template);
  }
}

/** Removes the children of `host`, and groups them by slot name. */
function detachSlottables(host: Element): Map<string, Node[]> {
  const assigned = new Map<string, Node[]>();
  for (const child of host.children) {
    const name = (child.type === 'element' && child.attribute('slot')) || '';
    appendToMultimap(assigned, name, child);
    child.remove();
  }
  return assigned;
}

function findSlots(template: Element): Element[] {
  const slots: Element[] = [];
  walkTree(template, (node) => {
    if (node.type !== 'element') return false;
    if (node.tag === 'slot') slots.push(node);
    return node.tag !== 'template';
  });
  return slots;
}
