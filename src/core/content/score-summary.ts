import { allocateFloat32, allocateFloat64 } from './arrays.js';
import type { LayoutBox } from './layout.js';
import type { StructuralFeatures } from './structure.js';

export const sigmoid = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));

/** The score of a hidden block. */
const HIDDEN_LOG_ODDS = -12;
/** The page's core is the smallest box with this ratio of the total mass. */
const CORE_MASS_RATIO = 0.7;

/**
 * Page-level aggregates of the linear model's scores. A block's *mass* is its length times its probability.
 */
export class ScoreSummary {
  /** The log-odds of each block. */
  readonly scores: Float32Array;
  readonly bestScore: number;
  /** Prefix sums over blocks. */
  readonly massSums: Float64Array;
  readonly probabilitySums: Float64Array;
  readonly totalMass: number;
  /** Indexed by the group id in `StructuralFeatures.paths`. */
  readonly pathMasses: Float64Array;
  readonly pathLengths: Float64Array;
  readonly pathLinkLengths: Float64Array;
  readonly core: LayoutBox;
  /** The path with the largest mass, and the indexes of its first and last block. */
  readonly mainPath: number;
  readonly mainStart: number;
  readonly mainEnd: number;

  constructor({ layout: { blocks, boxes }, paths }: StructuralFeatures, linearScores: Float32Array) {
    const scores = allocateFloat32(blocks.length);
    this.scores = scores;
    this.massSums = allocateFloat64(blocks.length + 1);
    this.probabilitySums = allocateFloat64(blocks.length + 1);
    this.pathMasses = allocateFloat64(paths.sizes.length);
    this.pathLengths = allocateFloat64(paths.sizes.length);
    this.pathLinkLengths = allocateFloat64(paths.sizes.length);
    let mainPath = 0;
    let bestScore = HIDDEN_LOG_ODDS;
    for (const { index, box, length, linkLength } of blocks) {
      scores[index] = box.hiddenBy ? HIDDEN_LOG_ODDS : linearScores[index];
      bestScore = Math.max(bestScore, scores[index]);
      const probability = sigmoid(scores[index]);
      const path = paths.groupIds[index];
      this.massSums[index + 1] = this.massSums[index] + probability * length;
      this.probabilitySums[index + 1] = this.probabilitySums[index] + probability;
      this.pathMasses[path] += probability * length;
      this.pathLengths[path] += length;
      this.pathLinkLengths[path] += linkLength;
      if (this.pathMasses[path] > this.pathMasses[mainPath]) mainPath = path;
    }
    this.totalMass = this.massSums[blocks.length] + 1;
    this.bestScore = bestScore;
    this.mainPath = mainPath;
    this.mainStart = paths.groupIds.indexOf(mainPath);
    this.mainEnd = paths.groupIds.lastIndexOf(mainPath);
    this.core =
      boxes.findLast(
        (box) => box.end - box.first > 1 && this.getMass(box) >= CORE_MASS_RATIO * this.totalMass,
      ) ?? boxes[0];
  }

  getMass({ first, end }: LayoutBox): number {
    return this.massSums[end] - this.massSums[first];
  }
}
