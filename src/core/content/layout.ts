import { createList } from '../hidden-classes.js';
import { type Element, Text } from '../html/tree.js';
import { normalizeWhitespace } from '../html/walk.js';

/** A page as a sequence of text blocks and a tree of the boxes that contain them. */
export interface PageLayout {
  /** In document order. */
  readonly blocks: readonly LayoutBlock[];
  /** In document order, so a parent comes before its children. The first is the root. */
  readonly boxes: readonly LayoutBox[];
  readonly media: readonly LayoutMedia[];
  /** Hidden inline elements, whose text is in no block. */
  readonly hiddenInlines: ReadonlySet<Element>;
  /** The visibility predicate. Elements inside a menu are checked only if the menu is kept. */
  readonly isHidden: (element: Element) => boolean;
  /** The hashes of the blocks' leading words; see `LayoutBlock.firstWord`. */
  readonly wordHashes: Int32Array;
}

/** An element that contains blocks or media, with totals over its descendants. */
export class LayoutBox {
  readonly index: number;
  readonly element: Element;
  readonly parent: LayoutBox | null;
  readonly depth: number;
  /** The outermost hidden box among this box and its ancestors, or `null` if it is visible. */
  hiddenBy: LayoutBox | null;
  /** Its blocks are `blocks[first]` up to, but not including, `blocks[end]`. */
  readonly first: number;
  end: number;
  length = 0;
  linkLength = 0;
  linkCount = 0;
  imageCount = 0;
  /** The number of buttons and form fields. */
  controlCount = 0;

  constructor(index: number, element: Element, parent: LayoutBox | null, first: number) {
    this.index = index;
    this.element = element;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.hiddenBy = parent ? parent.hiddenBy : null;
    this.first = this.end = first;
  }

  containsBlock(blockIndex: number): boolean {
    return this.first <= blockIndex && blockIndex < this.end;
  }
}

/** Finds the smallest of `box` and its ancestors that contains the block at `blockIndex`. */
export function findCommonAncestor(box: LayoutBox, blockIndex: number): LayoutBox {
  let ancestor = box;
  while (ancestor.parent && !ancestor.containsBlock(blockIndex)) ancestor = ancestor.parent;
  return ancestor;
}

/** Represents a line break or white space between two of a block's text nodes. */
export const SPACE_NODE = new Text(' ');

const NO_INLINES: readonly Element[] = [];

/** A sequence of inline content: a paragraph, heading, menu item, entire code block or table row. */
export class LayoutBlock {
  readonly index: number;
  /** The box of the nearest block-level ancestor. */
  readonly box: LayoutBox;
  /** The text nodes, with `SPACE_NODE` where white space separates them. */
  readonly textNodes: Text[];
  /** The inline elements inside `box` that contain the text, in document order. */
  inlines: readonly Element[] = NO_INLINES;
  /** The first link that contains any of the text. */
  link: Element | null = null;
  /** The number of non-whitespace characters, weighted to be comparable across scripts. */
  length = 0;
  linkLength = 0;
  boldLength = 0;
  italicLength = 0;
  /** The length of the text in buttons and labels. */
  controlLength = 0;
  linkCount = 0;
  /** Whether the block is an entire list of short links. */
  isMenu = false;
  endsInLink = false;
  /** Whether an image directly precedes the block, as it does a caption or a teaser. */
  followsImage = false;
  lineBreakCount = 0;
  wordCount = 0;
  capitalizedWordCount = 0;
  digitCount = 0;
  commaCount = 0;
  /** The number of sentence-ending punctuation marks. */
  sentenceEndCount = 0;
  currencySignCount = 0;
  /** The number of characters that are not letters, digits or ordinary punctuation. */
  symbolCount = 0;
  lastCharacter = 0;
  /** A hash of all the words. Blocks with the same text have the same fingerprint. */
  fingerprint = 0;
  /** The leading words are `layout.wordHashes[firstWord]` up to `layout.wordHashes[endWord]`. */
  readonly firstWord: number;
  endWord: number;
  private cachedText: string | null = null;

  constructor(index: number, box: LayoutBox, firstWord: number, firstNode: Text) {
    this.index = index;
    this.box = box;
    this.textNodes = createList(firstNode);
    this.firstWord = this.endWord = firstWord;
  }

  /**
   * The text with normalized white space. Computed lazily, so filter by `length` before reading it for every
   * block.
   */
  get text(): string {
    if (this.cachedText === null) {
      let text = '';
      for (const node of this.textNodes) text += node.text;
      this.cachedText = normalizeWhitespace(text);
    }
    return this.cachedText;
  }
}

/** An image, video, frame or horizontal rule: content without text. */
export class LayoutMedia {
  readonly element: Element;
  readonly box: LayoutBox;
  /** The index of the containing block, or else of the next block. May equal the number of blocks. */
  readonly position: number;
  /** Whether it follows text of the same block. */
  readonly inline: boolean;
  readonly inLink: boolean;

  constructor(element: Element, box: LayoutBox, position: number, inline: boolean, inLink: boolean) {
    this.element = element;
    this.box = box;
    this.position = position;
    this.inline = inline;
    this.inLink = inLink;
  }
}
