import { appendToMultimap } from '../multimap.js';
import type { AuthorMention } from './post-byline.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

/** The element of one post, which may contain its replies. */
export interface PostContainer {
  readonly node: VisibleElement;
  /** The names in the post, excluding those in its replies. */
  readonly mentions: readonly AuthorMention[];
}

const POST_NAME = /post|message|comment|answer|repl(?:y|ies)|question|beitrag|kommentar/;
const COMMENT_NAME =
  /(?<!(?:category|tag|has|no|with)-)(?:comment(?!ary)|kommentar|comentario|reactie)|\breply\b/;
const LIST_NAME = /comments|kommentare|comment-?(?:list|area|section)/;
/** A comment shows when it was written, which a form or a list of recent comments does not. */
const TIME_HINT = /\d\d|\d ?\p{L}|\b(?:ago|vor|yesterday|today)\b/iu;
const BYLINE_SIGNATURE = /author|user|meta|head|avatar|details|info|form|respond|recent|latest|widget/i;
/** The number of ancestors of a name that may be its post. */
const MAX_CONTAINER_DISTANCE = 14;
/** The posts of a thread hold at least this fraction of the main content. */
const MIN_THREAD_COVERAGE = 0.25;

interface ContainerGroup {
  readonly containers: PostContainer[];
  /** Totals over the containers, without the names. */
  readonly contentLength: number;
  readonly textLength: number;
}

/** The containers with one signature, while they are being collected. */
interface ContainerIndex {
  readonly mentionsByNode: Map<VisibleElement, AuthorMention[]>;
  lastMention?: AuthorMention;
}

/** Groups the ancestors of `mentions` by signature. Each name belongs to its nearest ancestor in each group. */
function groupContainers(mentions: readonly AuthorMention[]): ContainerGroup[] {
  const groups = new Map<string, ContainerIndex>();
  /** For each element by its index, the groups that it belongs to. */
  const groupsByNode = new Map<number, ContainerIndex[]>();
  const getGroup = (signature: string) => {
    const group = groups.get(signature) ?? { mentionsByNode: new Map() };
    groups.set(signature, group);
    return group;
  };
  for (const mention of mentions) {
    let node = mention.node.parent;
    for (; node?.parent && mention.node.depth - node.depth <= MAX_CONTAINER_DISTANCE; node = node.parent) {
      let nodeGroups = groupsByNode.get(node.index);
      if (!nodeGroups) {
        nodeGroups = getPostSignatures(node).map(getGroup);
        groupsByNode.set(node.index, nodeGroups);
      }
      for (const group of nodeGroups) {
        if (group.lastMention !== mention) appendToMultimap(group.mentionsByNode, node, mention);
        group.lastMention = mention;
      }
    }
  }
  return [...groups.values()].map((group) => {
    const containers = [...group.mentionsByNode]
      .map(([node, own]) => ({ node, mentions: own }))
      .sort((a, b) => a.node.index - b.node.index);
    let [contentLength, textLength, endIndex] = [0, 0, 0];
    for (const { node, mentions: own } of containers) {
      for (const { node: name } of own) {
        contentLength -= name.contentLength;
        textLength -= name.textLength;
      }
      if (node.index < endIndex) continue;
      endIndex = node.endIndex;
      contentLength += node.contentLength;
      textLength += node.textLength;
    }
    return { containers, contentLength, textLength };
  });
}

/** The posts of a list may differ in class, by their author's role, so their parent identifies them too. */
function getPostSignatures(node: VisibleElement): string[] {
  const { element, parent } = node;
  const isListItem = parent && (element.tag === 'li' || element.tag === 'article');
  return isListItem
    ? [getOwnSignature(node), `${getOwnSignature(parent)} > ${element.tag}`]
    : [getOwnSignature(node)];
}

/** An element without a class is identified by the pattern of its id, or else by its position. */
function getOwnSignature(node: VisibleElement): string {
  const { tag } = node.element;
  if (node.element.hasAttribute('class') || tag === 'article' || tag.includes('-'))
    return node.kind.signature;
  return `${tag}#${node.element.rawAttribute('id')?.replace(/\d.*/, '') ?? node.depth}`;
}

/** A shorter text beside a name is the user's rank. */
const MIN_POST_LENGTH = 20;

const hasText = ({ node, mentions }: PostContainer, length: 'contentLength' | 'textLength') =>
  node[length] - mentions[0].node[length] >= MIN_POST_LENGTH;

/** A wrapper of several posts has several users' names. */
const hasSeveralNames = ({ mentions }: PostContainer) =>
  mentions.some(({ name }) => name !== mentions[0].name);

