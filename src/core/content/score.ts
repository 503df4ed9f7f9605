import { allocateFloat32 } from './arrays.js';
import { FeatureContext } from './features/context.js';
import { FeatureWriter } from './features/writer.js';
import { predictScore } from './forest.js';
import type { LayoutBlock } from './layout.js';
import type { ContentModel } from './model.js';
import type { StructuralFeatures } from './structure.js';

/** Blocks with a linear score below this skip the trees. That is a third of all blocks. */
const MIN_CANDIDATE_SCORE = -3;
/** The linear model is overconfident on unseen sites, so the trees start from this fraction of its score. */
export const LINEAR_SCORE_WEIGHT = 0.4;

type FeatureCallback = (block: LayoutBlock, featureVector: Float32Array) => void;

/**
 * Returns each block's log-odds of being content. `onFeatures` receives the features of each block that the
 * trees score.
 */
export function scoreBlocks(
  structure: StructuralFeatures,
  { tokenWeights, forest }: ContentModel,
  onFeatures?: FeatureCallback,
): Float32Array {
  const context = new FeatureContext(structure, tokenWeights);
  const scores = allocateFloat32(structure.blockBoxIndexes.length);
  scores.set(context.summary.scores);
  forEachCandidateBlock(context, (block, featureVector) => {
    scores[block.index] = predictScore(forest, featureVector, LINEAR_SCORE_WEIGHT * scores[block.index]);
    onFeatures?.(block, featureVector);
  });
  return scores;
}

/** Calls `onFeatures` with the feature vector of each block that the trees must score. */
export function forEachCandidateBlock(context: FeatureContext, onFeatures: FeatureCallback): void {
  const { structure, summary } = context;
  const { blocks } = structure.layout;
  if (blocks.length === 0) return;
  const writer = new FeatureWriter(context);
  // Relative to the best score, so that the best blocks of a low-scoring page still reach the trees.
  const minScore = Math.min(MIN_CANDIDATE_SCORE, summary.bestScore + MIN_CANDIDATE_SCORE);
  for (const block of blocks) {
    if (summary.scores[block.index] > minScore && !block.box.hiddenBy)
      onFeatures(block, writer.computeFeatures(block));
  }
}
