import type { Element, Node } from '../html/tree.js';
import { resolveUrl } from '../html/urls.js';
import type { Content } from '../render/content.js';
import { readContent } from '../render/read.js';
import type { ReadContentOptions } from '../render/reader.js';
import type { Format } from '../render/render.js';
import { renderContent } from '../render/render.js';
import { isInPostText } from './post-body.js';
import { copyIncluded } from './post-headings.js';
import type { LocatedPost } from './posts.js';
import type { Post, StructuredData } from './types.js';
import type { VisibleElement } from './visible-tree.js';

export function readPosts(
  posts: readonly LocatedPost[],
  options: ReadContentOptions,
  isHidden: (element: Element) => boolean,
): Post<Content>[] {
  const openIndexes: number[] = [];
  return posts.map((post, index) => {
    const { node, author, date, body } = post;
    while (
      openIndexes.length > 0 &&
      !getReplyScope(posts[openIndexes[openIndexes.length - 1]]).contains(node)
    )
      openIndexes.pop();
    const replyTo = openIndexes.at(-1) ?? null;
    openIndexes.push(index);
    const omitted = new Set<Node>(post.omitted.map(({ element }) => element));
    const filter = (child: Node) => !omitted.has(child) && !(child.type === 'element' && isHidden(child));
    const content = readContent(copyIncluded(body.element, filter), options);
    return {
      author: author?.name ?? null,
      published: date?.iso ?? null,
      content,
      url: findPermalink(post, options.baseUrl) ?? null,
      replyTo,
    };
  });
}

/** Replies are inside a post, or beside it in a list item that it starts. */
function getReplyScope({ node }: LocatedPost): VisibleElement {
  const { parent } = node;
  return parent?.element.tag === 'li' && parent.start === node.start ? parent : node;
}

const PERMALINK_URL =
  /#(?:post|comment|p|msg|entry|answer|c)[-_]?\d|\/(?:post-|posts\/|a\/|q\/)\d|[?&]p=\d|findComment/i;

const ACTION_URL = /quote|reply|report|edit|react/i;

function findPermalink(post: LocatedPost, baseUrl: string | undefined): string | undefined {
  const { node, date, ownNodes } = post;
  const isPermalink = (other: VisibleElement) => {
    const href = other.isLink ? (other.element.attribute('href') as string) : '';
    return PERMALINK_URL.test(href) && !ACTION_URL.test(href) && !isInPostText(post, other);
  };
  const link = date?.node.findClosest(({ isLink }) => isLink, 2) ?? ownNodes.find(isPermalink);
  const id = node
    .findClosest(
      (ancestor) => ancestor.start === node.start && /\d/.test(ancestor.element.attribute('id') ?? ''),
      2,
    )
    ?.element.attribute('id');
  const href = link?.element.attribute('href') ?? (id && `#${id}`);
  return href ? resolveUrl(href, baseUrl) : undefined;
}

/** Writes the content of the posts in `data` in `format`. */
export function renderPosts({ posts, ...rest }: StructuredData<Content>, format: Format): StructuredData {
  return posts
    ? { ...rest, posts: posts.map((post) => ({ ...post, content: renderContent(post.content, format) })) }
    : rest;
}
