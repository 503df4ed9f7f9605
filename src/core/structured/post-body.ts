import { Trait } from '../html/tags.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

/** The text of a post, as distinct from its frame: the byline, the user's panel, buttons and signature. */
export interface PostBody {
  readonly body: VisibleElement;
  /** The subtrees in `body` that belong to the frame or to replies. */
  readonly omitted: readonly VisibleElement[];
}

export const isInPostText = ({ body, omitted }: PostBody, node: VisibleElement) =>
  body.contains(node) && !omitted.some((part) => part.contains(node));

const BODY_NAME = /body|content|text|message|cooked|prose|wrapper|\bmd\b|^post\b/;
const FRAME_NAME =
  /signature|\bsig\b|footer|\bactions?\b|controls|tools|toolbar|buttons|reaction|\blikes?\b|\bvot(?:e|ing)|\bshare|\breply(?:-link)?(?: |$)|post-menu|post[/-]parent\b|last-?edit|attribution|user-?(?:info|extras)|post-?profile|\bmeta(?:data)?\b/;
/** A copy of the post that this one replies to. */
export const PARENT_PREVIEW_NAME = /\bpost[/-]parent\b/;
/** These parts of the frame can be as long as a post. */
const LONG_FRAME_NAME = new RegExp(`signature|${PARENT_PREVIEW_NAME.source}`);
const QUOTE_OR_CODE_NAME = /quote|code|highlight|spoiler|embed|table/;
const TEXT_TAG = /^(?:p|ul|ol|pre|blockquote|figure|h\d)$/;
/** Text that the content model dropped counts for this much when the parts of a post are compared. */
const DROPPED_TEXT_WEIGHT = 0.1;
/** Longer text that the content model kept is part of the post, whatever its class. */
const MAX_FRAME_CONTENT_LENGTH = 100;

const getTextWeight = ({ contentLength, textLength }: VisibleElement) =>
  contentLength + DROPPED_TEXT_WEIGHT * textLength;

function isFrame(node: VisibleElement): boolean {
  const { tag } = node.element;
  if (tag !== 'footer' && (tag === 'span' || !node.hasName(FRAME_NAME))) return false;
  return node.contentLength <= MAX_FRAME_CONTENT_LENGTH || node.hasName(LONG_FRAME_NAME);
}

function getBodyWeight(node: VisibleElement): number {
  const factor = isFrame(node) ? 0.05 : node.hasName(BODY_NAME) || node.element.tag === 'p' ? 4 : 1;
  return (getTextWeight(node) + node.imageCount / 2) * factor;
}

/** Returns the weight of the text that is directly in `node`. */
function getOwnTextWeight(tree: VisibleTree, node: VisibleElement): number {
  let weight = getTextWeight(node);
  for (let index = node.index + 1; index < node.endIndex; index = tree.nodes[index].endIndex)
    weight -= getTextWeight(tree.nodes[index]);
  return weight;
}

/**
 * Finds the largest part of a post that contains none of `delimiters`: its author, date and replies. `nodes` are
 * the post's element and its descendants outside the replies.
 */
export function findPostBody(
  tree: VisibleTree,
  nodes: readonly VisibleElement[],
  delimiters: readonly VisibleElement[],
): PostBody {
  const [container] = nodes;
  const delimiterSet = new Set(delimiters);
  const ancestors = new Set<VisibleElement | undefined>();
  for (const delimiter of delimiters)
    for (
      let node = delimiter.parent;
      node && container.contains(node) && !ancestors.has(node);
      node = node.parent
    )
      ancestors.add(node);
  let body = container;
  let bestWeight = 0;
  for (const node of nodes) {
    if (node.textLength + node.imageCount === 0 || !ancestors.has(node === container ? node : node.parent))
      continue;
    if (delimiterSet.has(node)) continue;
    const weight = ancestors.has(node) ? getOwnTextWeight(tree, node) : getBodyWeight(node);
    if (weight > bestWeight) [body, bestWeight] = [node, weight];
  }
  // A paragraph or an inline element has siblings that are text too.
  const isFragment =
    TEXT_TAG.test(body.element.tag) || !(body.element.traits & Trait.Block) || !body.kind.names;
  if (body !== container && !ancestors.has(body) && isFragment && !body.hasName(BODY_NAME))
    body = body.parent as VisibleElement;
  if (!ancestors.has(body)) body = unwrapBody(tree, body);
  const omitted = delimiters.filter(({ parent }) => parent === body);
  let skippedUntilIndex = 0;
  for (const node of nodes) {
    if (node === body || !body.contains(node) || node.index < skippedUntilIndex) continue;
    const isOmitted = ancestors.has(node) || isFrame(node);
    if (isOmitted) omitted.push(node);
    if (isOmitted || node.element.tag === 'pre' || node.element.tag === 'blockquote')
      skippedUntilIndex = node.endIndex;
  }
  return { body, omitted };
}

/** Descends to the child that is named as the text, while its siblings hold no content. */
function unwrapBody(tree: VisibleTree, wrapper: VisibleElement): VisibleElement {
  for (let body = wrapper; ;) {
    const children = tree.getChildren(body).filter((child) => !isFrame(child));
    const main = children.reduce<VisibleElement | undefined>(
      (best, child) => (best && getBodyWeight(best) >= getBodyWeight(child) ? best : child),
      undefined,
    );
    if (!main || getOwnTextWeight(tree, body) > 0.01 || main.hasName(QUOTE_OR_CODE_NAME)) return body;
    const isText = (child: VisibleElement) =>
      child.contentLength > 0 ||
      child.imageCount > 0 ||
      (TEXT_TAG.test(child.element.tag) && child.textLength > 0 && !child.kind.names);
    const isWrapper = main.textLength === body.textLength || main.hasName(BODY_NAME);
    if (!isWrapper || (TEXT_TAG.test(main.element.tag) && !main.hasName(BODY_NAME))) return body;
    if (children.some((child) => child !== main && isText(child))) return body;
    body = main;
  }
}
