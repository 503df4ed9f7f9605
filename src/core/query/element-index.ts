import type { Element } from '../html/tree.js';
import { getNextNode } from '../html/walk.js';
import { canSearchNames, findByNameSubstring } from './name-search.js';

/** The cached values of one attribute. Most rules query the same few attributes. */
interface AttributeColumn {
  elements: Element[];
  values: string[];
}

/**
 * Indexes the descendant elements of `root`, so that each of many queries need not traverse the tree. It is
 * built on first use, and stays valid while elements are only removed or unwrapped. Create a new index after
 * adding or moving elements, or setting attributes.
 */
export class ElementIndex {
  readonly root: Element;
  private elements: Element[] | undefined;
  private readonly byTag = new Map<string, Element[]>();
  private readonly columns = new Map<string, AttributeColumn>();

  constructor(root: Element) {
    this.root = root;
  }

  /** Returns elements in document order, including those removed since indexing. `*` matches every tag. */
  getElementsByTag(tag: string): readonly Element[] {
    this.elements ??= this.listElements();
    if (tag === '*') return this.elements;
    let elements = this.byTag.get(tag);
    if (!elements) {
      // Rules query few tags, and a scan for each is faster than grouping all elements.
      elements = [];
      for (const element of this.elements) if (element.tag === tag) elements.push(element);
      this.byTag.set(tag, elements);
    }
    return elements;
  }

  /** Returns the elements with `tag` whose attribute `name` contains any of `substrings`. */
  findByAttributeSubstring(tag: string, name: string, substrings: readonly string[]): Element[] {
    if (canSearchNames(name, substrings))
      return findByNameSubstring(this.getElementsByTag(tag), name, substrings);
    const { elements, values } = this.getColumn(tag, name);
    const found: Element[] = [];
    for (let index = 0; index < values.length; index++) {
      for (const substring of substrings) {
        if (!values[index].includes(substring)) continue;
        found.push(elements[index]);
        break;
      }
    }
    return found;
  }

  private getColumn(tag: string, name: string): AttributeColumn {
    const key = `${tag} ${name}`;
    let column = this.columns.get(key);
    if (column) return column;
    column = { elements: [], values: [] };
    for (const element of this.getElementsByTag(tag)) {
      const value = element.attribute(name);
      if (value === undefined) continue;
      column.elements.push(element);
      column.values.push(value);
    }
    this.columns.set(key, column);
    return column;
  }

  private listElements(): Element[] {
    const { root } = this;
    const elements: Element[] = [];
    for (let node = root.firstChild; node !== null; node = getNextNode(node, root))
      if (node.type === 'element') elements.push(node);
    return elements;
  }
}
