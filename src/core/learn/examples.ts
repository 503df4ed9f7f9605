import { createOptionError, UnhuskError } from '../errors.js';
import type { Element, Node } from '../html/tree.js';
import { compileCss } from '../query/css.js';
import { getConditions, isMeaningful } from './conditions.js';
import type { Sample, SubtreeSums } from './sample.js';
import { collectSubtrees, isKeptBlock, isPhrase } from './sample.js';
import type { Template } from './template.js';
import { findInText } from './values.js';

/**
 * A reference to an element of the page with the index `page` (0 by default): a CSS selector, or the element's
 * `index` among all elements of the parsed page in document order, in which `<html>` is 0.
 */
export type ElementReference = { page?: number; selector: string } | { page?: number; index: number };

/** Text that is on one of the pages, or an element. */
export type Example = string | ElementReference;

export interface Corrections {
  /** Parts of a page that are content. */
  keep?: readonly Example[];
  /** Parts of a page that are not content. */
  drop?: readonly Example[];
  title?: Example;
  author?: Example;
  date?: Example;
}

/** A node that a correction refers to. */
export interface Target<Kind extends Node = Node> {
  readonly sample: Sample;
  readonly node: Kind;
}

export const createNotFoundError = (name: keyof Corrections, text: string) =>
  new UnhuskError('no_match', `The ${name} text ${JSON.stringify(text)} is not on any of the pages`);

export function resolveReference(
  name: keyof Corrections,
  reference: ElementReference,
  samples: readonly Sample[],
): Target<Element>[] {
  const sample = samples[reference.page ?? 0];
  if (!sample)
    throw createOptionError(
      `${name} refers to page ${reference.page}, but pages are numbered 0 to ${samples.length - 1}`,
    );
  const elements =
    'selector' in reference
      ? compileCss(reference.selector).all(sample.document)
      : [sample.elements[reference.index]];
  if (!elements[0])
    throw new UnhuskError(
      'no_match',
      `${name} refers to no element of ${sample.name}: ${JSON.stringify(reference)}`,
    );
  return elements.map((node) => ({ sample, node }));
}

/** A text is widened to a box around it, but not to a section of the page. */
const MAX_WIDENING_DEPTH = 3;

/**
 * Returns the named box around `element`, such as the `<div class="promo">` around a heading, if the rest of
 * its text has no `getConflictLength`.
 */
function widenToBox(element: Element, { document }: Sample, getConflictLength: SubtreeSums): Element {
  let current = element;
  for (let depth = 0; depth <= MAX_WIDENING_DEPTH && current !== document.body; depth++) {
    if (getConflictLength(current) > getConflictLength(element)) break;
    if (getConditions(current).some(isMeaningful)) return current;
    current = current.parent as Element;
  }
  return element;
}

/** Returns the nodes that hold `text`: each element that is the text, or else the best block that contains it. */
function findText(text: string, sample: Sample): { nodes: Node[]; isExact: boolean } {
  const matches = findInText(sample.document.body, text);
  const exact = matches.filter(({ isExact }) => isExact).map(({ element }) => element);
  if (exact.length > 0 || matches.length === 0) return { nodes: exact, isExact: exact.length > 0 };
  const [{ element, first, last }] = matches;
  const { blocks } = sample;
  const [start, end] = [first, last].map((node) =>
    blocks.findIndex(({ nodes }) => nodes.some((other) => other === node)),
  );
  if (start < 0 || end < 0) return { nodes: [element], isExact: false };
  const nodes = blocks.slice(start, end + 1).flatMap((block) => sample.getBlockRoots(block));
  return { nodes, isExact: false };
}

function resolveText(
  name: 'keep' | 'drop',
  text: string,
  samples: readonly Sample[],
  template: Template,
): Target[] {
  const results = samples.map((sample) => ({ sample, ...findText(text, sample) }));
  const hasExact = results.some(({ isExact }) => isExact);
  const targets = results
    .filter(({ isExact }) => isExact === hasExact)
    .flatMap(({ sample, nodes }) => {
      const getConflictLength = sample.sumLengths((block) =>
        name === 'drop'
          ? template.isContent(block)
          : isKeptBlock(block) || block.linkLength * 2 > block.length,
      );
      const widen = (node: Node) =>
        node.type === 'element' ? widenToBox(node, sample, getConflictLength) : node;
      return nodes
        .filter((node) => name === 'keep' || !isPhrase(node) || nodes.length === 1)
        .map((node) => ({ sample, node: widen(node) }));
    });
  if (targets.length === 0) throw createNotFoundError(name, text);
  return targets;
}

/** Replaces a node that contains any of `kept` with its parts that do not. */
function excludeKept(target: Target, kept: ReadonlySet<Node>, keptAncestors: ReadonlySet<Node>): Target[] {
  const { sample, node } = target;
  if (kept.has(node)) return [];
  if (node.type !== 'element' || !keptAncestors.has(node)) return [target];
  return node.children.flatMap((child) => excludeKept({ sample, node: child }, kept, keptAncestors));
}

/** The nodes that the `keep` and `drop` corrections refer to. */
export class Targets {
  readonly keep: readonly Target[];
  readonly drop: readonly Target[];
  /** The nodes of `keep` and `drop`, with their descendants. The innermost correction applies. */
  readonly keptNodes: ReadonlySet<Node>;
  readonly droppedNodes: ReadonlySet<Node>;

  constructor(corrections: Corrections, samples: readonly Sample[], template: Template) {
    const resolve = (name: 'keep' | 'drop') =>
      (corrections[name] ?? []).flatMap((example): Target[] =>
        typeof example === 'string'
          ? resolveText(name, example, samples, template)
          : resolveReference(name, example, samples),
      );
    this.keep = resolve('keep');
    const kept = new Set(this.keep.map(({ node }) => node));
    const keptAncestors = new Set<Node>(samples.flatMap(({ document }) => [document.html, document.body]));
    for (const node of kept) {
      for (let parent = node.parent; parent && !keptAncestors.has(parent); parent = parent.parent)
        keptAncestors.add(parent);
    }
    this.drop = resolve('drop').flatMap((target) => excludeKept(target, kept, keptAncestors));
    this.droppedNodes = collectSubtrees(this.drop.map(({ node }) => node));
    this.keptNodes = collectSubtrees(kept).difference(this.droppedNodes);
  }
}
