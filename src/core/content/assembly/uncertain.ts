import { allocateFloat64 } from '../arrays.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import { getParagraphLength, type StructuralFeatures } from '../structure.js';
import type { BlockSelection } from './block-selection.js';

/** Generators put signatures and summary tables in a manual's container, and nearly no boilerplate. */
export const MIN_MANUAL_PROBABILITY = 0.1;
const MIN_UNCERTAIN_PROBABILITY = 0.17;
/** In an article, one path has at least this ratio of the expected content. */
const MIN_ARTICLE_PATH_RATIO = 0.65;
const MIN_ARTICLE_PARAGRAPH_PROBABILITY = 0.4;
const MIN_SAME_PATH_PROBABILITY = 0.2;
const ITEM_TAGS = new Set(['li', 'tr', 'dd']);

/** Longer text may contain a boilerplate phrase by chance. */
const MAX_PHRASE_BLOCK_LENGTH = 200;
const MAX_ACTION_LENGTH = 30;
const ACTION_URL = /^javascript:|(?:\b|_)(?:print|share)\b/;

/** Matches a boilerplate phrase, a label, a button, or a link that acts as a button or that every item repeats. */
function isBoilerplate(block: LayoutBlock, { phraseFlags, duplicates }: StructuralFeatures): boolean {
  const { index, box, length, linkLength, controlLength, link } = block;
  if (phraseFlags[index] && length < MAX_PHRASE_BLOCK_LENGTH) return true;
  if (linkLength < length) return controlLength === length && box.element.tag !== 'li';
  return (
    duplicates.sizes[duplicates.groupIds[index]] > 1 ||
    (length <= MAX_ACTION_LENGTH && ACTION_URL.test(link?.attribute('href') ?? ''))
  );
}

/**
 * Weighs a lost block more than a stray one, which the threshold does not: includes the uncertain blocks of the content
 * container. Around an article most of them are boilerplate, so there only those that continue its text qualify.
 */
export function includeUncertainBlocks(selection: BlockSelection): void {
  const { blocks, decisions, probabilities, structure } = selection;
  const { groupIds, sizes } = structure.paths;
  const keptPathLengths = allocateFloat64(sizes.length);
  const candidates: LayoutBlock[] = [];
  let keptLength = 0;
  let maxPathLength = 0;
  for (const block of blocks) {
    const { index, length } = block;
    if (selection.isKept(index)) {
      keptLength += length;
      keptPathLengths[groupIds[index]] += length;
      maxPathLength = Math.max(maxPathLength, keptPathLengths[groupIds[index]]);
    } else if (
      decisions[index] === BlockDecision.BelowThreshold &&
      probabilities[index] >= MIN_MANUAL_PROBABILITY &&
      !isBoilerplate(block, structure)
    )
      candidates.push(block);
  }
  if (candidates.length === 0) return;
  const container = selection.findContainer();
  const uncertainBlocks = candidates.filter(({ index }) => container.containsBlock(index));
  if (selection.isManual()) {
    for (const { index } of uncertainBlocks) decisions[index] = BlockDecision.Uncertain;
    return;
  }
  const uncertainMass = uncertainBlocks
    .filter(({ index }) => probabilities[index] >= MIN_UNCERTAIN_PROBABILITY)
    .reduce((sum, { index, length }) => sum + probabilities[index] * length, 0);
  const isArticle = maxPathLength >= MIN_ARTICLE_PATH_RATIO * (keptLength + uncertainMass);
  for (const block of uncertainBlocks) {
    const isPathKept = keptPathLengths[groupIds[block.index]] > 0;
    const minProbability = isArticle
      ? getMinArticleProbability(block, isPathKept)
      : MIN_UNCERTAIN_PROBABILITY;
    selection.includeBlock(block.index, BlockDecision.Uncertain, minProbability);
  }
}

function getMinArticleProbability(block: LayoutBlock, isPathKept: boolean): number {
  const isSentence = block.linkLength === 0 && block.sentenceEndCount > 0;
  if (isPathKept && (isSentence || ITEM_TAGS.has(block.box.element.tag))) return MIN_SAME_PATH_PROBABILITY;
  return getParagraphLength(block) > 0 ? MIN_ARTICLE_PARAGRAPH_PROBABILITY : 1;
}
