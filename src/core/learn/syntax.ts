import type { Element } from '../html/tree.js';

/** A test of one element, in both query languages. */
export interface Condition {
  readonly css: string;
  /** An XPath predicate, with its brackets. */
  readonly xpath: string;
  /** How likely the test is to fail on another page of the site; see `Cost`. */
  readonly cost: number;
  readonly test: (element: Element) => boolean;
}

export interface Step {
  /** A tag name, or `*`. */
  readonly tag: string;
  /** A position comes first, because XPath counts only the elements that earlier predicates accept. */
  readonly conditions: readonly Condition[];
  /** Whether the element is a child of the previous step's element, and not just any descendant. */
  readonly isChild?: boolean;
}

/** The last step selects the result, and the others its ancestors. */
export type Selector = readonly Step[];

const PLAIN_NAME = /^[a-z][\w-]*$/i;

export const isPlainName = (name: string) => PLAIN_NAME.test(name);

const escapeCodePoint = (character: string) => `\\${character.codePointAt(0)?.toString(16)} `;

export const toCssString = (text: string) => `"${text.replace(/["\\\p{Cc}]/gu, escapeCodePoint)}"`;

/** XPath 1.0 has no escapes, so a text with both kinds of quote is concatenated from parts. */
export function toXPathLiteral(text: string): string {
  if (!text.includes("'")) return `'${text}'`;
  if (!text.includes('"')) return `"${text}"`;
  return `concat('${text.split("'").join(`', "'", '`)}')`;
}

/** With `isScoped`, the selector is relative to the element that it is evaluated on. */
export function toCss(selector: Selector, isScoped = false): string {
  const steps = selector.map(({ tag, conditions, isChild }, index) => {
    const name = tag === '*' ? '' : tag.replace(/[^\w-]/gu, escapeCodePoint);
    const positionLast = conditions.toSorted((a, b) => Number(a.css[0] === ':') - Number(b.css[0] === ':'));
    const compound = name + positionLast.map(({ css }) => css).join('') || '*';
    return isChild && (index > 0 || isScoped) ? `> ${compound}` : compound;
  });
  return (isScoped ? [':scope', ...steps] : steps).join(' ');
}

export function toXPath(selector: Selector, isScoped = false): string {
  const steps = selector.map(({ tag, conditions, isChild }) => {
    const name = tag === '*' || isPlainName(tag) ? tag : `*[name()=${toXPathLiteral(tag)}]`;
    return `${isChild ? '/' : '//'}${name}${conditions.map(({ xpath }) => xpath).join('')}`;
  });
  return `${isScoped ? '.' : ''}${steps.join('')}`;
}

export const matchesStep = (element: Element, { tag, conditions }: Step) =>
  (tag === '*' || element.tag === tag) && conditions.every(({ test }) => test(element));

/** Whether `selector` selects `element`, a descendant of `scope`. Candidates are tested without compiling them. */
export function matchesSelector(element: Element, selector: Selector, scope: Element): boolean {
  const matchesFrom = (current: Element, index: number): boolean => {
    if (!matchesStep(current, selector[index])) return false;
    const { isChild } = selector[index];
    if (index === 0) return !isChild || current.parent === scope;
    for (let ancestor = current.parent; ancestor && ancestor !== scope; ancestor = ancestor.parent) {
      if (matchesFrom(ancestor, index - 1)) return true;
      if (isChild) break;
    }
    return false;
  };
  return matchesFrom(element, selector.length - 1);
}
