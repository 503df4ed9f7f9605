import { retainHiddenClass } from '../hidden-classes.js';
import { Trait } from '../html/tags.js';
import type { Element, Node, Text } from '../html/tree.js';
import { getNextNode, walkTree } from '../html/walk.js';
import type { Block } from './content.js';
import { FootnoteCollector, type FootnoteContext } from './elements/footnotes.js';
import type { InlineMark } from './flow.js';
import { FlowBuilder } from './flow.js';
import { TypesetterDetector } from './math/delimiters.js';
import { isHiddenByAttribute } from './traversal.js';

export interface ReadContentOptions {
  /** Return false to exclude a node and its descendants. */
  filter?: (node: Node) => boolean;
  /** The base URL for relative links and images. */
  baseUrl?: string;
  /** If false, a link is replaced by its text. */
  links?: boolean;
  images?: boolean;
  /** Called with the nodes of each referenced footnote, which is read even if `filter` excludes it. */
  onFootnote?: (nodes: readonly Node[]) => void;
}

/** Injected into `ContentReader`, because the handlers in `elements/` depend on it. */
export interface NodeHandlers {
  readElement(element: Element, reader: ContentReader): void;
  readText(text: Text, reader: ContentReader): void;
}

/** Deeper elements are read as plain paragraphs, without recursion. */
const MAX_ELEMENT_DEPTH = 520;
/** Maximum nesting depth of lists, quotes and tables. Each level indents every line within it. */
const MAX_NESTING = 16;

/**
 * One pass over a tree. The handlers in `elements/` interpret each element, and call the reader for its
 * children.
 */
export class ContentReader implements FootnoteContext {
  readonly baseUrl: string | undefined;
  readonly includesLinks: boolean;
  readonly includesImages: boolean;
  readonly footnotes: FootnoteCollector;
  readonly typesetter: TypesetterDetector;
  flow = new FlowBuilder();
  /** The heading being read, if any. */
  heading: Element | undefined = undefined;
  private readonly handlers: NodeHandlers;
  private filter: ReadContentOptions['filter'];
  private consumed: Set<Node> | undefined = undefined;
  private depth = 0;
  private nesting = 0;

  constructor(
    root: Element,
    { filter, baseUrl, links = true, images = true }: ReadContentOptions,
    handlers: NodeHandlers,
  ) {
    let documentRoot = root;
    while (documentRoot.parent) documentRoot = documentRoot.parent;
    this.handlers = handlers;
    this.filter = filter;
    this.baseUrl = baseUrl;
    this.includesLinks = links;
    this.includesImages = images;
    this.footnotes = new FootnoteCollector(documentRoot, this);
    this.typesetter = new TypesetterDetector(documentRoot);
    retainHiddenClass(this);
  }

  get canNest(): boolean {
    return this.nesting <= MAX_NESTING;
  }

  isIncluded(node: Node): boolean {
    return !this.consumed?.has(node) && this.filter?.(node) !== false;
  }

  /**
   * Whether any text in `element` is included. Used for elements that are read as a unit, because the filter
   * may exclude only their text nodes.
   */
  hasIncludedText(element: Element): boolean {
    for (let node = element.firstChild; node; node = getNextNode(node, element)) {
      if (node.type === 'text' && !node.isBlank() && this.isIncluded(node)) return true;
    }
    return false;
  }

  /** Skips `node` when the traversal reaches it, because its content is emitted elsewhere. */
  markConsumed(node: Node): void {
    this.consumed ??= new Set();
    this.consumed.add(node);
  }

  readNode(node: Node): void {
    if (node.type === 'text') {
      if (node.isBlank()) this.flow.addSpace();
      else if (this.isIncluded(node)) this.handlers.readText(node, this);
    } else if (node.type === 'element') {
      if (this.isIncluded(node)) this.readElement(node);
      else if (node.traits & Trait.Block) this.flow.endParagraph();
      else if (node.tag === 'br') this.flow.addSpace();
      else this.flow.addBoundary();
    }
  }

  readElement(element: Element): void {
    if (this.depth++ < MAX_ELEMENT_DEPTH) this.handlers.readElement(element, this);
    else this.readFlattened(element);
    this.depth--;
  }

  readChildren(parent: Element): void {
    for (let child = parent.firstChild; child; child = child.next) this.readNode(child);
  }

  /** Reads an element that has no semantics of its own. */
  readGeneric(element: Element): void {
    const isBlock = element.traits & Trait.Block;
    if (isBlock) this.flow.endParagraph();
    this.readChildren(element);
    if (isBlock) this.flow.endParagraph();
  }

  readWithMark(element: Element, mark: InlineMark): void {
    const isOpened = this.flow.openMark(mark);
    this.readGeneric(element);
    if (isOpened) this.flow.closeMark();
  }

  /** Returns the blocks that `read` adds, collected in a separate flow. */
  collectBlocks(read: () => void): Block[] {
    const outerFlow = this.flow;
    this.flow = new FlowBuilder(outerFlow);
    this.nesting++;
    read();
    this.nesting--;
    const blocks = this.flow.finish();
    this.flow = outerFlow;
    return blocks;
  }

  readBlocks(element: Element): Block[] {
    return this.collectBlocks(() => this.readChildren(element));
  }

  /** Returns the blocks of `nodes`, even if they are marked as consumed. */
  readConsumedNodes(nodes: readonly Node[]): Block[] {
    for (const node of nodes) this.consumed?.delete(node);
    return this.collectBlocks(() => {
      for (const node of nodes) this.readNode(node);
    });
  }

  /** Calls `read` with the caller's filter disabled. */
  readUnfiltered<Result>(read: () => Result): Result {
    return this.readWithFilter(undefined, read);
  }

  /**
   * Calls `read` for a unit that is kept whole, such as a footnote, although the filter decides on each of
   * its blocks. Only hidden elements stay excluded.
   */
  readWhole<Result>(read: () => Result): Result {
    const { filter } = this;
    const isSelectable = (node: Node) =>
      node.type !== 'element' ||
      node.tag === 'img' ||
      (node.traits & Trait.Block && !isHiddenByAttribute(node));
    return this.readWithFilter(filter && ((node) => Boolean(isSelectable(node)) || filter(node)), read);
  }

  private readWithFilter<Result>(filter: ReadContentOptions['filter'], read: () => Result): Result {
    const outerFilter = this.filter;
    this.filter = filter;
    const result = read();
    this.filter = outerFilter;
    return result;
  }

  private readFlattened(root: Element): void {
    if (root.traits & (Trait.Unrendered | Trait.RawText)) return;
    const endParagraphAtBlock = (element: Element) => {
      if (element.traits & Trait.Block || element.tag === 'br') this.flow.endParagraph();
    };
    endParagraphAtBlock(root);
    walkTree(
      root,
      (node) => {
        if (node.type === 'text') this.readNode(node);
        if (node.type !== 'element') return false;
        endParagraphAtBlock(node);
        return !(node.traits & (Trait.Unrendered | Trait.RawText)) && this.isIncluded(node);
      },
      endParagraphAtBlock,
    );
    endParagraphAtBlock(root);
  }
}
