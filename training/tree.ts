import { LEAF_COUNT } from '../src/core/content/forest.js';
import type { BinnedRows } from './bins.js';
import { BIN_COUNT } from './bins.js';

/** The rows and features sampled for one tree. */
export interface TreeSample {
  readonly rows: Int32Array;
  /** Indexed by row, like `BinnedRows`. */
  readonly gradients: Float32Array;
  readonly hessians: Float32Array;
  readonly features: Int32Array;
}

/**
 * A complete tree in the layout of `Forest`. A row takes the second child if its bin is greater than the
 * split's.
 */
export interface DecisionTree {
  readonly features: Uint8Array;
  readonly splits: Uint8Array;
  readonly leaves: Float32Array;
}

/** Shrinks leaf values towards zero. In units of example weight; a page weighs about 1. */
const L2_PENALTY = 2;
const MIN_LEAF_HESSIAN = 0.3;

export function growTree(data: BinnedRows, sample: TreeSample): DecisionTree {
  const tree = {
    features: new Uint8Array(LEAF_COUNT),
    splits: new Uint8Array(LEAF_COUNT).fill(BIN_COUNT),
    leaves: new Float32Array(LEAF_COUNT),
  };

  const growNode = (node: number, rows: Int32Array, histogram: Float32Array) => {
    const split = findBestSplit(histogram, sample.features.length);
    const remainingDepth = Math.clz32(node) - Math.clz32(LEAF_COUNT);
    if (split.gain <= 0) {
      tree.leaves.fill(
        split.value,
        (node << remainingDepth) - LEAF_COUNT,
        ((node + 1) << remainingDepth) - LEAF_COUNT,
      );
      return;
    }
    const feature = sample.features[split.column];
    tree.features[node] = feature;
    tree.splits[node] = split.bin;
    if (remainingDepth === 1) {
      tree.leaves.set([split.lowValue, split.highValue], 2 * node - LEAF_COUNT);
      return;
    }
    const partitions = partitionRows(data, rows, feature, split.bin);
    // Build the histogram of the smaller partition only, and derive the other by subtraction.
    const smaller = Number(partitions[1].length < partitions[0].length);
    const smallerHistogram = buildHistogram(data, sample, partitions[smaller]);
    for (let offset = 0; offset < histogram.length; offset++) histogram[offset] -= smallerHistogram[offset];
    for (const side of [0, 1])
      growNode(2 * node + side, partitions[side], side === smaller ? smallerHistogram : histogram);
  };
  growNode(1, sample.rows, buildHistogram(data, sample, sample.rows));
  return tree;
}

/** Returns, per sampled feature and bin, the sum of gradients followed by the sum of hessians. */
function buildHistogram(
  { bins, featureCount }: BinnedRows,
  { gradients, hessians, features }: TreeSample,
  rows: Int32Array,
): Float32Array {
  const histogram = new Float32Array(features.length * BIN_COUNT * 2);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const gradient = gradients[row];
    const hessian = hessians[row];
    const start = row * featureCount;
    for (let column = 0; column < features.length; column++) {
      const offset = (column * BIN_COUNT + bins[start + features[column]]) * 2;
      histogram[offset] += gradient;
      histogram[offset + 1] += hessian;
    }
  }
  return histogram;
}

function findBestSplit(histogram: Float32Array, columnCount: number) {
  let gradient = 0;
  let hessian = 0;
  for (let bin = 0; bin < BIN_COUNT; bin++) {
    gradient += histogram[2 * bin];
    hessian += histogram[2 * bin + 1];
  }
  const best = {
    gain: 0,
    column: 0,
    bin: 0,
    value: -gradient / (hessian + L2_PENALTY),
    lowValue: 0,
    highValue: 0,
  };
  for (let column = 0; column < columnCount; column++) {
    let lowGradient = 0;
    let lowHessian = 0;
    for (let bin = 0; bin < BIN_COUNT - 1; bin++) {
      lowGradient += histogram[(column * BIN_COUNT + bin) * 2];
      lowHessian += histogram[(column * BIN_COUNT + bin) * 2 + 1];
      if (lowHessian < MIN_LEAF_HESSIAN) continue;
      if (hessian - lowHessian < MIN_LEAF_HESSIAN) break;
      const lowValue = -lowGradient / (lowHessian + L2_PENALTY);
      const highValue = (lowGradient - gradient) / (hessian - lowHessian + L2_PENALTY);
      const gain = gradient * best.value - lowGradient * lowValue - (gradient - lowGradient) * highValue;
      if (gain > best.gain) Object.assign(best, { gain, column, bin, lowValue, highValue });
    }
  }
  return best;
}

function partitionRows(
  { bins, featureCount }: BinnedRows,
  rows: Int32Array,
  feature: number,
  bin: number,
): Int32Array[] {
  const sorted = new Int32Array(rows.length);
  let low = 0;
  let high = rows.length;
  for (let index = 0; index < rows.length; index++) {
    if (bins[rows[index] * featureCount + feature] > bin) sorted[--high] = rows[index];
    else sorted[low++] = rows[index];
  }
  return [sorted.subarray(0, low), sorted.subarray(low)];
}
