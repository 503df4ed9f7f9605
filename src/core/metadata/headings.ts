import type { LayoutBlock } from '../content/layout.js';
import { Trait } from '../html/tags.js';
import { findClosest } from '../html/walk.js';
import { getSpacedText, withoutBreakHints } from './text.js';

/** Maximum number of blocks between a title and its paragraph text. */
export const MAX_TITLE_DISTANCE = 15;

/** Returns the tag of the heading element that contains the block. */
export function getHeadingTag({ box }: LayoutBlock): string | undefined {
  if (box.element.traits & Trait.Heading) return box.element.tag;
  const parent = box.parent?.element;
  return parent && parent.traits & Trait.Heading ? parent.tag : undefined;
}

export const PERMALINK_SYMBOL = /(?: ?[¶§🔗]| #|(?<=[a-z]{2})#)$/u;

/** Returns a heading's text without its trailing button and permalink symbol. */
export function getHeadingText(block: LayoutBlock): string {
  let { text } = block;
  if (block.inlines.length > 0 && /[a-z\d][A-Z]/.test(text)) text = getSpacedText(block);
  const last = block.textNodes.at(-1);
  if (
    last &&
    block.controlLength > 0 &&
    block.controlLength < block.length &&
    findClosest(last, ({ tag }) => tag === 'button')
  ) {
    text = text.slice(0, text.lastIndexOf(last.text.trim()));
  }
  return withoutBreakHints(text).trim().replace(PERMALINK_SYMBOL, '');
}
