import type { PageView, ViewElement } from '../../picker/view-types.js';
import { PLACEHOLDER_ATTRIBUTE, VIEWER_ATTRIBUTE_PREFIX } from '../../picker/view-types.js';

/** `frame.html` has a style for each. */
export type MarkKind = 'match' | 'other' | 'record' | 'kept' | 'excluded';
/** If an element is in several lists, the last one applies. */
export type Marks = [kind: MarkKind, indexes: readonly number[]][];
export type Direction = 'parent' | 'child' | 'previous' | 'next';

const NAMESPACES = {
  html: 'http://www.w3.org/1999/xhtml',
  svg: 'http://www.w3.org/2000/svg',
  math: 'http://www.w3.org/1998/Math/MathML',
};

export interface RenderOptions {
  /** Omits the page's own styles, and shows what they or the `hidden` attribute hide. */
  isPlain: boolean;
  /** Whether the view has the page's external stylesheets, so that it needs no default styles. */
  hasAssets: boolean;
}

/**
 * The content of the viewer's frame. It is built node by node, so that no HTML parser is involved and each
 * element corresponds to one of the server's tree.
 */
export class PageFrame {
  readonly #document: Document;
  readonly #elements = new Map<number, Element>();
  readonly #indexes = new Map<Element, number>();

  constructor(frameDocument: Document, view: PageView, { isPlain, hasAssets }: RenderOptions) {
    this.#document = frameDocument;
    const viewerStyle = frameDocument.querySelector('style') as Element;
    const head = frameDocument.createElement('head');
    head.append(viewerStyle);
    for (const { css, media } of isPlain ? [] : view.stylesheets)
      head.append(Object.assign(frameDocument.createElement('style'), { textContent: css, media }));
    for (const node of view.nodes) {
      const child = 'text' in node ? node.text : this.#createElement(node, isPlain);
      this.#elements.get(node.parent)?.append(child);
    }
    const [root] = this.#elements.values();
    root.prepend(head);
    root.toggleAttribute(`${VIEWER_ATTRIBUTE_PREFIX}unstyled`, isPlain || !hasAssets);
    frameDocument.documentElement.replaceWith(root);
  }

  #createElement({ index, tag, namespace, attributes }: ViewElement, isPlain: boolean): Element {
    const element = this.#document.createElementNS(NAMESPACES[namespace ?? 'html'], tag);
    for (const [name, value] of Object.entries(attributes))
      if (!isPlain || (name !== 'style' && name !== 'hidden')) element.setAttribute(name, value);
    this.#elements.set(index, element);
    this.#indexes.set(element, index);
    return element;
  }

  /**
   * Puts every part of the page within reach: fixed elements such as cookie notices no longer cover it, and
   * scrolling panes grow to fit their content.
   */
  flattenLayout(): void {
    const overrides = [...this.#elements.values()].map((element) => {
      const { position, overflowY } = getComputedStyle(element);
      const isScrolling = /auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1;
      return { element, isPinned: position === 'fixed' || position === 'sticky', isScrolling };
    });
    for (const { element, isPinned, isScrolling } of overrides) {
      const declarations = {
        ...(isPinned && { position: 'static' }),
        ...((isPinned || isScrolling) && { height: 'auto', 'max-height': 'none' }),
      };
      for (const [name, value] of Object.entries(declarations))
        (element as HTMLElement).style.setProperty(name, value, 'important');
    }
  }

  async waitForImages(): Promise<void> {
    await Promise.allSettled(Array.from(this.#document.querySelectorAll('img'), (image) => image.decode()));
  }

  getContentSize(): { width: number; height: number } {
    const { scrollWidth, scrollHeight } = this.#document.documentElement;
    return { width: scrollWidth, height: scrollHeight };
  }

  /** Returns the topmost element with content at a point of the frame, ignoring empty overlays. */
  findIndexAt(x: number, y: number): number | undefined {
    const element = this.#document.elementsFromPoint(x, y).find(hasContent);
    return element && this.#indexes.get(element.closest('svg') ?? element);
  }

  /** Returns the element at which the content probably begins: the main heading, `<main>` or the body. */
  findStart(): number | undefined {
    const { body } = this.#document;
    const candidates = ['main h1', 'h1', 'main'].flatMap((selector) => [...body.querySelectorAll(selector)]);
    return this.#indexes.get(candidates.find(isPickable) ?? body);
  }

  /** Returns the adjacent visible element, or the start if `index` is not displayed. */
  findNeighbour(index: number | undefined, direction: Direction): number | undefined {
    const { body } = this.#document;
    const current = this.#elements.get(index ?? -1);
    if (!current) return this.findStart();
    let neighbour: Element | null | undefined;
    if (direction === 'child') neighbour = [...current.children].find(isPickable);
    else if (direction === 'parent') neighbour = current === body ? null : current.parentElement;
    else neighbour = findSibling(current, `${direction}ElementSibling`);
    return neighbour ? this.#indexes.get(neighbour) : undefined;
  }

  /** Returns the element's box in the frame, or undefined if it is not displayed. */
  getBox(index: number): DOMRect | undefined {
    const element = this.#elements.get(index);
    return element?.checkVisibility() ? element.getBoundingClientRect() : undefined;
  }

  /** Moves the attribute `name`, which `frame.html` styles, to the elements in `values`. */
  setFlags(name: 'mark' | 'hover' | 'cursor', values: Iterable<readonly [number | undefined, string]>): void {
    const attribute = VIEWER_ATTRIBUTE_PREFIX + name;
    for (const element of this.#document.querySelectorAll(`[${attribute}]`))
      element.removeAttribute(attribute);
    for (const [index, value] of values) this.#elements.get(index ?? -1)?.setAttribute(attribute, value);
  }
}

const MEDIA_SELECTOR = `img, svg, input, [${PLACEHOLDER_ATTRIBUTE}]`;

function hasContent(element: Element): boolean {
  return (
    element.matches(MEDIA_SELECTOR) ||
    /\S/.test(element.textContent ?? '') ||
    element.querySelector(MEDIA_SELECTOR) !== null
  );
}

function isPickable(element: Element): boolean {
  if (element.parentElement?.closest('svg') || !hasContent(element)) return false;
  return element.checkVisibility() || getComputedStyle(element).display === 'contents';
}

/** At the end of a parent, continues with that parent's sibling. */
function findSibling(
  start: Element,
  step: 'previousElementSibling' | 'nextElementSibling',
): Element | undefined {
  for (let current: Element | null = start; current; current = current.parentElement) {
    for (let sibling = current[step]; sibling; sibling = sibling[step])
      if (isPickable(sibling)) return sibling;
  }
  return undefined;
}
