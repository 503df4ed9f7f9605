import { Trait } from '../html/tags.js';
import type { Element, Node, Text } from '../html/tree.js';
import { createElement } from '../html/tree.js';
import { walkTree } from '../html/walk.js';
import { toIsoDay } from '../metadata/dates.js';
import type { Content } from '../render/content.js';
import { readContent } from '../render/read.js';
import type { ReadContentOptions } from '../render/reader.js';
import type { LocatedPost } from './posts.js';
import type { VisibleDate } from './visible-date.js';
import type { VisibleElement } from './visible-tree.js';

/** A line of at most this length that shows a post's author or date is replaced by the post's heading. */
const MAX_BYLINE_LENGTH = 100;
const MAX_HEADING_LEVEL = 6;
const NON_PUNCTUATION = /[^\s\p{P}]/u;

/** Reads `root` with a heading of `level` in place of each post's byline, so that each post starts a chunk. */
export function readWithPostHeadings(
  root: Element,
  posts: readonly LocatedPost[],
  level: number,
  options: ReadContentOptions,
): Content {
  if (posts.length === 0) return readContent(root, options);
  const { filter = () => true, ...rest } = options;
  return readContent(copyIncluded(root, filter, posts, level), rest);
}

/**
 * Copies the included content of `root` into a `div`, with a heading for each of `posts`. The lists and tables
 * around the posts become plain containers.
 */
export function copyIncluded(
  root: Element,
  isIncluded: (node: Node) => boolean,
  posts: readonly LocatedPost[] = [],
  level = 0,
): Element {
  const postIndexes = new Map(posts.map(({ node }, index) => [node.element, index]));
  const bylines = new Set<Node>(posts.flatMap(findBylines));
  const containers = new Set<Element>();
  for (const { node } of posts)
    for (
      let element: Element | null = node.element;
      element && !containers.has(element);
      element = element.parent
    )
      containers.add(element);

  const copy = createElement('div');
  let parent = copy;
  /** The posts that enclose the current node. The heading is inserted when a post's first content is copied. */
  const openPosts: { index: number; copy: Element; hasHeading: boolean }[] = [];
  const copyElement = (element: Element) => {
    if (containers.has(element)) return createWithId('div', element);
    const isInnerHeading =
      openPosts.length > 0 && element.traits & Trait.Heading && Number(element.tag[1]) <= level;
    return isInnerHeading
      ? createWithId(`h${Math.min(level + 1, MAX_HEADING_LEVEL)}`, element)
      : element.copy();
  };
  const enterNode = (node: Node) => {
    if (node.type === 'comment' || bylines.has(node) || !isIncluded(node)) return false;
    const post = openPosts.at(-1);
    if (post && !post.hasHeading && isContent(node)) {
      post.copy.insert(
        createElement(`h${level}`, {}, [formatByline(posts[post.index], post.index)]),
        post.copy.firstChild,
      );
      post.hasHeading = true;
    }
    const child = node.type === 'text' ? node.copy() : copyElement(node);
    parent.append(child);
    if (child.type !== 'element') return false;
    const index = postIndexes.get(node as Element);
    if (index !== undefined) openPosts.push({ index, copy: child, hasHeading: false });
    parent = child;
    return true;
  };
  walkTree(root, enterNode, () => {
    if (openPosts.at(-1)?.copy === parent) openPosts.pop();
    parent = parent.parent as Element;
  });
  return copy;
}

function isContent(node: Element | Text): boolean {
  if (node.type === 'element') return node.tag === 'img';
  return NON_PUNCTUATION.test(node.text) && !((node.parent as Element).traits & Trait.Unrendered);
}

/** Returns an empty `tag` element that keeps the anchor of `element`. */
function createWithId(tag: string, element: Element): Element {
  const id = element.attribute('id');
  return createElement(tag, id ? { id } : {});
}

function formatByline({ author, date }: LocatedPost, index: number): string {
  return [author?.name, date && formatDate(date)].filter(Boolean).join(', ') || `#${index + 1}`;
}

const TIME_SUFFIX = /(?:[\s,·@T-]|at|um|à)*\d\d?:\d\d.*$/;

/** The time of day is shown only if the content model kept it. */
function formatDate({ text, iso, node }: VisibleDate): string {
  if (text === undefined) return toIsoDay(iso);
  return node.contentLength > 0 ? text : text.replace(TIME_SUFFIX, '') || text;
}

/** Returns the lines that show the post's author, its editor and its date. */
function findBylines({ mentions, date, body }: LocatedPost): Element[] {
  const isLine = (node: VisibleElement) => (node.element.traits & Trait.Block) !== 0;
  return [...mentions, ...(date ? [date] : [])].map(({ node }) => {
    const line = node.findClosest(isLine, 4);
    // Without a date in the heading, a relative date in the line is all that the reader has.
    return (date && line && line.textLength <= MAX_BYLINE_LENGTH && !line.contains(body) ? line : node)
      .element;
  });
}
