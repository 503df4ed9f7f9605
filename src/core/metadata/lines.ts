import type { LayoutBlock, LayoutBox } from '../content/layout.js';
import { retainHiddenClass } from '../hidden-classes.js';
import type { DateMatch } from './dates.js';
import { findDates } from './dates.js';
import { getHeadingTag } from './headings.js';
import { Hint } from './hints.js';
import { COMMENTS } from './keywords.js';
import { isTimeElement } from './markup.js';
import { MAX_BYLINE_LENGTH } from './names.js';
import type { MetadataPage } from './page.js';
import type { FieldCandidate } from './ranker.js';
import { createBucketizer } from './ranker.js';
import { getSpacedText } from './text.js';

/** A byline with a date, a job title and a row of sharing links is still shorter than this. */
const MAX_LINE_LENGTH = 160;
/**
 * The article header spans this many blocks around the title, and ends early at
 * `MAX_HEADER_PARAGRAPH_LENGTH`.
 */
const HEADER_BLOCKS_BEFORE = 6;
const HEADER_BLOCKS_AFTER = 20;
const MAX_HEADER_PARAGRAPH_LENGTH = 800;
/** A box that contains the title and at most this much text is the article's header. */
const MAX_HEADER_LENGTH = 700;
/** In blocks. Allows a summary between the title and its byline. */
const MAX_BYLINE_DISTANCE = 2;
/** The digit count of the shortest date, such as 1/2/24. */
const MIN_DATE_DIGITS = 4;
/** Maximum number of blocks searched for the next post or teaser. */
const MAX_SIMILAR_BLOCK_DISTANCE = 150;

/** A heading, a commenter's name and a comment. */
const MIN_COMMENT_SECTION_BLOCKS = 3;
/** Matches "Comments", "Reader comments (2)" and "One thought on …", but not "Comments in Python". */
const COMMENTS_HEADING = new RegExp(
  String.raw`^(?:(?:\d+|one|ein|eine|un|une|una) ?${COMMENTS}(?: (?:on|to|zu|sur|à|en|a|su|op) .*)?|(?:readers?'? |leser)?${COMMENTS})[ :(]*\d*\)?$`,
  'i',
);
/** Conjunctions and particles such as "van" are the only lower-case words in a list of names. */
const MIN_CAPITALIZED_RATIO = 0.7;

const toDistanceFeature = createBucketizer('blocks after the title', [-20, -5, -2, -1, 1, 2, 4, 8, 16, 40]);
const toTextBetweenFeature = createBucketizer('paragraph length from the title', [0, 300, 1000]);
const toRemainingTextFeature = createBucketizer('ratio of paragraph text after', [0, 0.2, 0.6]);
const toLineLengthFeature = createBucketizer('line length', [12, 25, 50, 90]);

const DISQUALIFYING_FEATURES = [
  'first of similar blocks',
  'later one of similar blocks',
  'product',
  'home page',
  'hidden',
  'block hint event',
];
const NO_DATES: readonly DateMatch[] = [];

/** The short blocks of a page, ordered relative to its title. Bylines and datelines are read from these. */
export class MetadataLines {
  readonly page: MetadataPage;
  readonly language: string | undefined;
  /**
   * The index of the main heading's block or, without one, of the block just before the first paragraph text.
   */
  readonly headingIndex: number;
  /** The short blocks around the title, nearest first. */
  readonly headerBlocks: LayoutBlock[] = [];
  private readonly heading: LayoutBlock | undefined;
  private readonly headerEnd: number;
  private commentRange: { first: number; end: number } | undefined = undefined;
  private readonly texts = new Map<LayoutBlock, string>();
  private readonly dates = new Map<LayoutBlock, readonly DateMatch[]>();

  constructor(page: MetadataPage, heading: LayoutBlock | undefined, language: string | undefined) {
    const { blocks } = page.layout;
    const headingIndex =
      heading?.index ??
      Math.max(
        0,
        blocks.findIndex(({ index }) => page.sumParagraphLength(0, index + 2) > 0),
      );
    const addHeaderBlock = (index: number) => {
      const block = index >= 0 && index < blocks.length && blocks[index];
      if (block && (block.length <= MAX_LINE_LENGTH || isNameList(block))) this.headerBlocks.push(block);
    };
    let end = headingIndex + 1;
    while (
      end <= headingIndex + HEADER_BLOCKS_AFTER &&
      page.sumParagraphLength(headingIndex, end) <= MAX_HEADER_PARAGRAPH_LENGTH
    )
      end++;
    if (!heading) addHeaderBlock(headingIndex);
    for (let step = 1; step <= HEADER_BLOCKS_AFTER; step++) {
      if (headingIndex + step < end) addHeaderBlock(headingIndex + step);
      if (step % 2 === 1 && step < 2 * HEADER_BLOCKS_BEFORE) addHeaderBlock(headingIndex - (step + 1) / 2);
    }
    this.page = page;
    this.language = language;
    this.headingIndex = headingIndex;
    this.heading = heading;
    this.headerEnd = end;
    retainHiddenClass(this);
  }

