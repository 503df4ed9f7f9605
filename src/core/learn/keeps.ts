import type { Element, Node } from '../html/tree.js';
import { createCandidates } from './candidates.js';
import type { Target } from './examples.js';
import type { Labels } from './labels.js';
import { createLiteralXPath } from './literals.js';
import type { LearnedRule } from './rules.js';
import { describeNode } from './rules.js';
import type { Sample } from './sample.js';
import { collectSubtrees } from './sample.js';
import type { Selector } from './syntax.js';
import { toXPath } from './syntax.js';

/** Each search reads the page, so further targets are identified by their text. */
const MAX_SEARCHED_RULES = 50;

/** Returns `keep` rules that select `targets`, and nothing else on their pages that is not content. */
export function learnKeeps(targets: readonly Target[], labels: Labels, reason: string): LearnedRule[] {
  const expected = collectSubtrees(targets.map(({ node }) => node));
  const findSelector = (element: Element, sample: Sample): Selector => {
    const { document, search, getLength } = sample;
    const { getContentLength } = labels.getPageLabels(sample);
    const isAllowed = (match: Element) =>
      expected.has(match) || (getLength(match) > 0 && getContentLength(match) === getLength(match));
    const candidates = createCandidates(element, document, { positions: search.positions });
    return candidates.find((selector) => search.selectsOnly(selector, isAllowed)) as Selector;
  };
  const rules: LearnedRule[] = [];
  const covered = new Set<Node>();
  for (const { sample, node } of targets) {
    if (covered.has(node)) continue;
    const canSearch = node.type === 'element' && rules.length < MAX_SEARCHED_RULES;
    const selector = canSearch ? findSelector(node, sample) : undefined;
    for (const page of selector ? new Set([sample, ...labels.template.samples]) : []) {
      for (const match of page.search.select(selector as Selector)) covered.add(match);
    }
    const value = selector ? toXPath(selector) : createLiteralXPath(node, sample);
    if (value) rules.push({ directive: 'keep', value, comment: `${reason}: ${describeNode(node)}` });
  }
  return rules;
}
