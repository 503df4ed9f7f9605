import { UnhuskError } from '../../core/errors.js';
import type { Element } from '../../core/html/tree.js';
import { createElement, Document, Text } from '../../core/html/tree.js';
import { createNestingError, MAX_RECORD_DEPTH } from '../nesting.js';
import { escapeXml } from './escape.js';
import { XmlReader } from './reader.js';

/** The offsets of an element in the source XML. */
interface ElementRange {
  start: number;
  nameEnd: number;
  innerStart: number;
  innerEnd: number;
  end: number;
  attributes: Readonly<Record<string, string>>;
}

/**
 * XML parsed into the tree that XPath queries. That tree lowercases names, so markup is sliced from the
 * source instead of being serialized. Entities declared in a DTD are neither expanded nor fetched.
 */
export class XmlTree {
  readonly root = new Document();
  readonly #xml: string;
  readonly #ranges = new Map<Element, ElementRange>();

  constructor(xml: string, source: string) {
    this.#xml = xml;
    let currentElement: Element = this.root;
    const parser: XmlReader = new XmlReader(
      {
        onStartTagEnd: (name, attributes) => {
          const element = createElement(name, attributes);
          const innerStart = parser.endOffset + 1;
          // `parser.startIndex` is wrong after a declaration. Searching backwards is safe because attributes
          // cannot contain `<`.
          const start = xml.lastIndexOf(`<${name}`, innerStart - 1);
          const nameEnd = start + 1 + name.length;
          this.#ranges.set(element, {
            start,
            nameEnd,
            innerStart,
            innerEnd: innerStart,
            end: innerStart,
            attributes,
          });
          currentElement.append(element);
          currentElement = element;
        },
        onText: (text) => {
          if (currentElement.lastChild?.type === 'text') currentElement.lastChild.text += text;
          else if (parser.path.length > 0) currentElement.append(new Text(text));
        },
        onElementEnd: (name, isImplied) => {
          const range = this.#ranges.get(currentElement);
          if (!range || (isImplied && xml[range.innerStart - 2] !== '/')) {
            const line = xml.slice(0, range?.start).split('\n').length;
            const message = `${source} is not well-formed XML: <${name}> on line ${line} is never closed`;
            throw new UnhuskError('damaged_document', message);
          }
          if (!isImplied) {
            range.innerEnd = xml.lastIndexOf('</', parser.endOffset);
            range.end = xml.indexOf('>', range.innerEnd) + 1;
          }
          currentElement = currentElement.parent as Element;
        },
      },
      { maxDepth: MAX_RECORD_DEPTH, createError: () => createNestingError(source) },
    );
    parser.end(xml);
  }

  getInnerXml(element: Element): string {
    const range = this.#ranges.get(element);
    return this.#xml.slice(range?.innerStart, range?.innerEnd);
  }

  /** Returns `element` as a standalone document, with its inherited namespace declarations. */
  getOuterXml(element: Element): string {
    const range = this.#ranges.get(element);
    if (!range) return this.#xml;
    const inheritedNamespaces = new Map<string, string>();
    for (let ancestor = element.parent; ancestor; ancestor = ancestor.parent) {
      for (const [name, value] of Object.entries(this.#ranges.get(ancestor)?.attributes ?? {})) {
        if (
          /^xmlns(?::|$)/.test(name) &&
          !inheritedNamespaces.has(name) &&
          !Object.hasOwn(range.attributes, name)
        )
          inheritedNamespaces.set(name, ` ${name}="${escapeXml(value)}"`);
      }
    }
    const { start, nameEnd, end } = range;
    return (
      this.#xml.slice(start, nameEnd) +
      [...inheritedNamespaces.values()].join('') +
      this.#xml.slice(nameEnd, end)
    );
  }
}
