import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import { PhraseFlag } from '../phrase-flags.js';
import type { BlockSelection } from './block-selection.js';

/** A promotion is one or two sentences. */
const MAX_PROMOTION_LENGTH = 160;
const MAX_PANEL_LENGTH = 300;
const MAX_PANEL_BLOCKS = 5;
/** "Advertisement", "Read more". */
const MAX_LABEL_WORDS = 2;

/** Excludes promotions that are inserted between paragraphs with the same markup as the article text. */
export function excludePromotions(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  let isManual: boolean | undefined;
  for (const block of blocks) {
    const { index, length } = block;
    const phraseFlags = structure.phraseFlags[index];
    if (
      !(phraseFlags & (PhraseFlag.Promotion | PhraseFlag.LeadingKeyword)) ||
      length > MAX_PROMOTION_LENGTH ||
      selection.decisions[index] < BlockDecision.BelowThreshold
    )
      continue;
    const panel = structure.getEnclosingBox(block.box);
    const isSmall = panel.length <= MAX_PANEL_LENGTH && panel.end - panel.first <= MAX_PANEL_BLOCKS;
    if (
      phraseFlags & PhraseFlag.Promotion &&
      isSmall &&
      panel.controlCount > 0 &&
      !structure.repeatedItems[panel.index] &&
      !selection.containsTitle(panel)
    ) {
      selection.excludeRange(panel.first, panel.end, BlockDecision.Promotion);
    } else if (isPromotion(block, phraseFlags)) {
      // In a manual, "Read more about…" is a cross-reference.
      isManual ??= selection.isManual();
      if (!isManual || block.linkCount === 0)
        selection.excludeRange(index, index + 1, BlockDecision.Promotion);
    }
  }
}

function isPromotion(block: LayoutBlock, phraseFlags: number): boolean {
  const { tag } = block.box.element;
  if (tag === 'li' || tag === 'pre' || tag === 'tr' || tag === 'dt') return false;
  if (block.linkCount === 0)
    return (phraseFlags & PhraseFlag.Promotion) !== 0 && block.wordCount <= MAX_LABEL_WORDS && tag[0] !== 'h';
  if (phraseFlags & PhraseFlag.EarlyPromotion) return true;
  // "Related: Another headline"
  return phraseFlags & PhraseFlag.LeadingKeyword
    ? block.linkLength > 0.7 * block.length && block.endsInLink && block.linkLength < block.length
    : block.italicLength + block.boldLength >= block.length;
}
