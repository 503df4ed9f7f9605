import { BlockDecision } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { getParagraphLength } from '../structure.js';
import type { BlockSelection } from './block-selection.js';

/** The title must match the declared title this well to show which of several stories the URL names. */
const MIN_TITLE_OVERLAP = 0.6;
/** A story has at least this much kept text. Less is a header with a standfirst. */
const MIN_STORY_LENGTH = 400;

/**
 * Excludes the stories that a page with infinite scrolling appends to its own. Each repeats the markup of the first
 * story and of its headline.
 */
export function excludeAppendedStories(selection: BlockSelection): void {
  const { blocks, structure, titleIndex } = selection;
  const title = blocks[titleIndex];
  if (title?.box.element.tag !== 'h1' || structure.titleOverlap[titleIndex] < MIN_TITLE_OVERLAP) return;
  const { signatures } = structure.tokens;
  const { groupIds } = structure.duplicates;
  const headlines = blocks.filter(
    ({ index, box }) =>
      index > titleIndex &&
      signatures[box.index] === signatures[title.box.index] &&
      groupIds[index] !== groupIds[titleIndex],
  );
  if (headlines.length === 0) return;
  const keptLengthSums = selection.computeKeptLengthSums();
  let excludedEnd = 0;
  for (const headline of headlines) {
    if (headline.index < excludedEnd) continue;
    // Climbs from both headlines for as long as their ancestors match.
    let [story, other] = [title.box, headline.box];
    let isArticle = false;
    while (
      story.parent &&
      other.parent &&
      !selection.containsTitle(other.parent) &&
      signatures[story.parent.index] === signatures[other.parent.index]
    ) {
      [story, other] = [story.parent, other.parent];
      isArticle ||= story.element.tag === 'article';
    }
    const isStory =
      keptLengthSums[story.end] - keptLengthSums[story.first] >= MIN_STORY_LENGTH && story.end <= other.first;
    // The chapters of a manual also repeat their markup, but are sections of one page.
    const isOtherPage =
      isArticle || linksToPage(headline) || (structure.declaresArticle && story.element.tag !== 'section');
    if (!isStory || !isOtherPage) continue;
    selection.excludeRange(other.first, other.end, BlockDecision.OtherStory);
    excludedEnd = other.end;
  }
  if (excludedEnd > 0) selection.applyThreshold();
}

const linksToPage = ({ link, linkLength, length }: LayoutBlock) =>
  linkLength === length && !link?.rawAttribute('href')?.includes('#');

const GALLERY_CLASS = /galler|galerie|slideshow|carousel|slider/i;
const MIN_SLIDE_COUNT = 5;
/** "3/12", "3 of 12". */
const SLIDE_COUNTER = /^\d{1,3} ?(?:\/|\p{L}{2,3} )\s?\d{1,3}\b/u;
/** Shorter words of a title are mostly function words. */
const KEYWORD = /\p{L}{5,}/gu;
/** A gallery on the page's subject has a word of the title in at least this ratio of its paragraphs. */
const MIN_RELATED_RATIO = 0.25;

/**
 * Excludes a stock gallery that interrupts an article: its slides have numbers or headings and paragraphs of their
 * own, and these are not on the subject of the title.
 */
export function excludeUnrelatedGalleries(selection: BlockSelection): void {
  const { blocks, structure, titleIndex } = selection;
  if (titleIndex < 0) return;
  let checkedEnd = titleIndex + 1;
  for (const box of structure.layout.boxes) {
    const { first, end } = box;
    if (first < checkedEnd || box.imageCount < MIN_SLIDE_COUNT || !selection.hasBlockAboveThreshold(box))
      continue;
    if (!GALLERY_CLASS.test(box.element.className)) continue;
    checkedEnd = end;
    const slideBlocks = blocks.slice(first, end);
    const legends = slideBlocks.filter((block) => getParagraphLength(block) > 0);
    const labelCount = Math.max(
      structure.headingCountSums[end] - structure.headingCountSums[first],
      slideBlocks.filter(({ text }) => SLIDE_COUNTER.test(text)).length,
    );
    if (Math.min(legends.length, labelCount) < MIN_SLIDE_COUNT || !interruptsText(selection, box)) continue;
    const keywords = blocks[titleIndex].text.toLowerCase().match(KEYWORD) ?? [];
    const related = legends.filter(({ text }) =>
      keywords.some((keyword) => text.toLowerCase().includes(keyword)),
    );
    if (keywords.length > 0 && related.length < MIN_RELATED_RATIO * legends.length)
      selection.excludeRange(first, end, BlockDecision.OtherStory);
  }
}

/** Bounds the search for the paragraphs around a gallery. */
const MAX_PARAGRAPH_DISTANCE_BLOCKS = 8;

/** Whether kept paragraphs with the same path precede and follow `box`. A slideshow that is the article has none. */
function interruptsText(selection: BlockSelection, { first, end }: LayoutBox): boolean {
  const listPaths = (from: number, to: number) =>
    selection.blocks
      .slice(Math.max(0, from), to)
      .filter((block) => selection.isKept(block.index) && getParagraphLength(block) > 0)
      .map(({ index }) => selection.structure.paths.groupIds[index]);
  const nextPaths = listPaths(end, end + MAX_PARAGRAPH_DISTANCE_BLOCKS);
  return (
    listPaths(first - MAX_PARAGRAPH_DISTANCE_BLOCKS, first).filter((path) => nextPaths.includes(path))
      .length >= 2
  );
}
