import { parseFragment } from '../../../core/html/parse.js';
import { getInnerHtml, getOuterHtml } from '../../../core/html/serialize.js';
import { Trait } from '../../../core/html/tags.js';
import type { Element } from '../../../core/html/tree.js';
import { Document, Text } from '../../../core/html/tree.js';
import { findClosest, getTextContent, getVisibleText } from '../../../core/html/walk.js';
import type { CssQuery } from '../../../core/query/css.js';
import { compileCss } from '../../../core/query/css.js';

/** As in `insertAdjacentHTML`: `before` and `after` are outside the element, `start` and `end` inside it. */
export type InsertPosition = 'before' | 'after' | 'start' | 'end';

/**
 * Filters reuse a few selectors on every page, but may also build them from page text, so the cache is
 * bounded.
 */
const MAX_CACHED_QUERIES = 500;
const queryCache = new Map<string, CssQuery>();

export function getCachedQuery(selector: string): CssQuery {
  let query = queryCache.get(selector);
  if (!query) {
    if (queryCache.size === MAX_CACHED_QUERIES) queryCache.clear();
    query = compileCss(selector);
    queryCache.set(selector, query);
  }
  return query;
}

const wrapElement = (node: Element | null | undefined) =>
  node && !(node instanceof Document) ? new DomElement(node) : undefined;

/** Query methods shared by pages and elements. Selectors are CSS. */
export class DomScope<Root extends Element = Element> {
  /** The underlying tree node, for operations that this class does not provide. */
  readonly node: Root;

  constructor(node: Root) {
    this.node = node;
  }

  /** Returns the first matching descendant. */
  select(selector: string): DomElement | undefined {
    return wrapElement(getCachedQuery(selector).first(this.node));
  }

  selectAll(selector: string): DomElement[] {
    return getCachedQuery(selector)
      .all(this.node)
      .map((node) => new DomElement(node));
  }

  /** Removes all matching descendants. */
  removeAll(selector: string): void {
    for (const node of getCachedQuery(selector).all(this.node)) node.remove();
  }
}

export class DomElement extends DomScope {
  /** The lowercase tag name. */
  get tag(): string {
    return this.node.tag;
  }

  get parent(): DomElement | undefined {
    return wrapElement(this.node.parent);
  }

  /**
   * The visible text on one line, or the source of a script or style. Assigned text is not parsed as HTML.
   */
  get text(): string {
    return this.node.traits & Trait.RawText ? getTextContent(this.node).trim() : getVisibleText(this.node);
  }

  set text(text: string) {
    this.#removeChildren();
    this.node.append(new Text(String(text)));
  }

  /** The inner HTML. */
  get html(): string {
    return getInnerHtml(this.node);
  }

  set html(html: string) {
    this.#removeChildren();
    this.insert('end', html);
  }

  get outerHtml(): string {
    return getOuterHtml(this.node);
  }

  attribute(name: string): string | undefined {
    return this.node.attribute(name.toLowerCase());
  }

  setAttribute(name: string, value: string): void {
    if (!/^[^\s"'<>/=]+$/.test(name)) throw new Error(`"${name}" is not a valid attribute name`);
    this.node.attributes.set(name.toLowerCase(), String(value));
  }

  removeAttribute(name: string): void {
    this.node.attributes.delete(name.toLowerCase());
  }

  matches(selector: string): boolean {
    return getCachedQuery(selector).matches(this.node);
  }

  /** Returns this element or its nearest ancestor that matches `selector`. */
  closest(selector: string): DomElement | undefined {
    return wrapElement(findClosest(this.node, getCachedQuery(selector).matches));
  }

  /** Inserts HTML at `position`, or moves an existing element there. */
  insert(position: InsertPosition, content: string | DomElement): void {
    const { node } = this;
    if (typeof content !== 'string' && findClosest(node, (ancestor) => ancestor === content.node))
      throw new Error('An element cannot be moved into itself');
    const parent = position === 'start' || position === 'end' ? node : node.parent;
    const next = { before: node, after: node.next, start: node.firstChild, end: null }[position];
    if (next === undefined)
      throw new Error(`"${position}" is not a valid position: use before, after, start or end`);
    const isTable = parent && parent.traits & Trait.TableStructure;
    const nodes =
      typeof content !== 'string'
        ? [content.node]
        : isTable
          ? parseTableFragment(content, parent)
          : parseFragment(content);
    for (const added of nodes) parent?.insert(added, next);
  }

  replaceWith(content: string | DomElement): void {
    if (typeof content !== 'string' && content.node === this.node) return;
    this.insert('before', content);
    this.remove();
  }

  /** Replaces the element with its children. */
  unwrap(): void {
    this.node.unwrap();
  }

  remove(): void {
    this.node.remove();
  }

  #removeChildren(): void {
    while (this.node.firstChild) this.node.firstChild.remove();
  }
}

/** The HTML parser accepts rows and cells only inside a table. */
function parseTableFragment(html: string, { tag }: Element) {
  const [table] = parseFragment(`<table>${tag === 'table' ? '' : `<${tag}>`}${html}`).slice(-1) as Element[];
  return (tag === 'table' ? table : (getCachedQuery(tag).first(table) as Element)).children;
}
