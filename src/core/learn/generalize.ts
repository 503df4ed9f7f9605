import type { Element } from '../html/tree.js';
import { createChildStep, getAncestors } from './candidates.js';
import {
  Cost,
  createChildCondition,
  getChildElements,
  getConditions,
  isMeaningful,
  negateCondition,
} from './conditions.js';
import { findCommonAncestor, findRecord, findSimilarSiblings, isGridItem } from './records.js';
import type { SelectorSearch } from './search.js';
import type { Condition, Selector, Step } from './syntax.js';
import { isPlainName, matchesStep } from './syntax.js';

/** The ancestors of the examples that one step must select, one for each example. */
type Level = readonly Element[];

/** The ratio of records that must agree for a property to count as part of their template. */
const MIN_AGREEMENT = 0.8;

const getCommonTag = (level: Level) => (level.every(({ tag }) => tag === level[0].tag) ? level[0].tag : '*');

const getCommonConditions = (level: Level) =>
  /^(?:html|body)$/.test(level[0].tag) ? [] : getConditions(level[0]).filter(({ test }) => level.every(test));

const createStep = (level: Level, condition?: Condition): Step => ({
  tag: getCommonTag(level),
  conditions: condition ? [condition] : [],
  isChild: true,
});

const countMatches = (elements: readonly Element[], test: (element: Element) => boolean) =>
  elements.filter(test).length;

/** Returns the first of `conditions` that the most `elements` satisfy. */
function findMostFrequent(
  conditions: readonly Condition[],
  elements: readonly Element[],
): Condition | undefined {
  const counts = conditions.map(({ test }) => countMatches(elements, test));
  return conditions[counts.indexOf(Math.max(...counts))];
}

/** Returns a step for the records, which excludes dissimilar siblings such as a header row. */
function createRecordStep(level: Level): Step {
  const similar = new Set([...level, ...findSimilarSiblings(level[0])]);
  const isShared = ({ test }: Condition) => countMatches([...similar], test) >= MIN_AGREEMENT * similar.size;
  const shared = getCommonConditions(level).filter(isShared);
  const named = findMostFrequent(shared.filter(isMeaningful), [...similar]);
  if (named) return createStep(level, named);
  const others = getChildElements(level[0].parent).filter(
    (sibling) => sibling.tag === level[0].tag && !similar.has(sibling),
  );
  if (others.length === 0) return createStep(level);
  const childTags = new Set(getChildElements(level[0]).map(({ tag }) => tag));
  const byChild = [...childTags].filter(isPlainName).map(createChildCondition);
  const separating = [...byChild, ...shared].filter(
    ({ test }) => [...similar].every(test) && !others.every(test),
  );
  return createStep(level, separating[0]);
}

/** Returns a step for a part of a record. `parents` are the elements that the previous step selects. */
function createFieldStep(level: Level, parents: readonly Element[], search: SelectorSearch): Step {
  const [example] = level;
  const tag = getCommonTag(level);
  const groups = parents.map((parent) => getChildElements(parent).filter((child) => child.tag === tag));
  const siblings = getChildElements(example.parent).filter((child) => child.tag === tag);
  const countInExample = (condition?: Condition) =>
    condition ? countMatches(siblings, condition.test) : siblings.length;
  // A utility or generated name is worth its cost only if it separates the example from its siblings.
  const useful = getCommonConditions(level).filter(
    (condition) => isMeaningful(condition) || countInExample(condition) < siblings.length,
  );
  const minCount = Math.min(...useful.map(countInExample));
  const condition = findMostFrequent(
    useful.filter((candidate) => countInExample(candidate) === minCount),
    groups.flat(),
  );
  const step = createStep(level, condition);
  if (countInExample(condition) <= 1 || tag === 'li' || isGridItem(example)) return step;
  // Like siblings are separate fields if every record has the same number of them, and a list otherwise.
  const position = search.positions.createCondition(example);
  const sizes = groups.map((group) => group.length).filter((size) => size > 0);
  const isFixed = sizes.filter((size) => size === siblings.length).length >= MIN_AGREEMENT * sizes.length;
  return (isFixed || tag === 'td') && level.every(position.test) ? createStep(level, position) : step;
}

/** Returns a step for an ancestor of the records. It also selects like containers, such as the rows of a grid. */
function createContainerStep(level: Level, isRecordNamed: boolean, search: SelectorSearch): Step {
  const [container] = level;
  const siblings = getChildElements(container.parent);
  const named = findMostFrequent(getCommonConditions(level).filter(isMeaningful), siblings);
  if (named || isRecordNamed) return createStep(level, named);
  const shared = findMostFrequent(getCommonConditions(level), siblings);
  return shared ? createStep(level, shared) : createChildStep(container, search.positions);
}

