import { BlockSelection } from './assembly/block-selection.js';
import type { AssemblyRule } from './assembly/rules.js';
import { ASSEMBLY_RULES } from './assembly/rules.js';
import { computeExpectedF1 } from './assembly/threshold.js';
import { BlockDecision } from './decisions.js';
import type { LayoutBlock } from './layout.js';
import type { StructuralFeatures } from './structure.js';

export interface AssemblyResult {
  /** The `BlockDecision` of each block. */
  readonly decisions: Int8Array;
  /** The probability that each block is content. */
  readonly probabilities: Float32Array;
  /** The expected F1 of the final decisions. */
  readonly expectedF1: number;
}

/** The blocks that are returned as metadata, and are therefore excluded from the content. */
export interface MetadataBlocks {
  readonly titleBlocks: readonly LayoutBlock[];
  readonly bylineBlocks: readonly LayoutBlock[];
}

export interface AssemblyOptions {
  readonly includesImages: boolean;
  /** Replaces `ASSEMBLY_RULES`, for the ablation benchmark. */
  readonly rules?: readonly AssemblyRule[];
}

/**
 * Converts `scores` to a decision per block, then applies structural rules that per-block scoring cannot
 * express.
 */
export function assembleContent(
  structure: StructuralFeatures,
  scores: Float32Array,
  { titleBlocks, bylineBlocks }: MetadataBlocks,
  { includesImages, rules = ASSEMBLY_RULES }: AssemblyOptions,
): AssemblyResult {
  const titleIndex = titleBlocks[0]?.index ?? structure.titleIndex;
  const selection = new BlockSelection(structure, scores, titleIndex, includesImages);
  const { blocks, decisions, probabilities } = selection;
  for (const { index } of bylineBlocks) decisions[index] = BlockDecision.Byline;
  for (const { index } of titleBlocks) decisions[index] = BlockDecision.Title;
  selection.applyThreshold();
  for (const rule of rules) rule.apply(selection);
  return { decisions, probabilities, expectedF1: computeExpectedF1(blocks, probabilities, decisions) };
}