const getRatio = (containers: readonly PostContainer[], predicate: (container: PostContainer) => boolean) =>
  containers.reduce((count, container) => count + Number(predicate(container)), 0) / containers.length;

const getNamedRatio = (containers: readonly PostContainer[], pattern: RegExp) =>
  getRatio(
    containers,
    ({ node }) => node.hasName(pattern) || (node.element.tag.includes('-') && pattern.test(node.element.tag)),
  );

/** Returns the best of `groups`. Of several that hold the same posts, it is the one with all of their text. */
function selectGroup(
  groups: readonly ContainerGroup[],
  length: 'contentLength' | 'textLength',
  getCoverage: (group: ContainerGroup) => number,
): ContainerGroup | undefined {
  let best: ContainerGroup | undefined;
  let bestScore = 0;
  for (const group of groups) {
    const { containers } = group;
    const coverage = getCoverage(group);
    if (coverage <= 0) continue;
    const mixedCount = containers.filter(hasSeveralNames).length;
    const textCount = containers.filter((container) => hasText(container, length)).length;
    const score =
      coverage *
      Math.log2(2 + textCount - mixedCount / 4) *
      (1 + (0.2 * textCount) / containers.length) *
      (1 + 0.1 * getNamedRatio(containers, POST_NAME)) *
      (1 + containers[0].node.depth / 10_000);
    if (score > bestScore) [best, bestScore] = [group, score];
  }
  return best;
}

export interface Discussion {
  /** The posts that make up the main content. */
  readonly thread: readonly PostContainer[];
  /** The comments on the posts, or on the article. */
  readonly comments: readonly PostContainer[];
}

/** Finds the repeated elements that each hold a user's name and a text. */
export function findDiscussion(
  tree: VisibleTree,
  mentions: readonly AuthorMention[],
  isThread: boolean,
): Discussion {
  const groups = groupContainers(mentions);
  const { root } = tree;
  const getCoverage = ({ contentLength, textLength }: ContainerGroup) =>
    contentLength < MIN_THREAD_COVERAGE * root.contentLength
      ? 0
      : contentLength / (root.contentLength || 1) + (0.1 * textLength) / root.textLength;
  const thread = (isThread && selectGroup(groups, 'contentLength', getCoverage)?.containers) || [];
  const claimed = new Set(thread.map(({ mentions: own }) => own[0]));
  // After a list of posts come other threads, with their numbers of comments.
  const endIndex = (thread.length > 1 && thread[thread.length - 1].node.parent?.endIndex) || root.endIndex;
  const candidates = groups.filter(
    ({ containers }) =>
      containers[0].node.index < endIndex && mayBeComments(tree, containers, thread.length > 0),
  );
  let comments: PostContainer[] = [];
  // The comments on a question and those on its answers may have different templates.
  for (let round = 0; round < (thread.length > 0 ? MAX_COMMENT_TEMPLATES : 1); round++) {
    const unclaimed = candidates.filter(
      ({ containers }) => getRatio(containers, ({ mentions: own }) => claimed.has(own[0])) < 0.5,
    );
    const group = selectGroup(unclaimed, 'textLength', ({ textLength }) => textLength);
    if (!group) break;
    const containers = group.containers.filter(({ mentions: own }) => round === 0 || !claimed.has(own[0]));
    comments = comments.concat(containers);
    for (const { mentions: own } of containers) for (const mention of own) claimed.add(mention);
  }
  return { thread, comments };
}

const MAX_COMMENT_TEMPLATES = 2;
const MAX_TIME_HINT_DISTANCE = 5000;

function mayBeComments(
  tree: VisibleTree,
  containers: readonly PostContainer[],
  isInThread: boolean,
): boolean {
  const [{ node: first }] = containers;
  const isNamed =
    getNamedRatio(containers, COMMENT_NAME) > 0.5 ||
    (isInThread &&
      getRatio(
        containers,
        (container) => container.mentions[0].node.hasName(COMMENT_NAME) && !hasSeveralNames(container),
      ) > 0.5);
  const hasTimeHint = ({ node: { start, end } }: PostContainer) =>
    TIME_HINT.test(tree.text.slice(start, Math.min(end, start + MAX_TIME_HINT_DISTANCE)));
  return (
    isNamed &&
    (containers.length > 1 || !first.hasName(LIST_NAME)) &&
    !BYLINE_SIGNATURE.test(first.kind.signature) &&
    !containers.some(({ node }) => node.contentLength > 0.9 * tree.root.contentLength) &&
    getRatio(containers, hasTimeHint) > 0.5
  );
}
