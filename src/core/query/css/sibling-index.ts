import nthCheck from 'nth-check';
import type { Element } from '../../html/tree.js';
import { MemoCache } from '../memo.js';
import { type ElementPredicate, getNextElement, getPreviousElement } from './combinators.js';

/** Siblings in the same group are counted together. An element whose group is `undefined` has no index. */
type GetSiblingGroup = (element: Element) => string | undefined;

/**
 * Returns a predicate that tests an element's index among its siblings against a `formula` such as `2n+1`.
 */
export function compileNthPredicate(
  formula: string,
  getGroup: GetSiblingGroup,
  fromEnd: boolean,
): ElementPredicate {
  const matchesFormula = nthCheck(formula);
  const siblingIndexes = new MemoCache<number>();
  const [stepBackward, stepForward] = fromEnd
    ? [getNextElement, getPreviousElement]
    : [getPreviousElement, getNextElement];

  function indexSiblings(element: Element): void {
    let first = element;
    for (let sibling = stepBackward(first); sibling; sibling = stepBackward(sibling)) first = sibling;
    const counts = new Map<string, number>();
    for (let sibling: Element | null = first; sibling; sibling = stepForward(sibling)) {
      const group = getGroup(sibling);
      const index = group === undefined ? -1 : (counts.get(group) ?? 0);
      siblingIndexes.set(sibling, index);
      if (group !== undefined) counts.set(group, index + 1);
    }
  }

  return (element) => {
    if (siblingIndexes.get(element) === undefined) indexSiblings(element);
    const index = siblingIndexes.get(element) as number;
    return index >= 0 && matchesFormula(index);
  };
}
