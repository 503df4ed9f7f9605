import { Trait } from '../html/tags.js';
import type { Element, Node } from '../html/tree.js';
import { collapseWhitespace, walkTree } from '../html/walk.js';
import { withoutBreakHints } from '../metadata/text.js';
import { mayHaveDateAttribute } from './date-attributes.js';
import type { ElementKind } from './element-kinds.js';
import { ElementKinds } from './element-kinds.js';

/** Marks where two inline elements meet without white space. CSS often separates them, as in `49<sup>99`. */
export const INLINE_BOUNDARY = '\u2063';

/** Where several separators coincide, the one with the highest index is written. */
const SEPARATORS = ['', INLINE_BOUNDARY, ' ', '\n'];
const Separator = { None: 0, Inline: 1, Space: 2, Line: 3 } as const;
const OPAQUE_TAGS = new Set(['svg', 'select', 'textarea', 'canvas', 'iframe']);
/** Without children, other elements are icons and spacers, unless a script fills in a date from an attribute. */
const MEANINGFUL_EMPTY_TAGS = new Set(['img', 'a', 'td', 'dd']);

/** A rendered element, with its range in the tree's text and totals over its descendants. */
export class VisibleElement {
  readonly index: number;
  readonly element: Element;
  readonly parent: VisibleElement | undefined;
  readonly depth: number;
  /** The index after its last descendant. */
  endIndex: number;
  /** Offsets in `VisibleTree.text`. */
  readonly start: number;
  end: number;
  textLength = 0;
  /** The length of the text that is part of the main content. */
  contentLength = 0;
  linkCount = 0;
  imageCount = 0;
  /** Whether neither this element nor an ancestor is excluded from the main content. */
  isIncluded = true;
  readonly isLink: boolean;
  readonly #kinds: ElementKinds;
  #kind: ElementKind | undefined;

  constructor(index: number, element: Element, parent: VisibleElement | undefined, start: number) {
    this.index = index;
    this.element = element;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.endIndex = index + 1;
    this.start = this.end = start;
    this.isLink = isLinkElement(element);
    this.#kinds = parent ? parent.#kinds : new ElementKinds();
  }

  get kind(): ElementKind {
    this.#kind ??= this.#kinds.getKind(this.element);
    return this.#kind;
  }

  /** Whether `pattern` matches the classes, id and test ids; see `ElementKind.names`. */
  hasName(pattern: RegExp): boolean {
    return this.element.hasAttributes() && this.kind.hasName(pattern);
  }

  addTotals(part: VisibleElement): void {
    this.textLength += part.textLength;
    this.contentLength += part.contentLength;
    this.linkCount += part.linkCount;
    this.imageCount += part.imageCount;
  }

  contains(other: VisibleElement): boolean {
    return this.index <= other.index && other.index < this.endIndex;
  }

  /** Returns the nearest of this element and its first `maxDistance` ancestors that satisfies `predicate`. */
  findClosest(
    predicate: (node: VisibleElement) => boolean,
    maxDistance = Infinity,
  ): VisibleElement | undefined {
    for (let node: VisibleElement | undefined = this; node; node = node.parent) {
      if (this.depth - node.depth > maxDistance) break;
      if (predicate(node)) return node;
    }
    return undefined;
  }
}

export interface VisibleTreeOptions {
  readonly isHidden: (element: Element) => boolean;
  /** The main content's node filter. By default, everything is content. */
  readonly isIncluded?: (node: Node) => boolean;
}

/** The rendered elements under a root in document order, and their text as one string. */
export class VisibleTree {
  readonly nodes: VisibleElement[];
  /** Has a line feed between blocks, and `INLINE_BOUNDARY` between adjacent inline elements. */
  readonly text: string;
  /** For each text node, its offset in `text` and its parent. */
  readonly #textOffsets: number[] = [];
  readonly #textParents: VisibleElement[] = [];

