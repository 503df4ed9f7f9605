import { retainHiddenClass } from '../../hidden-classes.js';
import { Trait } from '../../html/tags.js';
import type { Element, Node } from '../../html/tree.js';
import { decodeFragment } from '../../html/urls.js';
import { findElement, findElements, getNextNode, getTextContent } from '../../html/walk.js';
import { appendToMultimap } from '../../multimap.js';
import {
  findNearStart,
  getAdjacentElement,
  getLeadingElement,
  isOnlyChild,
  readShortText,
} from '../traversal.js';
import { readFootnoteLabel } from './footnote-labels.js';
import { indexUnlinkedNotes, isUnlinkedReference } from './footnote-lists.js';

/** A link target with more text than this is a page section, not a footnote. */
const MAX_NOTE_LENGTH = 20_000;
/** A span with less text than this is a footnote label. */
const MIN_POPUP_LENGTH = 12;

/** A footnote's nodes in the page. */
export interface NoteSource {
  /** Identifies the note. */
  element: Element;
  /** The nodes that hold its text. */
  nodes: Node[];
  /** An element beside `nodes` that holds only its label. */
  labelElement?: Element;
}

/** A note that is all of `element`. */
export const toNoteSource = (element: Element): NoteSource => ({ element, nodes: element.children });

/**
 * Returns the fragment of `link`, if the link points to the same page. Only the paths are compared, as the
 * page may have been reached with tracking parameters or on another of the site's hosts.
 */
export function getLocalFragment(link: Element, baseUrl: string | undefined): string | undefined {
  const href = link.attribute('href') ?? '';
  const hashIndex = href.indexOf('#');
  if (hashIndex < 0) return undefined;
  const getPath = (url: string) => URL.parse(url, baseUrl)?.pathname.replace(/\/(?:index\.\w+)?$/, '');
  const isLocal = hashIndex === 0 || (baseUrl && getPath(href) === getPath(baseUrl));
  return isLocal ? href.slice(hashIndex + 1) : undefined;
}

/**
 * Finds the element that contains a footnote's text. The page is indexed on first use, which most pages never
 * need.
 */
export class FootnoteFinder {
  private readonly root: Element;
  /** Elements that an earlier link points to, by `id` or `name`. */
  private readonly targets = new Map<string, Element>();
  /** Links that precede their target. A link that follows its target is a backlink from a footnote. */
  private readonly forwardLinks = new Set<Element>();
  private readonly notes = new Map<Element, NoteSource | undefined>();
  private elementsById: Map<string | undefined, Element> | undefined = undefined;
  private unlinkedNotes: Map<Element, Element> | undefined = undefined;
  private isIndexed = false;

  constructor(root: Element) {
    this.root = root;
    retainHiddenClass(this);
  }

  findNote(link: Element, fragment: string): NoteSource | undefined {
    if (!this.isIndexed) this.buildIndex();
    const target = this.forwardLinks.has(link) && this.targets.get(decodeFragment(fragment));
    return target ? this.getNote(target) : undefined;
  }

  /** Finds the note whose `id` a script uses. */
  findNoteById(id: string): NoteSource | undefined {
    // Reversed, so that the first element with an id wins.
    this.elementsById ??= new Map(
      findElements(this.root, (element) => element.hasAttribute('id'))
        .reverse()
        .map((element) => [element.attribute('id'), element]),
    );
    const target = this.elementsById.get(id);
    return target && this.getNote(target);
  }

  /** Finds the note of a superscript number that is no link. */
  findUnlinkedNote(reference: Element): NoteSource | undefined {
    if (!isUnlinkedReference(reference)) return undefined;
    this.unlinkedNotes ??= indexUnlinkedNotes(this.root);
    const element = this.unlinkedNotes.get(reference);
    return element && toNoteSource(element);
  }

  private getNote(target: Element): NoteSource | undefined {
    if (!this.notes.has(target)) this.notes.set(target, this.resolveNote(target));
    return this.notes.get(target);
  }

