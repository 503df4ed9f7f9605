import { mixHash } from '../content/characters.js';
import { computeNameMask } from '../html/attributes.js';
import { charCodeAt } from '../html/characters.js';
import { sourceBuffer } from '../html/source.js';
import type { Element } from '../html/tree.js';

const NAME_ATTRIBUTES = ['id', 'itemprop', 'data-testid', 'data-test', 'data-hook', 'component'];
const NAME_ATTRIBUTE_MASK = computeNameMask(...NAME_ATTRIBUTES);
/** Skips the classes that differ between the records of one list. */
const FIRST_STABLE_CLASS =
  /(?<!\S)(?!(?:odd|even|first|last|active|alt\d?|bg\d?|row-?(?:odd|even)|(?:is|has)-\S*)(?!\S))\S+/;

/**
 * The elements of a page that have the same tag and names, apart from digits. A template repeats a few kinds
 * many times, so whatever depends only on the names is computed once for each kind.
 */
export class ElementKind {
  readonly #element: Element;
  #names: string | undefined;
  #signature: string | undefined;
  #matches: Map<RegExp, boolean> | undefined;

  constructor(element: Element) {
    this.#element = element;
  }

  /** The classes, id and test ids in lower case, with a hyphen between the words of a camel-case name. */
  get names(): string {
    if (this.#names !== undefined) return this.#names;
    let names = this.#element.className;
    for (const attribute of getNameAttributes(this.#element)) {
      const value = this.#element.rawAttribute(attribute);
      if (value) names += ` ${value}`;
    }
    this.#names = /[A-Z_]/.test(names)
      ? names
          .replace(/_+/g, '-')
          .replace(/([a-z])([A-Z])/g, '$1-$2')
          .toLowerCase()
      : names;
    return this.#names;
  }

  /** The tag and the first class, without the digits that number a record. */
  get signature(): string {
    if (this.#signature !== undefined) return this.#signature;
    const { tag, className } = this.#element;
    const name = className && FIRST_STABLE_CLASS.exec(className)?.[0];
    this.#signature = name ? `${tag}.${name.replace(/\d+/g, '')}` : tag;
    return this.#signature;
  }

  /** Whether `pattern` matches `names`. */
  hasName(pattern: RegExp): boolean {
    this.#matches ??= new Map();
    let isMatch = this.#matches.get(pattern);
    if (isMatch === undefined) {
      isMatch = pattern.test(this.names);
      this.#matches.set(pattern, isMatch);
    }
    return isMatch;
  }
}

/** The kinds of one page. An element is looked up by a hash, so that it allocates no string. */
export class ElementKinds {
  readonly #kindsByHash = new Map<number, ElementKind>();

  getKind(element: Element): ElementKind {
    const { tag } = element;
    let hash = 1;
    for (let offset = 0; offset < tag.length; offset++) hash = mixHash(hash, charCodeAt(tag, offset));
    hash = hashAttribute(element, 'class', hash);
    for (const attribute of getNameAttributes(element)) hash = hashAttribute(element, attribute, hash);
    let kind = this.#kindsByHash.get(hash);
    if (!kind) {
      kind = new ElementKind(element);
      this.#kindsByHash.set(hash, kind);
    }
    return kind;
  }
}

const NO_ATTRIBUTES: string[] = [];

const getNameAttributes = (element: Element) =>
  element.mayHaveAttributes(NAME_ATTRIBUTE_MASK) ? NAME_ATTRIBUTES : NO_ATTRIBUTES;

/** Combines the value of `attribute`, without its digits, into `initialHash`. */
function hashAttribute(element: Element, attribute: string, initialHash: number): number {
  const range = element.getAttributeRange(attribute);
  if (!range) return initialHash;
  const { units } = sourceBuffer;
  let hash = initialHash;
  for (let offset = range.start, { end } = range; offset < end; offset++) {
    const code = units[offset];
    if (code > 0x39 || code < 0x30) hash = (Math.imul(hash, 31) + code) | 0;
  }
  return mixHash(hash, attribute.length);
}