  getText(block: LayoutBlock): string {
    let text = this.texts.get(block);
    if (text === undefined) {
      text = getSpacedText(block);
      this.texts.set(block, text);
    }
    return text;
  }

  /** Returns the dates in `block`, or in the start of a long one. Their offsets refer to `getText(block)`. */
  getDates(block: LayoutBlock | undefined): readonly DateMatch[] {
    if (!block || block.digitCount < MIN_DATE_DIGITS) return NO_DATES;
    let dates = this.dates.get(block);
    if (!dates) {
      dates = findDates(this.getText(block).slice(0, 2 * MAX_LINE_LENGTH), this.language);
      this.dates.set(block, dates);
    }
    return dates;
  }

  hasTimeElement(block: LayoutBlock): boolean {
    return this.page.markup.hasTimeElements && block.inlines.some(isTimeElement);
  }

  /** Returns the previous block, if it is not the title and is short enough to be a label such as "Written by". */
  getLabelBlock({ index }: LayoutBlock): LayoutBlock | undefined {
    const previous =
      index > 0 && index - 1 !== this.heading?.index ? this.page.layout.blocks[index - 1] : undefined;
    return previous && previous.wordCount <= 3 && previous.digitCount === 0 ? previous : undefined;
  }

  getLabel(block: LayoutBlock): string {
    return this.getLabelBlock(block)?.text ?? '';
  }

  /**
   * Calls `read` on the short blocks after the header, then those before it, until it has returned true
   * `limit` times. Blocks more than `maxDistance` from the title are skipped.
   */
  readRemainingBlocks(limit: number, maxDistance: number, read: (block: LayoutBlock) => boolean): void {
    const { headingIndex, page } = this;
    const { blocks } = page.layout;
    const start = Math.max(0, headingIndex - maxDistance);
    const end = Math.min(blocks.length, headingIndex + maxDistance + 1);
    let acceptedCount = 0;
    const visitBlock = (block: LayoutBlock) => {
      if (block.length <= MAX_LINE_LENGTH && read(block)) acceptedCount++;
    };
    for (let index = this.headerEnd; index < end && acceptedCount < limit; index++) visitBlock(blocks[index]);
    for (
      let index = headingIndex - HEADER_BLOCKS_BEFORE - 1;
      index >= start && acceptedCount < limit;
      index--
    )
      visitBlock(blocks[index]);
  }

  /** Whether `block` is in the comments or reviews that follow the main text. */
  isInComments(block: LayoutBlock): boolean {
    const { page } = this;
    const textLength = page.sumParagraphLength(this.headingIndex, block.index);
    if (page.kind === 'thread' || textLength <= 0) return false;
    if (textLength > MAX_HEADER_PARAGRAPH_LENGTH / 2 && page.hints.getRegionHints(block) & Hint.comment)
      return true;
    this.commentRange ??= this.findCommentRange();
    return block.index > this.commentRange.first && block.index < this.commentRange.end;
  }

  /** Returns the blocks from a heading such as "2 responses" to the end of its section, or an empty range. */
  private findCommentRange(): { first: number; end: number } {
    const { page, headingIndex } = this;
    const heading = page.headings.find(
      (block) =>
        block.index > headingIndex &&
        block.length <= MAX_LINE_LENGTH &&
        page.sumParagraphLength(headingIndex, block.index) > 0 &&
        COMMENTS_HEADING.test(block.text),
    );
    if (!heading) return { first: 0, end: 0 };
    let section = heading.box;
    while (section.parent && section.end - heading.index < MIN_COMMENT_SECTION_BLOCKS)
      section = section.parent;
    // A heading alone in its wrapper belongs to comments that a script loads.
    const isEmpty = section.first < heading.index && section !== heading.box.parent;
    return { first: heading.index, end: isEmpty ? heading.index : section.end };
  }

