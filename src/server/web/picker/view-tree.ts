import type { PageView, ViewElement } from '../../picker/view-types.js';
import { PLACEHOLDER_ATTRIBUTE } from '../../picker/view-types.js';

const MAX_EXCERPT_LENGTH = 80;

const PHRASE_TAG =
  /^(?:a|abbr|b|cite|code|em|font|i|kbd|label|mark|q|s|small|span|strong|su[bp]|time|u|var)$/;
const KIND_BY_TAG: [RegExp, string][] = [
  [/^h[1-6]$/, 'Heading'],
  [/^a$/, 'Link'],
  [/^p$/, 'Paragraph'],
  [/^(?:img|picture|svg)$/, 'Image'],
  [/^(?:ul|ol|dl)$/, 'List'],
  [/^(?:li|dt|dd)$/, 'List item'],
  [/^(?:table|thead|tbody|tfoot)$/, 'Table'],
  [/^tr$/, 'Row'],
  [/^t[dh]$/, 'Cell'],
  [/^time$/, 'Date'],
  [/^nav$/, 'Menu'],
  [/^(?:button|input|select|textarea)$/, 'Control'],
  [/^(?:html|body)$/, 'Whole page'],
  [PHRASE_TAG, 'Text'],
];

const trees = new WeakMap<PageView, ViewTree>();

/** Answers questions about the structure of a view, by element index. */
export class ViewTree {
  readonly #nodes: PageView['nodes'];
  /** The position of each element in `#nodes`. */
  readonly #positions = new Map<number, number>();

  static from(view: PageView): ViewTree {
    if (!trees.has(view)) trees.set(view, new ViewTree(view));
    return trees.get(view) as ViewTree;
  }

  private constructor({ nodes }: PageView) {
    this.#nodes = nodes;
    for (const [position, node] of nodes.entries())
      if ('index' in node) this.#positions.set(node.index, position);
  }

  /** Returns undefined for an element that is not displayed, such as a `<meta>`. */
  getElement(index: number): ViewElement | undefined {
    return this.#nodes[this.#positions.get(index) ?? -1] as ViewElement | undefined;
  }

  /** Returns `index` and its ancestors, nearest first. */
  getAncestry(index: number): number[] {
    const ancestry: number[] = [];
    for (let current = index; current >= 0; current = this.getElement(current)?.parent ?? -1)
      ancestry.push(current);
    return ancestry;
  }

  /** Returns the nearest of `candidates` that is or contains the element `index`. */
  findContainer(index: number, candidates: ReadonlySet<number>): number | undefined {
    return this.getAncestry(index).find((ancestor) => candidates.has(ancestor));
  }

  /** Returns the link around the element `index`, or else the first one in it. */
  findLink(index: number): number | undefined {
    const outer = this.getAncestry(index).find((ancestor) => this.getElement(ancestor)?.tag === 'a');
    if (outer !== undefined) return outer;
    for (const node of this.#iterateDescendants(index))
      if ('tag' in node && node.tag === 'a') return node.index;
    return undefined;
  }

  /** Whether the element is part of a line of text, as a link or an emphasis is. */
  isPhrase(index: number): boolean {
    const element = this.getElement(index);
    return (
      element !== undefined && PHRASE_TAG.test(element.tag) && !(PLACEHOLDER_ATTRIBUTE in element.attributes)
    );
  }

  /** Returns, for example, `Heading “Opening hours”`. */
  describe(index: number): string {
    const element = this.getElement(index);
    if (!element) return 'Hidden data';
    const label = element.attributes[PLACEHOLDER_ATTRIBUTE];
    const kind = KIND_BY_TAG.find(([pattern]) => pattern.test(element.tag))?.[1] ?? 'Block';
    const excerpt = label ?? (this.getExcerpt(index) || element.attributes.alt);
    return excerpt ? `${label ? 'Media' : kind} “${excerpt}”` : kind;
  }

  /** Returns the start of the element's text. */
  getExcerpt(index: number): string {
    let text = '';
    for (const node of this.#iterateDescendants(index)) {
      const part = 'text' in node ? node.text : this.isPhrase(node.index) ? '' : ' ';
      text = `${text}${part}`.replace(/\s+/g, ' ').trimStart();
      if (text.length > MAX_EXCERPT_LENGTH) return `${text.slice(0, MAX_EXCERPT_LENGTH).toWellFormed()}…`;
    }
    return text.trimEnd();
  }

  *#iterateDescendants(index: number): Iterable<PageView['nodes'][number]> {
    const parents = new Set([index]);
    const { length } = this.#nodes;
    for (let position = (this.#positions.get(index) ?? length) + 1; position < length; position++) {
      const node = this.#nodes[position];
      if (!parents.has(node.parent)) return;
      if ('index' in node) parents.add(node.index);
      yield node;
    }
  }
}
