import { createList, retainHiddenClass } from '../hidden-classes.js';
import { computeNameMask } from '../html/attributes.js';
import { Trait } from '../html/tags.js';
import type { Document, Element, Node } from '../html/tree.js';
import { getTextContent, normalizeWhitespace } from '../html/walk.js';
import type { SchemaEntity } from './entity.js';
import { findMainEntity, withMainEntities } from './entity.js';
import { readJsonLd } from './json-ld.js';
import { ItemElement, readMicrodata } from './microdata.js';

/** One name of a `<meta>` tag: its `name`, `property`, `itemprop` or `http-equiv`, in lower case. */
export class MetaTag {
  readonly name: string;
  readonly element: Element;

  constructor(name: string, element: Element) {
    this.name = name;
    this.element = element;
  }
}

/** Collects a page's declared metadata in one traversal. Values are decoded and parsed on first use. */
export function readMarkup(document: Document): PageMarkup {
  return new PageMarkup(document);
}

const META_NAME_ATTRIBUTES = ['name', 'property', 'itemprop', 'http-equiv'];
const MICRODATA_ATTRIBUTES = computeNameMask('itemscope', 'itemprop');
const RDFA_TYPE_ATTRIBUTE = computeNameMask('typeof');

export class PageMarkup {
  /** The text of `<title>`. */
  title: string | undefined = undefined;
  /** The `lang` of `<html>`. */
  readonly language: string | undefined;
  /** In document order with duplicates, because tags such as `og:image:width` qualify the preceding tag. */
  readonly metaTags: MetaTag[] = [];
  /** The first `<time>`. */
  firstTime: Element | undefined = undefined;
  /** Whether the page has a `<time>` or `<relative-time>` element. */
  hasTimeElements = false;
  /** Non-empty scripts other than JSON-LD, which may contain the page's data. */
  readonly scripts: Element[] = [];
  readonly styles: Element[] = [];
  readonly templates: Element[] = [];
  readonly noscripts: Element[] = [];
  /** The microdata items and properties. */
  readonly itemElements: ItemElement[] = [];
  hasRdfaTypes = false;

  private readonly metaByName = new Map<string, MetaGroup>();
  private readonly linkElements: Element[] = [];
  private readonly jsonLdScripts: Element[] = [];
  private parsedJsonLdRoots: SchemaEntity[] | undefined = undefined;
  private parsedJsonLd: SchemaEntity[] | undefined = undefined;
  private parsedMicrodata: SchemaEntity[] | undefined = undefined;
  private cachedMainEntities: SchemaEntity[] | undefined = undefined;

  constructor(document: Document) {
    const { html } = document;

    this.language = (html.attribute('lang') || html.attribute('xml:lang'))?.trim() || undefined;
    const scopes: Element[] = [];
    // The traversal is inlined because `walk` costs two calls per element, and this runs on every page.
    let node: Node | null = html;
    while (node !== null) {
      if (node.type === 'element' && this.readElement(node, scopes) && node.firstChild !== null) {
        node = node.firstChild;
        continue;
      }
      for (; node !== null; node = node.parent) {
        if (scopes.length > 0 && scopes[scopes.length - 1] === node) scopes.pop();
        if (node.next !== null) break;
      }
      node = node === null ? null : node.next;
    }
    retainHiddenClass(this);
  }

  /** Returns the first non-blank `<meta>` value, trying the lower-case `names` in order. */
  getMeta(...names: string[]): string | undefined {
    for (const name of names) {
      const content = this.metaByName.get(name)?.firstContent;
      if (content) return content;
    }
    return undefined;
  }

  /** Returns every non-blank value of the `<meta>` tags with the lower-case `name`. */
  getMetaValues(name: string): string[] {
    return this.metaByName.get(name)?.elements.map(getMetaContent).filter(Boolean) ?? [];
  }

  /** Returns the `<link>` elements whose `rel` attribute has the lower-case token `rel`. */
  getLinks(rel: string): Element[] {
    return this.linkElements.filter((link) => hasToken(link, 'rel', rel));
  }

  /** Returns the unresolved `href` of the first `<link>` with the token `rel`. */
  getLinkHref(rel: string): string | undefined {
    return (
      this.linkElements
        .find((link) => hasToken(link, 'rel', rel))
        ?.attribute('href')
        ?.trim() || undefined
    );
  }

  /** The unresolved canonical URL that the page declares, or an empty string. */
  get declaredUrl(): string {
    return this.getLinkHref('canonical') ?? this.getMeta('og:url') ?? '';
  }

  /** The top-level JSON-LD entities, including those in `@graph`. */
  get jsonLdRoots(): readonly SchemaEntity[] {
    // Some frameworks write JSON-LD into a `<meta>` tag.
    this.parsedJsonLdRoots ??= readJsonLd(
      this.jsonLdScripts.length > 0
        ? this.jsonLdScripts.map(getTextContent)
        : this.getMetaValues('script:ld+json'),
    );
    return this.parsedJsonLdRoots;
  }

