import { Trait } from '../html/tags.js';
import type { Node } from '../html/tree.js';
import { findElements } from '../html/walk.js';
import { allocateUint8 } from './arrays.js';
import { isKept } from './decisions.js';
import type { LayoutBox, PageLayout } from './layout.js';
import { createMediaFilter } from './media-filter.js';

/** Converts block decisions to the node predicate that rendering uses. `keptMedia` are always kept. */
export function createNodeFilter(
  layout: PageLayout,
  decisions: Int8Array,
  keptMedia?: ReadonlySet<Node>,
): (node: Node) => boolean {
  const { blocks, boxes, media } = layout;
  const isMediaKept = createMediaFilter(layout, decisions);
  const dropped = new Set<Node>(layout.hiddenInlines);
  const keptBoxes = allocateUint8(boxes.length);
  const keepWithAncestors = (start: LayoutBox) => {
    for (let box: LayoutBox | null = start; box && !keptBoxes[box.index]; box = box.parent)
      keptBoxes[box.index] = 1;
  };
  keepWithAncestors(boxes[0]);
  for (const { index, box, isMenu } of blocks) {
    if (!isKept(decisions[index])) continue;
    keepWithAncestors(box);
    if (isMenu) for (const hidden of findElements(box.element, layout.isHidden)) dropped.add(hidden);
  }
  const droppedMedia = media.filter((item) => {
    const isItemKept = keptMedia?.has(item.element) || isMediaKept(item);
    if (isItemKept) keepWithAncestors(item.box);
    return !isItemKept;
  });
  // Only the outermost dropped boxes are listed. An inline box can share its text with a kept block.
  for (const { index, parent, element } of boxes) {
    if (keptBoxes[index] || !parent || !keptBoxes[parent.index]) continue;
    if (element.traits & Trait.Block) dropped.add(element);
    else keptBoxes[index] = 1;
  }
  for (const { element, box } of droppedMedia) if (keptBoxes[box.index]) dropped.add(element);
  for (const { index, box, textNodes } of blocks) {
    if (isKept(decisions[index]) || !keptBoxes[box.index]) continue;
    for (const node of textNodes) dropped.add(node);
  }
  return (node) => !dropped.has(node);
}
