import type { Element } from '../html/tree.js';

/** Roles can reference one large list, so without a limit their expansion would be quadratic. */
const MAX_ROLES = 200;

/** A schema.org entity, read from JSON-LD or microdata. */
export abstract class SchemaEntity {
  /** Lower-case type names without their vocabulary prefix, such as `newsarticle`. */
  readonly types: readonly string[];
  /** The type names as written. */
  readonly declaredTypes: readonly string[];
  /** The `itemscope` element, for microdata. */
  readonly element: Element | undefined;

  constructor(types: readonly string[], element?: Element) {
    this.types = types.map((type) => getLocalName(type).toLowerCase());
    this.declaredTypes = types;
    this.element = element;
  }

  abstract get id(): string | undefined;

  /** Returns the names of the entity's properties as written, which may include JSON-LD keywords. */
  abstract getPropertyNames(): string[];

  protected abstract readValues(property: string): (string | SchemaEntity)[];

  /**
   * Returns every value of `property`, in order. A `Role` is replaced by the value that it qualifies. Strings
   * are not sanitized and may contain markup.
   */
  getValues(property: string): (string | SchemaEntity)[] {
    const values = this.readValues(property);
    if (!values.some(isRole)) return values;
    return values.flatMap((value, index) => {
      const members = isRole(value) && index < MAX_ROLES ? value.readValues(property) : [];
      return members.length > 0 ? members : [value];
    });
  }

  /** Whether any of `types` matches `pattern`. */
  hasType(pattern: RegExp): boolean {
    return this.types.some((name) => pattern.test(name));
  }

  /** Returns the first string among the values of `properties`. */
  getText(...properties: string[]): string | undefined {
    for (const property of properties) {
      for (const value of this.getValues(property)) if (typeof value === 'string') return value;
    }
    return undefined;
  }

  /** Returns the values of `property` that are entities. */
  getEntities(property: string): SchemaEntity[] {
    return this.getValues(property).filter((value) => typeof value !== 'string');
  }

  /** Returns the names in `property`, whose values are strings or entities with a `name`. */
  getNames(property: string): string[] {
    return this.getValues(property)
      .map((value) => (typeof value === 'string' ? value : value.name))
      .filter((name) => name !== undefined);
  }

  /** Returns the URLs in `property`, whose values are strings or entities with a `url`. */
  getUrls(property: string): string[] {
    return this.getValues(property).flatMap((value) =>
      typeof value === 'string' ? value : (value.getText('url', 'contentUrl') ?? []),
    );
  }

  private get name(): string | undefined {
    const name = this.getText('name');
    if (name) return name;
    return [this.getText('givenName'), this.getText('familyName')].filter(Boolean).join(' ') || undefined;
  }
}

/** Returns `name` without its vocabulary's prefix or URL. */
export function getLocalName(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf(':')) + 1);
}

function isRole(value: string | SchemaEntity): value is SchemaEntity {
  return typeof value !== 'string' && value.types.some((type) => type.endsWith('role'));
}

export const ARTICLE_TYPES = /article$|posting$|^(report|recipe|howto|question|thesis|chapter)$/;
export const COMMENT_TYPES = /(?:comments?|answer|review)$/;
export const PAGE_TYPES = /page$/;
const SUBJECT_TYPES =
  /^(product(group)?|book|course|movie|service|dataset|review|creativework|videogame|\w*(event|application|episode))$/;

/** Types that may be the subject of a page, in descending priority. */
const MAIN_TYPES = [ARTICLE_TYPES, SUBJECT_TYPES, PAGE_TYPES, /^(video|audio)object$/];

/** Returns the entity that is the subject of the page, rather than its publisher, breadcrumbs or teasers. */
export function findMainEntity(entities: readonly SchemaEntity[]): SchemaEntity | undefined {
  if (entities.length === 0) return undefined;
  for (const types of MAIN_TYPES) {
    const matches = entities.filter((entity) => entity.hasType(types));
    if (matches.length > 0)
      return matches.find((entity) => entity.getValues('mainEntityOfPage').length > 0) ?? matches[0];
  }
  return undefined;
}

/** Returns `entities`, each followed by its `mainEntity`, which also counts as top-level. */
export function withMainEntities(entities: readonly SchemaEntity[]): SchemaEntity[] {
  const expanded: SchemaEntity[] = [];
  for (const entity of entities) {
    expanded.push(entity);
    const main = entity.types.includes('faqpage') ? undefined : entity.getEntities('mainEntity').at(0);
    if (main) expanded.push(main);
  }
  return expanded;
}
