import type { Element, Node } from '../html/tree.js';
import { createCandidates } from './candidates.js';
import { isMeaningful } from './conditions.js';
import type { Target } from './examples.js';
import type { Labels } from './labels.js';
import { createLiteralXPath } from './literals.js';
import type { LearnedRule } from './rules.js';
import { describeNode } from './rules.js';
import type { Sample } from './sample.js';
import type { Selector, Step } from './syntax.js';
import { toXPath } from './syntax.js';

/** A `strip` rule, and what it removes from the pages. */
export interface Strip {
  readonly rule: LearnedRule;
  readonly targets: readonly Target[];
}

const BOILERPLATE_TAGS = new Set(['nav', 'footer', 'form']);
const MAX_STRIP_CANDIDATES = 8;

/**
 * Returns selectors whose last step has a name. A rule such as `//article/blockquote` or `//p[3]` would strip
 * content from other pages.
 */
export function createNamedCandidates(element: Element, { document }: Sample): Selector[] {
  const isNamed = ({ tag, conditions }: Step) =>
    conditions.length > 0 ? conditions.every(isMeaningful) : BOILERPLATE_TAGS.has(tag);
  return createCandidates(element, document, { isSubjectAllowed: isNamed }).slice(0, MAX_STRIP_CANDIDATES);
}

export const selectTargets = (selector: Selector, samples: readonly Sample[]): Target<Element>[] =>
  samples.flatMap((sample) => sample.search.select(selector).map((node) => ({ sample, node })));

/** On another page, the counterpart of a dropped element holds at most this ratio of the content. */
const MAX_COUNTERPART_RATIO = 1 / 3;

/** Returns the rules for the `drop` corrections. */
export function learnCorrectionStrips(labels: Labels, samples: readonly Sample[]): Strip[] {
  const { drop, keptNodes } = labels.targets;
  const correctedSamples = new Set(drop.map(({ sample }) => sample));
  const isSafe = ({ sample, node }: Target<Element>, matchCount: number) => {
    const { getContentLength, getProtectedLength } = labels.getPageLabels(sample);
    if (labels.targets.droppedNodes.has(node)) return true;
    if (keptNodes.has(node) || getProtectedLength(node) > 0) return false;
    if (getContentLength(node) === 0)
      return sample.getLength(node) > 0 || (!node.firstChild && node.tag !== 'img');
    const maxLength = MAX_COUNTERPART_RATIO * getContentLength(sample.document);
    return !correctedSamples.has(sample) && matchCount === 1 && getContentLength(node) <= maxLength;
  };
  // A selector is tested once, however many of its matches are dropped.
  const tested = new Set<string>();
  const findNamedStrip = (element: Element, sample: Sample) => {
    for (const selector of createNamedCandidates(element, sample)) {
      if (tested.has(toXPath(selector))) continue;
      tested.add(toXPath(selector));
      const groups = samples.map((other) => selectTargets(selector, [other]));
      if (groups.every((targets) => targets.every((target) => isSafe(target, targets.length))))
        return { value: toXPath(selector), targets: groups.flat() };
    }
    return undefined;
  };
  const strips: Strip[] = [];
  const stripped = new Set<Node>();
  for (const target of drop) {
    const { sample, node } = target;
    if (stripped.has(node)) continue;
    const named = node.type === 'element' ? findNamedStrip(node, sample) : undefined;
    const { value, targets } = named ?? { value: createLiteralXPath(node, sample), targets: [target] };
    if (!value) continue;
    for (const match of targets) stripped.add(match.node);
    strips.push({ rule: { directive: 'strip', value, comment: `Dropped: ${describeNode(node)}` }, targets });
  }
  return strips;
}
