import { createOptionError, UnhuskError } from '../../core/errors.js';
import { parseHtml } from '../../core/html/parse.js';
import type { Document, Element } from '../../core/html/tree.js';
import { findElements } from '../../core/html/walk.js';
import type { QueryNode } from '../../core/query/nodes.js';
import type { PageSnapshot } from './schemas.js';

/** A browser needs several seconds to lay out this many elements. */
const MAX_ELEMENTS = 100_000;

/** A parsed page whose elements are numbered in document order. The same HTML always gives the same numbers. */
export class IndexedPage {
  readonly document: Document;
  readonly #elements: Element[];
  readonly #indexes: Map<Element, number>;

  constructor({ url, html }: PageSnapshot) {
    this.document = parseHtml(html);
    this.#elements = findElements(this.document, () => true);
    if (this.#elements.length > MAX_ELEMENTS)
      throw new UnhuskError(
        'too_many_elements',
        `Cannot display ${url}: it has more than ${MAX_ELEMENTS} elements`,
      );
    this.#indexes = new Map(this.#elements.map((element, index) => [element, index]));
  }

  getElements(indexes: readonly number[]): Element[] {
    return indexes.map((index) => {
      if (index < this.#elements.length) return this.#elements[index];
      throw createOptionError(`The page has no element with the index ${index}`);
    });
  }

  /** Returns undefined for an element that was created after parsing. */
  getIndex(element: Element): number | undefined {
    return this.#indexes.get(element);
  }

  /** An attribute or a text node counts as its element. */
  getIndexes(nodes: readonly QueryNode[]): number[] {
    const elements = nodes.map((node) =>
      node.type === 'element' ? node : node.type === 'attribute' ? node.owner : node.parent,
    );
    return [...new Set(elements)].flatMap((element) => (element && this.getIndex(element)) ?? []);
  }
}
