import { createList, retainHiddenClass } from '../hidden-classes.js';
import type { Element } from '../html/tree.js';
import { getVisibleText, normalizeWhitespace } from '../html/walk.js';
import { getLocalName, SchemaEntity } from './entity.js';

/** An element with `itemprop` or `itemscope`, and its enclosing `itemscope` element. */
export class ItemElement {
  readonly element: Element;
  readonly scope: Element | undefined;

  constructor(element: Element, scope: Element | undefined) {
    this.element = element;
    this.scope = scope;
    retainHiddenClass(this);
  }
}

/** The attributes of a syntax that declares items in HTML. RDFa Lite differs from microdata only in these. */
export interface ItemSyntax {
  readonly scope: string;
  readonly type: string;
  readonly property: string;
  readonly id: string;
}

export const MICRODATA_SYNTAX: ItemSyntax = {
  scope: 'itemscope',
  type: 'itemtype',
  property: 'itemprop',
  id: 'itemid',
};

/** Returns the top-level items. Properties outside any item are collected in one untyped item. */
export function readMicrodata(elements: readonly ItemElement[], syntax = MICRODATA_SYNTAX): SchemaEntity[] {
  const items = new Map<Element | undefined, MicrodataItem>();
  const topLevel: MicrodataItem[] = [];
  for (const { element, scope } of elements) {
    const item = element.hasAttribute(syntax.scope) ? new MicrodataItem(syntax, element) : undefined;
    if (item) items.set(element, item);
    const names = element.attribute(syntax.property);
    if (item && !(names && scope)) topLevel.push(item);
    if (!names) continue;
    let owner = items.get(scope);
    if (!owner) {
      owner = new MicrodataItem(syntax);
      items.set(scope, owner);
      topLevel.push(owner);
    }
    for (const name of splitTokens(names)) owner.addValue(getLocalName(name), item ?? element);
  }
  return topLevel;
}

/** Unclosed elements nest, so without a limit every value could be the text of the whole page. */
const MAX_NESTED_VALUES = 50;

class MicrodataItem extends SchemaEntity {
  private readonly properties = new Map<string, (MicrodataItem | Element)[]>();
  private readonly propertyNames: string[] = [];
  private readonly syntax: ItemSyntax;

  constructor(syntax: ItemSyntax, element?: Element) {
    super(splitTokens(element?.attribute(syntax.type) ?? ''), element);
    this.syntax = syntax;
    retainHiddenClass(this);
  }

  get id(): string | undefined {
    return this.element?.attribute(this.syntax.id) || undefined;
  }

  getPropertyNames(): string[] {
    return this.propertyNames;
  }

  addValue(name: string, value: MicrodataItem | Element): void {
    const key = name.toLowerCase();
    const values = this.properties.get(key);
    if (!values) {
      this.properties.set(key, createList(value));
      this.propertyNames.push(name);
    } else if (
      value instanceof MicrodataItem ||
      values.length < MAX_NESTED_VALUES ||
      !isNestedTooDeeply(value)
    )
      values.push(value);
  }

  protected readValues(property: string): (string | SchemaEntity)[] {
    const values = this.properties.get(property.toLowerCase()) ?? [];
    return values
      .map((value) => (value instanceof MicrodataItem ? value : readPropertyValue(value, property)))
      .filter(Boolean);
  }
}

/** Whether `element` has more than `MAX_NESTED_VALUES` ancestors with an `itemprop`. */
function isNestedTooDeeply(element: Element): boolean {
  let depth = 0;
  for (let ancestor = element.parent; ancestor && depth <= MAX_NESTED_VALUES; ancestor = ancestor.parent)
    if (ancestor.hasAttribute('itemprop') || ancestor.hasAttribute('property')) depth++;
  return depth > MAX_NESTED_VALUES;
}

/**
 * Except on a `<link>`, only these properties are read from `src` or `href`. Contrary to the standard, `name` or `author` on a link
 * means its text.
 */
const URL_PROPERTIES = /url$|^(image|logo|sameAs|mainEntityOfPage)$/i;

function readPropertyValue(element: Element, property: string): string {
  const url =
    URL_PROPERTIES.test(property) || element.tag === 'link'
      ? (element.attribute('src') ?? element.attribute('href'))
      : undefined;
  const declared = element.attribute('content') ?? element.attribute('datetime') ?? url;
  return declared === undefined ? getVisibleText(element) : normalizeWhitespace(declared);
}

function splitTokens(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}
