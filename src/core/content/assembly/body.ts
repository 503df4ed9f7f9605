import type { Element } from '../../html/tree.js';
import { isCodeByStyle } from '../../render/elements/code-container.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBox } from '../layout.js';
import { PhraseFlag } from '../phrase-flags.js';
import { getParagraphLength, isHeading } from '../structure.js';
import type { BlockSelection } from './block-selection.js';
import { isCaption, isCaptionContainer, isShortSentence } from './captions.js';

const EMBED_TAGS = new Set(['pre', 'blockquote', 'table', 'dl', 'details', 'figure']);
const EMBED_CLASS =
  /caption|admonition|call-?out|\balert\b|\b(?:note|tip|warning|caution|danger|important)\b|\bcode\b|math|equation|formula/i;
/** Low, so that an embedded element is dropped only if it is almost certainly boilerplate. */
const MIN_EMBED_PROBABILITY = 0.02;
const MIN_CAPTION_PROBABILITY = 0.005;
const MIN_SENTENCE_PROBABILITY = 0.04;
/** For verse, questions and labelled values, which have no links and no markup of their own. */
const MIN_PLAIN_TEXT_PROBABILITY = 0.25;
const MIN_ENDING_PROBABILITY = 0.3;
const MIN_CONTINUATION_PROBABILITY = 0.15;
/** Longer gaps in the content are galleries or teaser panels. */
const MAX_GAP_BLOCKS = 6;
const MAX_EMBED_LINK_DENSITY = 0.5;

/**
 * Includes the elements that are embedded between kept paragraphs: captions, quotes, code, tables and call-outs, and
 * short lines without links. They score low because they are short or atypical, and many reference texts omit them.
 */
export function includeEmbeds(selection: BlockSelection): void {
  let previous = -1;
  for (let next = 0; next < selection.blocks.length; next++) {
    if (!selection.isKept(next) && next !== selection.titleIndex) continue;
    if (previous >= 0 && next - previous <= MAX_GAP_BLOCKS + 1) fillGap(selection, previous, next);
    previous = next;
  }
  if (previous >= 0 && previous !== selection.titleIndex) includeEnding(selection, previous);
}

/** Includes the lines without links that follow the last kept block in its container, such as a closing verse. */
function includeEnding(selection: BlockSelection, lastIndex: number): void {
  const { blocks, structure } = selection;
  const { groupIds } = structure.paths;
  const { end } = structure.getParentBox(blocks[lastIndex]);
  for (let index = lastIndex + 1; index < end && selection.isKept(index - 1); index++) {
    const { linkLength, controlLength } = blocks[index];
    if (linkLength + controlLength > 0 || structure.phraseFlags[index] || isHeading(blocks[index])) return;
    // The later lines of a verse score lower than its first.
    const isContinuation =
      index - 1 > lastIndex &&
      groupIds[index] === groupIds[index - 1] &&
      getParagraphLength(blocks[index]) === 0;
    selection.includeBlock(
      index,
      BlockDecision.BetweenContent,
      isContinuation ? MIN_CONTINUATION_PROBABILITY : MIN_ENDING_PROBABILITY,
    );
  }
}

function fillGap(selection: BlockSelection, previous: number, next: number): void {
  const { blocks, structure, includesImages } = selection;
  const { linkLengthSums } = structure;
  const followsText = previous !== selection.titleIndex;
  const isPlainText = followsText && linkLengthSums[next] === linkLengthSums[previous + 1];
  for (let index = previous + 1; index < next; index++) {
    const block = blocks[index];
    // A label in a list item is an entry of a checklist, not a control.
    const isControl = block.controlLength > 0 && block.box.element.tag !== 'li';
    if (structure.phraseFlags[index] & ~PhraseFlag.Comments || isControl) continue;
    if (followsText && isCode(block.box.element)) {
      selection.requireRange(index, index + 1, BlockDecision.BetweenContent);
      continue;
    }
    const embed = findEnclosingEmbed(block.box, previous, next);
    if (!embed && isPlainText)
      selection.includeBlock(index, BlockDecision.BetweenContent, MIN_PLAIN_TEXT_PROBABILITY);
    if (!embed || embed.linkLength > MAX_EMBED_LINK_DENSITY * embed.length) continue;
    const isTableCaption = embed.imageCount === 0 && blocks[embed.end].box.element.tag === 'tr';
    if (isCaptionContainer(embed) && !isTableCaption) {
      if (followsText && isShortSentence(block))
        selection.includeBlock(index, BlockDecision.BetweenContent, MIN_SENTENCE_PROBABILITY);
      if (includesImages) selection.includeBlock(index, BlockDecision.Caption, MIN_CAPTION_PROBABILITY);
    } else if (followsText)
      selection.includeBlock(index, BlockDecision.BetweenContent, MIN_EMBED_PROBABILITY);
  }
}

const isCode = (element: Element) => element.tag === 'pre' || isCodeByStyle(element);

/**
 * Finds the outermost embedded element (figure, quote, table…) around `start` that lies between blocks
 * `previous` and `next`.
 */
function findEnclosingEmbed(start: LayoutBox, previous: number, next: number): LayoutBox | undefined {
  let embed: LayoutBox | undefined;
  for (let box: LayoutBox | null = start; box && box.first > previous && box.end <= next; box = box.parent) {
    if (EMBED_TAGS.has(box.element.tag) || EMBED_CLASS.test(box.element.className)) embed = box;
  }
  return embed;
}

const SUMMARY_SEARCH_BLOCKS = 2;
const MIN_SUMMARY_LENGTH = 50;
const MIN_SUMMARY_PROBABILITY = 0.05;
const MAX_TITLE_OVERLAP = 0.5;
const MIN_REPEATED_TITLE_OVERLAP = 0.75;

/**
 * Includes the summary (standfirst) under the headline. It is outside the body element, and half of the
 * reference texts omit it.
 */
export function includeSummary(selection: BlockSelection): void {
  const { blocks, titleIndex, structure } = selection;
  if (titleIndex < 0) return;
  for (const block of blocks.slice(titleIndex + 1, titleIndex + 1 + SUMMARY_SEARCH_BLOCKS)) {
    const isSentence =
      block.length >= MIN_SUMMARY_LENGTH &&
      (block.sentenceEndCount > 0 || isHeading(block) || block.digitCount === 0);
    if (
      !isSentence ||
      block.linkCount > 0 ||
      block.followsImage ||
      structure.phraseFlags[block.index] ||
      isCaption(block)
    )
      continue;
    // A heading that repeats the title, reworded or with a prefix, is not a summary.
    if (isHeading(block) && structure.titleOverlap[block.index] >= MAX_TITLE_OVERLAP) {
      // In a header of its own, it is not the heading of a section either.
      if (
        !structure.getParentBox(block).containsBlock(selection.findContainer().end - 1) &&
        structure.titleOverlap[block.index] >= MIN_REPEATED_TITLE_OVERLAP
      )
        selection.excludeRange(block.index, block.index + 1, BlockDecision.Duplicate);
      continue;
    }
    selection.includeBlock(block.index, BlockDecision.Summary, MIN_SUMMARY_PROBABILITY);
    return;
  }
}
