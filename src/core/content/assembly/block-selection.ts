import { retainHiddenClass } from '../../hidden-classes.js';
import { allocateFloat32, allocateInt8, allocateInt32 } from '../arrays.js';
import { BlockDecision, computeKeptLengthSums, isKept, isRevocable } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { sigmoid } from '../score-summary.js';
import { type StructuralFeatures, startsWithCode } from '../structure.js';
import { findThreshold } from './threshold.js';

/** A manual has at least this many kept blocks of code or definition terms. */
const MIN_MANUAL_BLOCKS = 2;
const MIN_CONTAINER_COVERAGE = 0.97;

/** The mutable block decisions that the assembly rules update. */
export class BlockSelection {
  readonly structure: StructuralFeatures;
  readonly blocks: readonly LayoutBlock[];
  readonly decisions: Int8Array;
  readonly probabilities: Float32Array;
  /** The index of the title block, or -1. */
  readonly titleIndex: number;
  /** Whether the output has images, whose captions are then needed. */
  readonly includesImages: boolean;
  private readonly keptCountSums: Int32Array;

  constructor(
    structure: StructuralFeatures,
    scores: Float32Array,
    titleIndex: number,
    includesImages: boolean,
  ) {
    this.structure = structure;
    this.blocks = structure.layout.blocks;
    this.decisions = allocateInt8(scores.length);
    this.probabilities = allocateFloat32(scores.length);
    this.titleIndex = titleIndex;
    this.includesImages = includesImages;
    this.keptCountSums = allocateInt32(scores.length + 1);
    for (const { index, box } of this.blocks) {
      if (box.hiddenBy) this.decisions[index] = BlockDecision.Hidden;
      else this.probabilities[index] = sigmoid(scores[index]);
    }
    retainHiddenClass(this);
  }

  /** Resets the decision of each block that no rule has excluded, from its probability. */
  applyThreshold(): void {
    const { decisions, probabilities } = this;
    const minProbability = findThreshold(this.blocks, probabilities, decisions);
    for (let index = 0; index < decisions.length; index++) {
      if (decisions[index] >= BlockDecision.BelowThreshold)
        decisions[index] =
          probabilities[index] >= minProbability
            ? BlockDecision.AboveThreshold
            : BlockDecision.BelowThreshold;
      this.keptCountSums[index + 1] =
        this.keptCountSums[index] + Number(decisions[index] === BlockDecision.AboveThreshold);
    }
  }

  /** Whether the last `applyThreshold` kept any block in the range. Lets the rules skip most of a page. */
  hasBlockAboveThreshold({ first, end }: Pick<LayoutBox, 'first' | 'end'>): boolean {
    return this.keptCountSums[end] > this.keptCountSums[first];
  }

  isKept(index: number): boolean {
    return index >= 0 && index < this.decisions.length && isKept(this.decisions[index]);
  }

  sumKeptLength(first: number, end: number): number {
    let length = 0;
    for (let index = first; index < end; index++)
      if (isKept(this.decisions[index])) length += this.blocks[index].length;
    return length;
  }

  /** Returns prefix sums of the lengths of the blocks that are kept now. */
  computeKeptLengthSums(): Float64Array {
    return computeKeptLengthSums(this.blocks, this.decisions);
  }

  /** Whether the page has code or definitions, and does not declare itself an article. */
  isManual(): boolean {
    if (this.structure.declaresArticle) return false;
    const isManualBlock = (block: LayoutBlock) =>
      this.isKept(block.index) && (startsWithCode(block) || block.box.element.tag === 'dt');
    return this.blocks.filter(isManualBlock).length >= MIN_MANUAL_BLOCKS;
  }

  /** Returns the smallest box that contains the title and nearly all of the kept text. */
  findContainer(): LayoutBox {
    const { boxes } = this.structure.layout;
    const sums = this.computeKeptLengthSums();
    const minLength = MIN_CONTAINER_COVERAGE * sums[this.blocks.length];
    const isContainer = (box: LayoutBox) =>
      sums[box.end] - sums[box.first] >= minLength &&
      box.end - box.first > 1 &&
      (this.titleIndex < 0 || this.containsTitle(box));
    return boxes.findLast(isContainer) ?? boxes[0];
  }

  containsTitle(box: LayoutBox): boolean {
    return box.containsBlock(this.titleIndex);
  }

  /** Excludes the blocks from `first` up to `end`. `includeBlock` cannot restore them. */
  excludeRange(first: number, end: number, decision: BlockDecision): void {
    for (let index = first; index < end; index++)
      if (this.decisions[index] >= BlockDecision.BelowThreshold) this.decisions[index] = decision;
  }

  /** Includes the blocks from `first` up to `end` whatever their probability, unless they are excluded for good. */
  requireRange(first: number, end: number, decision: BlockDecision): void {
    for (let index = first; index < end; index++)
      if (isRevocable(this.decisions[index])) this.decisions[index] = decision;
  }

  /** Includes a block that only the threshold excluded, if its probability is at least `minProbability`. */
  includeBlock(index: number, decision: BlockDecision, minProbability: number): void {
    if (this.decisions[index] === BlockDecision.BelowThreshold && this.probabilities[index] >= minProbability)
      this.decisions[index] = decision;
  }
}
