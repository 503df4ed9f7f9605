import { allocateFloat64 } from './arrays.js';
import { isCaption, MAX_FIGURE_BLOCKS } from './assembly/captions.js';
import { BlockDecision, computeKeptLengthSums, isKept } from './decisions.js';
import type { LayoutBox, LayoutMedia, PageLayout } from './layout.js';
import { findSeriesPhotos, isDeclaredPhoto, linksToPage } from './photos.js';

/** The most dropped blocks, such as an advertisement's label or share links, between an image and its text. */
const MAX_SEPARATOR_BLOCKS = 6;

/** Returns a predicate for the media to keep: those that have a kept caption, are among kept text or are in a photo essay. */
export function createMediaFilter(layout: PageLayout, decisions: Int8Array): (media: LayoutMedia) => boolean {
  const { blocks } = layout;
  const seriesPhotos = findSeriesPhotos(layout, decisions);
  const keptLengthSums = computeKeptLengthSums(blocks, decisions);
  const lengthSums = allocateFloat64(blocks.length + 1);
  for (const { index, length } of blocks) {
    const isCounted = decisions[index] !== BlockDecision.Hidden && decisions[index] !== BlockDecision.Title;
    lengthSums[index + 1] = lengthSums[index] + (isCounted ? length : 0);
  }
  const getKeptLength = (box: LayoutBox) => keptLengthSums[box.end] - keptLengthSums[box.first];
  const getTotalLength = (box: LayoutBox) => lengthSums[box.end] - lengthSums[box.first];

  const hasKeptCaption = ({ first, end }: LayoutBox) =>
    end - first <= MAX_FIGURE_BLOCKS &&
    blocks.slice(first, end).some((block) => isKept(decisions[block.index]) && isCaption(block));
  /** A dropped caption is too little text to decide on a figure. */
  const isFigureWithoutText = (box: LayoutBox) =>
    getKeptLength(box) === 0 &&
    (box.element.tag === 'figure' ||
      (box.linkLength === 0 &&
        box.end - box.first === 1 &&
        decisions[box.first] !== BlockDecision.Promotion));
  const isHeader = (index: number) =>
    decisions[index] === BlockDecision.Title || decisions[index] === BlockDecision.Byline;

  return (media) => {
    const { box, position, inline } = media;
    if (box.hiddenBy) return false;
    if (inline) return isKept(decisions[position]);
    if (seriesPhotos.has(media)) return true;
    let container = box;
    let child = box;
    while (container.parent && (getTotalLength(container) === 0 || isFigureWithoutText(container)))
      [child, container] = [container, container.parent];
    if (getKeptLength(container) === 0) return false;
    if (container.element.tag === 'figure' || hasKeptCaption(container)) return true;

    const [before, after] = child === container ? [position - 1, position] : [child.first - 1, child.end];
    const hasKeptBlock = (first: number, end: number) =>
      keptLengthSums[Math.min(end, container.end)] > keptLengthSums[Math.max(first, container.first)];
    const isPreviousKept = hasKeptBlock(before, before + 1);
    const isNextKept = hasKeptBlock(after, after + 1);
    if (isPreviousKept && isNextKept) return true;
    const isMostlyKept =
      container.parent !== null && getKeptLength(container) * 2 > getTotalLength(container);
    const isAtEdge = before < container.first || after >= container.end || isHeader(before);
    if (isMostlyKept && isAtEdge && (isPreviousKept || isNextKept)) return true;

    const followsText = hasKeptBlock(before - MAX_SEPARATOR_BLOCKS, before + 1);
    const precedesText = hasKeptBlock(after, after + 1 + MAX_SEPARATOR_BLOCKS);
    if (!(followsText || precedesText) || linksToPage(media)) return false;
    if (followsText && precedesText && isMostlyKept) return true;
    return isDeclaredPhoto(media) && (isPreviousKept || (isMostlyKept && (followsText || isHeader(before))));
  };
}
