import type { Element } from '../html/tree.js';
import type { PositionIndex } from './conditions.js';
import { getChildElements, getConditions } from './conditions.js';
import type { Selector, Step } from './syntax.js';
import { matchesStep } from './syntax.js';

// These bounds make the number of candidates independent of the size of the page.
const MAX_SUBJECT_CONDITIONS = 6;
const MAX_PAIRED_CONDITIONS = 3;
const MAX_ANCHOR_CONDITIONS = 3;
const MAX_ANCHOR_DEPTH = 16;

const STEP_COST = 1;
/** Tags that identify an element as well as a class name does. */
const DISTINCTIVE_TAG = /^(?:h1|title|main|article|header|footer|nav|aside|time|address|body|head)$|-/;
/** Tags of which a page usually has one. */
const SINGLE_TAG = /^(?:h1|main)$/;
const GENERIC_TAG = /^(?:div|span|p|a|li|ul|b|i|em|strong|td|tr|section|meta|\*)$/;

function computeStepCost({ tag, conditions }: Step, isSubject: boolean): number {
  if (conditions.length > 0) return conditions.reduce((sum, { cost }) => sum + cost, STEP_COST);
  if (DISTINCTIVE_TAG.test(tag)) return STEP_COST + (SINGLE_TAG.test(tag) ? 1.25 : 1.75);
  // A generic tag that happens to be unique on this page is unlikely to be so on the next.
  return STEP_COST + (GENERIC_TAG.test(tag) ? 3 : 2) + (isSubject ? 0.5 : 0);
}

/** The cost of a selector: lower is shorter and more robust. */
export function computeCost(selector: Selector): number {
  const cost = selector.reduce(
    (sum, step, index) => sum + computeStepCost(step, index === selector.length - 1),
    0,
  );
  const [{ tag, conditions, isChild }] = selector;
  const isUnanchored =
    !isChild && !DISTINCTIVE_TAG.test(tag) && conditions.every(({ css }) => css[0] === ':');
  return isUnanchored ? cost + UNANCHORED_COST : cost;
}

/** Added to a selector such as `p` or `li:nth-of-type(9)`, which may match anywhere on another page. */
const UNANCHORED_COST = 4;

/** Returns the ancestors of `element` below `scope`, nearest first. */
export function getAncestors(element: Element, scope: Element): Element[] {
  const ancestors: Element[] = [];
  for (let current = element.parent; current && current !== scope; current = current.parent)
    ancestors.push(current);
  return ancestors;
}

/** Returns a step for each of the cheapest conditions of `element`, and one for its tag alone. */
function createSteps(element: Element, maxConditions: number, tag = element.tag): Step[] {
  // The classes of the root elements describe the page, such as `postid-7` or `dark-mode`.
  const conditions = tag === 'html' || tag === 'body' ? [] : getConditions(element).slice(0, maxConditions);
  return [...conditions.map((condition) => ({ tag, conditions: [condition] })), { tag, conditions: [] }];
}

function createSubjectSteps(element: Element, tag: string, positions?: PositionIndex): Step[] {
  const steps = createSteps(element, MAX_SUBJECT_CONDITIONS, tag);
  const best = steps.flatMap(({ conditions }) => conditions).slice(0, MAX_PAIRED_CONDITIONS);
  const pairs = best.flatMap((first, index) => best.slice(index + 1).map((second) => [first, second]));
  const positional = positions && tag !== '*' ? [[positions.createCondition(element)]] : [];
  return [...steps, ...[...pairs, ...positional].map((conditions) => ({ tag, conditions }))];
}

/** Returns the cheapest step that selects `element` and none of its siblings. */
export function createChildStep(element: Element, positions: PositionIndex): Step {
  const siblings = getChildElements(element.parent).filter((sibling) => sibling !== element);
  const step = createSubjectSteps(element, element.tag, positions)
    .sort((a, b) => computeStepCost(a, false) - computeStepCost(b, false))
    .find((candidate) => !siblings.some((sibling) => matchesStep(sibling, candidate))) as Step;
  return { ...step, isChild: true };
}

export interface CandidateOptions {
  /** Allows conditions on an element's position. */
  readonly positions?: PositionIndex;
  /** Replaces the tag of the last step. */
  readonly tag?: string;
  /** Restricts the last step. */
  readonly isSubjectAllowed?: (step: Step) => boolean;
}

/**
 * Returns selectors that select `element` within `scope`, and possibly other elements, cheapest first. With
 * `positions`, at least one selects `element` alone.
 */
export function createCandidates(
  element: Element,
  scope: Element,
  { positions, tag = element.tag, isSubjectAllowed = () => true }: CandidateOptions = {},
): Selector[] {
  const ancestors = getAncestors(element, scope);
  const subjects = createSubjectSteps(element, tag, positions).filter(isSubjectAllowed);
  if (subjects.length === 0) return [];
  const anchors = ancestors
    .slice(0, MAX_ANCHOR_DEPTH)
    .map((ancestor) => createSteps(ancestor, MAX_ANCHOR_CONDITIONS));
  const asChild = (step: Step): Step => ({ ...step, isChild: true });
  const isSpecific = ({ tag, conditions }: Step) => conditions.length > 0 || !GENERIC_TAG.test(tag);
  const parentSteps = anchors[0] ?? [];
  const outerSteps = anchors.slice(1).flat().filter(isSpecific);
  const candidates = subjects.flatMap((subject): Selector[] => [
    [subject],
    ...(ancestors.length === 0 ? [[asChild(subject)]] : []),
    ...[...parentSteps.filter(isSpecific), ...outerSteps].map((anchor) => [anchor, subject]),
    ...parentSteps.map((parent) => [parent, asChild(subject)]),
    ...parentSteps.flatMap((parent) => outerSteps.map((anchor) => [anchor, parent, asChild(subject)])),
  ]);
  if (positions) {
    const path = [element, ...ancestors].map((current) => createChildStep(current, positions)).reverse();
    candidates.push(
      path,
      ...anchors.flatMap((steps, index) => steps.map((step) => [step, ...path.slice(-index - 1)])),
    );
  }
  return sortByCost(candidates);
}

export function sortByCost(selectors: readonly Selector[]): Selector[] {
  return selectors
    .map((selector) => ({ selector, cost: computeCost(selector) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ selector }) => selector);
}
