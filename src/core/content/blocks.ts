import { createList, retainHiddenClass } from '../hidden-classes.js';
import { Trait } from '../html/tags.js';
import type { Element, Text } from '../html/tree.js';
import { measureText } from './characters.js';
import { isDataRow, isMenu } from './compound-blocks.js';
import { Int32List } from './int32-list.js';
import type { PageLayout } from './layout.js';
import { LayoutBlock, LayoutBox, LayoutMedia, SPACE_NODE } from './layout.js';

/** Segments the content of `root` into blocks in one traversal. */
export function buildLayout(
  root: Element,
  isHidden: (element: Element) => boolean = () => false,
): PageLayout {
  return new BlockSegmenter(root, isHidden).segment(root);
}

const ElementFlag = { Link: 1, Bold: 2, Italic: 4, Control: 8, Atomic: 16, Row: 32, Menu: 64 } as const;

/**
 * `isMenu` scans each list before the traversal enters it, so the depth is limited to avoid quadratic time.
 */
const MAX_MENU_DEPTH = 40;

/** The traversal state of an open element. */
interface StackFrame {
  element: Element;
  /** `ElementFlag` bits, including those inherited from ancestors. */
  flags: number;
  link: Element | null;
  /** Whether the element's start and end terminate a block. */
  isBlockBoundary: boolean;
  /** The depth of the nearest frame that is a block boundary. */
  containerDepth: number;
  /** Created lazily, because most elements never need one. */
  box: LayoutBox | null;
  /** Whether the element has been checked with `isHidden` and added to its block's `inlines`. */
  isRecorded: boolean;
}

class BlockSegmenter {
  private readonly blocks: LayoutBlock[] = [];
  private readonly boxes: LayoutBox[] = [];
  private readonly media: LayoutMedia[] = [];
  private readonly hiddenInlines = new Set<Element>();
  private readonly words = new Int32List(4096);
  private readonly frames: StackFrame[] = [];
  private depth = 0;
  private block: LayoutBlock | null = null;
  private lastLink: Element | null = null;
  private afterLineBreak = false;
  private afterWhitespace = false;
  private afterImage = false;
  private readonly isHidden: (element: Element) => boolean;

  constructor(root: Element, isHidden: (element: Element) => boolean) {
    this.isHidden = isHidden;
    const box = new LayoutBox(0, root, null, 0);
    this.boxes.push(box);
    this.frames.push({
      element: root,
      flags: 0,
      link: null,
      isBlockBoundary: true,
      containerDepth: 0,
      box,
      isRecorded: true,
    });
    retainHiddenClass(this);
  }

  /** The traversal is inlined: `walk` would cost two calls per node on a hot path. */
  segment(root: Element): PageLayout {
    for (let parent = root, node = root.firstChild; ;) {
      if (node === null) {
        if (parent === root) return this.finishLayout();
        this.leaveElement(parent);
        node = parent.next;
        parent = parent.parent as Element;
      } else if (node.type === 'element') {
        const isEntered = this.enterElement(node);
        if (isEntered) parent = node;
        node = isEntered ? node.firstChild : node.next;
      } else {
        if (node.type === 'text') {
          if (node.isBlank()) this.afterWhitespace = true;
          else this.addText(node);
        }
        node = node.next;
      }
    }
  }

  /** Returns whether to visit the element's children. */
  private enterElement(node: Element): boolean {
    if (node.traits & Trait.Unrendered) return false;
    let flags = 0;
    switch (node.tag) {
      // The most frequent tags come first, to skip the comparisons below.
      case 'div':
      case 'span':
      case 'li':
      case 'p':
        break;
      case 'br':
        this.addLineBreak();
        return false;
      case 'hr':
        this.block = null;
        this.addMedia(node);
        return false;
      case 'img':
      case 'iframe':
      case 'video':
      case 'audio':
      case 'embed':
        this.addMedia(node);
        return false;
      case 'input':
      case 'select':
      case 'textarea':
        this.ensureContainerBox().controlCount++;
        return false;
      case 'svg':
      case 'canvas':
      case 'rt':
        return false;
      case 'a':
        if (node.hasAttribute('href')) flags = ElementFlag.Link;
        break;
      case 'b':
      case 'strong':
        flags = ElementFlag.Bold;
        break;
      case 'i':
      case 'em':
        flags = ElementFlag.Italic;
        break;
      case 'button':
        this.ensureContainerBox().controlCount++;
        flags = ElementFlag.Control;
        break;
      case 'label':
        flags = ElementFlag.Control;
        break;
      case 'pre':
      case 'math':
        flags = ElementFlag.Atomic;
        break;
      case 'tr':
        if (isDataRow(node)) flags = ElementFlag.Row;
        break;
      case 'ul':
      case 'nav':
        if (this.mayBeMenu() && isMenu(node)) flags = ElementFlag.Atomic | ElementFlag.Menu;
        break;
    }
    // Inside a menu only links matter, so items and wrappers get no stack frame.
    if (flags === 0 && this.frames[this.depth].flags & ElementFlag.Menu) return true;
    if (node.firstChild === null) {
      if (
        node.traits & Trait.Block &&
        !(this.frames[this.depth].flags & (ElementFlag.Atomic | ElementFlag.Row))
      )
        this.block = null;
      return false;
    }
    this.pushFrame(node, flags);
    return true;
  }

