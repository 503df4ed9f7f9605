import { BlockDecision } from '../decisions.js';
import type { LayoutBox } from '../layout.js';
import { getParagraphLength } from '../structure.js';
import type { BlockSelection } from './block-selection.js';

const FOOTER_CLASS = /footer/i;
/** A whole class name, because `with-sidebar` describes the page layout. */
const SIDEBAR_CLASS = /(?:^|\s)sidebar(?:\s|$)/i;
/** A block below this probability is kept only because the threshold was lowered. */
const MAX_NAVIGATION_PROBABILITY = 0.5;
/** The class of a more distant ancestor describes the page layout, as in `has-footer`. */
const MAX_ANCESTOR_DISTANCE = 8;

const isNavigationOrFooter = ({ element, length, linkLength }: LayoutBox) =>
  element.tag === 'footer' ||
  element.tag === 'nav' ||
  FOOTER_CLASS.test(element.className) ||
  (linkLength > length / 2 && SIDEBAR_CLASS.test(element.className));

function isInNavigationOrFooter(box: LayoutBox, selection: BlockSelection): boolean {
  for (
    let ancestor = box;
    ancestor.parent && box.depth - ancestor.depth < MAX_ANCESTOR_DISTANCE;
    ancestor = ancestor.parent
  ) {
    if (selection.containsTitle(ancestor)) break;
    if (isNavigationOrFooter(ancestor)) return true;
  }
  return false;
}

/** Excludes menus, sidebars of links and footers that pass the lowered threshold of a page with little or no content. */
export function excludeNavigationAndFooter(selection: BlockSelection): void {
  for (const { index, box } of selection.blocks) {
    if (
      selection.isKept(index) &&
      selection.probabilities[index] < MAX_NAVIGATION_PROBABILITY &&
      isInNavigationOrFooter(box, selection)
    )
      selection.excludeRange(index, index + 1, BlockDecision.OutsideBody);
  }
}

const HIGH_PROBABILITY = 0.75;
const MIN_NON_LINK_RATIO = 0.6;

/**
 * On a page of mostly non-link text, excludes the low-confidence blocks outside the box that contains the title and
 * all paragraphs, and the low-confidence links that a dropped link separates from the last paragraph.
 */
export function excludeBlocksOutsideBody(selection: BlockSelection): void {
  const { blocks, decisions, probabilities } = selection;
  let body: LayoutBox | undefined;
  let lastIndex = 0;
  let keptLength = 0;
  let nonLinkLength = 0;
  for (const block of blocks) {
    const { index, length, linkLength } = block;
    if (!selection.isKept(index)) continue;
    keptLength += length;
    nonLinkLength += length - linkLength;
    if (getParagraphLength(block) > 0 || (probabilities[index] >= HIGH_PROBABILITY && linkLength === 0)) {
      body ??= block.box;
      lastIndex = index;
    }
  }
  if (!body || nonLinkLength < MIN_NON_LINK_RATIO * keptLength) return;
  while (
    body.parent &&
    (body.end <= lastIndex || (selection.titleIndex >= 0 && !selection.containsTitle(body)))
  )
    body = body.parent;
  let isAfterText = false;
  for (const { index, length, linkLength, link } of blocks) {
    isAfterText ||= index > lastIndex && decisions[index] === BlockDecision.BelowThreshold && link !== null;
    const isOutside = !body.containsBlock(index) || (isAfterText && linkLength === length);
    if (isOutside && probabilities[index] < HIGH_PROBABILITY && selection.isKept(index))
      selection.excludeRange(index, index + 1, BlockDecision.OutsideBody);
  }
}
