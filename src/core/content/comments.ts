import type { BlockSelection } from './assembly/block-selection.js';
import { BlockDecision, isKept } from './decisions.js';
import type { LayoutBox } from './layout.js';
import { PhraseFlag } from './phrase-flags.js';
import type { StructuralFeatures } from './structure.js';
import { getParagraphLength } from './structure.js';

/** The classes that content management systems give to a comment, its text or the comment list. */
const COMMENT_CLASS =
  /(?:^|\s)(?:[a-z]+[-_]{1,2})?(?:comment|kommentar|commentaire|comentario|commento|reactie)(?:[-_]{0,2}(?:body|content|text|item|entry|wrapper)|s?[-_]{0,2}(?:list|area|thread))?(?:\s|$)/i;
/** Classes of an article that is an opinion piece or that has comments. */
const ARTICLE_CLASS = /(?:category|tag|type|section|has|no|with|format|tone)[-_]+comment/i;
const THREAD_URL =
  /forum|thread|topic|discuss|community|boards?\b|\/(?:questions|comments|talk|item|issues|[td])\b/i;
const THREAD_TYPE = /discussion|qapage|question/i;
const MAX_HEADING_WORDS = 4;
/** A comment has at least an author and a text. */
const MIN_COMMENT_BLOCKS = 2;

/** A range of blocks that are readers' comments. `end` is exclusive. */
interface BlockRange {
  readonly first: number;
  readonly end: number;
}

/** Excludes readers' comments, which the model can misclassify as the posts of a forum thread. */
export function excludeComments(selection: BlockSelection): void {
  const { hints } = selection.structure;
  if (
    THREAD_TYPE.test(hints.declaredTypes) ||
    THREAD_URL.test(hints.url.replace(/(?<![^/])[^/-]*-[^/-]*-[^/]*/g, ''))
  )
    return;
  const ranges = findComments(selection.structure, selection.decisions, (range) =>
    selection.hasBlockAboveThreshold(range),
  );
  if (ranges.length === 0) return;
  // In a manual, one block with a class such as `deprecation-comment` is the author's remark.
  const minBlockCount = selection.isManual() ? MIN_COMMENT_BLOCKS : 1;
  for (const { first, end } of ranges)
    if (end - first >= minBlockCount) selection.excludeRange(first, end, BlockDecision.Comment);
  selection.applyThreshold();
}

/** Searches only after the first kept paragraph, since comments follow the article. */
function findComments(
  structure: StructuralFeatures,
  decisions: Int8Array,
  shouldCheck: (range: BlockRange) => boolean,
): BlockRange[] {
  const { blocks, boxes } = structure.layout;
  const firstParagraph = blocks.find(
    (block) =>
      block.index > structure.titleIndex && isKept(decisions[block.index]) && getParagraphLength(block) > 0,
  );
  if (!firstParagraph || isInComment(firstParagraph.box)) return [];
  const ranges: BlockRange[] = [];
  let nextIndex = firstParagraph.index + 1;
  for (const box of boxes) {
    if (box.first < nextIndex || box.first === box.end || !shouldCheck(box)) continue;
    if (!hasCommentMarkup(box) && !isListUnderHeading(box, structure)) continue;
    ranges.push(box);
    nextIndex = box.end;
  }
  return ranges;
}

/** If the first paragraph is itself a comment, as under a shared link, the comments are the content. */
function isInComment(box: LayoutBox): boolean {
  return [box, box.parent].some((ancestor) => ancestor?.parent && hasCommentMarkup(ancestor));
}

function hasCommentMarkup({ element }: LayoutBox): boolean {
  if (element.attribute('itemprop') === 'comment') return true;
  const className = element.className;
  return (
    className !== '' &&
    COMMENT_CLASS.test(className) &&
    !ARTICLE_CLASS.test(className) &&
    element.tag !== 'pre'
  );
}

/** Matches a heading such as "5 responses" followed by repeated items of several blocks each. */
function isListUnderHeading(
  { first, end }: LayoutBox,
  { phraseFlags, layout: { blocks }, similarSiblingCounts }: StructuralFeatures,
): boolean {
  const heading = blocks[first];
  if (!(phraseFlags[first] & PhraseFlag.Comments) || end - first <= 2 * MIN_COMMENT_BLOCKS) return false;
  if (heading.wordCount > MAX_HEADING_WORDS && heading.digitCount === 0) return false;
  let itemLength = 0;
  for (const block of blocks.slice(first + 1, end)) {
    let item: LayoutBox | null = block.box;
    while (
      item &&
      item.first > first &&
      (similarSiblingCounts[item.index] < 2 || item.end - item.first < MIN_COMMENT_BLOCKS)
    )
      item = item.parent;
    const isCommentLike =
      item &&
      item.first > first &&
      (item.linkCount > 0 || item.controlCount > 0 || item.imageCount > 0 || heading.digitCount > 0);
    if (isCommentLike && item?.element.tag !== 'section') itemLength += block.length;
  }
  return itemLength * 2 > blocks.slice(first, end).reduce((sum, { length }) => sum + length, 0);
}

/** Matches the action links under a comment, such as "Reply" and "Report". */
const ACTION_PATTERN = /repl(?:y|ie)|respond|action|report|vote|share|like/i;

/** Returns decisions that keep only the readers' comments, with their authors and dates. */
export function selectCommentBlocks(structure: StructuralFeatures, decisions: Int8Array): Int8Array {
  const commentDecisions = new Int8Array(decisions.length);
  for (const { first, end } of findComments(structure, decisions, () => true)) {
    for (const { index, box, length, linkLength, controlLength, link } of structure.layout.blocks.slice(
      first,
      end,
    )) {
      const classesAndHref = `${box.element.attribute('class')} ${link?.attribute('class')} ${link?.attribute('href')}`;
      const isAction =
        controlLength === length || (linkLength === length && ACTION_PATTERN.test(classesAndHref));
      const isHeading = index === first && structure.phraseFlags[index] & PhraseFlag.Comments && length < 40;
      if (!isAction && !isHeading && !box.hiddenBy && !isKept(decisions[index]))
        commentDecisions[index] = BlockDecision.AboveThreshold;
    }
  }
  return commentDecisions;
}
