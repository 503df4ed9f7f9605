import { BlockDecision } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { classifyLink, isHeading, LinkType } from '../structure.js';
import type { BlockSelection } from './block-selection.js';
import { MIN_MANUAL_PROBABILITY } from './uncertain.js';

const MIN_INTRODUCED_PROBABILITY = 0.2;
const COLON_CODES = [0x3a, 0xff1a];
const GROUP_TAGS = new Set(['ul', 'ol', 'dl', 'table', 'pre', 'blockquote']);

/** Includes the list, table, quote or code block that follows a kept line ending in a colon, even if it is all links. */
export function includeIntroducedGroups(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  for (const { index, lastCharacter } of blocks) {
    if (!COLON_CODES.includes(lastCharacter) || !selection.isKept(index) || structure.phraseFlags[index])
      continue;
    for (
      let box: LayoutBox | null | undefined = blocks[index + 1]?.box;
      box?.first === index + 1;
      box = box.parent
    ) {
      if (!GROUP_TAGS.has(box.element.tag)) continue;
      for (let blockIndex = box.first; blockIndex < box.end; blockIndex++)
        selection.includeBlock(blockIndex, BlockDecision.BetweenContent, MIN_INTRODUCED_PROBABILITY);
    }
  }
}

/**
 * Includes a list of links to neighbouring documents that continues the text, such as a chapter's contents or "See
 * also". Its links are relative paths, unlike the links to related articles that a CMS writes.
 */
export function includeCrossReferences(selection: BlockSelection): void {
  const { blocks, decisions, probabilities, structure, titleIndex } = selection;
  if (titleIndex < 0 || structure.declaresArticle) return;
  let containerEnd: number | undefined;
  for (let index = titleIndex + 1; index < blocks.length; index++) {
    const block = blocks[index];
    if (decisions[index] !== BlockDecision.BelowThreshold || probabilities[index] < MIN_MANUAL_PROBABILITY)
      continue;
    if (!(block.isMenu || block.box.element.tag === 'li')) continue;
    if (classifyLink(block) !== LinkType.RelativePath && !isUnderKeptHeading(selection, block)) continue;
    const previousIndex = index - 1 > titleIndex && isHeading(blocks[index - 1]) ? index - 2 : index - 1;
    if (previousIndex !== titleIndex && !selection.isKept(previousIndex)) continue;
    // If only the body contains the text, nothing separates it from the menus.
    if (containerEnd === undefined) {
      const container = selection.findContainer();
      containerEnd = container.parent ? container.end : 0;
    }
    if (index < containerEnd) decisions[index] = BlockDecision.BetweenContent;
  }
}

/** Whether the list of `item` is the first content of a kept heading, which would otherwise introduce nothing. */
function isUnderKeptHeading(selection: BlockSelection, item: LayoutBlock): boolean {
  const list = item.isMenu ? item.box : item.box.parent;
  const index = (list?.first ?? 0) - 1;
  return (
    selection.isKept(index) && isHeading(selection.blocks[index]) && !selection.structure.phraseFlags[index]
  );
}
