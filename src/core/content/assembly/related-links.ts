import { appendToMultimap } from '../../multimap.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import { isHeading, type StructuralFeatures } from '../structure.js';
import type { BlockSelection } from './block-selection.js';
import { isTeaser } from './headings.js';

/** A headline is longer than a name or a label. */
const MIN_LINK_LENGTH = 26;
const MAX_LINE_LENGTH = 200;
/** A label and a separator. A sentence such as "Download the …" has no separator. */
const LABELLED_HEADLINE = /^[^:：|>»→]{0,30}(?:[:：|>»→]|\s[-–—]\s)(?!\/\/)/;
const FILE_URL = /\.(?!s?html?|php|aspx?|ece|cms)[a-z][a-z\d]{1,3}$/i;

/**
 * Matches a paragraph of a few words and a linked headline. Inside repeated items, such paragraphs are
 * content.
 */
function isRelatedLink(block: LayoutBlock, { repeatedItems }: StructuralFeatures): boolean {
  const { box, length, linkLength, linkCount, endsInLink, link } = block;
  const isMostlyHeadline = linkLength >= MIN_LINK_LENGTH && linkLength > length / 2 && linkLength < length;
  const isShortParagraph = box.element.tag === 'p' && length < MAX_LINE_LENGTH && !repeatedItems[box.index];
  if (linkCount !== 1 || !endsInLink || !isMostlyHeadline || !isShortParagraph) return false;
  return LABELLED_HEADLINE.test(block.text) && !FILE_URL.test(link?.attribute('href') ?? '');
}

/** A linked heading with a higher probability, or with more headings like it, is an item of a list article. */
const MAX_TEASER_PROBABILITY = 0.8;
const MAX_TEASER_COUNT = 2;

/** Matches a linked headline in a panel of its own, between two paragraphs with the same path. */
function isInlineTeaser(block: LayoutBlock, { blocks, probabilities, structure }: BlockSelection): boolean {
  const { index } = block;
  const { groupIds, sizes } = structure.paths;
  return (
    isHeading(block) &&
    block.linkLength >= MIN_LINK_LENGTH &&
    probabilities[index] < MAX_TEASER_PROBABILITY &&
    sizes[groupIds[index]] <= MAX_TEASER_COUNT &&
    index > 0 &&
    groupIds[index - 1] === groupIds[index + 1] &&
    isTeaser(block, blocks[index + 1])
  );
}

/**
 * Excludes "Read also: Another headline" lines in any language: they share a first word and are not adjacent.
 */
export function excludeRelatedLinks(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  const indexesByFirstWord = new Map<number, number[]>();
  for (const block of blocks) {
    if (selection.isKept(block.index) && isInlineTeaser(block, selection))
      selection.excludeRange(block.index, block.index + 1, BlockDecision.Promotion);
    if (!selection.isKept(block.index) || !isRelatedLink(block, structure)) continue;
    const firstWordHash = structure.layout.wordHashes[block.firstWord];
    appendToMultimap(indexesByFirstWord, firstWordHash, block.index);
  }
  for (const indexes of indexesByFirstWord.values()) {
    // Adjacent lines are a list of sources or downloads.
    if (indexes.length < 2 || indexes.some((index, position) => indexes[position + 1] === index + 1))
      continue;
    for (const index of indexes) selection.excludeRange(index, index + 1, BlockDecision.Promotion);
  }
}
