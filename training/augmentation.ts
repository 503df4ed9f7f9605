import type { LayoutBox, PageLayout } from '../src/core/content/layout.js';
import { getParagraphLength } from '../src/core/content/structure.js';
import { findElements } from '../src/core/html/walk.js';

const SHORTEN_PROBABILITY = 0.7;
const REMOVE_BOILERPLATE_PROBABILITY = 0.7;
const STRIP_NAMES_PROBABILITY = 0.35;
const PARAGRAPH_COUNT_RANGE = 6;

/**
 * Modifies a labelled page into a realistic variant that is rare in the corpus: a short post, a page with
 * little boilerplate, or one without informative class names. Without these, the trees learn that any long
 * block, or any block on a small page, is content.
 */
export function augmentPage(
  layout: PageLayout,
  targets: Float32Array,
  isArticle: boolean,
  random: () => number,
): void {
  if (isArticle && random() < SHORTEN_PROBABILITY)
    shortenContent(layout, targets, 2 + Math.floor(random() * PARAGRAPH_COUNT_RANGE));
  if (random() < REMOVE_BOILERPLATE_PROBABILITY) removeBoilerplate(layout, targets, random);
  if (random() >= STRIP_NAMES_PROBABILITY) return;
  for (const { attributes } of findElements(layout.boxes[0].element, (element) => element.hasAttributes())) {
    for (const name of ['class', 'id', 'role', 'itemprop', 'data-testid', 'aria-label'])
      attributes.delete(name);
  }
}

/**
 * Removes the middle of the content, keeping the first paragraphs and the last one: `paragraphCount` in
 * total.
 */
function shortenContent({ blocks }: PageLayout, targets: Float32Array, paragraphCount: number): void {
  const paragraphs = blocks.filter((block) => targets[block.index] > 0.5 && getParagraphLength(block) > 0);
  if (paragraphs.length <= paragraphCount) return;
  for (const { textNodes } of blocks.slice(
    paragraphs[paragraphCount - 2].index + 1,
    paragraphs[paragraphs.length - 1].index,
  )) {
    for (const node of textNodes) node.remove();
  }
}

/** Removes a random subset of the boxes that contain no content, which also shortens long menus. */
function removeBoilerplate({ boxes, blocks }: PageLayout, targets: Float32Array, random: () => number): void {
  const isBoilerplate = (box: LayoutBox) =>
    blocks
      .slice(box.first, box.end)
      .every(({ index, box }) => targets[index] < 0.5 && box.element.tag !== 'h1');
  const removalProbability = 0.2 + 0.4 * random();
  for (const box of boxes) {
    const blockCount = box.end - box.first;
    const isSmallerThanParent = box.parent !== null && blockCount < box.parent.end - box.parent.first;
    if (isSmallerThanParent && blockCount > 1 && random() < removalProbability && isBoilerplate(box))
      box.element.remove();
  }
}
