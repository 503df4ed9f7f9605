// Cheap tests on the layout. Most pages are articles, which these spare from building a `VisibleTree`.
import { isKept } from '../content/decisions.js';
import { findCommonAncestor, type LayoutBox, type PageLayout } from '../content/layout.js';
import type { StructuralFeatures } from '../content/structure.js';
import { getParagraphLength, isHeading } from '../content/structure.js';
import { hashWords } from '../content/word-overlap.js';
import type { Element } from '../html/tree.js';

const RECIPE_WORDS =
  'ingredient ingredients zutaten ingrédients ingredientes ingredienti ingrediënten składniki ингредиенты 材料';
const LOCATION_WORDS = 'where venue location wo ort veranstaltungsort lieu où dónde lugar';
const MAX_LABEL_WORDS = 8;
const MAX_LOCATION_WORDS = 16;
const PRICE_DISTANCE_BLOCKS = 12;
const LOCATION_DISTANCE_BLOCKS = 60;

/** Creates a test for a block that starts with one of `words`, in a range of blocks. */
function createLeadingWordTest(words: string, maxWordCount: number) {
  let hashes: Set<number> | undefined;
  return ({ blocks, wordHashes }: PageLayout, first = 0, end = blocks.length) => {
    hashes ??= new Set(words.split(' ').map((word) => hashWords(word)[0]));
    for (let index = Math.max(0, first); index < Math.min(end, blocks.length); index++) {
      const { wordCount, firstWord } = blocks[index];
      if (wordCount > 0 && wordCount <= maxWordCount && hashes.has(wordHashes[firstWord])) return true;
    }
    return false;
  };
}

export const hasIngredientsLabel = createLeadingWordTest(RECIPE_WORDS, MAX_LABEL_WORDS);
const hasLocationLabel = createLeadingWordTest(LOCATION_WORDS, MAX_LOCATION_WORDS);

export function hasLocationNearTitle({ layout, titleIndex }: StructuralFeatures): boolean {
  return hasLocationLabel(layout, titleIndex, titleIndex + LOCATION_DISTANCE_BLOCKS);
}

export function hasPriceNearTitle({ priceCountSums, titleIndex, layout }: StructuralFeatures): boolean {
  const end = Math.min(titleIndex + PRICE_DISTANCE_BLOCKS, layout.blocks.length);
  return priceCountSums[end] > priceCountSums[Math.max(0, titleIndex)];
}

const MIN_TITLE_LINK_COUNT = 3;
/** A listing has a linked title for at most this many characters of content. */
const MAX_CONTENT_LENGTH_PER_LINK = 1000;

/** Whether the linked titles in and between the kept blocks are numerous enough for a list of items. */
export function hasManyTitleLinks({ blocks }: PageLayout, decisions: Int8Array): boolean {
  const kept = blocks.filter(({ index }) => isKept(decisions[index]));
  const contentLength = kept.reduce((sum, { length }) => sum + length, 0);
  const range =
    contentLength < MAX_CONTENT_LENGTH_PER_LINK
      ? blocks
      : blocks.slice(kept[0].index, kept[kept.length - 1].index + 1);
  const linkCount = range.reduce(
    (count, block) =>
      count +
      (block.linkLength * 2 > block.length && (isHeading(block) || block.wordCount > 2)
        ? block.linkCount
        : 0),
    0,
  );
  return linkCount >= Math.max(MIN_TITLE_LINK_COUNT, contentLength / MAX_CONTENT_LENGTH_PER_LINK);
}

const COMMENT_CLASS = /comment|kommentar|comentario|reactie|reply/i;

/** Returns an element that contains every box after the title that is named as a comment. */
export function findCommentArea({ layout: { boxes }, titleIndex }: StructuralFeatures): Element | undefined {
  let area: LayoutBox | undefined;
  for (const box of boxes) {
    if (box.first <= titleIndex || box.end - box.first < 2 || box.hiddenBy || !box.parent) continue;
    if (area?.containsBlock(box.first)) continue;
    const { element } = box;
    if (!COMMENT_CLASS.test(element.className || element.rawAttribute('id') || element.tag)) continue;
    area ??= box;
    area = findCommonAncestor(area, box.first);
  }
  return area && (area.parent ?? area).element;
}

/** A box outside the main area with this many links is a menu. */
const MIN_MENU_LINK_COUNT = 10;

/** Returns the hidden elements, and the menus before the title and in the footer, which hold no structured data. */
export function findSkippedElements(
  { layout, titleIndex }: StructuralFeatures,
  decisions: Int8Array,
): Set<Element> {
  const skipped = new Set(layout.hiddenInlines);
  const [firstKept, lastKept] = [decisions.findIndex(isKept), decisions.findLastIndex(isKept)];
  const mainStart = firstKept < 0 ? titleIndex : Math.min(titleIndex, firstKept);
  for (const box of layout.boxes) {
    const isOutside = box.end <= mainStart || (box.first > lastKept && box.element.tag === 'footer');
    if (
      box.hiddenBy === box ||
      (isOutside && box.linkCount >= MIN_MENU_LINK_COUNT && box.linkLength * 2 > box.length)
    )
      skipped.add(box.element);
  }
  return skipped;
}

/** Less paragraph text than this may be the introduction of a listing. */
const MIN_ARTICLE_LENGTH = 500;

/** Returns the smallest element that holds all kept paragraphs, if they are long enough for an article. */
export function findArticleText({ layout }: StructuralFeatures, decisions: Int8Array): Element | undefined {
  const paragraphs = layout.blocks.filter(
    (block) => isKept(decisions[block.index]) && getParagraphLength(block) > 0,
  );
  if (paragraphs.reduce((sum, block) => sum + getParagraphLength(block), 0) < MIN_ARTICLE_LENGTH)
    return undefined;
  return findCommonAncestor(paragraphs[0].box, paragraphs[paragraphs.length - 1].index).element;
}
