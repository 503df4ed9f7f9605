import type { LayoutBlock } from '../../../core/content/layout.js';
import type { LinkedPage } from '../page.js';

/** A title more than this many blocks above the content is the site's title. */
const MAX_TITLE_DISTANCE = 40;

/** Publishers rarely choose an image that is more than this many characters into the text. */
const INTRO_LENGTH = 1500;

/** The range of block indexes from the title to the end of the content. */
export interface ContentRange {
  start: number;
  end: number;
  /** The end of the introduction: the first `INTRO_LENGTH` characters of content. */
  introEnd: number;
}

export function findContentRange({ content, metadataResult, layout }: LinkedPage): ContentRange {
  const first = content.at(0)?.index;
  const titles = metadataResult.titleBlocks.filter(({ box }) => !box.hiddenBy);
  const end = (content.at(-1)?.index ?? layout.blocks.length - 1) + 1;
  if (first === undefined) return { start: titles[0]?.index ?? 0, end, introEnd: end };
  const isAbove = ({ index }: LayoutBlock) => index < first && index >= first - MAX_TITLE_DISTANCE;
  const title =
    titles.findLast(isAbove) ??
    layout.blocks.findLast((block) => isAbove(block) && block.box.element.tag === 'h1');
  let [introEnd, length] = [first, 0];
  for (const block of content) {
    length += block.length;
    if (length > INTRO_LENGTH) break;
    introEnd = block.index + 1;
  }
  return { start: title?.index ?? first, end, introEnd };
}
