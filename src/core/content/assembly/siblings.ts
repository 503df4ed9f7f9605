import { allocateInt32 } from '../arrays.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import { PhraseFlag } from '../phrase-flags.js';
import type { BlockSelection } from './block-selection.js';

const isMostlyLink = ({ linkLength, length }: LayoutBlock) => linkLength > length / 2;

/**
 * Guarantees that a block between two kept siblings with the same markup is kept, whatever its score. The exceptions
 * are a promotion, and a link among text.
 */
export function includeSiblings(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  const { paths, phraseFlags } = structure;
  /** Per block, the previous block with the same path, or -1. */
  const previousIndexes = allocateInt32(blocks.length);
  const lastIndexes = allocateInt32(paths.sizes.length).fill(-1);
  for (const block of blocks) {
    const { index } = block;
    previousIndexes[index] = lastIndexes[paths.groupIds[index]];
    lastIndexes[paths.groupIds[index]] = index;
    if (!selection.isKept(index)) continue;
    const { first } = structure.getParentBox(block);
    let keptIndex = previousIndexes[index];
    while (keptIndex >= first && !selection.isKept(keptIndex)) keptIndex = previousIndexes[keptIndex];
    if (keptIndex < first) continue;
    for (let sibling = previousIndexes[index]; sibling > keptIndex; sibling = previousIndexes[sibling]) {
      const isBoilerplate =
        phraseFlags[sibling] & PhraseFlag.Promotion ||
        (isMostlyLink(blocks[sibling]) && !isMostlyLink(block));
      if (!isBoilerplate) selection.requireRange(sibling, sibling + 1, BlockDecision.Sibling);
    }
  }
}
