import { SelectorType } from 'css-what';
import type { Element } from '../../html/tree.js';
import { findElement } from '../../html/walk.js';
import { MemoCache } from '../memo.js';
import { isElement } from '../nodes.js';

export type ElementPredicate = (element: Element) => boolean;
type ElementStep = (element: Element) => Element | null;

/** Converts a predicate into one that tests whether a related element satisfies it. */
type Relation = (predicate: ElementPredicate) => ElementPredicate;

const getParentElement: ElementStep = ({ parent }) => (parent && isElement(parent) ? parent : null);

export const getPreviousElement: ElementStep = ({ previous }) => {
  let node = previous;
  while (node && node.type !== 'element') node = node.previous;
  return node;
};

export const getNextElement: ElementStep = ({ next }) => {
  let node = next;
  while (node && node.type !== 'element') node = node.next;
  return node;
};

function createDirectRelation(step: ElementStep): Relation {
  return (predicate) => (element) => {
    const relative = step(element);
    return relative !== null && predicate(relative);
  };
}

/** Results are memoised, so each element is tested once per search, however many paths pass through it. */
function createTransitiveRelation(step: ElementStep): Relation {
  return (predicate) => {
    const memo = new MemoCache<boolean>();
    return (element) => {
      const first = step(element);
      let end = first;
      while (end && memo.get(end) === undefined && !predicate(end)) end = step(end);
      const hasMatch = end !== null && (memo.get(end) ?? memo.set(end, true));
      for (let current = first; current && current !== end; current = step(current))
        memo.set(current, hasMatch);
      return hasMatch;
    };
  };
}

const matchAnyChild: Relation = (predicate) => (element) => {
  for (let child = element.firstChild; child; child = child.next)
    if (child.type === 'element' && predicate(child)) return true;
  return false;
};

const matchAnyDescendant: Relation = (predicate) => {
  const memo = new MemoCache<boolean>();
  return (element) => memo.get(element) ?? memo.set(element, findElement(element, predicate) !== undefined);
};

/**
 * A selector is matched backwards from its last compound, and the argument of `:has()` forwards from its
 * first.
 */
export const COMBINATORS: Partial<Record<SelectorType, { backwards: Relation; forwards: Relation }>> = {
  [SelectorType.Descendant]: {
    backwards: createTransitiveRelation(getParentElement),
    forwards: matchAnyDescendant,
  },
  [SelectorType.Child]: { backwards: createDirectRelation(getParentElement), forwards: matchAnyChild },
  [SelectorType.Adjacent]: {
    backwards: createDirectRelation(getPreviousElement),
    forwards: createDirectRelation(getNextElement),
  },
  [SelectorType.Sibling]: {
    backwards: createTransitiveRelation(getPreviousElement),
    forwards: createTransitiveRelation(getNextElement),
  },
};
