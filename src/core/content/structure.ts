import { Trait } from '../html/tags.js';
import { allocateFloat64, allocateInt32 } from './arrays.js';
import { mixHash } from './characters.js';
import { groupByHash, type HashGrouping } from './groups.js';
import type { PageHints } from './hints.js';
import type { LayoutBlock, LayoutBox, PageLayout } from './layout.js';
import type { BoxTree } from './linear-model.js';
import { findPhraseFlags } from './phrase-flags.js';
import type { PageTokens } from './tokens.js';
import { tokenizePage } from './tokens.js';
import { computeWordOverlap } from './word-overlap.js';

/** About two lines. Shorter text is as likely to be a label or a teaser as a paragraph. */
const MIN_PARAGRAPH_LENGTH = 70;

/** Returns the length of the block's non-link text, or 0 if that is too short for a paragraph. */
export function getParagraphLength(block: LayoutBlock): number {
  const length = block.length - block.linkLength;
  return length >= MIN_PARAGRAPH_LENGTH ? length : 0;
}

export const isHeading = (block: LayoutBlock) => (block.box.element.traits & Trait.Heading) !== 0;

const NO_HEADING_LEVEL = 7;
export const getHeadingLevel = (block: LayoutBlock) =>
  isHeading(block) ? block.box.element.tag.charCodeAt(1) - 0x30 : NO_HEADING_LEVEL;

export const isPrice = ({ currencySignCount, digitCount, length }: LayoutBlock) =>
  currencySignCount > 0 && digitCount > 0 && length < MIN_PARAGRAPH_LENGTH;

/** Whether the block is a code block, or its first inline element is code. */
export function startsWithCode({ box, inlines }: LayoutBlock): boolean {
  const tag = inlines.length > 0 ? inlines[0].tag : '';
  return box.element.tag === 'pre' || tag === 'code' || tag === 'tt';
}

/** The target of a block's first link, ordered by its distance from the page. */
export enum LinkType {
  None,
  Fragment,
  RelativePath,
  AbsolutePath,
  AbsoluteUrl,
}

export function classifyLink({ link }: LayoutBlock): LinkType {
  const href = link?.rawAttribute('href');
  if (href === undefined) return LinkType.None;
  if (href[0] === '#') return LinkType.Fragment;
  if (href[0] === '/') return LinkType.AbsolutePath;
  return href.startsWith('http') ? LinkType.AbsoluteUrl : LinkType.RelativePath;
}

/** The structural features of a page, which do not depend on the model. */
export class StructuralFeatures implements BoxTree {
  readonly layout: PageLayout;
  readonly hints: PageHints;
  readonly tokens: PageTokens;
  readonly parentIndexes: Int32Array;
  readonly blockBoxIndexes: Int32Array;
  /** Per box, the outermost box that contains exactly the same blocks: the box itself or a wrapper. */
  readonly outermostWrappers: LayoutBox[] = [];
  /** Per box, the number of siblings with the same signature, including itself. */
  readonly similarSiblingCounts: Int32Array;
  /**
   * Per box, the nearest ancestor-or-self that has several blocks and is one of at least three similar
   * siblings.
   */
  readonly repeatedItems: (LayoutBox | null)[] = [];
  /** Groups the blocks whose ancestors have the same tags and classes. */
  readonly paths: HashGrouping;
  /** Groups the blocks that have the same text. */
  readonly duplicates: HashGrouping;
  /** Per block, the index of its heading and of the next heading, or the start and end of the page. */
  readonly sectionStarts: Int32Array;
  readonly sectionEnds: Int32Array;
  /** Prefix sums over blocks, so that the total of any range takes one subtraction. */
  readonly lengthSums: Float64Array;
  readonly linkLengthSums: Float64Array;
  readonly paragraphLengthSums: Float64Array;
  readonly headingCountSums: Float64Array;
  readonly priceCountSums: Float64Array;
  /** Per block, the ratio of its leading words that occur in the declared title, description and body. */
  readonly titleOverlap: Float32Array;
  readonly descriptionOverlap: Float32Array;
  readonly bodyOverlap: Float32Array;
  /** The `PhraseFlag` bits of each block. */
  readonly phraseFlags: Uint8Array;
  /** The index of the block that best matches the page's title, or -1. */
  readonly titleIndex: number;
  readonly declaresArticle: boolean;

