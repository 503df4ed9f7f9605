// Edits a scraper's JSON in place, so that keys which the builder does not know are kept.
import { isObject } from '../../../../core/json.js';
import type { ElementFields } from '../../../../jobs/scrapers/definition.js';

type JsonObject = Record<string, unknown>;

/** The keys of an element whose value may be an object without being a child element. */
const OBJECT_KEYWORDS: string[] = [
  'selector',
  'regex',
  'until',
  'download',
  'elements',
] satisfies (keyof ElementFields)[];

/** One element of the scraper, which the web page calls a field. */
export interface ScraperField {
  /** Identifies the field across edits that do not rename or move it. */
  id: string;
  name: string;
  path: string[];
  element: ElementFields;
  /** The object in which `name` is a key. */
  container: JsonObject;
  parent?: ScraperField;
  children: ScraperField[];
  /** A followable is omitted from the results. */
  isFollowable: boolean;
}

export class ScraperDraft {
  readonly #definition: JsonObject;

  /** Returns undefined if `text` is not a JSON object. Blank text is a new scraper for the site of `pageUrl`. */
  static parse(text: string, pageUrl?: string): ScraperDraft | undefined {
    try {
      const definition = text.trim() ? JSON.parse(text) : { url: toUrlPattern(pageUrl), elements: {} };
      return isObject(definition) ? new ScraperDraft(definition) : undefined;
    } catch {
      return undefined;
    }
  }

  private constructor(definition: JsonObject) {
    this.#definition = definition;
  }

  toString(): string {
    return `${JSON.stringify(this.#definition, null, 2)}\n`;
  }

  /** The name of the scraper whose fields this one inherits. */
  get baseName(): string | undefined {
    return typeof this.#definition.extends === 'string' ? this.#definition.extends : undefined;
  }

  get rootFields(): ScraperField[] {
    const { elements, followables } = this.#definition;
    return [...readFields(elements, false), ...readFields(followables, true)];
  }

  /** Every field, each before its children. */
  get fields(): ScraperField[] {
    const flatten = (field: ScraperField): ScraperField[] => [field, ...field.children.flatMap(flatten)];
    return this.rootFields.flatMap(flatten);
  }

  getField(id: string | undefined): ScraperField | undefined {
    return this.fields.find((field) => field.id === id);
  }

  getSiblings(parent: ScraperField | undefined): ScraperField[] {
    return parent ? (this.getField(parent.id)?.children ?? []) : this.rootFields;
  }

  /** Returns the field that `field` follows: the nearest with that name, as in the scraper's compiler. */
  getFollowedField(field: ScraperField): ScraperField | undefined {
    const { follow } = field.element;
    for (let current: ScraperField | undefined = field; current && follow; current = current.parent) {
      const target = this.getSiblings(current.parent).findLast(({ name }) => name === follow);
      if (target) return target;
    }
    return undefined;
  }

  /** Appends a field, with a number after `name` if that is taken. */
  addField(parent: ScraperField | undefined, name: string, element: ElementFields): ScraperField {
    const owner: JsonObject = parent?.element ?? this.#definition;
    if (!isObject(owner.elements)) owner.elements = {};
    // A name of an outer field could change what a `follow` refers to.
    const takenNames = new Set(this.getSiblings(parent).map((sibling) => sibling.name));
    for (const { element: other } of this.fields) if (other.follow) takenNames.add(other.follow);
    let uniqueName = name;
    for (let suffix = 2; takenNames.has(uniqueName); suffix++) uniqueName = `${name}_${suffix}`;
    setOwnProperty(owner.elements as JsonObject, uniqueName, element);
    return this.fields.find((field) => field.element === element) as ScraperField;
  }

  /** Keeps the field's position, and updates the fields that follow it. */
  renameField(field: ScraperField, name: string): ScraperField {
    const { container, parent, element } = field;
    if (!name) throw new Error('A field needs a name.');
    if (this.getSiblings(parent).some((sibling) => sibling.name === name))
      throw new Error(`Another field is already named “${name}”.`);
    if (
      container === parent?.element &&
      /^(?:selector|attribute|regex|as|until|download|follow|elements)$/.test(name)
    )
      throw new Error(`“${name}” has a special meaning in a scraper. Choose another name.`);
    for (const follower of this.#getFollowers(field)) follower.element.follow = name;
    for (const [key, value] of Object.entries(container)) {
      delete container[key];
      setOwnProperty(container, key === field.name ? name : key, value);
    }
    return this.fields.find((other) => other.element === element) as ScraperField;
  }

  /** Also removes the fields that follow it, and a record that has no other field. */
  removeField(field: ScraperField): void {
    const followers = this.#getFollowers(field);
    delete field.container[field.name];
    for (const follower of followers) this.removeField(follower);
    const { parent } = field;
    if (parent && this.getField(parent.id)?.children.length === 0) this.removeField(parent);
  }

  /** Moves `members`, which are siblings, and the fields that follow them into a new record. */
  groupFields(members: ScraperField[], name: string, selector: string): ScraperField {
    const [{ parent, element: first }] = members;
    const record: ElementFields = { selector, follow: first.follow, elements: {} };
    const moved = new Map(members.map((member) => [member.id, member]));
    for (const field of moved.values())
      for (const follower of this.#getFollowers(field))
        if (follower.parent?.id === parent?.id) moved.set(follower.id, follower);
    for (const field of moved.values()) {
      delete field.container[field.name];
      setOwnProperty(record.elements as JsonObject, field.name, field.element);
    }
    for (const { element } of members) element.follow = undefined;
    return this.addField(parent, name, record);
  }

  #getFollowers({ id }: ScraperField): ScraperField[] {
    return this.fields.filter((field) => field.id !== id && this.getFollowedField(field)?.id === id);
  }
}

function readFields(container: unknown, isFollowable: boolean, parent?: ScraperField): ScraperField[] {
  if (!isObject(container)) return [];
  return Object.entries(container).flatMap(([name, element]) => {
    if (!isObject(element) || (container === parent?.element && OBJECT_KEYWORDS.includes(name))) return [];
    const path = [...(parent?.path ?? []), name];
    const id = JSON.stringify([isFollowable, ...path]);
    const field: ScraperField = { id, name, path, element, container, parent, children: [], isFollowable };
    field.children = [element.elements, element].flatMap((inner) => readFields(inner, isFollowable, field));
    return field;
  });
}

/** Assignment would not create a property named `__proto__`. */
function setOwnProperty(object: JsonObject, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Returns a scraper's `url` that matches the site of `pageUrl`. */
export function toUrlPattern(pageUrl: string | undefined): string {
  return pageUrl ? `//${new URL(pageUrl).host.replace(/[.[\]]/g, '\\$&')}/` : '.';
}
