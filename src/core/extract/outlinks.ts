import type { Element, Node } from '../html/tree.js';
import { resolveUrl } from '../html/urls.js';
import { findElement, getVisibleText, normalizeWhitespace, walkTree } from '../html/walk.js';

export interface Outlink {
  /** Absolute if the page's URL is known. It keeps its fragment. */
  url: string;
  /** The link's text, or else its image's `alt`, its `aria-label` or its `title`. */
  text: string;
  /** The tokens of the `rel` attribute, in lower case. */
  rel: string[];
  /** Whether the link is in the main content, as opposed to a menu, a sidebar or a footer. */
  inContent: boolean;
}

/** Unresolved links by element, in document order. */
export type LinkIndex = Map<Element, { href: string; text: string; rel: string[] }>;

type NodeFilter = (node: Node) => boolean;

/** Reads the links under `root`. Call it before any element is stripped, as patterns strip menus. */
export function indexLinks(root: Element, readText = readLinkText): LinkIndex {
  const links: LinkIndex = new Map();
  walkTree(root, (node) => {
    if (node.type !== 'element') return false;
    addLink(node, links, readText);
    // The content of an ordinary template is inert, and its URLs are often placeholders.
    return node.tag !== 'template' || node.hasAttribute('shadowrootmode');
  });
  return links;
}

/** Resolves `links`, and marks those that `isIncluded` keeps under `contentRoot`. */
export function resolveOutlinks(
  links: LinkIndex,
  baseUrl: string | undefined,
  contentRoot: Element,
  isIncluded: NodeFilter = () => true,
): Outlink[] {
  const contentLinks = findContentLinks(contentRoot, isIncluded);
  // Content that was rebuilt from a script's data has links that the source did not.
  for (const element of contentLinks) if (!links.has(element)) addLink(element, links);
  return deduplicateOutlinks(
    [...links].flatMap(([element, { href, text, rel }]) => {
      const url = resolveUrl(href, baseUrl);
      return url ? { url, text, rel, inContent: contentLinks.has(element) } : [];
    }),
  );
}

/** Keeps the first of the links that are equal in every field. */
export function deduplicateOutlinks(outlinks: readonly Outlink[]): Outlink[] {
  return [...new Map(outlinks.map((outlink) => [JSON.stringify(outlink), outlink])).values()];
}

function addLink(element: Element, links: LinkIndex, readText = readLinkText): void {
  const { tag } = element;
  if (tag !== 'a' && tag !== 'area' && tag !== 'frame' && tag !== 'link') return;
  const href = element.attribute(tag === 'frame' ? 'src' : 'href')?.trim();
  if (!href || href === '#') return;
  const rel: string[] = element.attribute('rel')?.toLowerCase().match(/\S+/g) ?? [];
  // Other `<link>` elements name resources or other versions of this page.
  if (tag === 'link' && !rel.includes('next') && !rel.includes('prev')) return;
  links.set(element, { href, text: readText(element), rel });
}

function readLinkText(link: Element): string {
  return (
    getVisibleText(link) ||
    normalizeWhitespace(
      (findElement(link, ({ tag }) => tag === 'img') ?? link).attribute('alt') ||
        link.attribute('aria-label') ||
        link.attribute('title') ||
        '',
    )
  );
}

/** The filter may exclude a link's text and not the link itself, so a link counts only by what it contains. */
function findContentLinks(root: Element, isIncluded: NodeFilter): Set<Element> {
  const contentLinks = new Set<Element>();
  const openLinks = root.tag === 'a' ? [root] : [];
  walkTree(
    root,
    (node) => {
      if (node.type === 'comment' || !isIncluded(node)) return false;
      if (node.type === 'element' && node.tag === 'template') return false;
      const link = openLinks.at(-1);
      if (link && (node.type === 'text' ? !node.isBlank() : node.tag === 'img')) contentLinks.add(link);
      if (node.type === 'element' && node.tag === 'a') openLinks.push(node);
      return true;
    },
    (element) => {
      if (element.tag === 'a') openLinks.pop();
    },
  );
  return contentLinks;
}
