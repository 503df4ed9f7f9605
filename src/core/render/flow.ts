import { retainHiddenClass } from '../hidden-classes.js';
import { charCodeAt } from '../html/characters.js';
import { collapseWhitespace } from '../html/walk.js';
import type { Block, Inline, InlineSpan, InlineStyle, ListBlock, ListItem } from './content.js';
import { appendInline } from './inlines.js';
import { normalizeText } from './normalize.js';
import { areSeparateItems, areSeparateLinks } from './word-boundaries.js';

/** A style or link that is open in the source. Its span is created only when it receives content. */
export type InlineMark = { type: InlineStyle } | { type: 'link'; url: string; spanCount: number };

/** The separator that is pending before the next inline of a paragraph. */
const Separator = { None: 0, ElementBoundary: 1, LinkBoundary: 2, Space: 3, LineBreak: 4 } as const;

/**
 * A link that wraps a card is repeated in each of its paragraphs. The limit stops an unclosed link from
 * repeating further.
 */
const MAX_SPANS_PER_LINK = 8;

/** Builds a sequence of blocks, grouping inline content into paragraphs as a browser does. */
export class FlowBuilder {
  private readonly blocks: Block[] = [];
  private readonly marks: InlineMark[];
  /** The content of the current paragraph, then that of each span open in it. */
  private readonly contentStack: Inline[][] = [];
  private pendingSeparator: number = Separator.None;
  private lastText = '';
  /** The `href` of the link that has just ended. Cleared when any content follows. */
  private lastHref: string | undefined = undefined;
  private pendingDropCap = '';
  private orphanList: ListBlock | undefined = undefined;

  /** A nested flow inherits the marks of `parent`, as when a link contains a heading. */
  constructor(parent?: FlowBuilder) {
    this.marks = parent ? parent.marks : [];
    retainHiddenClass(this);
  }

  addText(raw: string): void {
    this.addWords(normalizeText(raw));
  }

  /** Adds `text`, which is normalized except for whitespace at its ends and, with `hasIrregularSpace`, inside. */
  addWords(text: string, hasIrregularSpace = false): void {
    const { length } = text;
    let start = 0;
    let end = length;
    while (start < end && charCodeAt(text, start) <= 0x20) start++;
    while (start < end && charCodeAt(text, end - 1) <= 0x20) end--;
    if (start > 0) this.addSpace();
    if (start === end) return;
    let words = String.prototype.substring.call(text, start, end);
    if (hasIrregularSpace) words = collapseWhitespace(words);
    if (this.pendingDropCap) words = this.prependDropCap(words, start > 0);
    if (this.pendingSeparator === Separator.ElementBoundary && areSeparateItems(this.lastText, words))
      this.addSpace();
    else if (this.pendingSeparator === Separator.LinkBoundary && areSeparateLinks(this.lastText, words))
      this.addSpace();
    appendInline(this.prepareInsertion(), words);
    this.lastText = words;
    if (end < length) this.pendingSeparator = Separator.Space;
  }

  /** Stores `letter` to prepend to the next text, even if that starts a new paragraph. */
  addDropCap(letter: string): void {
    this.pendingDropCap += letter;
  }

  addInline(inline: Inline): void {
    if (this.pendingSeparator === Separator.LinkBoundary) this.addSpace();
    appendInline(this.prepareInsertion(), inline);
    this.lastText = '';
  }

  addSpace(): void {
    if (this.pendingSeparator < Separator.Space) this.pendingSeparator = Separator.Space;
  }

  /** Records that two elements are adjacent here, and may be separate items. */
  addBoundary(): void {
    if (this.pendingSeparator < Separator.ElementBoundary) this.pendingSeparator = Separator.ElementBoundary;
  }

  startLink(href: string): void {
    if (
      this.lastHref !== undefined &&
      this.lastHref !== href &&
      this.pendingSeparator < Separator.LinkBoundary
    )
      this.pendingSeparator = Separator.LinkBoundary;
  }

