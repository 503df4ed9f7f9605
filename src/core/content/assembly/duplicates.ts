import { allocateInt32 } from '../arrays.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBox } from '../layout.js';
import type { BlockSelection } from './block-selection.js';

/** Shorter text repeats legitimately: prices, labels, names. */
const MIN_DUPLICATE_LENGTH = 50;
/** Classes that show an element on some screens only, or mark the copy of a slide in a looping carousel. */
const SCREEN_CLASS =
  /mobile|desktop|tablet|phone|clone|duplicate|(?:hidden|visible|hide|show)[-_](?:for-|on-)?(?:xs|sm|md|lg|xl|small|medium|large)|\bd-(?:\w\w-)?none|\b(?:sm|md|lg|xl):hidden/i;
/** Bounds the search for `SCREEN_CLASS`. */
const MAX_ANCESTOR_DISTANCE = 12;
/** Authors repeat code and table rows with different markup, as in the tabs of an example. */
const VERBATIM_TAGS = new Set(['pre', 'tr', 'td', 'th']);

/**
 * Excludes the later copies of a passage that a responsive page contains once per screen size. Without evidence of
 * that, repeated text is the author's: a warning, a refrain, or a note under several functions.
 */
export function excludeDuplicates(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  const { groupIds, sizes } = structure.duplicates;
  const originalIndexes = allocateInt32(sizes.length).fill(-1);
  for (let index = 0; index < blocks.length; index++) {
    if (!selection.isKept(index) || sizes[groupIds[index]] < 2) continue;
    const originalIndex = originalIndexes[groupIds[index]];
    if (originalIndex < 0) {
      originalIndexes[groupIds[index]] = index;
      continue;
    }
    let blockCount = 1;
    while (
      originalIndex + blockCount < index &&
      groupIds[index + blockCount] === groupIds[originalIndex + blockCount]
    )
      blockCount++;
    if (
      selection.sumKeptLength(index, index + blockCount) >= MIN_DUPLICATE_LENGTH &&
      isScreenCopy(selection, originalIndex, index, blockCount)
    ) {
      // A block whose original is dropped stays, so that one copy remains.
      for (let offset = 0; offset < blockCount; offset++)
        if (selection.isKept(originalIndex + offset))
          selection.excludeRange(index + offset, index + offset + 1, BlockDecision.Duplicate);
    }
    index += blockCount - 1;
  }
}

/** The most blocks, such as a byline and buttons, between two copies that count as consecutive. */
const MAX_SEPARATOR_BLOCKS = 12;

/** The evidence is a class for a screen size on either copy, or consecutive copies in different containers. */
function isScreenCopy(
  selection: BlockSelection,
  originalIndex: number,
  index: number,
  blockCount: number,
): boolean {
  const { blocks, structure } = selection;
  const [original, copy] = [blocks[originalIndex].box, blocks[index].box];
  if (hasScreenClass(original, index) || hasScreenClass(copy, originalIndex)) return true;
  const originalEnd = originalIndex + blockCount;
  return (
    structure.paths.groupIds[originalIndex] !== structure.paths.groupIds[index] &&
    (original.element.tag === 'li') === (copy.element.tag === 'li') &&
    index - originalEnd <= MAX_SEPARATOR_BLOCKS &&
    selection.sumKeptLength(originalEnd, index) === 0 &&
    structure.sectionStarts[index - 1] < originalEnd &&
    !VERBATIM_TAGS.has(copy.element.tag) &&
    !isQuoted(copy)
  );
}

/** Checks the ancestors of `start` that do not contain the other copy, at `otherIndex`. */
function hasScreenClass(start: LayoutBox, otherIndex: number): boolean {
  for (
    let box = start;
    box.parent && !box.containsBlock(otherIndex) && start.depth - box.depth < MAX_ANCESTOR_DISTANCE;
    box = box.parent
  ) {
    if (SCREEN_CLASS.test(box.element.className)) return true;
  }
  return false;
}

/** A reply that quotes the post before it needs the quote as context. */
function isQuoted(box: LayoutBox): boolean {
  return [box, box.parent, box.parent?.parent].some((ancestor) => ancestor?.element.tag === 'blockquote');
}
