import type { LayoutBlock, LayoutBox } from './layout.js';
import { isHeading } from './structure.js';

/** The most blocks, such as an advertisement's label or share buttons, between a figure and the content before it. */
const MAX_SEPARATOR_BLOCKS = 3;

/** Returns the index of the block shortly before `blocks[first]` that satisfies `isAnchor`, if there is one. */
export function findPrecedingBlock(
  blocks: readonly LayoutBlock[],
  first: number,
  isAnchor: (index: number) => boolean,
): number | undefined {
  for (let index = first - 1; index >= Math.max(0, first - 1 - MAX_SEPARATOR_BLOCKS); index--) {
    if (isAnchor(index)) return index;
    // A dropped heading starts a panel, such as "More galleries".
    if (isHeading(blocks[index])) break;
  }
  return undefined;
}

/** Whether an element with one of `tags` contains `start`, but not the block at `blockIndex`. */
export function isSeparatedByTag(start: LayoutBox, blockIndex: number, tags: readonly string[]): boolean {
  for (let box = start; box.parent && !box.containsBlock(blockIndex); box = box.parent)
    if (tags.includes(box.element.tag)) return true;
  return false;
}
