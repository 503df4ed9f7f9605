import type { Element } from '../html/tree.js';
import { hasClass } from '../html/walk.js';
import { classifyName, findStablePrefix } from './names.js';
import type { Condition } from './syntax.js';
import { isPlainName, toCssString, toXPathLiteral } from './syntax.js';

/** The relative risk that a condition does not hold on other pages, or after the site's next deployment. */
export const Cost = {
  Semantic: 1,
  Name: 1.5,
  Prefix: 2.5,
  Presence: 3,
  Utility: 6,
  Position: 7,
  Generated: 8,
} as const;

/** Whether the page's author chose the condition's value to describe the element. */
export const isMeaningful = ({ cost }: Condition) => cost <= Cost.Prefix;

/** Attributes whose value names the role of the element. */
const SEMANTIC_ATTRIBUTE =
  /^(?:itemprop|itemtype|property|role|rel|name|slot|data-(?:test|testid|test-id|qa|cy|component|component-name|role|type|field|module|name))$/;
/** Attributes whose presence alone says what the element is. */
const MARKER_ATTRIBUTE = /^(?:datetime|itemscope|download|data-(?!v-|astro-|react)[a-z-]+)$/;
/** Longer names are slugs or data. */
const MAX_NAME_LENGTH = 60;
/** Only the first names of an element are read, so that the number of candidate selectors is bounded. */
const MAX_CLASS_COUNT = 24;

const ATTRIBUTE_TESTS = {
  '=': { xpathFunction: undefined, test: (actual: string, expected: string) => actual === expected },
  '^=': { xpathFunction: 'starts-with', test: (actual: string, part: string) => actual.startsWith(part) },
  '*=': { xpathFunction: 'contains', test: (actual: string, part: string) => actual.includes(part) },
};

function createAttributeCondition(
  name: string,
  operator: keyof typeof ATTRIBUTE_TESTS,
  value: string,
  cost: number,
): Condition {
  const { xpathFunction, test } = ATTRIBUTE_TESTS[operator];
  const literal = toXPathLiteral(value);
  const isId = name === 'id' && operator === '=' && isPlainName(value);
  return {
    css: isId ? `#${value}` : `[${name}${operator}${toCssString(value)}]`,
    xpath: xpathFunction ? `[${xpathFunction}(@${name}, ${literal})]` : `[@${name}=${literal}]`,
    cost,
    test: (element) => test(element.attribute(name) ?? '', value),
  };
}

function createClassCondition(name: string, cost: number): Condition {
  return {
    css: isPlainName(name) ? `.${name}` : `[class~=${toCssString(name)}]`,
    xpath: `[contains(concat(' ', normalize-space(@class), ' '), ${toXPathLiteral(` ${name} `)})]`,
    cost,
    test: (element) => hasClass(element, name),
  };
}

/** A line break would end a rule of a pattern file. */
const isUsableValue = (value: string) =>
  value !== '' && value.length <= MAX_NAME_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(value);

export const getClassNames = (element: Element) =>
  element.attribute('class')?.split(/\s+/, MAX_CLASS_COUNT).filter(isUsableValue) ?? [];

const COST_BY_NAME_KIND = { meaningful: Cost.Name, utility: Cost.Utility, generated: Cost.Generated };

function getClassConditions(name: string): Condition[] {
  const kind = classifyName(name);
  if (kind === 'volatile') return [];
  const exact = createClassCondition(name, COST_BY_NAME_KIND[kind]);
  const prefix = kind === 'generated' && findStablePrefix(name);
  return prefix ? [createAttributeCondition('class', '*=', prefix, Cost.Prefix), exact] : [exact];
}

function getIdConditions(element: Element, id: string): Condition[] {
  if (classifyName(id) === 'meaningful')
    return isSlug(element, id) ? [] : [createAttributeCondition('id', '=', id, Cost.Name)];
  const prefix = findStablePrefix(id);
  return prefix ? [createAttributeCondition('id', '^=', prefix, Cost.Prefix)] : [];
}

/** Generators derive the id of a heading or a section from its text, which differs on each page. */
function isSlug(element: Element, id: string): boolean {
  if (/title|head|content|main|article|body|comment/i.test(id) && id.split(/[-_.]/).length <= 3) return false;
  return (
    /^(?:h[1-6]|section|dt)$/.test(element.tag) || hasClass(element, 'section') || /(?:[-_.].*){4}/.test(id)
  );
}

function getAttributeConditions(element: Element, name: string, value: string): Condition[] {
  if (name === 'class') return getClassNames(element).flatMap(getClassConditions);
  if (name === 'id') return isUsableValue(value) ? getIdConditions(element, value) : [];
  // The `name` of an anchor is an id.
  const isSemantic = SEMANTIC_ATTRIBUTE.test(name) && !(name === 'name' && element.tag === 'a');
  if (isSemantic && isUsableValue(value) && !/\d{3}/.test(value))
    return [createAttributeCondition(name, '=', value, name.startsWith('data-') ? Cost.Name : Cost.Semantic)];
  if (!MARKER_ATTRIBUTE.test(name)) return [];
  const test = (other: Element) => other.hasAttribute(name);
  return [{ css: `[${name}]`, xpath: `[@${name}]`, cost: Cost.Presence, test }];
}

/** Returns the conditions on attributes that `element` satisfies, cheapest first. */
export function getConditions(element: Element): Condition[] {
  if (!element.hasAttributes()) return [];
  return [...element.attributes]
    .flatMap(([name, value]) => getAttributeConditions(element, name, value))
    .sort((a, b) => a.cost - b.cost);
}

export function negateCondition({ css, xpath, cost, test }: Condition): Condition {
  const predicate = xpath.slice(1, -1);
  return {
    css: `:not(${css})`,
    xpath: /^\d+$/.test(predicate) ? `[position()!=${predicate}]` : `[not(${predicate})]`,
    cost: cost + 1,
    test: (element) => !test(element),
  };
}

export const getChildElements = (parent: Element | null) =>
  parent?.children.filter((child) => child.type === 'element') ?? [];

export function createChildCondition(tag: string): Condition {
  const test = (element: Element) => getChildElements(element).some((child) => child.tag === tag);
  return { css: `:has(> ${tag})`, xpath: `[${tag}]`, cost: Cost.Presence, test };
}

/** Numbers each element among its siblings with the same tag. The tree must not change while it is in use. */
export class PositionIndex {
  private readonly positions = new Map<Element, number>();

  getPosition(element: Element): number {
    if (!this.positions.has(element)) {
      const counts = new Map<string, number>();
      for (const sibling of getChildElements(element.parent)) {
        const position = (counts.get(sibling.tag) ?? 0) + 1;
        counts.set(sibling.tag, position);
        this.positions.set(sibling, position);
      }
    }
    return this.positions.get(element) ?? 1;
  }

  createCondition(element: Element): Condition {
    const position = this.getPosition(element);
    return {
      css: `:nth-of-type(${position})`,
      xpath: `[${position}]`,
      // Each earlier sibling is one that another page may lack.
      cost: Cost.Position + Math.min(position - 1, 4) / 4,
      test: (other) => this.getPosition(other) === position,
    };
  }
}
