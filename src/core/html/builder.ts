import { MAX_TREE_DEPTH, OpenElementStack } from './open-elements.js';
import type { TagInfo } from './tags.js';
import { Trait } from './tags.js';
import type { Comment, Element, Text } from './tree.js';
import { createElement, Document } from './tree.js';

/**
 * The HTML standard's tree construction, reduced to the rules that determine which element contains each text
 * node. Unlike in a browser, the content of `<noscript>` and `<template>` is parsed as ordinary children.
 */
export class TreeBuilder {
  readonly document = new Document();
  private readonly html = this.document.html;
  private readonly head = this.document.head;
  private readonly body = this.document.body;
  private readonly openElements = new OpenElementStack(this.html);

  constructor() {
    this.openElements.push(this.head);
  }

  get inForeign(): boolean {
    return this.openElements.inForeign;
  }

  addText(text: Text): void {
    const { openElements } = this;
    if (openElements.current === this.head) {
      if (text.isBlank()) return;
      this.startBody();
    }
    if (
      openElements.hasPendingFormatting &&
      !(openElements.current.traits & Trait.RawText) &&
      !text.isBlank()
    )
      openElements.reopenFormatting();
    openElements.insert(text);
  }

  addComment(comment: Comment): void {
    this.openElements.insert(comment);
  }

  handleStartTag(element: Element, isSelfClosing: boolean): void {
    const { openElements } = this;
    const { tag, traits } = element;
    if (openElements.inForeign) {
      if (!(traits & Trait.ExitsForeign)) {
        this.insertElement(element, isSelfClosing);
        return;
      }
      while (openElements.inForeign) openElements.pop();
    }
    if (tag === 'html' || tag === 'head' || tag === 'body') {
      this.handleStructuralTag(element);
      return;
    }
    if (openElements.current === this.head && !(traits & Trait.Metadata)) this.startBody();

    if (traits & Trait.TablePart) {
      if (!this.prepareTablePart(tag)) return;
    } else if (traits & Trait.ClosesParagraph) {
      if (!this.prepareBlock(element)) return;
    } else if (!(traits & Trait.Metadata)) {
      this.prepareInline(tag);
    } else if (tag === 'base' && !openElements.findTagDepth('template', 0)) {
      // It applies wherever it stands. In the head it is found without a search of the whole page.
      this.head.append(element);
      return;
    }
    const isChildless =
      (traits & Trait.Void) !== 0 ||
      (isSelfClosing && (tag === 'svg' || tag === 'math')) ||
      (tag === 'form' && (openElements.current.traits & Trait.TableStructure) !== 0);
    this.insertElement(element, isChildless);
  }

  handleEndTag({ name: tag, traits }: TagInfo): void {
    const { openElements } = this;
    // These end tags are ignored: later content, including a second document, continues in the current
    // element.
    if (tag === 'html' || tag === 'head' || tag === 'body') return;
    if (openElements.current.tag === tag && !openElements.hasPendingFormatting) openElements.pop();
    else this.handleOtherEndTag(tag, traits);
  }

  private handleOtherEndTag(tag: string, traits: number): void {
    const { openElements } = this;
    if (traits & Trait.Formatting) openElements.closeFormatting(tag);
    else if (traits & Trait.Heading) openElements.close(this.findHeadingDepth());
    else if (tag === 'table' || traits & Trait.TablePart) openElements.close(this.findTablePartDepth(tag));
    else if (tag === 'noscript' || tag === 'template') openElements.close(openElements.findTagDepth(tag, 0));
    else if (tag === 'li') openElements.close(this.findListItemDepth());
    else if (tag === 'p') this.endParagraph();
    else if (tag === 'form') this.endForm();
    else if (tag === 'br') this.handleStartTag(createElement('br'), false);
    else
      openElements.close(
        openElements.findTagDepth(tag, traits & Trait.Special ? Trait.Scope : Trait.Special),
      );
  }

  private insertElement(element: Element, isChildless: boolean): void {
    if (isChildless) this.openElements.insert(element);
    else this.openElements.open(element);
  }

  private startBody(): void {
    this.openElements.close(1);
    this.openElements.push(this.body);
  }

  /**
   * Handles `<html>`, `<head>` and `<body>`. A page has one of each, so a repeated tag only adds attributes
   * that are not yet set.
   */
  private handleStructuralTag(element: Element): void {
    if (element.tag === 'head') return;
    if (element.tag === 'body' && this.openElements.getElement(1) === this.head) {
      if (this.openElements.findTagDepth('template', 0)) return;
      this.startBody();
    }
    const { attributes } = element.tag === 'html' ? this.html : this.body;
    for (const [name, value] of element.attributes) if (!attributes.has(name)) attributes.set(name, value);
  }

