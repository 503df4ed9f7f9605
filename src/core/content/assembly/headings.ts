import { BlockDecision } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { PhraseFlag } from '../phrase-flags.js';
import { getHeadingLevel, isHeading } from '../structure.js';
import type { BlockSelection } from './block-selection.js';

/** A heading's wrapper may also contain this much text, such as a permalink, an edit link or a date. */
const MAX_WRAPPER_EXTRA_LENGTH = 30;
const MAX_HEADING_LEVEL = 6;
const BOILERPLATE_FLAGS = PhraseFlag.EarlyPromotion | PhraseFlag.Comments;

/** A linked headline nested deeper than `next` is the title of another page, not the heading of `next`. */
export const isTeaser = ({ box, length, linkLength, link }: LayoutBlock, next: LayoutBlock) =>
  linkLength === length && link?.rawAttribute('href')?.[0] !== '#' && box.depth > next.box.depth + 1;

/** Guarantees that a kept section keeps its heading, unless the heading introduces dropped teasers or comments. */
export function includeSectionHeadings(selection: BlockSelection): void {
  const { blocks, structure, titleIndex } = selection;
  const { phraseFlags } = structure;
  const keptLengthSums = selection.computeKeptLengthSums();
  /** Per heading level, the index of the next heading of that level or a higher one. */
  const sectionEnds = new Array<number>(MAX_HEADING_LEVEL + 1).fill(blocks.length);
  // Iterates backwards, so that a subheading's decision propagates to the heading above.
  for (let index = blocks.length - 1; index >= 0; index--) {
    const heading = blocks[index];
    if (index === titleIndex) sectionEnds.fill(index);
    if (!isHeading(heading) || heading.box.hiddenBy) continue;
    const level = getHeadingLevel(heading);
    const nextHeadingIndex = sectionEnds[level];
    sectionEnds.fill(index, level);
    if (selection.isKept(index) || keptLengthSums[nextHeadingIndex] === keptLengthSums[index + 1]) continue;
    const end = Math.min(nextHeadingIndex, findSectionBox(heading).end);
    const keptLength = keptLengthSums[end] - keptLengthSums[index + 1];
    const isSectionKept = selection.isKept(index + 1)
      ? !isTeaser(heading, blocks[index + 1])
      : !(phraseFlags[index] & BOILERPLATE_FLAGS) && index > titleIndex;
    if (keptLength > 0 && isSectionKept)
      selection.requireRange(index, index + 1, BlockDecision.ContentHeading);
  }
}

/** Returns the smallest box around `heading` that is more than its wrapper. The section ends with that box. */
function findSectionBox({ box, length }: LayoutBlock): LayoutBox {
  let section = box;
  while (section.parent && section.length <= length + MAX_WRAPPER_EXTRA_LENGTH) section = section.parent;
  return section;
}
