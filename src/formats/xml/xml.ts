import { ConversionError } from '../documents/errors.js';
import { getLocalName, XmlReader } from './reader.js';

/** Office files nest about 30 levels deep. The converters are recursive, so the depth must be bounded. */
const MAX_DEPTH = 256;
/** About 1 GB of memory, or 20,000 pages of a Word document. */
const MAX_ELEMENTS = 5_000_000;

const EMPTY_ARRAY: readonly string[] = [];

/** An XML element. Namespace prefixes vary between producers, so elements are matched by local name. */
export class XmlElement {
  readonly name: string;
  readonly nodes: readonly (XmlElement | string)[];
  /** Alternating names and values. A long document has a million elements, so each is kept compact. */
  private readonly attributes: readonly string[];

  constructor(name: string, attributes = EMPTY_ARRAY, nodes: XmlElement['nodes'] = EMPTY_ARRAY) {
    this.name = name;
    this.nodes = nodes;
    this.attributes = attributes;
  }

  getAttribute(name: string): string | undefined {
    const { attributes } = this;
    for (let index = 0; index < attributes.length; index += 2)
      if (attributes[index] === name) return attributes[index + 1];
    return this.getPrefixedAttribute(name);
  }

  /** Matches only a prefixed attribute, for elements that have both `id` and `r:id`. */
  getPrefixedAttribute(name: string): string | undefined {
    const { attributes } = this;
    for (let index = 0; index < attributes.length; index += 2) {
      const key = attributes[index];
      const colonIndex = key.length - name.length - 1;
      if (colonIndex >= 0 && key[colonIndex] === ':' && key.endsWith(name)) return attributes[index + 1];
    }
    return undefined;
  }

  /** Parses the attribute as a non-negative integer. */
  getUnsignedInt(name: string): number | undefined {
    const value = Number.parseInt(this.getAttribute(name) ?? '', 10);
    return value >= 0 ? value : undefined;
  }

  /** Whether the attribute is the XML Schema boolean `true` or `1`. */
  isTrue(name: string): boolean {
    const value = this.getAttribute(name);
    return value === '1' || value === 'true';
  }

  getChild(name: string): XmlElement | undefined {
    for (const node of this.nodes) if (typeof node !== 'string' && node.name === name) return node;
    return undefined;
  }

  getChildren(name?: string): XmlElement[] {
    return this.nodes.filter(
      (node): node is XmlElement => typeof node !== 'string' && (!name || node.name === name),
    );
  }

  /** Returns the outermost descendants named `name`. */
  findAll(name: string, matches: XmlElement[] = []): XmlElement[] {
    for (const node of this.nodes) {
      if (typeof node === 'string') continue;
      if (node.name === name) matches.push(node);
      else node.findAll(name, matches);
    }
    return matches;
  }

  get text(): string {
    let text = '';
    for (const node of this.nodes) text += typeof node === 'string' ? node : node.text;
    return text;
  }
}

/** Called when an element closes. Returning true omits the element from the tree. */
export type XmlConsumer = (element: XmlElement) => boolean;

interface OpenElement {
  name: string;
  start: number;
  attributesEnd: number;
  /** The number of elements in the tree when this one was opened. */
  elementCountBefore: number;
}

/** A declaration, comment or doctype, or else the name of a start tag. */
const PROLOG_TOKEN = /<\?[^>]*>|<!--.*?(?:-->|$)|<!|<([^\s<>/]+)/gs;

/** Whether the last end tag is not that of the root element. `parseXml` and the HTML parser both tolerate that. */
export function isXmlTruncated(source: string): boolean {
  const root = source.matchAll(PROLOG_TOKEN).find(([, name]) => name);
  if (!root) return true;
  const isEmpty = source[source.indexOf('>', root.index) - 1] === '/';
  const endTag = new RegExp(`^</${RegExp.escape(root[1])}\\s*>`, 'i');
  return !isEmpty && !endTag.test(source.slice(source.lastIndexOf('</')));
}

/** Returns the root element. Entities declared in a DTD are never expanded or fetched. */
export function parseXml(source: string, consume?: XmlConsumer): XmlElement {
  const openElements: OpenElement[] = [];
  /** A stack with the attributes, then the children, of each open element. */
  const nodes: (XmlElement | string)[] = [];
  let elementCount = 0;
  const parser = new XmlReader(
    {
      onElementStart(name) {
        openElements.push({
          name,
          start: nodes.length,
          attributesEnd: nodes.length,
          elementCountBefore: elementCount++,
        });
        if (elementCount > MAX_ELEMENTS)
          throw new ConversionError('too_large', `has over ${MAX_ELEMENTS} XML elements in one part`);
      },
      onAttribute(name, value) {
        openElements[openElements.length - 1].attributesEnd = nodes.push(name, value);
      },
      onText(text) {
        nodes.push(text);
      },
      onElementEnd() {
        const top = openElements.pop();
        if (!top) return;
        const children = spliceTail(nodes, top.attributesEnd);
        const element = new XmlElement(
          getLocalName(top.name),
          spliceTail(nodes, top.start) as readonly string[],
          children,
        );
        if (consume?.(element)) elementCount = top.elementCountBefore;
        else nodes.push(element);
      },
    },
    {
      maxDepth: MAX_DEPTH,
      createError: () =>
        new ConversionError('too_large', `has XML nested more than ${MAX_DEPTH} levels deep`),
    },
  );
  parser.end(source);
  return nodes.find((node) => typeof node !== 'string') ?? new XmlElement('');
}

/**
 * Removes and returns the items from `start` on. Unlike an array grown by `push`, the result has no spare
 * capacity.
 */
function spliceTail<Item>(items: Item[], start: number): readonly (Item | string)[] {
  return start < items.length ? items.splice(start) : EMPTY_ARRAY;
}
