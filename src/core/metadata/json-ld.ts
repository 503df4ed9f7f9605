import { decodeHTML } from 'entities/decode';
import { retainHiddenClass } from '../hidden-classes.js';
import { isObject, type JsonObject } from '../json.js';
import { SchemaEntity } from './entity.js';

/**
 * Returns the top-level entities of a page's JSON-LD `scripts`. A script that cannot be repaired is skipped.
 */
export function readJsonLd(scripts: readonly string[]): SchemaEntity[] {
  const objects: JsonObject[] = [];
  const pending = scripts.map(parseLenientJson).reverse();
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value))
      for (let index = value.length - 1; index >= 0; index--) pending.push(value[index]);
    else if (isObject(value)) {
      if (value['@type'] || !value['@graph']) objects.push(value);
      pending.push(value['@graph']);
    }
  }
  const graph = new JsonLdGraph(objects);
  return objects.map((object) => new JsonLdEntity(object, graph));
}

/** Properties whose value is never plain text, so a string in one may be the `@id` of an entity. */
const ENTITY_PROPERTIES = new Set(['author', 'creator', 'publisher', 'brand', 'offers', 'mainEntity']);
const IRI = /^(?:https?:|urn:|_:|[#/])/;

class JsonLdEntity extends SchemaEntity {
  private readonly object: JsonObject;
  private readonly graph: JsonLdGraph;
  /** The `@id` under which other objects may declare more properties. Those of `object` take precedence. */
  private readonly sharedId: unknown;

  constructor(object: JsonObject, graph: JsonLdGraph, sharedId?: unknown) {
    const types =
      object['@type'] ??
      object.type ??
      graph.getProperty(sharedId, '@type') ??
      graph.getProperty(sharedId, 'type');
    super(typeof types === 'string' ? [types] : toArray(types).filter((type) => typeof type === 'string'));
    this.object = object;
    this.graph = graph;
    this.sharedId = sharedId;
    retainHiddenClass(this);
  }

  get id(): string | undefined {
    const id = this.object['@id'];
    return typeof id === 'string' && id ? id : undefined;
  }

  getPropertyNames(): string[] {
    const { object } = this;
    const definition = this.graph.getDefinition(this.sharedId) ?? object;
    return Object.keys(definition === object ? object : { ...object, ...definition });
  }

  protected readValues(property: string): (string | SchemaEntity)[] {
    const { graph } = this;
    const values: (string | SchemaEntity)[] = [];
    for (const entry of toArray(this.object[property] ?? graph.getProperty(this.sharedId, property))) {
      const value = isObject(entry) ? (entry['@value'] ?? entry) : entry;
      if (isObject(value)) values.push(new JsonLdEntity(value, graph, value['@id']));
      else if (typeof value === 'number' || typeof value === 'boolean') values.push(String(value));
      else if (typeof value === 'string' && value.trim()) {
        const definition = ENTITY_PROPERTIES.has(property) && IRI.test(value) && graph.getDefinition(value);
        values.push(definition ? new JsonLdEntity(definition, graph) : value.trim());
      }
    }
    return values;
  }
}

const MAX_SCANNED_ROOTS = 20;

/** Resolves `@id` references. Most pages need none resolved, so the index is built on first use. */
class JsonLdGraph {
  private readonly roots: readonly JsonObject[];
  private definitions: Map<string, JsonObject> | undefined = undefined;

  constructor(roots: readonly JsonObject[]) {
    this.roots = roots;
  }

  /** Returns `property` of the definition of `id`. A top-level object usually has it, so no index is built. */
  getProperty(id: unknown, property: string): unknown {
    if (typeof id !== 'string' || !id) return undefined;
    const root =
      this.roots.length <= MAX_SCANNED_ROOTS ? this.roots.find((object) => object['@id'] === id) : undefined;
    return root?.[property] ?? this.getDefinition(id)?.[property];
  }

  /** Returns the merged properties of the objects whose `@id` is `id`. The first value of each one wins. */
  getDefinition(id: unknown): JsonObject | undefined {
    if (typeof id !== 'string' || !id) return undefined;
    this.definitions ??= this.buildIndex();
    return this.definitions.get(id);
  }

  private buildIndex(): Map<string, JsonObject> {
    const definitions = new Map<string, JsonObject>();
    const copies = new Set<JsonObject>();
    const queue: object[] = this.roots.slice();
    for (const value of queue) {
      for (const child of Object.values(value)) if (child && typeof child === 'object') queue.push(child);
      if (!isObject(value) || isReference(value)) continue;
      const id = value['@id'];
      if (typeof id !== 'string') continue;
      let definition = definitions.get(id) ?? value;
      if (definition !== value) {
        // The parsed object is also an entity of its own, so it is copied before the first merge.
        if (!copies.has(definition)) definition = Object.assign(Object.create(null), definition);
        copies.add(definition);
        for (const property in value) definition[property] ??= value[property];
      }
      definitions.set(id, definition);
    }
    // An `@id` that is only a fragment is relative to the page's URL.
    for (const [id, definition] of [...definitions]) {
      const fragment = id.slice(Math.max(0, id.indexOf('#')));
      if (!definitions.has(fragment)) definitions.set(fragment, definition);
    }
    return definitions;
  }
}

function isReference(object: JsonObject): boolean {
  for (const key in object) if (key !== '@id' && key !== '@type') return false;
  return true;
}

/** Returns the members of a property's `value`: one value, an array, a `@list` or a `@set`. */
function toArray(value: unknown): unknown[] {
  if (value === undefined) return [];
  const members = getMembers(value);
  if (!Array.isArray(members)) return [members];
  return members.some((member) => Array.isArray(getMembers(member))) ? members.flatMap(getMembers) : members;
}

function getMembers(value: unknown): unknown {
  return isObject(value) ? (value['@list'] ?? value['@set'] ?? value) : value;
}

/** Matches a string, a comment, a trailing comma, or two objects with no comma between them. */
const REPAIRABLE_TOKEN =
  /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|,(?=\s*[\]}])|\}[\s;]*\{/g;
const ESCAPE_OR_CONTROL = /\\(?:u[\da-f]{4}|["\\/bfnrt])|(\\|\p{Cc})/giu;

/**
 * Parses JSON built by templates, which may have wrappers, comments, raw line breaks, trailing commas and
 * HTML escapes.
 */
function parseLenientJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    const text = (source.includes('"') ? source : decodeHTML(source)).replace(/<!\[CDATA\[|\]\]>/g, '');
    const end = Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1;
    try {
      return JSON.parse(`[${text.slice(text.search(/[{[]/), end).replace(REPAIRABLE_TOKEN, repairToken)}]`);
    } catch {
      return undefined;
    }
  }
}

function repairToken(token: string): string {
  if (token[0] === '}') return '},{';
  if (token[0] !== '"') return '';
  return token.replace(ESCAPE_OR_CONTROL, (match, invalid?: string) => {
    if (!invalid) return match;
    return invalid === '\\' ? '' : JSON.stringify(invalid).slice(1, -1);
  });
}
