import type { PostBody } from './post-body.js';
import { findPostBody, isInPostText } from './post-body.js';
import type { AuthorMention } from './post-byline.js';
import { findAuthorMentions, selectAuthor } from './post-byline.js';
import type { PostContainer } from './post-containers.js';
import { findDiscussion } from './post-containers.js';
import { PostDateFinder } from './post-date.js';
import { findUnmarkedMentions } from './post-unmarked.js';
import type { PageContext } from './types.js';
import type { VisibleDate } from './visible-date.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

/** A post and the elements that show its fields. */
export interface LocatedPost extends PostBody {
  readonly node: VisibleElement;
  readonly author: AuthorMention | undefined;
  readonly date: VisibleDate | undefined;
  /** The post's element and its descendants outside the replies. */
  readonly ownNodes: readonly VisibleElement[];
  /** The names outside the text, including an editor's. */
  readonly mentions: readonly AuthorMention[];
  /** Whether the post is part of a thread, rather than a comment on a post or an article. */
  readonly isInThread: boolean;
}

/** Finds the posts of a thread if `isThread`, and readers' comments in any case, in document order. */
export function locatePosts(tree: VisibleTree, { language }: PageContext, isThread: boolean): LocatedPost[] {
  let mentions = findAuthorMentions(tree);
  let { thread, comments } = findDiscussion(tree, mentions, isThread);
  if (isThread && thread.length < 2) {
    const unmarkedMentions = findUnmarkedMentions(tree);
    const unmarked = findDiscussion(tree, unmarkedMentions, true).thread;
    if (unmarked.length > Math.max(1, comments.length))
      [mentions, thread, comments] = [unmarkedMentions, unmarked, []];
  }
  const opening = findOpeningPost(tree, thread, mentions);
  const containers = [...(opening ? [opening] : []), ...thread, ...comments].sort(
    (a, b) => a.node.index - b.node.index,
  );
  const isContainer = new Uint8Array(tree.nodes.length);
  for (const { node } of containers) isContainer[node.index] = 1;
  const commentSet = new Set(comments);
  const dateFinder = new PostDateFinder(tree, language);
  return containers.flatMap(
    (container) => locateFields(tree, container, isContainer, dateFinder, !commentSet.has(container)) ?? [],
  );
}

/** The opening post's length is at least this. Shorter content before the replies is a heading. */
const MIN_OPENING_LENGTH = 40;

/** Finds an opening post that has a template of its own: content before the replies, beside a user's name. */
function findOpeningPost(
  tree: VisibleTree,
  thread: readonly PostContainer[],
  mentions: readonly AuthorMention[],
): PostContainer | undefined {
  const first = thread[0]?.node;
  let best: VisibleElement | undefined;
  for (let index = 1; first && index < first.index;) {
    const node = tree.nodes[index];
    const isAncestor = node.contains(first);
    if (!isAncestor && node.contentLength > (best?.contentLength ?? MIN_OPENING_LENGTH)) best = node;
    index = isAncestor ? index + 1 : node.endIndex;
  }
  if (!best) return undefined;
  const { contentLength } = best;
  const subtree = tree.getSubtree(best);
  const hasParagraph = subtree.some(
    (node) => node.contentLength > MIN_OPENING_LENGTH && /^(?:p|pre)$/.test(node.element.tag),
  );
  // The innermost element with nearly all of that content, and a name if there is one.
  const wrappers = subtree.filter((node) => node.contentLength >= 0.9 * contentLength).reverse();
  for (const node of wrappers) {
    const own = mentions.filter((mention) => node.contains(mention.node));
    if (own.length > 0 && (hasParagraph || contentLength * 2 > node.textLength))
      return { node, mentions: own };
  }
  return hasParagraph && contentLength > 3 * MIN_OPENING_LENGTH
    ? { node: wrappers[0], mentions: [] }
    : undefined;
}

function locateFields(
  tree: VisibleTree,
  { node, mentions }: PostContainer,
  isContainer: Uint8Array,
  dateFinder: PostDateFinder,
  isInThread: boolean,
): LocatedPost | undefined {
  const ownNodes = [node];
  const replies: VisibleElement[] = [];
  for (let index = node.index + 1; index < node.endIndex;) {
    const descendant = tree.nodes[index];
    (isContainer[index] ? replies : ownNodes).push(descendant);
    index = isContainer[index] ? descendant.endIndex : index + 1;
  }
  const ownMentions = mentions.filter(
    (mention) => mention.node.findClosest(({ index }) => isContainer[index] === 1) === node,
  );
  const author = selectAuthor(tree, ownMentions);
  // A date that markup identifies delimits the text. Any other date counts only if it is outside the text.
  const markedDate = dateFinder.findMarkedDate(ownNodes);
  const fields = [author?.node, markedDate?.node].filter((field) => field !== undefined);
  const text = findPostBody(tree, ownNodes, fields.concat(replies));
  const { body, omitted } = text;
  if (body.textLength + body.imageCount === 0) return undefined;
  const isInFrame = (other: VisibleElement) => !isInPostText(text, other) && !other.contains(body);
  return {
    node,
    author,
    date: markedDate ?? dateFinder.findDate(node, ownNodes.filter(isInFrame)),
    body,
    omitted,
    ownNodes,
    mentions: ownMentions.filter((mention) => !isInPostText(text, mention.node)),
    isInThread,
  };
}
