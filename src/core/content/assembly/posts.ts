import type { Element } from '../../html/tree.js';
import { appendToMultimap } from '../../multimap.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import type { BlockSelection } from './block-selection.js';
import { isCaption } from './captions.js';

const PROFILE_PATH =
  /\/(?:u|users?|members?|profiles?|people)\/|member(?:list)?\.php|action=profile|\/user\?|\/@/i;
const AUTHOR_CLASS = /user-?_?name|\bnick|poster\b|creator|author/i;
const MAX_AUTHOR_LENGTH = 60;
/** An author panel can extend this many blocks before the first post or after the last. */
const MAX_AUTHOR_DISTANCE_BLOCKS = 12;
const MIN_POST_TEXT_RATIO = 0.7;

/** In a forum thread, includes the author line of each post. */
export function includePostAuthors(selection: BlockSelection): void {
  const { blocks, decisions } = selection;
  const { paths } = selection.structure;
  const keptLengthSums = selection.computeKeptLengthSums();
  const getKeptLength = ({ first, end }: LayoutBox) => keptLengthSums[end] - keptLengthSums[first];
  const totalKeptLength = keptLengthSums[blocks.length];
  const authorsByPost = new Map<LayoutBox, LayoutBlock[]>();
  for (const block of blocks) {
    const { index } = block;
    const isNearContent =
      keptLengthSums[Math.min(blocks.length, index + MAX_AUTHOR_DISTANCE_BLOCKS)] >
      keptLengthSums[Math.max(0, index - MAX_AUTHOR_DISTANCE_BLOCKS)];
    const isEligible =
      decisions[index] >= BlockDecision.BelowThreshold || decisions[index] === BlockDecision.Byline;
    if (!isNearContent || !isEligible || block.length > MAX_AUTHOR_LENGTH) continue;
    const ownLength = selection.isKept(index) ? block.length : 0;
    let post = block.box;
    while (post.parent && getKeptLength(post) <= ownLength) post = post.parent;
    // A post may be signed twice with the same markup, by its editor and by its author.
    const firstAuthor = authorsByPost.get(post)?.[0];
    if (
      getKeptLength(post) < totalKeptLength &&
      (!firstAuthor || paths.groupIds[firstAuthor.index] === paths.groupIds[index]) &&
      isAuthorLine(block) &&
      !isCaption(block)
    )
      appendToMultimap(authorsByPost, post, block);
  }
  const postLength = [...authorsByPost.keys()].reduce((sum, post) => sum + getKeptLength(post), 0);
  if (authorsByPost.size < 2 || postLength < MIN_POST_TEXT_RATIO * totalKeptLength) return;
  for (const { index } of [...authorsByPost.values()].flat())
    if (!selection.isKept(index)) decisions[index] = BlockDecision.PostAuthor;
}

export function isAuthorLine({ length, link, inlines, box, wordCount }: LayoutBlock): boolean {
  if (length < 2 || length > MAX_AUTHOR_LENGTH || wordCount === 0) return false;
  if (link && PROFILE_PATH.test(link.attribute('href') ?? '')) return true;
  return hasAuthorClass(box.element) || inlines.some((inline, index) => index < 2 && hasAuthorClass(inline));
}

const hasAuthorClass = ({ className }: Element) => className !== '' && AUTHOR_CLASS.test(className);
