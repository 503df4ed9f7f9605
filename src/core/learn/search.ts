import type { Element } from '../html/tree.js';
import { ElementIndex } from '../query/element-index.js';
import { PositionIndex } from './conditions.js';
import type { Selector, Step } from './syntax.js';
import { matchesSelector, matchesStep, toCss } from './syntax.js';

/** Evaluates many candidate selectors inside one element. The tree must not change while it is in use. */
export class SelectorSearch {
  readonly scope: Element;
  readonly positions = new PositionIndex();
  readonly index: ElementIndex;
  private readonly matchesByStep = new Map<string, readonly Element[]>();
  /** The element that disproved the previous candidate. It usually disproves the next one, without a scan. */
  private counterExample: Element | undefined;

  constructor(scope: Element) {
    this.scope = scope;
    this.index = new ElementIndex(scope);
  }

  matches(element: Element, selector: Selector): boolean {
    return matchesSelector(element, selector, this.scope);
  }

  /** Returns the matches of `selector` in document order. */
  select(selector: Selector): Element[] {
    return this.selectSubjects(selector).filter((element) => this.matches(element, selector));
  }

  /** Whether every match of `selector` satisfies `isAllowed`. */
  selectsOnly(selector: Selector, isAllowed: (element: Element) => boolean): boolean {
    const isCounterExample = (element: Element) => this.matches(element, selector) && !isAllowed(element);
    if (this.counterExample && isCounterExample(this.counterExample)) return false;
    this.counterExample = this.selectSubjects(selector).find(isCounterExample);
    return !this.counterExample;
  }

  private selectSubjects(selector: Selector): readonly Element[] {
    const step = selector.at(-1) as Step;
    const key = toCss([step]);
    let subjects = this.matchesByStep.get(key);
    if (!subjects) {
      subjects = this.index.getElementsByTag(step.tag).filter((element) => matchesStep(element, step));
      this.matchesByStep.set(key, subjects);
    }
    return subjects;
  }
}