  /** `jsonLdRoots` and their main entities. */
  get jsonLd(): readonly SchemaEntity[] {
    this.parsedJsonLd ??= withMainEntities(this.jsonLdRoots);
    return this.parsedJsonLd;
  }

  /** The top-level microdata items. */
  get microdata(): readonly SchemaEntity[] {
    this.parsedMicrodata ??= withMainEntities(readMicrodata(this.itemElements));
    return this.parsedMicrodata;
  }

  /** JSON-LD entities, then microdata items. */
  get entities(): readonly SchemaEntity[] {
    return this.jsonLd.concat(this.microdata);
  }

  /** The main entity in JSON-LD, then the one in microdata. Either may be missing. */
  get mainEntities(): readonly SchemaEntity[] {
    this.cachedMainEntities ??= [findMainEntity(this.jsonLd), findMainEntity(this.microdata)].filter(
      (entity) => entity !== undefined,
    );
    return this.cachedMainEntities;
  }

  /** Returns the first string value of any of `properties` in the main entities. */
  getMainText(...properties: string[]): string | undefined {
    return this.mainEntities[0]?.getText(...properties) ?? this.mainEntities[1]?.getText(...properties);
  }

  /** Returns the elements whose `itemprop` has `property`, inside or outside an item. */
  findItemprops(property: string): Element[] {
    const name = property.toLowerCase();
    return this.itemElements
      .map(({ element }) => element)
      .filter((element) => hasToken(element, 'itemprop', name));
  }

  /** Records what `element` declares. Returns whether to traverse its children. */
  private readElement(element: Element, scopes: Element[]): boolean {
    if (element.traits & Trait.PageData) this.addDeclaration(element);
    if (element.tag === 'svg') return false;
    if (element.mayHaveAttributes(MICRODATA_ATTRIBUTES)) this.addItem(element, scopes);
    if (element.mayHaveAttributes(RDFA_TYPE_ATTRIBUTE)) this.hasRdfaTypes ||= element.hasAttribute('typeof');
    return true;
  }

  private addDeclaration(element: Element): void {
    const { tag } = element;
    if (tag === 'meta') this.addMeta(element);
    else if (tag === 'link') this.linkElements.push(element);
    else if (tag === 'script') this.addScript(element);
    else if (tag === 'title') this.title ??= normalizeWhitespace(getTextContent(element)) || undefined;
    else if (tag === 'style') this.styles.push(element);
    else if (tag === 'template') this.templates.push(element);
    else if (tag === 'noscript') this.noscripts.push(element);
    else this.addTime(element);
  }

  private addItem(element: Element, scopes: Element[]): void {
    const isScope = element.hasAttribute('itemscope');
    if (isScope || element.hasAttribute('itemprop'))
      this.itemElements.push(new ItemElement(element, scopes.at(-1)));
    if (isScope) scopes.push(element);
  }

  private addTime(time: Element): void {
    this.hasTimeElements = true;
    if (time.tag === 'time') this.firstTime ??= time;
  }

  private addScript(script: Element): void {
    if (!script.firstChild) return;
    const isJsonLd = /ld\+json/i.test(script.attribute('type') ?? '');
    (isJsonLd ? this.jsonLdScripts : this.scripts).push(script);
  }

  private addMeta(element: Element): void {
    for (const attribute of META_NAME_ATTRIBUTES) {
      const value = element.rawAttribute(attribute);
      if (!value) continue;
      const name = /[A-Z\s]/.test(value) ? value.trim().toLowerCase() : value;
      const group = this.metaByName.get(name);
      if (group?.elements.at(-1) === element) continue;
      if (group) group.elements.push(element);
      else this.metaByName.set(name, new MetaGroup(element));
      this.metaTags.push(new MetaTag(name, element));
    }
  }
}

/**
 * The `<meta>` tags that have the same name. The value is cached, because several callers request the same
 * few.
 */
class MetaGroup {
  readonly elements: Element[];
  private content: string | undefined = undefined;

  constructor(element: Element) {
    this.elements = createList(element);
  }

  /** The first non-blank value, or an empty string. */
  get firstContent(): string {
    this.content ??= this.elements.reduce((content, element) => content || getMetaContent(element), '');
    return this.content;
  }
}

export function isTimeElement({ tag }: Element): boolean {
  return tag === 'time' || tag === 'relative-time';
}

/** Whether the space-separated `attribute` contains the lower-case `token`. */
function hasToken(element: Element, attribute: string, token: string): boolean {
  const tokens = element.attribute(attribute)?.toLowerCase();
  return tokens === token || (tokens?.includes(token) === true && tokens.split(/\s+/).includes(token));
}

/** Returns the value of a `<meta>` tag, with whitespace normalized. */
export function getMetaContent(meta: Element): string {
  return normalizeWhitespace(meta.attribute('content') ?? meta.attribute('value') ?? '');
}
