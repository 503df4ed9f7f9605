import type { Forest } from '../src/core/content/forest.js';
import { LEAF_COUNT, TREE_DEPTH } from '../src/core/content/forest.js';
import { sigmoid } from '../src/core/content/score-summary.js';
import type { BinnedRows } from './bins.js';
import { binRows } from './bins.js';
import { createSeededRandom, toShuffled } from './random.js';
import type { DecisionTree } from './tree.js';
import { growTree } from './tree.js';

export interface BoostingExample {
  readonly featureVector: Float32Array;
  /** The base log-odds that the trees correct. */
  readonly score: number;
  readonly target: number;
  readonly weight: number;
}

export interface BoostingOptions {
  readonly treeCount: number;
  readonly learningRate: number;
}

const FEATURE_SAMPLE_RATIO = 0.25;
const ROWS_PER_TREE = 40_000;

/** Gradient boosting on the logistic loss. */
export function trainForest(
  allExamples: readonly BoostingExample[],
  { treeCount, learningRate }: BoostingOptions,
): Forest {
  const random = createSeededRandom(2);
  const examples = downsampleExamples(allExamples, random);
  const scores = Float32Array.from(examples, ({ score }) => score);
  const targets = Float32Array.from(examples, ({ target }) => target);
  const weights = Float32Array.from(examples, ({ weight }) => weight);
  const data = binRows(
    examples.map(({ featureVector }) => featureVector),
    examples.map(computeImportance),
  );
  const allFeatures = Array.from({ length: data.featureCount }, (_, feature) => feature);
  const forest = {
    features: new Uint8Array(treeCount * LEAF_COUNT),
    thresholds: new Float32Array(treeCount * LEAF_COUNT),
    leaves: new Float32Array(treeCount * LEAF_COUNT),
  };
  for (let index = 0; index < treeCount; index++) {
    const features = Int32Array.from(
      toShuffled(allFeatures, random).slice(0, FEATURE_SAMPLE_RATIO * data.featureCount),
    ).sort();
    const tree = growTree(data, { ...sampleRows(scores, targets, weights, random), features });
    const leaves = tree.leaves.map((value) => value * learningRate);
    addToScores(data, { ...tree, leaves }, scores);
    forest.features.set(tree.features, index * LEAF_COUNT);
    forest.leaves.set(leaves, index * LEAF_COUNT);
    forest.thresholds.set(
      Array.from(
        tree.splits,
        (bin, node) => data.edges[tree.features[node]][bin] ?? Number.POSITIVE_INFINITY,
      ),
      index * LEAF_COUNT,
    );
  }
  return forest;
}

const computeImportance = ({ score, target, weight }: BoostingExample) =>
  weight * (0.1 + Math.abs(sigmoid(score) - target));

/** Examples below this importance, such as a page's fiftieth menu item, are downsampled and reweighted. */
const FULL_IMPORTANCE = 0.002;

function downsampleExamples(examples: readonly BoostingExample[], random: () => number): BoostingExample[] {
  return examples.flatMap((example) => {
    const sampleRate = Math.min(1, computeImportance(example) / FULL_IMPORTANCE);
    return random() < sampleRate ? { ...example, weight: example.weight / sampleRate } : [];
  });
}

/**
 * Samples rows in proportion to their gradient and hessian, and reweights them. Most blocks are easy and
 * contribute little.
 */
function sampleRows(
  scores: Float32Array,
  targets: Float32Array,
  weights: Float32Array,
  random: () => number,
) {
  const gradients = new Float32Array(scores.length);
  const hessians = new Float32Array(scores.length);
  let total = 0;
  for (let row = 0; row < scores.length; row++) {
    const probability = sigmoid(scores[row]);
    gradients[row] = weights[row] * (probability - targets[row]);
    hessians[row] = weights[row] * probability * (1 - probability);
    total += Math.abs(gradients[row]) + hessians[row];
  }
  const rows: number[] = [];
  for (let row = 0; row < scores.length; row++) {
    const sampleRate = Math.min(1, ((Math.abs(gradients[row]) + hessians[row]) * ROWS_PER_TREE) / total);
    if (random() >= sampleRate) continue;
    gradients[row] /= sampleRate;
    hessians[row] /= sampleRate;
    rows.push(row);
  }
  return { rows: Int32Array.from(rows), gradients, hessians };
}

function addToScores(
  { bins, featureCount }: BinnedRows,
  { features, splits, leaves }: DecisionTree,
  scores: Float32Array,
): void {
  for (let row = 0; row < scores.length; row++) {
    let node = 1;
    for (let depth = 0; depth < TREE_DEPTH; depth++)
      node = 2 * node + +(bins[row * featureCount + features[node]] > splits[node]);
    scores[row] += leaves[node - LEAF_COUNT];
  }
}
