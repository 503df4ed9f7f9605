import { decodeHTML } from 'entities/decode';
import { retainHiddenClass } from '../hidden-classes.js';
import { AttributeTable, decodeAttributeValue, getNameBit } from './attributes.js';
import { charCodeAt, hasSubstring } from './characters.js';
import { type BufferRange, loadTextRange, SourceText } from './source.js';
import type { TagInfo } from './tags.js';
import { getTagByName } from './tags.js';

export type Node = Element | Text | Comment;

/**
 * Nodes are linked to their parent and siblings, so that each edit and each traversal step takes constant
 * time.
 */
abstract class LinkedNode {
  // Each subclass initialises these fields itself, because a shared constructor would be much slower.
  abstract parent: Element | null;
  abstract previous: Node | null;
  abstract next: Node | null;

  /** Removes this node and its descendants from the tree. */
  remove(): void {
    const { parent, previous, next } = this;
    if (!parent) return;
    if (previous) previous.next = next;
    else parent.firstChild = next;
    if (next) next.previous = previous;
    else parent.lastChild = previous;
    this.parent = this.previous = this.next = null;
  }

  /** Moves `node` to just before this one. */
  before(this: Node, node: Node): void {
    this.parent?.insert(node, this);
  }

  /** Moves `node` to just after this one. */
  after(node: Node): void {
    this.parent?.insert(node, this.next);
  }

  replaceWith(this: Node, node: Node): void {
    if (node === this) return;
    this.before(node);
    this.remove();
  }
}

const NO_ATTRIBUTES = new AttributeTable(new SourceText(''));

export class Element extends LinkedNode {
  declare readonly type: 'element';
  parent: Element | null = null;
  previous: Node | null = null;
  next: Node | null = null;
  /** The lower-case name, with no namespace. */
  readonly tag: string;
  /** `Trait` bit flags. */
  readonly traits: number;
  firstChild: Node | null = null;
  lastChild: Node | null = null;
  private readonly attributeTable: AttributeTable;
  private readonly attributesStart: number;
  private readonly attributesEnd: number;
  private readonly nameMask: number;
  /** The index of the `class` attribute in `attributeTable`, or -1. */
  private readonly classIndex: number;
  /** Replaces the range of `attributeTable` once the attributes have been listed or edited. */
  private attributeMap: Map<string, string> | null = null;

  /** For the parser; other code calls `createElement`. */
  constructor(
    tag: TagInfo,
    attributeTable = NO_ATTRIBUTES,
    attributesStart = 0,
    attributesEnd = 0,
    nameMask = 0,
    classIndex = -1,
  ) {
    super();
    this.tag = tag.name;
    this.traits = tag.traits;
    this.attributeTable = attributeTable;
    this.attributesStart = attributesStart;
    this.attributesEnd = attributesEnd;
    this.nameMask = nameMask;
    this.classIndex = classIndex;
  }

  /** The decoded value of the attribute with this lower-case name. */
  attribute(name: string): string | undefined {
    const value = this.rawAttribute(name);
    return value === undefined || this.attributeMap ? value : decodeAttributeValue(value);
  }

  /**
   * Like `attribute`, but character references may be left undecoded. For values that are names, which
   * contain none.
   */
  rawAttribute(name: string): string | undefined {
    if (this.attributeMap !== null) return this.attributeMap.get(name);
    const index = this.findAttributeIndex(name);
    return index < 0 ? undefined : this.attributeTable.getRawValue(index);
  }

  /** Like `rawAttribute`, as a range of `sourceBuffer`, for loops over the characters. */
  getAttributeRange(name: string): BufferRange | undefined {
    if (this.attributeMap === null) {
      const index = this.findAttributeIndex(name);
      return index < 0 ? undefined : this.attributeTable.getValueRange(index);
    }
    const value = this.attributeMap.get(name);
    return value === undefined ? undefined : loadTextRange(value);
  }

  /** The raw `class` attribute, or an empty string. */
  get className(): string {
    return this.rawAttribute('class') ?? '';
  }

  /**
   * Returns false only if the element has none of the attributes in `nameMask` (see `computeNameMask`), which
   * avoids a lookup for each.
   */
  mayHaveAttributes(nameMask: number): boolean {
    return this.attributeMap !== null || (this.nameMask & nameMask) !== 0;
  }

  hasAttribute(name: string): boolean {
    return this.attributeMap === null ? this.findAttributeIndex(name) >= 0 : this.attributeMap.has(name);
  }

  private findAttributeIndex(name: string): number {
    if (name === 'class') return this.classIndex;
    return this.nameMask & getNameBit(name)
      ? this.attributeTable.findIndex(name, this.attributesStart, this.attributesEnd)
      : -1;
  }

  hasAttributes(): boolean {
    return this.attributeMap === null
      ? this.attributesStart < this.attributesEnd
      : this.attributeMap.size > 0;
  }

  /** Every attribute, in source order. Changing the map changes the element. */
  get attributes(): Map<string, string> {
    this.attributeMap ??= this.attributeTable.toMap(this.attributesStart, this.attributesEnd);
    return this.attributeMap;
  }

  /** A snapshot that is safe to iterate while editing. Hot paths follow `firstChild` and `next` instead. */
  get children(): Node[] {
    const children: Node[] = [];
    for (let child = this.firstChild; child; child = child.next) children.push(child);
    return children;
  }

  /** Moves `node` to the end of this element. */
  append(node: Node): void {
    this.insert(node, null);
  }

