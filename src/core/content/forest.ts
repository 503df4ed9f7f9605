export const TREE_DEPTH = 6;
/** Every tree is complete: node `n` has children `2n` and `2n + 1`, and slot 0 is unused. */
export const LEAF_COUNT = 1 << TREE_DEPTH;

/** Gradient-boosted trees. Each array has `LEAF_COUNT` slots per tree. */
export interface Forest {
  readonly features: Uint8Array;
  /** Evaluation takes the second child if the feature value is greater than the threshold. */
  readonly thresholds: Float32Array;
  readonly leaves: Float32Array;
}

/** Trees are evaluated in batches of this size. The number of trees must be a multiple of it. */
const TREE_BATCH_SIZE = 4;

/** After this many trees, evaluation exits early if the score is far from the threshold. */
const MIN_EVALUATED_TREES = 16;
/** The early-exit margin, in log-odds. It shrinks as fewer trees remain to change the score. */
const INITIAL_EXIT_MARGIN = 2.4;
const FINAL_EXIT_MARGIN = 0.6;
/** Widens the negative margin, because the threshold can be below 0.5 on low-scoring pages. */
const LOW_THRESHOLD_MARGIN = 0.4;

/** Returns `baseScore` plus the trees' outputs for `featureVector`. */
export function predictScore(
  { features, thresholds, leaves }: Forest,
  featureVector: Float32Array,
  baseScore: number,
): number {
  let sum = baseScore;
  const marginSlope = (INITIAL_EXIT_MARGIN - FINAL_EXIT_MARGIN) / leaves.length;
  // The traversal is branchless, and interleaving four trees hides memory latency.
  for (let first = 0; first < leaves.length; first += TREE_BATCH_SIZE * LEAF_COUNT) {
    const exitMargin = INITIAL_EXIT_MARGIN - marginSlope * first;
    if (
      first >= MIN_EVALUATED_TREES * LEAF_COUNT &&
      (sum > exitMargin || sum < -exitMargin - LOW_THRESHOLD_MARGIN)
    )
      break;
    const second = first + LEAF_COUNT;
    const third = second + LEAF_COUNT;
    const fourth = third + LEAF_COUNT;
    let a = 1;
    let b = 1;
    let c = 1;
    let d = 1;
    // Unlike additions, bitwise operations need no overflow check.
    for (let depth = 0; depth < TREE_DEPTH; depth++) {
      a = (a << 1) | +(featureVector[features[first | a]] > thresholds[first | a]);
      b = (b << 1) | +(featureVector[features[second | b]] > thresholds[second | b]);
      c = (c << 1) | +(featureVector[features[third | c]] > thresholds[third | c]);
      d = (d << 1) | +(featureVector[features[fourth | d]] > thresholds[fourth | d]);
    }
    sum += leaves[first | (a ^ LEAF_COUNT)] + leaves[second | (b ^ LEAF_COUNT)];
    sum += leaves[third | (c ^ LEAF_COUNT)] + leaves[fourth | (d ^ LEAF_COUNT)];
  }
  return sum;
}