  endLink(href: string): void {
    if (this.pendingSeparator === Separator.None) this.lastHref = href;
  }

  /** Two consecutive line breaks end the paragraph. */
  addLineBreak(): void {
    if (this.pendingSeparator === Separator.LineBreak) this.endParagraph();
    else this.pendingSeparator = Separator.LineBreak;
  }

  endParagraph(): void {
    // Unlike assigning the length, this keeps the array's capacity.
    while (this.contentStack.length > 0) this.contentStack.pop();
  }

  addBlock(block: Block): void {
    this.endParagraph();
    if (block.type === 'rule' && (this.blocks.at(-1)?.type ?? 'rule') === 'rule') return;
    this.blocks.push(block);
  }

  /** Adds an `item` that has no parent list. Consecutive ones form one list. */
  addOrphanItem(item: ListItem): void {
    if (!this.orphanList || this.blocks.at(-1) !== this.orphanList) {
      this.orphanList = { type: 'list', items: [] };
      this.addBlock(this.orphanList);
    }
    this.orphanList.items.push(item);
  }

  /** Returns false, without opening `mark`, inside a mark of the same type. */
  openMark(mark: InlineMark): boolean {
    for (const { type } of this.marks) if (type === mark.type) return false;
    if (
      this.pendingSeparator === Separator.ElementBoundary &&
      (mark.type === 'superscript' || mark.type === 'subscript')
    )
      this.pendingSeparator = Separator.None;
    this.marks.push(mark);
    return true;
  }

  closeMark(): void {
    if (this.contentStack.length > this.marks.length) this.contentStack.pop();
    this.marks.pop();
  }

  finish(): Block[] {
    if (this.pendingDropCap) appendInline(this.prepareInsertion(), this.pendingDropCap);
    if (this.blocks.at(-1)?.type === 'rule') this.blocks.pop();
    return this.blocks;
  }

  /** Whitespace after a drop cap is only source formatting, unless the letter can be a word by itself. */
  private prependDropCap(words: string, followsSpace: boolean): string {
    const { pendingDropCap } = this;
    this.pendingDropCap = '';
    return pendingDropCap + (followsSpace && !/[B-DF-HJ-NP-TX]$/.test(pendingDropCap) ? ' ' : '') + words;
  }

  /**
   * Writes the pending separator outside any pending marks, opens their spans, and returns the array to
   * append to.
   */
  private prepareInsertion(): Inline[] {
    const { contentStack, marks, pendingSeparator } = this;
    this.pendingSeparator = Separator.None;
    this.lastHref = undefined;
    if (contentStack.length === 0) {
      const content: Inline[] = [];
      this.blocks.push({ type: 'paragraph', content });
      contentStack.push(content);
    } else if (pendingSeparator >= Separator.Space)
      appendInline(
        contentStack[contentStack.length - 1],
        pendingSeparator === Separator.LineBreak ? { type: 'break' } : ' ',
      );
    while (contentStack.length <= marks.length)
      contentStack.push(openSpan(contentStack[contentStack.length - 1], marks[contentStack.length - 1]));
    return contentStack[contentStack.length - 1];
  }
}

/** Editors split one span into many, so an adjacent span of the same type and URL is reused. */
function openSpan(parent: Inline[], mark: InlineMark): Inline[] {
  const last = parent.at(-1);
  if (typeof last === 'object' && last.type === mark.type && getLinkUrl(last) === getLinkUrl(mark))
    return last.content;
  if (mark.type === 'link' && mark.spanCount++ >= MAX_SPANS_PER_LINK) return parent;
  const content: Inline[] = [];
  parent.push(mark.type === 'link' ? { type: 'link', url: mark.url, content } : { type: mark.type, content });
  return content;
}

function getLinkUrl(span: InlineSpan | InlineMark): string | undefined {
  return span.type === 'link' ? span.url : undefined;
}
