import { BlockDecision, isKept } from '../content/decisions.js';
import type { ExtractionOverrides } from '../extract/extraction.js';
import { Extraction } from '../extract/extraction.js';
import { decodePageSource } from '../extract/input.js';
import { validateExtractOptions } from '../extract/options.js';
import { parseHtml } from '../html/parse.js';
import { Trait } from '../html/tags.js';
import type { Document, Element, Node, Text } from '../html/tree.js';
import { cloneTree, getNextNode } from '../html/walk.js';
import type { Metadata } from '../metadata/metadata.js';
import { resolvePatterns } from '../patterns/patterns.js';
import { findCommonAncestor } from './records.js';
import { SelectorSearch } from './search.js';

export interface PageSource {
  html: string;
  /** Defaults to the page's canonical URL. */
  url?: string;
  /** Identifies the page in messages. Defaults to its number. */
  name?: string;
}

/** A block of text, and what the extractor decided about it. */
export interface SampleBlock {
  /** Its text nodes in `Sample.document`. */
  readonly nodes: readonly Text[];
  /** The smallest element that contains `nodes`. */
  readonly element: Element;
  readonly text: string;
  readonly length: number;
  readonly linkLength: number;
  readonly decision: BlockDecision;
}

export interface SampleResult {
  readonly blocks: readonly SampleBlock[];
  readonly metadata: Metadata;
}

/** A total for the subtree of each element. */
export type SubtreeSums = (element: Element) => number;

export const isVisible = ({ decision }: SampleBlock) => decision !== BlockDecision.Hidden;
export const isKeptBlock = ({ decision }: SampleBlock) => isKept(decision);

/** A page to learn from. Rules are matched before the extractor edits a page, so `document` stays as parsed. */
export class Sample implements SampleResult {
  readonly name: string;
  readonly url: string | undefined;
  readonly document: Document;
  readonly search: SelectorSearch;
  /** The result without a learned pattern. */
  readonly blocks: readonly SampleBlock[];
  readonly metadata: Metadata;
  /** The length of the visible text in an element. */
  readonly getLength: SubtreeSums;
  private readonly overrides: ExtractionOverrides;
  private readonly indexes = new Map<Element | null, number>();

  constructor({ html, url, name }: PageSource, index: number, overrides: ExtractionOverrides) {
    validateExtractOptions({ url });
    this.url = url;
    this.overrides = overrides;
    this.document = parseHtml(decodePageSource(html, {}));
    this.search = new SelectorSearch(this.document);
    for (const element of this.elements) this.indexes.set(element, this.indexes.size);
    ({ blocks: this.blocks, metadata: this.metadata } = this.extract(''));
    this.url ??= this.metadata.url ?? undefined;
    this.name = name ?? `page ${index + 1}`;
    this.getLength = this.sumLengths(isVisible);
  }

  /** All elements in document order. */
  get elements(): readonly Element[] {
    return this.search.index.getElementsByTag('*');
  }

  /** Extracts a copy of the page with the rules in `pattern`. Text that is not in the markup is omitted. */
  extract(pattern: string): SampleResult {
    const copy = cloneTree(this.document);
    const originals = new Map<Node, Text>();
    let original: Node | null = this.document;
    for (let node: Node | null = copy; node && original; node = getNextNode(node, copy)) {
      if (original.type === 'text' && !original.isBlank()) originals.set(node, original);
      original = getNextNode(original, this.document);
    }
    const patterns = resolvePatterns().withText(pattern);
    const { layout, metadata, body } = new Extraction(copy, { url: this.url, patterns }, this.overrides);
    const blocks = layout.blocks.flatMap(({ index, textNodes, text, length, linkLength }) => {
      const nodes = textNodes.flatMap((node) => originals.get(node) ?? []);
      if (nodes.length === 0) return [];
      const [first, last] = [nodes[0], nodes[nodes.length - 1]].map(({ parent }) => parent as Element);
      const element = first === last ? first : findCommonAncestor([first, last]);
      return { nodes, element, text, length, linkLength, decision: body.assembly.decisions[index] };
    });
    return { blocks, metadata: metadata.metadata };
  }

  /** Returns the element of `block`, or its text nodes if the element has other text, as between line breaks. */
  getBlockRoots({ element, nodes }: SampleBlock): readonly Node[] {
    const length = nodes.reduce((sum, node) => sum + node.text.trim().length, 0);
    return this.getLength(element) > length ? nodes : [element];
  }

  /** Sums the length of the text in each element, with each text node multiplied by its weight. */
  sumLengths(getWeight: (block: SampleBlock, node: Text) => number | boolean): SubtreeSums {
    const { elements, indexes } = this;
    const sums = new Float64Array(elements.length);
    for (const block of this.blocks) {
      for (const node of block.nodes)
        sums[indexes.get(node.parent) as number] += Number(getWeight(block, node)) * node.text.trim().length;
    }
    for (let index = elements.length - 1; index > 0; index--)
      sums[indexes.get(elements[index].parent) as number] += sums[index];
    return (element) => sums[indexes.get(element) ?? 0];
  }
}

/** Whether `node` is an inline element next to words, and so part of a sentence. */
export function isPhrase(node: Node): boolean {
  const hasWords = (sibling: Node | null) => sibling?.type === 'text' && /\p{L}/u.test(sibling.text);
  return (
    node.type === 'element' &&
    !(node.traits & Trait.Block) &&
    (hasWords(node.previous) || hasWords(node.next))
  );
}

/** Returns `roots` and their descendants. A root inside an earlier one is not read again. */
export function collectSubtrees(roots: Iterable<Node>): Set<Node> {
  const visited = new Set<Node>();
  for (const root of roots) {
    if (visited.has(root)) continue;
    for (let node: Node | null = root; node; node = getNextNode(node, root)) visited.add(node);
  }
  return visited;
}