  /** A faster `append`, for a `node` that has no parent or siblings. */
  appendDetached(node: Node): void {
    const previous = this.lastChild;
    node.parent = this;
    node.previous = previous;
    if (previous === null) this.firstChild = node;
    else previous.next = node;
    this.lastChild = node;
  }

  /** Moves `node` into this element, before its child `next`, or to the end if `next` is `null`. */
  insert(node: Node, next: Node | null): void {
    if (node === next) return;
    if (node.parent) node.remove();
    const previous = next ? next.previous : this.lastChild;
    node.parent = this;
    node.previous = previous;
    node.next = next;
    if (previous) previous.next = node;
    else this.firstChild = node;
    if (next) next.previous = node;
    else this.lastChild = node;
  }

  /** Moves all of `other`'s children to the end of this element. */
  adoptChildren(other: Element): void {
    for (const child of other.children) this.append(child);
  }

  /** Replaces this element with its children. */
  unwrap(): void {
    for (const child of this.children) this.before(child);
    this.remove();
  }

  /** A copy without children. */
  copy(): Element {
    const copy = new Element(
      { name: this.tag, traits: this.traits },
      this.attributeTable,
      this.attributesStart,
      this.attributesEnd,
      this.nameMask,
      this.classIndex,
    );
    if (this.attributeMap) copy.attributeMap = new Map(this.attributeMap);
    return copy;
  }
}

export class Text extends LinkedNode {
  declare readonly type: 'text';
  parent: Element | null = null;
  previous: Node | null = null;
  next: Node | null = null;
  private source: SourceText;
  private start: number;
  private end: number;
  private isEncoded: boolean;
  /** The result of `isBlank` if already known. The parser supplies it for most text nodes. */
  private knownBlank: boolean | undefined;

  /** `new Text(text)` holds literal text. The parser passes a range of the page, to be decoded on demand. */
  constructor(source: string | SourceText, start = 0, end?: number, isEncoded = false, knownBlank?: boolean) {
    super();
    this.source = typeof source === 'string' ? new SourceText(source) : source;
    this.start = start;
    this.end = end ?? this.source.text.length;
    this.isEncoded = isEncoded;
    this.knownBlank = knownBlank;
  }

  /** An upper bound on `text.length` that is available without decoding the text. */
  get maxLength(): number {
    return this.end - this.start;
  }

  get text(): string {
    this.decode();
    return this.source.slice(this.start, this.end);
  }

  set text(text: string) {
    this.source = new SourceText(text);
    this.start = 0;
    this.end = text.length;
    this.isEncoded = false;
    this.knownBlank = undefined;
  }

  /** Decodes character references and normalises line endings, unless already done. */
  private decode(): void {
    if (!this.isEncoded) return;
    const rawText = this.source.slice(this.start, this.end);
    this.text = decodeHTML(hasSubstring(rawText, '\r') ? rawText.replace(/\r\n?/g, '\n') : rawText);
  }

  /** Returns the text as a range of `sourceBuffer`, for loops over its characters. */
  getRange(): BufferRange {
    this.decode();
    return this.source.getRange(this.start, this.end);
  }

  /**
   * Whether the text is only ASCII whitespace. That is true of two thirds of text nodes, so no string is
   * allocated.
   */
  isBlank(): boolean {
    if (this.knownBlank !== undefined) return this.knownBlank;
    const { text } = this.source;
    for (let index = this.start; index < this.end; index++) if (charCodeAt(text, index) > 0x20) return false;
    return true;
  }

  copy(): Text {
    return new Text(this.source, this.start, this.end, this.isEncoded);
  }
}

export class Comment extends LinkedNode {
  declare readonly type: 'comment';
  parent: Element | null = null;
  previous: Node | null = null;
  next: Node | null = null;
  text: string;

  constructor(text: string) {
    super();
    this.text = text;
    retainHiddenClass(this);
  }

  copy(): Comment {
    return new Comment(this.text);
  }
}

// On the prototype, `type` uses no memory per node, and V8 infers it from the hidden class.
Object.assign(Element.prototype, { type: 'element' });
Object.assign(Text.prototype, { type: 'text' });
Object.assign(Comment.prototype, { type: 'comment' });

const DOCUMENT_TAG = '#document';

/**
 * The root of a page and the parent of `<html>`. `html`, `head` and `body` are looked up on each access, and
 * recreated if an edit removed them.
 */
export class Document extends Element {
  constructor() {
    super({ name: DOCUMENT_TAG, traits: 0 });
  }

  get html(): Element {
    return getOrCreateChild(this, 'html');
  }

  get head(): Element {
    return getOrCreateChild(this.html, 'head');
  }

  get body(): Element {
    return getOrCreateChild(this.html, 'body');
  }

  override copy(): Document {
    return new Document();
  }
}

function getOrCreateChild(parent: Element, tag: string): Element {
  for (let child = parent.firstChild; child; child = child.next) {
    if (child.type === 'element' && child.tag === tag) return child;
  }
  const created = createElement(tag);
  parent.insert(created, tag === 'head' ? parent.firstChild : null);
  return created;
}

/** Creates an element. Strings in `children` become literal text nodes. */
export function createElement(
  tag: string,
  attributes: Readonly<Record<string, string>> = {},
  children: readonly (Node | string)[] = [],
): Element {
  const element = new Element(getTagByName(tag.toLowerCase()));
  for (const [name, value] of Object.entries(attributes)) element.attributes.set(name.toLowerCase(), value);
  for (const child of children) element.append(typeof child === 'string' ? new Text(child) : child);
  return element;
}
