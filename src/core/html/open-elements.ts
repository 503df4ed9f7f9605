import { Trait } from './tags.js';
import type { Element, Node } from './tree.js';

/**
 * The same limit as in Chromium. An element that would exceed it becomes a sibling instead, and keeps its
 * text.
 */
export const MAX_TREE_DEPTH = 512;

/** Bounds the work per text node. Real pages leave two or three formatting elements open. */
const MAX_REOPENED_ELEMENTS = 8;

/**
 * The HTML standard's stack of open elements, with its error recovery: foster parenting, reconstruction of
 * formatting elements, and a single-pass form of the adoption agency algorithm.
 */
export class OpenElementStack {
  current: Element;
  depth = 0;
  /**
   * Whether the current element is in SVG or MathML, which have no raw text and allow any tag to be
   * self-closing.
   */
  inForeign = false;
  /** Entries past `depth` are stale. */
  private readonly stack: Element[];
  /** Formatting elements that were closed implicitly and must be reopened, outermost first. */
  private pendingFormatting: Element[] = [];
  /** The depth of the outermost open `<svg>` or `<math>`, or 0. */
  private foreignDepth = 0;
  /**
   * Counts of open `<a>` and `<p>` elements. Without them, most start tags would search the stack for one to
   * close.
   */
  private openLinkCount = 0;
  private openParagraphCount = 0;

  constructor(root: Element) {
    this.current = root;
    this.stack = [root];
  }

  get hasPendingFormatting(): boolean {
    return this.pendingFormatting.length > 0;
  }

  /**
   * The depth of the open paragraph, or 0. The search stops at any other special element, which would have
   * closed the paragraph or is a scope boundary.
   */
  get paragraphDepth(): number {
    return this.openParagraphCount === 0 ? 0 : this.findTagDepth('p', Trait.Special);
  }

  getElement(depth: number): Element {
    return this.stack[depth];
  }

  /**
   * Returns the depth of the innermost open `tag`, or 0 if an element with any of `boundaryTraits` is reached
   * first.
   */
  findTagDepth(tag: string, boundaryTraits: number): number {
    for (let depth = this.depth; depth > 0; depth--) {
      const element = this.stack[depth];
      if (element.tag === tag) return depth;
      if (element.traits & boundaryTraits) break;
    }
    return 0;
  }

  /** Returns the depth of the innermost open element that satisfies `predicate`, or 0. */
  findDepth(predicate: (element: Element) => boolean): number {
    let depth = this.depth;
    while (depth > 0 && !predicate(this.stack[depth])) depth--;
    return depth;
  }

  /**
   * Appends a new `node` to the current element, or inserts it before the table if it is not allowed in one.
   */
  insert(node: Node): void {
    if (this.current.traits & Trait.TableStructure) this.insertInTable(node);
    else this.current.appendDetached(node);
  }

  private insertInTable(node: Node): void {
    const tableDepth = isAllowedInTable(node) ? 0 : this.findTagDepth('table', Trait.Scope);
    if (tableDepth) this.stack[tableDepth].before(node);
    else this.current.append(node);
  }

  open(element: Element): void {
    if (this.depth >= MAX_TREE_DEPTH) this.pop();
    this.insert(element);
    this.push(element);
  }

  /** Makes `element`, which is already in the tree, the current element. */
  push(element: Element): void {
    this.stack[++this.depth] = element;
    this.current = element;
    if (element.traits & Trait.Tracked) this.updateTrackedState(element.tag, 1);
  }

  pop(): void {
    const { traits, tag } = this.current;
    this.current = this.stack[--this.depth];
    if (traits & Trait.Tracked) this.updateTrackedState(tag, -1);
  }

  private updateTrackedState(tag: string, delta: number): void {
    if (tag === 'a') this.openLinkCount += delta;
    else if (tag === 'p') this.openParagraphCount += delta;
    else {
      if (this.foreignDepth > this.depth) this.foreignDepth = 0;
      else if (this.foreignDepth === 0 && delta > 0 && isForeignRoot(tag)) this.foreignDepth = this.depth;
      this.inForeign =
        this.foreignDepth > 0 && isForeignRoot(this.getElement(this.findDepth(switchesNamespace)).tag);
    }
  }

  /**
   * Closes the element at `depth` and all its open descendants. A `depth` of 0 means "not found" and does
   * nothing.
   */
  close(depth: number): void {
    if (depth === 0) return;
    while (this.depth >= depth) {
      const { current } = this;
      if (current.traits & Trait.Scope) {
        this.clearPendingFormatting();
      } else if (current.traits & Trait.Formatting && this.depth > depth && this.foreignDepth === 0) {
        if (this.pendingFormatting.length < MAX_REOPENED_ELEMENTS) this.pendingFormatting.unshift(current);
      }
      this.pop();
    }
  }

  /** Removes the element at `depth` from the stack, and leaves its descendants open. */
  removeAt(depth: number): void {
    const inner = this.stack.slice(depth + 1, this.depth + 1);
    while (this.depth >= depth) this.pop();
    for (const element of inner) this.push(element);
  }

  /** Discards the pending formatting elements, which do not continue into a table cell. */
  clearPendingFormatting(): void {
    if (this.hasPendingFormatting) this.pendingFormatting = [];
  }

  /** Reopens the pending formatting elements, so that `<p><b>one<p>two` is bold in both paragraphs. */
  reopenFormatting(): void {
    if (!this.hasPendingFormatting) return;
    for (const element of this.pendingFormatting.splice(0)) this.open(element.copy());
  }

  /** Ends a formatting element. Blocks opened inside it stay open, as in `<b>one<p>two</b>three</p>`. */
  closeFormatting(tag: string): void {
    const pendingIndex = this.hasPendingFormatting
      ? this.pendingFormatting.findLastIndex((element) => element.tag === tag)
      : -1;
    if (pendingIndex >= 0) {
      this.pendingFormatting.splice(pendingIndex, 1);
      return;
    }
    const depth = tag === 'a' && this.openLinkCount === 0 ? 0 : this.findTagDepth(tag, Trait.Scope);
    if (depth === 0) return;
    if (depth === this.depth) {
      this.pop();
      return;
    }
    const formatting = this.stack[depth];
    const blocks = this.stack
      .slice(depth + 1, this.depth + 1)
      .filter((element) => element.traits & Trait.Special);
    if (blocks.length > MAX_REOPENED_ELEMENTS) return;
    this.close(depth);
    for (const block of blocks) {
      const inner = formatting.copy();
      inner.adoptChildren(block);
      block.append(inner);
      block.remove();
      this.open(block);
    }
  }
}

const isForeignRoot = (tag: string) => tag === 'svg' || tag === 'math';
/** Whether an element switches to SVG or MathML, or back to HTML inside them. */
const switchesNamespace = ({ tag, traits }: Element) =>
  (traits & Trait.Tracked) !== 0 && tag !== 'a' && tag !== 'p';
const ALLOWED_IN_TABLE = new Set(['script', 'style', 'template', 'form', 'input']);

function isAllowedInTable(node: Node): boolean {
  if (node.type === 'element') return (node.traits & Trait.TablePart) !== 0 || ALLOWED_IN_TABLE.has(node.tag);
  return node.type === 'comment' || node.isBlank();
}