  constructor(root: Element, { isHidden, isIncluded = () => true }: VisibleTreeOptions) {
    let current = new VisibleElement(0, root, undefined, 0);
    let text = '';
    let separator: number = Separator.None;
    const nodes = [current];
    const addBoundary = ({ traits, tag }: Element) => {
      const isLineBreak = traits & Trait.Block || tag === 'br';
      separator = Math.max(separator, isLineBreak ? Separator.Line : Separator.Inline);
    };
    const closeElement = (node: VisibleElement) => {
      node.end = text.length;
      node.endIndex = nodes.length;
      if (node.isLink) node.linkCount++;
      if (node.element.tag === 'img') node.imageCount++;
    };
    const enterNode = (node: Node) => {
      if (node.type === 'comment') return false;
      if (node.type === 'element') {
        if (node.traits & Trait.Unrendered || OPAQUE_TAGS.has(node.tag) || isHidden(node)) return false;
        addBoundary(node);
        if (!node.firstChild && !MEANINGFUL_EMPTY_TAGS.has(node.tag) && !mayHaveDateAttribute(node))
          return false;
        const isNodeIncluded = current.isIncluded && isIncluded(node);
        current = new VisibleElement(nodes.length, node, current, text.length);
        current.isIncluded = isNodeIncluded;
        nodes.push(current);
        return true;
      }
      if (node.isBlank()) {
        separator = Math.max(separator, Separator.Space);
        return false;
      }
      const rawText = node.text;
      const startTrimmed = rawText.trimStart();
      const endTrimmed = startTrimmed.trimEnd();
      if (startTrimmed.length < rawText.length) separator = Math.max(separator, Separator.Space);
      const trimmed = collapseWhitespace(endTrimmed);
      if (!trimmed) return false;
      this.#textOffsets.push(text.length);
      this.#textParents.push(current);
      text += SEPARATORS[separator] + trimmed;
      separator = endTrimmed.length < startTrimmed.length ? Separator.Space : Separator.None;
      current.textLength += trimmed.length;
      if (current.isIncluded && isIncluded(node)) current.contentLength += trimmed.length;
      return false;
    };
    walkTree(root, enterNode, (element) => {
      const node = current;
      addBoundary(element);
      closeElement(node);
      current = node.parent as VisibleElement;
      current.addTotals(node);
    });
    closeElement(current);
    this.nodes = nodes;
    this.text = text;
  }

  get root(): VisibleElement {
    return this.nodes[0];
  }

  /** Returns `node` and its descendants in document order, at most `maxCount` of them. */
  getSubtree(node: VisibleElement, maxCount = Infinity): VisibleElement[] {
    return this.nodes.slice(node.index, Math.min(node.endIndex, node.index + maxCount));
  }

  getChildren(node: VisibleElement): VisibleElement[] {
    const children: VisibleElement[] = [];
    for (let index = node.index + 1; index < node.endIndex; index = this.nodes[index].endIndex)
      children.push(this.nodes[index]);
    return children;
  }

  /** Returns the text of `range` as one line. */
  getText({ start, end }: TextRange): string {
    const text = this.#getCleanText(start, end);
    return text.includes('\n') ? text.replace(/\n+/g, ' ') : text;
  }

  /** Returns the text of `range`, one string for each block. */
  getLines({ start, end }: TextRange): string[] {
    const text = this.#getCleanText(start, end);
    if (text.includes('\n')) return text.split('\n').filter(Boolean);
    return text ? [text] : [];
  }

  #getCleanText(start: number, end: number): string {
    const text = this.text.slice(this.text[start] === INLINE_BOUNDARY ? start + 1 : start, end);
    if (!INVISIBLE_CHARACTER.test(text)) return text.trim();
    return withoutBreakHints(text).replace(GLUED_FIELDS, ' ').replaceAll(INLINE_BOUNDARY, '').trim();
  }

  /** Returns the innermost element that contains the character at `offset` of `text`. */
  getElementAt(offset: number): VisibleElement {
    let [low, high] = [0, this.#textOffsets.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#textOffsets[middle] <= offset) low = middle;
      else high = middle;
    }
    return this.#textParents[low] ?? this.root;
  }
}

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

const INVISIBLE_CHARACTER = /[\u00ad\u200b\u2063]/;
/** A boundary between two fields rather than within a word: before a capital, or between a word and a number. */
const GLUED_FIELDS = /\u2063(?:(?<=[\p{Ll}\d:]\u2063)(?=\p{Lu})|(?<=\p{Ll}{2}\u2063)(?=\d))/gu;

export const isLinkElement = (element: Element) => element.tag === 'a' && element.hasAttribute('href');

export const isHeadingElement = ({ element }: VisibleElement) => (element.traits & Trait.Heading) !== 0;