/** Aligns the examples' ancestors below `container`, outermost first. Unequal paths align from their ends. */
function alignLevels(
  examples: readonly Element[],
  container: Element,
): { levels: Level[]; isComplete: boolean } {
  const chains = examples.map((example) => [example, ...getAncestors(example, container)]);
  const isComplete = chains.every((chain) => chain.length === chains[0].length);
  const levels: Level[] = [examples];
  for (let depth = 1; chains.every((chain) => depth < chain.length); depth++) {
    const level = chains.map((chain) => chain[depth]);
    if (!isComplete && getCommonTag(level) === '*') break;
    levels.push(level);
  }
  return { levels: levels.reverse(), isComplete };
}

/** Returns the conditions that `level` satisfies and `counterpart`, an ancestor of a counter-example, does not. */
function findDistinctions(level: Level, counterpart: Element, search: SelectorSearch): Condition[] {
  const positions = getCommonTag(level) === '*' ? [] : [level[0], counterpart];
  const [own, other] = positions.map((element) => search.positions.createCondition(element));
  return [
    ...getConditions(level[0]),
    ...getConditions(counterpart).map(negateCondition),
    ...(own ? [own, negateCondition(other)] : []),
  ].filter(({ test }) => level.every(test) && !test(counterpart));
}

const isPositional = ({ css }: Condition) => css.includes(':nth-of-type(');

/** XPath counts positions among the elements that earlier predicates accept, so a later one counts siblings. */
function addCondition(step: Step, condition: Condition): Step {
  if (!isPositional(condition)) return { ...step, conditions: [...step.conditions, condition] };
  if (!step.conditions.some(isPositional)) return { ...step, conditions: [condition, ...step.conditions] };
  const [first, ...rest] = step.conditions;
  const toTest = ({ xpath }: Condition) => xpath.slice(1, -1).replace(/^\d+$/, 'position()=$&');
  const merged: Condition = {
    css: first.css + condition.css,
    xpath: `[${toTest(first)} and ${toTest(condition)}]`,
    cost: first.cost + condition.cost,
    test: (element) => first.test(element) && condition.test(element),
  };
  return { ...step, conditions: [merged, ...rest] };
}

/** Adds the condition that rejects `excluded`: a meaningful one if possible, which keeps the most matches. */
function excludeElement(
  path: Selector,
  levels: readonly Level[],
  excluded: Element,
  search: SelectorSearch,
): Selector | undefined {
  const chain = [excluded, ...getAncestors(excluded, search.scope)];
  const matches = search.select(path);
  const refinements = levels.flatMap((level, index) => {
    const counterpart = chain[levels.length - 1 - index];
    return (counterpart ? findDistinctions(level, counterpart, search) : []).map((condition) => ({
      selector: path.with(index, addCondition(path[index], condition)),
      condition,
    }));
  });
  const ranked = refinements
    .filter(({ selector }) => !search.matches(excluded, selector))
    .map(({ selector, condition }) => ({
      selector,
      rank: Number(condition.cost >= Cost.Utility),
      count: countMatches(matches, (element) => search.matches(element, selector)),
    }))
    .sort((a, b) => a.rank - b.rank || b.count - a.count);
  return ranked[0]?.selector;
}

/**
 * Returns a path from the scope that selects `examples` and the elements like them, but none of `excluded`.
 * It defines which elements are alike; a shorter selector for them is searched afterwards.
 */
export function generalizePath(
  examples: readonly Element[],
  excluded: readonly Element[],
  search: SelectorSearch,
): Selector | undefined {
  const { scope } = search;
  const records = examples.length > 1 ? examples : [findRecord(examples[0], scope) ?? examples[0]];
  const container = findCommonAncestor(records.map(({ parent }) => parent as Element));
  const outerLevels =
    container === scope
      ? []
      : [container, ...getAncestors(container, scope)].reverse().map((element) => [element]);
  const { levels, isComplete } = alignLevels(examples, container);
  const [recordLevel, ...fieldLevels] = levels;
  const isRecordNamed = levels.some((level) => getCommonConditions(level).some(isMeaningful));
  const steps = [
    ...outerLevels.map((level) => createContainerStep(level, isRecordNamed, search)),
    { ...createRecordStep(recordLevel), isChild: isComplete },
  ];
  let parents = search.select(steps);
  for (const level of fieldLevels) {
    const step = createFieldStep(level, parents, search);
    steps.push(step);
    parents = parents.flatMap(getChildElements).filter((child) => matchesStep(child, step));
  }
  let path: Selector | undefined = steps;
  for (const element of excluded) {
    if (path && search.matches(element, path))
      path = excludeElement(path, [...outerLevels, ...levels], element, search);
  }
  return path;
}
