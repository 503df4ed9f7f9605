import { allocateFloat64 } from '../arrays.js';
import { BlockDecision, isKept, isRevocable } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';

const BUCKET_COUNT = 100;
/** Blocks below this probability are never content, even on an otherwise empty page. */
const MIN_THRESHOLD = 0.05;
/**
 * The optimum assumes independent blocks. It is too low for real blocks, whose labels are correlated with
 * their neighbours'.
 */
const THRESHOLD_MARGIN = 0.03;
const MAX_THRESHOLD = 0.5;

/**
 * Finds the threshold that maximizes the expected F1. It is lower on low-scoring pages, where a fixed one
 * would keep nothing.
 */
export function findThreshold(
  blocks: readonly LayoutBlock[],
  probabilities: Float32Array,
  decisions: Int8Array,
): number {
  const lengths = allocateFloat64(BUCKET_COUNT + 1);
  const masses = allocateFloat64(BUCKET_COUNT + 1);
  let totalMass = 0;
  for (const { index, length } of blocks) {
    if (decisions[index] < BlockDecision.BelowThreshold) continue;
    const bucket = Math.floor(probabilities[index] * BUCKET_COUNT);
    lengths[bucket] += length;
    masses[bucket] += probabilities[index] * length;
    totalMass += probabilities[index] * length;
  }
  const highestProbability = lengths.findLastIndex((length) => length > 0) / BUCKET_COUNT;
  let bestBucket = BUCKET_COUNT;
  let bestF1 = 0;
  let length = 0;
  let mass = 0;
  for (let bucket = BUCKET_COUNT; bucket >= MIN_THRESHOLD * BUCKET_COUNT; bucket--) {
    length += lengths[bucket];
    mass += masses[bucket];
    const expectedF1 = (2 * mass) / (length + totalMass);
    if (expectedF1 > bestF1) [bestBucket, bestF1] = [bucket, expectedF1];
  }
  return Math.min(
    MAX_THRESHOLD,
    bestF1 > 0 ? highestProbability : 1,
    bestBucket / BUCKET_COUNT + THRESHOLD_MARGIN,
  );
}

/** The trees exit early at about this probability, so a block that reaches it counts as certain. */
const SATURATED_PROBABILITY = 0.92;

/** Returns the expected F1 of `decisions`. */
export function computeExpectedF1(
  blocks: readonly LayoutBlock[],
  probabilities: Float32Array,
  decisions: Int8Array,
): number {
  let keptLength = 0;
  let keptMass = 0;
  let droppedMass = 0;
  for (const { index, length } of blocks) {
    const mass = probabilities[index] * length;
    if (isKept(decisions[index])) {
      keptLength += length;
      keptMass += Math.min(length, mass / SATURATED_PROBABILITY);
    } else if (isRevocable(decisions[index])) droppedMass += mass;
  }
  return keptLength > 0 ? (2 * keptMass) / (keptLength + keptMass + droppedMass) : 0;
}
