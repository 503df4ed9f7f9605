import { Trait } from '../html/tags.js';
import type { Element, Node } from '../html/tree.js';
import { findElement, getNextNode, getNodeAfterSubtree } from '../html/walk.js';

// Detects elements that are scored as one block, although a browser renders them on several lines or in
// columns.

/**
 * A row whose cells have only inline content is one record. Rows of layout tables contain blocks or line
 * breaks.
 */
export function isDataRow(row: Element): boolean {
  return !findElement(
    row,
    (descendant) =>
      descendant.tag === 'br' || ((descendant.traits & Trait.Block) !== 0 && descendant.parent !== row),
  );
}

/** Shorter link lists include bylines and breadcrumbs, whose items are needed individually. */
const MIN_MENU_LINKS = 5;
/** Longer links are headlines or product names. */
const MAX_LABEL_LENGTH = 48;
/** Menus also have headings and labels. Their maximum ratio to all links and non-link text nodes. */
const MAX_NON_LINK_RATIO = 0.25;
const MAX_CONSECUTIVE_NON_LINKS = 3;

/**
 * Whether `list` consists almost entirely of short links. Such a list is kept or dropped as a group, and its
 * items would otherwise be nearly half of all blocks.
 */
export function isMenu(list: Element): boolean {
  let linkCount = 0;
  let nonLinkCount = 0;
  let consecutiveNonLinkCount = 0;
  let linkEnd: Node | null | undefined;
  for (let node = list.firstChild; node;) {
    if (node === linkEnd) linkEnd = undefined;
    if (node.type === 'text' && !node.isBlank()) {
      if (node.maxLength > MAX_LABEL_LENGTH && node.text.trim().length > MAX_LABEL_LENGTH) return false;
      if (linkEnd !== undefined) consecutiveNonLinkCount = 0;
      else if (++consecutiveNonLinkCount > MAX_CONSECUTIVE_NON_LINKS) return false;
      else nonLinkCount++;
    } else if (node.type === 'element') {
      if (node.tag === 'h1') return false;
      if (node.tag === 'svg' || node.traits & Trait.Unrendered) {
        node = getNodeAfterSubtree(node, list);
        continue;
      }
      if (node.tag === 'a' && linkEnd === undefined) {
        linkCount++;
        linkEnd = getNodeAfterSubtree(node, list);
      }
    }
    node = getNextNode(node, list);
  }
  return linkCount >= MIN_MENU_LINKS && nonLinkCount <= MAX_NON_LINK_RATIO * (linkCount + nonLinkCount);
}
