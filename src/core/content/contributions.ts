import { listFeatureNames } from './features/names.js';
import type { Forest } from './forest.js';
import { LEAF_COUNT, TREE_DEPTH } from './forest.js';
import type { LayoutBlock, LayoutBox } from './layout.js';
import { computeLinearScores } from './linear-model.js';
import type { ContentModel } from './model.js';
import { LINEAR_SCORE_WEIGHT, scoreBlocks } from './score.js';
import type { StructuralFeatures } from './structure.js';

/** A cause that changed a block's score, and the size of the change in log-odds. */
export interface ScoreContribution {
  cause: string;
  effect: number;
}

const MAX_CONTRIBUTIONS = 3;

/**
 * Returns the largest contributions to each block's score: from its ancestors, markup, words or a tree
 * feature.
 */
export function computeTopContributions(
  structure: StructuralFeatures,
  model: ContentModel,
): ScoreContribution[][] {
  const names = listFeatureNames();
  const linearScores = computeLinearScores(structure.tokens, structure, model.tokenWeights);
  const means = computeSubtreeMeans(model.forest);
  const selectLargest = (contributions: ScoreContribution[]) =>
    contributions.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, MAX_CONTRIBUTIONS);

  const getLinearContributions = ({ index, box }: LayoutBlock): ScoreContribution[] => {
    const contributions = [
      { cause: 'its words', effect: linearScores.text[index] },
      { cause: `its markup, ${toSelector(box)}`, effect: linearScores.markup[index] },
    ];
    for (let ancestor: LayoutBox | null = box; ancestor; ancestor = ancestor.parent) {
      const effect = linearScores.boxes[ancestor.index];
      if (Math.abs(effect) > 0.1) contributions.push({ cause: `inside ${toSelector(ancestor)}`, effect });
    }
    return selectLargest(contributions);
  };
  const contributions = structure.layout.blocks.map(getLinearContributions);
  scoreBlocks(structure, model, ({ index }, featureVector) => {
    const effects = computeSplitEffects(model.forest, means, featureVector);
    const treeContributions = [...effects.keys()]
      .filter((feature) => Math.abs(effects[feature]) > 0.1)
      .map((feature) => ({
        cause: `${names[feature]} is ${Number(featureVector[feature].toPrecision(3))}`,
        effect: effects[feature],
      }));
    contributions[index] = selectLargest([
      ...contributions[index].map(({ cause, effect }) => ({ cause, effect: effect * LINEAR_SCORE_WEIGHT })),
      ...treeContributions,
    ]);
  });
  return contributions.map((blockContributions) =>
    blockContributions.map(({ cause, effect }) => ({ cause, effect: Number(effect.toFixed(2)) })),
  );
}

function toSelector({ element }: LayoutBox): string {
  const id = element.attribute('id');
  const classes = element.attribute('class')?.trim().split(/\s+/, 2).join('.');
  return `${element.tag}${id ? `#${id}` : ''}${classes ? `.${classes}` : ''}`.slice(0, 60);
}

/** Returns the mean of the leaves below each node, with `2 * LEAF_COUNT` slots per tree. */
function computeSubtreeMeans({ leaves }: Forest): Float32Array {
  const means = new Float32Array(2 * leaves.length);
  for (let treeOffset = 0; treeOffset < leaves.length; treeOffset += LEAF_COUNT) {
    const nodes = means.subarray(2 * treeOffset, 2 * (treeOffset + LEAF_COUNT));
    nodes.set(leaves.subarray(treeOffset, treeOffset + LEAF_COUNT), LEAF_COUNT);
    for (let node = LEAF_COUNT - 1; node > 0; node--)
      nodes[node] = (nodes[2 * node] + nodes[2 * node + 1]) / 2;
  }
  return means;
}

/** Attributes to each feature the change in the expected output at the splits that test it. */
function computeSplitEffects(
  { features, thresholds }: Forest,
  means: Float32Array,
  featureVector: Float32Array,
): Float32Array {
  const effects = new Float32Array(featureVector.length);
  for (let treeOffset = 0; treeOffset < features.length; treeOffset += LEAF_COUNT) {
    for (let depth = 0, node = 1; depth < TREE_DEPTH; depth++) {
      const feature = features[treeOffset + node];
      const child = 2 * node + Number(featureVector[feature] > thresholds[treeOffset + node]);
      effects[feature] += means[2 * treeOffset + child] - means[2 * treeOffset + node];
      node = child;
    }
  }
  return effects;
}
