import { CharClass, getCharClass } from '../characters.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { findPrecedingBlock, isSeparatedByTag } from '../preceding-content.js';
import type { BlockSelection } from './block-selection.js';

/** A caption is kept without its image if it has at least this probability, or is one short sentence. */
const MIN_STANDALONE_PROBABILITY = 0.7;
const MAX_SENTENCE_LENGTH = 100;
const CAPTION_CLASS = /caption/i;

export const isCaptionContainer = ({ element, imageCount }: LayoutBox): boolean =>
  element.tag === 'figure' ? imageCount > 0 : CAPTION_CLASS.test(element.className);

export const isShortSentence = ({ lastCharacter, length }: LayoutBlock): boolean =>
  getCharClass(lastCharacter) === CharClass.SentenceEnd && length < MAX_SENTENCE_LENGTH;

export const isCaption = ({ box }: LayoutBlock): boolean =>
  isCaptionContainer(box) ||
  (box.parent !== null && box.parent.end - box.parent.first <= 3 && isCaptionContainer(box.parent));

/** A photo essay has at least this many figures with the same markup. */
const MIN_SERIES_FIGURES = 3;
export const MAX_FIGURE_BLOCKS = 4;
const MAX_FIGURE_LINK_DENSITY = 0.5;

/**
 * Includes the captions of a series of figures that is next to kept text or to the title, as in a photo essay. Such a
 * series is too long to be a gap, and often ends the page.
 */
export function includeFigureCaptions(selection: BlockSelection): void {
  if (!selection.includesImages) return;
  const { layout, similarSiblingCounts, outermostWrappers } = selection.structure;
  for (const box of layout.boxes) {
    const { first, end } = box;
    if (box.imageCount === 0 || first === end || end - first > MAX_FIGURE_BLOCKS) continue;
    const isInSeries = similarSiblingCounts[outermostWrappers[box.index].index] >= MIN_SERIES_FIGURES;
    if (
      !isInSeries ||
      box.linkLength > MAX_FIGURE_LINK_DENSITY * box.length ||
      !followsContent(selection, box)
    )
      continue;
    if (!isCaptionContainer(box) && !isCaption(layout.blocks[first])) continue;
    for (let index = first; index < end; index++)
      if (layout.blocks[index].controlLength === 0) selection.includeBlock(index, BlockDecision.Caption, 0);
  }
}

/** Whether the title or a kept block closely precedes `figure`, and the figure is outside any landmark of its own. */
function followsContent(selection: BlockSelection, figure: LayoutBox): boolean {
  const isContent = (index: number) => selection.isKept(index) || index === selection.titleIndex;
  const index = findPrecedingBlock(selection.blocks, figure.first, isContent);
  return index !== undefined && !isSeparatedByTag(figure, index, ['aside', 'footer', 'nav', 'a']);
}

/** In a photo essay, the captions are at least this ratio of the text. */
const MIN_ESSAY_CAPTION_RATIO = 0.3;

/** The class `caption` also marks the title of a table or of a code listing. */
function isBesideImage(block: LayoutBlock, { structure }: BlockSelection): boolean {
  const parent = structure.getParentBox(block);
  return (
    (parent.end - parent.first > MAX_FIGURE_BLOCKS ? parent : structure.getEnclosingBox(parent)).imageCount >
    0
  );
}

/** For output without images: excludes captions that only identify the subject of the image. */
export function excludeOrphanCaptions(selection: BlockSelection): void {
  if (selection.includesImages) return;
  const { blocks, probabilities } = selection;
  const captions = blocks.filter(
    (block) => selection.isKept(block.index) && isCaption(block) && isBesideImage(block, selection),
  );
  const captionLength = captions.reduce((sum, { length }) => sum + length, 0);
  if (captionLength >= MIN_ESSAY_CAPTION_RATIO * selection.sumKeptLength(0, blocks.length)) return;
  for (const block of captions) {
    if (probabilities[block.index] < MIN_STANDALONE_PROBABILITY && !isShortSentence(block))
      selection.excludeRange(block.index, block.index + 1, BlockDecision.OrphanCaption);
  }
}