  constructor(layout: PageLayout, hints: PageHints) {
    const { blocks, boxes } = layout;
    this.layout = layout;
    this.hints = hints;
    this.declaresArticle = /article|blogposting/i.test(hints.declaredTypes);
    this.tokens = tokenizePage(layout, hints);
    this.parentIndexes = allocateInt32(boxes.length);
    this.blockBoxIndexes = allocateInt32(blocks.length);
    this.similarSiblingCounts = countSimilarSiblings(boxes, this.tokens.signatures);
    const boxPaths = allocateInt32(boxes.length);
    for (const box of boxes) {
      const { parent, index } = box;
      const blockCount = box.end - box.first;
      this.parentIndexes[index] = parent ? parent.index : -1;
      this.outermostWrappers.push(
        parent && parent.end - parent.first === blockCount ? this.outermostWrappers[parent.index] : box,
      );
      this.repeatedItems.push(
        this.similarSiblingCounts[index] > 2 && blockCount > 1
          ? box
          : parent && this.repeatedItems[parent.index],
      );
      boxPaths[index] = mixHash(parent ? boxPaths[parent.index] : 0, this.tokens.signatures[index]);
    }
    const blockPaths = allocateInt32(blocks.length);
    const fingerprints = allocateInt32(blocks.length);
    for (const { index, box, fingerprint } of blocks) {
      this.blockBoxIndexes[index] = box.index;
      blockPaths[index] = boxPaths[box.index];
      fingerprints[index] = fingerprint;
    }
    this.paths = groupByHash(blockPaths);
    this.duplicates = groupByHash(fingerprints);

    const allocateSums = () => allocateFloat64(blocks.length + 1);
    const [lengthSums, linkLengthSums, paragraphLengthSums, headingCountSums, priceCountSums] = [
      allocateSums(),
      allocateSums(),
      allocateSums(),
      allocateSums(),
      allocateSums(),
    ];
    this.sectionStarts = allocateInt32(blocks.length);
    this.sectionEnds = allocateInt32(blocks.length);
    let sectionStart = 0;
    for (const block of blocks) {
      const { index } = block;
      const length = block.box.hiddenBy ? 0 : block.length;
      lengthSums[index + 1] = lengthSums[index] + length;
      linkLengthSums[index + 1] = linkLengthSums[index] + (length && block.linkLength);
      paragraphLengthSums[index + 1] = paragraphLengthSums[index] + (length && getParagraphLength(block));
      headingCountSums[index + 1] = headingCountSums[index] + Number(isHeading(block));
      priceCountSums[index + 1] = priceCountSums[index] + Number(isPrice(block));
      if (isHeading(block)) {
        this.sectionEnds.fill(index, sectionStart, index);
        sectionStart = index;
      }
      this.sectionStarts[index] = sectionStart;
    }
    this.sectionEnds.fill(blocks.length, sectionStart);
    this.lengthSums = lengthSums;
    this.linkLengthSums = linkLengthSums;
    this.paragraphLengthSums = paragraphLengthSums;
    this.headingCountSums = headingCountSums;
    this.priceCountSums = priceCountSums;

    this.titleOverlap = computeWordOverlap(layout, hints.title, 'words');
    this.descriptionOverlap = computeWordOverlap(layout, hints.description, 'pairs');
    this.bodyOverlap = computeWordOverlap(layout, hints.body, 'pairs');
    this.phraseFlags = findPhraseFlags(layout);
    this.titleIndex = this.findTitleIndex();
  }

  /** Returns the smallest ancestor of `box` that contains more blocks, or the root if there is none. */
  getEnclosingBox(box: LayoutBox): LayoutBox {
    const wrapper = this.outermostWrappers[box.index];
    return wrapper.parent ?? wrapper;
  }

  /** Returns the smallest box that contains `block` and other blocks, or the root if there is none. */
  getParentBox({ box }: LayoutBlock): LayoutBox {
    return box.end - box.first > 1 ? box : this.getEnclosingBox(box);
  }

  private findTitleIndex(): number {
    let bestIndex = -1;
    let bestScore = 1;
    for (const block of this.layout.blocks) {
      const { tag } = block.box.element;
      const overlap = this.titleOverlap[block.index];
      if ((overlap < 0.5 && tag !== 'h1') || block.box.hiddenBy) continue;
      const tagScore = tag === 'h1' ? 1.5 : isHeading(block) ? 0.6 : 0;
      const score =
        tagScore +
        overlap * overlap * Math.min(2, block.wordCount / 3) -
        (0.3 * block.linkLength) / block.length;
      if (score > bestScore) [bestIndex, bestScore] = [block.index, score];
    }
    return bestIndex;
  }
}

function countSimilarSiblings(boxes: readonly LayoutBox[], signatures: Int32Array): Int32Array {
  const counts = allocateInt32(boxes.length);
  for (const { index, parent, first, end } of boxes) {
    const hasNoSiblings = !parent || first === end || end - first === parent.end - parent.first;
    counts[index] = hasNoSiblings ? -1 - index : mixHash(signatures[index], parent.index);
  }
  const { groupIds, sizes } = groupByHash(counts);
  for (let index = 0; index < boxes.length; index++) counts[index] = sizes[groupIds[index]];
  return counts;
}
