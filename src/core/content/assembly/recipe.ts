import { computeWordOverlap } from '../word-overlap.js';
import type { BlockSelection } from './block-selection.js';

/** Below 1, because amounts and units may be written differently in the visible text. */
const MIN_RECIPE_OVERLAP = 0.7;
const RECIPE_PROBABILITY = 0.9;

/**
 * Raises the probability of declared ingredients and steps. They resemble lists of labels, but a recipe needs
 * all of them.
 */
export function boostRecipeBlocks(selection: BlockSelection): void {
  const { blocks, probabilities } = selection;
  const { layout, hints } = selection.structure;
  if (!hints.recipe) return;
  const overlaps = computeWordOverlap(layout, hints.recipe, 'pairs');
  for (const { index, length, linkLength, isMenu } of blocks) {
    if (overlaps[index] >= MIN_RECIPE_OVERLAP && linkLength < length && !isMenu)
      probabilities[index] = Math.max(probabilities[index], RECIPE_PROBABILITY);
  }
  selection.applyThreshold();
}