  private buildIndex(): void {
    this.isIndexed = true;
    const pendingLinks = new Map<string, Element[]>();
    const registerTarget = (name: string | undefined, element: Element) => {
      const links = name !== undefined && !this.targets.has(name) && pendingLinks.get(name);
      if (!links) return;
      this.targets.set(name, element);
      for (const link of links) this.forwardLinks.add(link);
    };
    for (let node = this.root.firstChild; node; node = getNextNode(node, this.root)) {
      if (node.type !== 'element' || !node.hasAttributes()) continue;
      registerTarget(node.attribute('id'), node);
      if (node.tag !== 'a') continue;
      registerTarget(node.attribute('name'), node);
      const name = decodeFragment(node.attribute('href')?.split('#', 2)[1] ?? '');
      if (name) appendToMultimap(pendingLinks, name, node);
    }
  }

  private resolveNote(target: Element): NoteSource | undefined {
    const block = target.tag === 'dt' ? getAdjacentElement(target, 'next') : findNoteBlock(target);
    if (block && block.traits & Trait.Heading) return findNoteUnderHeading(block);
    const isOtherTarget = (element: Element) =>
      element !== target &&
      element.tag === target.tag &&
      this.targets.get(element.attribute('id') ?? element.attribute('name') ?? '') === element;
    if (!block || (block !== target && findElement(block, isOtherTarget)))
      return findNoteInLine(target, isOtherTarget);
    if (!readShortText(block, MAX_NOTE_LENGTH)) return undefined;
    if (findNearStart(block, ({ traits }) => (traits & Trait.Heading) !== 0)) return undefined;
    const previous = block.tag === 'dd' ? getAdjacentElement(block, 'previous') : undefined;
    return { ...toNoteSource(block), labelElement: previous?.tag === 'dt' ? previous : undefined };
  }
}

const NOTE_BODY_TAGS = new Set(['p', 'pre', 'ul', 'ol', 'dl', 'blockquote', 'table']);

/** Texinfo puts each note's label in a heading, and its text in the blocks that follow. */
function findNoteUnderHeading(heading: Element): NoteSource | undefined {
  if (!readFootnoteLabel(heading)) return undefined;
  const nodes: Node[] = [];
  for (let next = getAdjacentElement(heading, 'next'); next; next = getAdjacentElement(next, 'next')) {
    if (!NOTE_BODY_TAGS.has(next.tag) && !/example/.test(next.className)) break;
    nodes.push(next);
  }
  return nodes.length > 0 ? { element: heading, nodes } : undefined;
}

/** Several notes may share a paragraph. Each starts a line, and runs to the next one. */
function findNoteInLine(
  target: Element,
  isOtherTarget: (element: Element) => boolean,
): NoteSource | undefined {
  let start = target;
  while (start.parent && !(start.parent.traits & Trait.Block) && isOnlyChild(start)) start = start.parent;
  const startsLine = start.parent && getLeadingElement(start.parent) === start;
  if (!startsLine && getAdjacentElement(start, 'previous')?.tag !== 'br') return undefined;
  const nodes: Node[] = [];
  for (let node = start.next; node; node = node.next) {
    if (
      node.type === 'element' &&
      (node.traits & Trait.Block || isOtherTarget(node) || findNearStart(node, isOtherTarget))
    )
      break;
    nodes.push(node);
  }
  // The target holds the label, or else the start of the text.
  if (!readFootnoteLabel(start)) nodes.unshift(start);
  return nodes.some((node) => getTextContent(node).trim()) ? { element: start, nodes } : undefined;
}

/**
 * A footnote's id is on its block, on an anchor at the start of that block, or on an empty anchor before it.
 */
function findNoteBlock(target: Element): Element | undefined {
  if (target.traits & Trait.Block) return target;
  const next = target.firstChild ? undefined : getAdjacentElement(target, 'next');
  if (next && next.traits & Trait.Block) return next;
  let element = target;
  while (!(element.traits & Trait.Block)) {
    if (!element.parent || getLeadingElement(element.parent) !== element)
      return isPopup(target) ? target : undefined;
    element = element.parent;
  }
  return element;
}

/** Some plugins put a footnote's text in a span next to its reference. */
function isPopup(target: Element): boolean {
  return target.tag === 'span' && readShortText(target, MIN_POPUP_LENGTH) === undefined;
}