  /**
   * Closes the elements that a block's start tag implicitly ends. Returns false if the tag must be ignored.
   */
  private prepareBlock({ tag, traits }: Element): boolean {
    const { openElements } = this;
    if (tag === 'form' && openElements.findTagDepth('form', 0)) return false;
    if (tag === 'li') this.closeListItem('li', 'li');
    else if (tag === 'dd' || tag === 'dt') this.closeListItem('dd', 'dt');
    else if (tag === 'table' && openElements.current.traits & Trait.TableStructure)
      openElements.close(this.findTablePartDepth(tag));
    openElements.close(openElements.paragraphDepth);
    if (tag === 'table') this.reserveTableDepth();
    if (traits & openElements.current.traits & Trait.Heading) openElements.pop();
    return true;
  }

  /**
   * `MAX_TREE_DEPTH` must not separate a table from its cells, so a table that would exceed it is inserted at a
   * lower depth.
   */
  private reserveTableDepth(): void {
    const { openElements } = this;
    while (
      openElements.depth + TABLE_NESTING_LEVELS > MAX_TREE_DEPTH ||
      openElements.current.traits & Trait.TableStructure
    )
      openElements.pop();
  }

  private prepareInline(tag: string): void {
    const { openElements } = this;
    if (tag === 'a' || tag === 'nobr') openElements.closeFormatting(tag);
    else if (tag === 'button' || tag === 'select')
      openElements.close(openElements.findTagDepth(tag, Trait.Scope));
    else if (tag === 'option' || tag === 'optgroup') {
      if (openElements.current.tag === 'option') openElements.pop();
      if (tag === 'optgroup' && openElements.current.tag === 'optgroup') openElements.pop();
    } else if (tag === 'rt' || tag === 'rp' || tag === 'rb') {
      if (RUBY_PARTS.has(openElements.current.tag)) openElements.pop();
    }
    openElements.reopenFormatting();
  }

  /** Closes or creates the sections and rows around a table part. Returns false outside a table. */
  private prepareTablePart(tag: string): boolean {
    const { openElements } = this;
    const tableDepth = this.findTablePartDepth('table');
    if (tableDepth === 0) return false;
    let parents = NO_PARENTS;
    if (tag === 'td' || tag === 'th') parents = CELL_PARENTS;
    else if (tag === 'tr') parents = ROW_PARENTS;
    else if (tag === 'col') parents = COLUMN_PARENTS;

    let matchedCount = 0;
    while (
      matchedCount < parents.length &&
      tableDepth + matchedCount < openElements.depth &&
      parents[matchedCount].includes(openElements.getElement(tableDepth + matchedCount + 1).tag)
    )
      matchedCount++;
    openElements.close(tableDepth + matchedCount + 1);
    for (; matchedCount < parents.length; matchedCount++)
      openElements.open(createElement(parents[matchedCount][0]));
    openElements.clearPendingFormatting();
    return true;
  }

  private closeListItem(tag: string, alternative: string): void {
    const { openElements } = this;
    const depth = openElements.findDepth(isListItemBoundary);
    if (openElements.getElement(depth).tag === tag || openElements.getElement(depth).tag === alternative)
      openElements.close(depth);
  }

  private endParagraph(): void {
    const depth = this.openElements.paragraphDepth;
    if (depth) this.openElements.close(depth);
    else if (this.openElements.current !== this.head) this.openElements.insert(createElement('p'));
  }

  /** `</form>` closes no element inside the form; pages often misplace it. */
  private endForm(): void {
    const { openElements } = this;
    const depth = openElements.findTagDepth('form', Trait.Scope);
    if (depth === 0) return;
    while (openElements.current.tag === 'p' || openElements.current.tag === 'li') openElements.pop();
    openElements.removeAt(depth);
  }

  private findHeadingDepth(): number {
    const depth = this.openElements.findDepth(
      (element) => (element.traits & (Trait.Heading | Trait.Scope)) !== 0,
    );
    return this.openElements.getElement(depth).traits & Trait.Heading ? depth : 0;
  }

  private findListItemDepth(): number {
    const depth = this.openElements.findDepth(
      ({ tag, traits }) => tag === 'li' || tag === 'ul' || tag === 'ol' || (traits & Trait.Scope) !== 0,
    );
    return this.openElements.getElement(depth).tag === 'li' ? depth : 0;
  }

  private findTablePartDepth(partName: string): number {
    const depth = this.openElements.findDepth(
      ({ tag }) => tag === partName || tag === 'table' || tag === 'template' || tag === 'noscript',
    );
    return this.openElements.getElement(depth).tag === partName ? depth : 0;
  }
}

/** A table, its section, row and cell. */
const TABLE_NESTING_LEVELS = 4;
const RUBY_PARTS = new Set(['rb', 'rp', 'rt']);
const isListItemBoundary = ({ tag, traits }: Element) =>
  (traits & Trait.Special) !== 0 && tag !== 'div' && tag !== 'p' && tag !== 'address';

/**
 * The required ancestors between a table and each table part, outermost first. The first name at each level
 * is the implied element.
 */
const NO_PARENTS: readonly string[][] = [];
const ROW_PARENTS = [['tbody', 'thead', 'tfoot']];
const CELL_PARENTS = [...ROW_PARENTS, ['tr']];
const COLUMN_PARENTS = [['colgroup']];