  /** Adds the position and context of `block` to `candidate` as features. */
  addFeatures(candidate: FieldCandidate<unknown>, block: LayoutBlock, inlineHints: number): void {
    const { page, headingIndex } = this;
    const { blocks, boxes } = page.layout;
    const { index } = block;
    candidate.addFeature('visible');
    candidate.addFeature(toDistanceFeature(index - headingIndex));
    candidate.addFeature(
      'directly after the title',
      index > headingIndex && index <= headingIndex + MAX_BYLINE_DISTANCE,
    );
    candidate.addFeature(toLineLengthFeature(block.length));
    candidate.addFeature(toTextBetweenFeature(Math.abs(page.sumParagraphLength(headingIndex, index))));
    candidate.addFeature(
      toRemainingTextFeature(page.sumParagraphLength(index, blocks.length) / (page.paragraphLength || 1)),
    );
    candidate.addFeature('before a paragraph', page.sumParagraphLength(index + 1, index + 3) > 0);
    candidate.addFeature('after a paragraph', page.sumParagraphLength(index - 2, index) > 0);
    candidate.addFeature('in a heading', getHeadingTag(block) !== undefined);
    if (this.hasSimilarBlock(block, -1)) candidate.addFeature('later one of similar blocks');
    else if (this.hasSimilarBlock(block, 1))
      candidate.addFeature(page.kind === 'thread' ? 'first post' : 'first of similar blocks');
    const isTeaser = (other: LayoutBlock | undefined) =>
      other !== undefined &&
      other.index !== headingIndex &&
      other.wordCount > 3 &&
      other.linkLength === other.length;
    candidate.addFeature(
      'beside a linked headline',
      isTeaser(blocks[index - 1]) || isTeaser(blocks[index + 1]),
    );
    let commonAncestor: LayoutBox = block.box;
    while (
      commonAncestor.parent &&
      (headingIndex < commonAncestor.first || headingIndex >= commonAncestor.end)
    )
      commonAncestor = commonAncestor.parent;
    candidate.addFeature('in the header of the title', commonAncestor.length <= MAX_HEADER_LENGTH);
    candidate.addFeature('in the article of the title', commonAncestor.element.tag === 'article');
    candidate.addFeature('in another page region', commonAncestor.length > 0.9 * boxes[0].length);
    page.hints.addFeatures(candidate, block, inlineHints);
  }

  /**
   * Whether a block in `direction` has the same markup and different text, as teasers and thread posts do.
   */
  hasSimilarBlock(block: LayoutBlock, direction: 1 | -1): boolean {
    const { box } = block;
    const { blocks } = this.page.layout;
    const className = getClassName(box);
    const parentClassName = getClassName(box.parent);
    if (!box.parent || (!className && !parentClassName)) return false;
    const start = direction > 0 ? box.parent.end : box.parent.first - 1;
    for (
      let step = 0, index = start;
      step < MAX_SIMILAR_BLOCK_DISTANCE && index >= 0 && index < blocks.length;
      step++, index += direction
    ) {
      const other = blocks[index];
      if (other.box.depth !== box.depth || other.box.element.tag !== box.element.tag) continue;
      // Similar blocks either both have digits or both have none.
      if (other.fingerprint === block.fingerprint || other.digitCount > 0 !== block.digitCount > 0) continue;
      if (getClassName(other.box) === className && getClassName(other.box.parent) === parentClassName)
        return true;
    }
    return false;
  }
}

/** Whether `block` may be a byline with too many names for `MAX_LINE_LENGTH`. */
function isNameList({ length, wordCount, capitalizedWordCount }: LayoutBlock): boolean {
  return length <= MAX_BYLINE_LENGTH && capitalizedWordCount >= MIN_CAPITALIZED_RATIO * wordCount;
}

function getClassName(box: LayoutBox | null): string | undefined {
  return box?.element.rawAttribute('class');
}

/**
 * Whether `candidate` is directly under the title, is not repeated, and is on a page that may be an article.
 * The ranker scores all candidates low on a short page without markup, because most such pages are
 * commercial.
 */
export function isUnderTitle(candidate: FieldCandidate<unknown>): boolean {
  return (
    candidate.hasFeature('directly after the title') &&
    !DISQUALIFYING_FEATURES.some((feature) => candidate.hasFeature(feature))
  );
}
