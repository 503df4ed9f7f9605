import { allocateFloat64 } from './arrays.js';
import type { LayoutBlock } from './layout.js';

/** Why a block is kept or dropped. Positive values mean kept. */
export enum BlockDecision {
  OtherStory = -10,
  OrphanCaption,
  Consent,
  Promotion,
  OutsideBody,
  Comment,
  Byline,
  Title,
  Hidden,
  Duplicate,
  BelowThreshold = 0,
  AboveThreshold,
  ContentHeading,
  BetweenContent,
  Summary,
  Caption,
  PostAuthor,
  Term,
  Price,
  Sibling,
  Uncertain,
  KeptByPattern,
}

export const isKept = (decision: BlockDecision) => decision > 0;

/** Whether a block is dropped for its low score, which a structural guarantee overrides. */
export const isRevocable = (decision: BlockDecision) =>
  decision === BlockDecision.BelowThreshold || decision === BlockDecision.OutsideBody;

/** Returns prefix sums of the lengths of the kept blocks. */
export function computeKeptLengthSums(blocks: readonly LayoutBlock[], decisions: Int8Array): Float64Array {
  const sums = allocateFloat64(blocks.length + 1);
  for (const { index, length } of blocks)
    sums[index + 1] = sums[index] + (isKept(decisions[index]) ? length : 0);
  return sums;
}

export const DECISION_REASONS: Readonly<Record<BlockDecision, string>> = {
  [BlockDecision.Comment]: 'it is part of a reader’s comment',
  [BlockDecision.OtherStory]: 'it is part of another story or of an unrelated gallery',
  [BlockDecision.Consent]: 'it is part of a cookie notice',
  [BlockDecision.OrphanCaption]: 'it is the caption of an omitted image',
  [BlockDecision.Promotion]: 'it is a promotion',
  [BlockDecision.OutsideBody]: 'it has a low score and is outside the body',
  [BlockDecision.Byline]: 'it is the byline',
  [BlockDecision.Title]: 'it is the title',
  [BlockDecision.Hidden]: 'it is hidden',
  [BlockDecision.Duplicate]: 'it duplicates a kept passage',
  [BlockDecision.BelowThreshold]: 'its score is below the threshold',
  [BlockDecision.AboveThreshold]: 'its score is above the threshold',
  [BlockDecision.ContentHeading]: 'it is the heading of kept content',
  [BlockDecision.BetweenContent]: 'it belongs to the adjacent content',
  [BlockDecision.Summary]: 'it is the summary under the title',
  [BlockDecision.Caption]: 'it is the caption of an image',
  [BlockDecision.PostAuthor]: 'it names the author of a post',
  [BlockDecision.Term]: 'it is the term or label of kept content',
  [BlockDecision.KeptByPattern]: 'a pattern keeps it',
  [BlockDecision.Price]: 'it is the price of the product',
  [BlockDecision.Uncertain]: 'its score is low, but too much content would be lost if it were wrong',
  [BlockDecision.Sibling]: 'its siblings with the same markup are kept',
};
