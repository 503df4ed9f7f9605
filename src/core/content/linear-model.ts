import { allocateFloat32 } from './arrays.js';
import type { PageTokens, TokenLists } from './tokens.js';

export const SLOT_BITS = 16;
export const TOKEN_SLOT_COUNT = 1 << SLOT_BITS;
const CHECK_MASK = 0xff;
const CHECK_BITS = 8;
/** The quantization step. A weight is stored as a signed byte in this unit. */
const WEIGHT_STEP = 1 / 100;
const MAX_QUANTIZED_WEIGHT = 127;

/**
 * A hash table of each token's contribution to a block's log-odds of being content. A token's low bits select
 * the slot. The entry has the weight and a check byte: the token's high bits, which detect collisions with
 * unknown tokens. The table is small enough for the CPU cache.
 */
export type TokenWeights = Int16Array;

export const packEntry = (checkByte: number, quantizedWeight: number) =>
  (quantizedWeight << CHECK_BITS) | checkByte;
export const getCheckByte = (entry: number) => entry & CHECK_MASK;
export const getQuantizedWeight = (entry: number) => entry >> CHECK_BITS;
export const quantizeWeight = (weight: number) =>
  Math.max(-MAX_QUANTIZED_WEIGHT, Math.min(MAX_QUANTIZED_WEIGHT, Math.round(weight / WEIGHT_STEP)));

/** The structure of the box tree, which is all that the linear model needs from a layout. */
export interface BoxTree {
  /** Per box, the index of its parent; -1 for the root. */
  readonly parentIndexes: Int32Array;
  /** Per block, the index of its box. */
  readonly blockBoxIndexes: Int32Array;
}

/** The linear model's log-odds of being content. */
export interface LinearScores {
  /** Per box, from its own tokens. */
  readonly boxes: Float32Array;
  /** Per box, from its own tokens and those of its ancestors. */
  readonly inherited: Float32Array;
  /** This and the following arrays are per block. */
  readonly markup: Float32Array;
  readonly text: Float32Array;
  readonly total: Float32Array;
}

export function computeLinearScores(
  tokens: PageTokens,
  { parentIndexes, blockBoxIndexes }: BoxTree,
  tokenWeights: TokenWeights,
): LinearScores {
  const boxes = sumTokenWeights(tokens.boxes, tokenWeights);
  const markup = sumTokenWeights(tokens.markup, tokenWeights);
  const text = sumTokenWeights(tokens.text, tokenWeights);
  const inherited = allocateFloat32(parentIndexes.length);
  inherited[0] = boxes[0];
  for (let box = 1; box < parentIndexes.length; box++)
    inherited[box] = boxes[box] + inherited[parentIndexes[box]];
  const total = allocateFloat32(blockBoxIndexes.length);
  for (let block = 0; block < blockBoxIndexes.length; block++) {
    total[block] = inherited[blockBoxIndexes[block]] + markup[block] + text[block];
  }
  return { boxes, inherited, markup, text, total };
}

function sumTokenWeights({ tokens, starts }: TokenLists, tokenWeights: TokenWeights): Float32Array {
  const sums = allocateFloat32(starts.length - 1);
  for (let list = 0; list < sums.length; list++) {
    let sum = 0;
    for (let tokenIndex = starts[list], end = starts[list + 1]; tokenIndex < end; tokenIndex++) {
      const entry = tokenWeights[tokens[tokenIndex] & (TOKEN_SLOT_COUNT - 1)];
      // All ones if the check byte matches, else 0. A branch would be mispredicted for one token in three.
      const matchMask = (((entry ^ (tokens[tokenIndex] >> SLOT_BITS)) & CHECK_MASK) - 1) >> 31;
      sum = (sum + ((entry & matchMask) >> CHECK_BITS)) | 0;
    }
    sums[list] = sum * WEIGHT_STEP;
  }
  return sums;
}