  private leaveElement(element: Element): void {
    const frame = this.frames[this.depth];
    if (element.traits & Trait.Block && !(frame.isBlockBoundary && frame.element === element))
      this.afterWhitespace = true;
    if (frame.element !== element) return;
    const { box, isBlockBoundary } = frame;
    this.depth--;
    if (isBlockBoundary) this.block = null;
    if (box !== null) this.closeBox(box);
  }

  private finishLayout(): PageLayout {
    this.closeBox(this.boxes[0]);
    const { blocks, boxes, media, hiddenInlines, isHidden, words } = this;
    return { blocks, boxes, media, hiddenInlines, isHidden, wordHashes: words.toArray() };
  }

  private mayBeMenu(): boolean {
    return this.depth < MAX_MENU_DEPTH && !(this.frames[this.depth].flags & ElementFlag.Atomic);
  }

  private pushFrame(element: Element, flags: number): void {
    const parent = this.frames[this.depth++];
    const isBlockBoundary =
      (element.traits & Trait.Block) !== 0 && !(parent.flags & (ElementFlag.Atomic | ElementFlag.Row));
    if (isBlockBoundary) this.block = null;
    this.frames[this.depth] = {
      element,
      flags: parent.flags | flags,
      link: flags === ElementFlag.Link ? element : parent.link,
      isBlockBoundary,
      containerDepth: isBlockBoundary ? this.depth : parent.containerDepth,
      box: null,
      isRecorded: false,
    };
  }

  private closeBox(box: LayoutBox): void {
    box.end = this.blocks.length;
    const { parent } = box;
    if (!parent) return;
    parent.length += box.length;
    parent.linkLength += box.linkLength;
    parent.linkCount += box.linkCount;
    parent.imageCount += box.imageCount;
    parent.controlCount += box.controlCount;
  }

  /** Returns the box of the nearest block-level element, creating it and its ancestors' boxes if needed. */
  private ensureContainerBox(): LayoutBox {
    const { frames } = this;
    const targetDepth = frames[this.depth].containerDepth;
    let depth = targetDepth;
    while (frames[depth].box === null) depth--;
    let box = frames[depth].box as LayoutBox;
    while (depth++ < targetDepth) {
      const frame = frames[depth];
      box = new LayoutBox(this.boxes.length, frame.element, box, this.blocks.length);
      if (box.hiddenBy === null && this.isHidden(frame.element)) box.hiddenBy = box;
      this.boxes.push(box);
      frame.box = box;
    }
    return box;
  }

  private addText(text: Text): void {
    const { containerDepth, flags, link } = this.frames[this.depth];
    let unrecordedDepth = this.depth + 1;
    while (
      !(flags & ElementFlag.Menu) &&
      unrecordedDepth - 1 > containerDepth &&
      !this.frames[unrecordedDepth - 1].isRecorded
    )
      unrecordedDepth--;
    if (this.isInHiddenInline(unrecordedDepth)) return;

    const block =
      this.block ?? new LayoutBlock(this.blocks.length, this.ensureContainerBox(), this.words.length, text);
    const length = measureText(text, block, this.words);
    if (block.length === 0) return;
    if (this.block && this.afterWhitespace) block.textNodes.push(SPACE_NODE);
    if (this.block) block.textNodes.push(text);
    else {
      this.block = block;
      this.blocks.push(block);
      this.lastLink = null;
      block.followsImage = this.afterImage;
      block.isMenu = (flags & ElementFlag.Menu) !== 0;
    }
    for (; unrecordedDepth <= this.depth; unrecordedDepth++) {
      this.frames[unrecordedDepth].isRecorded = true;
      const { element } = this.frames[unrecordedDepth];
      // Most blocks have at most one inline element, and `push` would allocate capacity for sixteen.
      if (block.inlines.length === 0) block.inlines = createList(element);
      else (block.inlines as Element[]).push(element);
    }
    this.afterLineBreak = this.afterWhitespace = this.afterImage = false;
    block.endsInLink = link !== null;
    block.box.length += length;
    if (flags & ElementFlag.Bold) block.boldLength += length;
    if (flags & ElementFlag.Italic) block.italicLength += length;
    if (flags & ElementFlag.Control) block.controlLength += length;
    if (!link) return;
    block.linkLength += length;
    block.box.linkLength += length;
    block.link ??= link;
    if (link !== this.lastLink) {
      block.linkCount++;
      block.box.linkCount++;
      this.lastLink = link;
    }
  }

  private isInHiddenInline(fromDepth: number): boolean {
    for (let depth = fromDepth; depth <= this.depth; depth++) {
      const { element } = this.frames[depth];
      if (!this.isHidden(element)) continue;
      this.hiddenInlines.add(element);
      return true;
    }
    return false;
  }

  /** Two consecutive line breaks end a block. */
  private addLineBreak(): void {
    if (!this.block) return;
    if (this.afterLineBreak && !(this.frames[this.depth].flags & ElementFlag.Atomic)) this.block = null;
    else {
      this.block.lineBreakCount++;
      this.afterWhitespace = true;
    }
    this.afterLineBreak = true;
  }

  private addMedia(element: Element): void {
    const box = this.ensureContainerBox();
    this.afterImage = element.tag !== 'hr';
    if (this.afterImage) box.imageCount++;
    const position = this.block ? this.block.index : this.blocks.length;
    this.media.push(
      new LayoutMedia(element, box, position, this.block !== null, this.frames[this.depth].link !== null),
    );
  }
}
