import { computeNameMask } from '../html/attributes.js';
import type { Document, Element } from '../html/tree.js';
import { resolveUrl } from '../html/urls.js';
import { findElements, walkTree } from '../html/walk.js';
import type { JsonObject } from '../json.js';
import type { SchemaEntity } from '../metadata/entity.js';
import { getLocalName, withMainEntities } from '../metadata/entity.js';
import type { PageMarkup } from '../metadata/markup.js';
import type { ItemSyntax } from '../metadata/microdata.js';
import { ItemElement, MICRODATA_SYNTAX, readMicrodata } from '../metadata/microdata.js';
import { cleanDeclaredText } from '../metadata/text.js';

const RDFA_SYNTAX: ItemSyntax = { scope: 'typeof', type: 'typeof', property: 'property', id: 'resource' };
/** Other vocabularies that RDFa pages use, such as `foaf:Image` and `mw:Transclusion`. */
const FOREIGN_TYPE = /^(?!schema:|s:|https?:\/\/(?:www\.)?schema\.org\/)[\w.-]+:/;
/** Referenced elements can be nested and shared, so without a limit reading them would take quadratic time. */
const MAX_ITEM_REFERENCES = 50;

/** A top-level entity and the syntax that declares it. */
export interface DeclaredEntity {
  readonly entity: SchemaEntity;
  readonly syntax: 'JSON-LD' | 'microdata' | 'RDFa';
}

/** Returns the typed top-level entities of a page: JSON-LD, then microdata, then RDFa. */
export function readDeclaredEntities(document: Document, markup: PageMarkup): DeclaredEntity[] {
  const microdata = readMicrodata(withReferencedElements(document, markup.itemElements));
  const rdfaElements = markup.hasRdfaTypes ? collectItemElements(document, RDFA_SYNTAX) : [];
  const rdfa = readMicrodata(rdfaElements, RDFA_SYNTAX).filter(
    ({ declaredTypes }) => !declaredTypes.every((type) => FOREIGN_TYPE.test(type)),
  );
  return [
    ...markup.jsonLdRoots.map((entity) => ({ entity, syntax: 'JSON-LD' as const })),
    ...microdata.map((entity) => ({ entity, syntax: 'microdata' as const })),
    ...rdfa.map((entity) => ({ entity, syntax: 'RDFa' as const })),
  ].filter(({ entity }) => entity.types.length > 0);
}

/** Returns the entities of `declared`, and their main entities, that have one of `types`. */
export function filterByType(declared: readonly DeclaredEntity[], types: RegExp): DeclaredEntity[] {
  return declared.flatMap(({ entity: root, syntax }) =>
    withMainEntities([root]).flatMap((entity) => (entity.hasType(types) ? [{ entity, syntax }] : [])),
  );
}

/** Returns the items and properties of `root` and its descendants, which belong to `rootScope`. */
function collectItemElements(root: Element, syntax: ItemSyntax, rootScope?: Element): ItemElement[] {
  const items: ItemElement[] = [];
  const attributeMask = computeNameMask(syntax.scope, syntax.property);
  const scopes = [rootScope];
  const enter = (element: Element) => {
    if (!element.mayHaveAttributes(attributeMask)) return true;
    const isScope = element.hasAttribute(syntax.scope);
    if (isScope || element.hasAttribute(syntax.property)) items.push(new ItemElement(element, scopes.at(-1)));
    if (isScope) scopes.push(element);
    return true;
  };
  enter(root);
  walkTree(
    root,
    (node) => node.type === 'element' && enter(node),
    (element) => scopes.at(-1) === element && scopes.pop(),
  );
  return items;
}

/** Lists each element that a microdata item names in `itemref` again for that item. */
function withReferencedElements(
  document: Document,
  ownItems: readonly ItemElement[],
): readonly ItemElement[] {
  const references = ownItems
    .filter(({ element }) => element.hasAttribute('itemref'))
    .flatMap(
      ({ element }) =>
        element
          .attribute('itemref')
          ?.match(/\S+/g)
          ?.map((id) => ({ element, id })) ?? [],
    )
    .slice(0, MAX_ITEM_REFERENCES);
  if (references.length === 0) return ownItems;
  const identified = findElements(document, (element) => element.hasAttribute('id'));
  const items = ownItems.concat(
    references.flatMap(({ element, id }) => {
      const target = identified.find((candidate) => candidate.attribute('id') === id);
      return target && target !== element ? collectItemElements(target, MICRODATA_SYNTAX, element) : [];
    }),
  );
  // A property outside any item belongs only to the items that reference it.
  const ownedElements = new Set(items.flatMap(({ element, scope }) => (scope ? element : [])));
  return items.filter(({ element, scope }) => scope !== undefined || !ownedElements.has(element));
}

const MAX_DEPTH = 32;
/** An entity that is already written elsewhere is repeated only up to this depth and this total size. */
const MAX_REPEAT_DEPTH = 3;
const MAX_REPEATED_CHARACTERS = 1_000_000;
/** The approximate size of a value apart from its text. */
const VALUE_OVERHEAD_CHARACTERS = 20;
const URL_PROPERTY = /url$|^(?:image|logo|sameAs|item|mainEntityOfPage)$/i;
const ENUMERATION_PREFIX = /^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)(?=\w+$)/;

/**
 * Converts `declared` to compact JSON-LD. A reference is replaced by the entity that it names, unless that
 * would make a cycle or exceed the limits on repetition.
 */
export function toSchemaOrgObjects(declared: readonly DeclaredEntity[], baseUrl?: string): JsonObject[] {
  const writtenIds = new Set<string>();
  const openIds = new Set<string>();
  const propertyNames = new Map<string, PropertyName>();
  let repeatedCharacters = 0;

  const convertText = ({ isUrl }: PropertyName, value: string) => {
    const text = cleanDeclaredText(value);
    if (!isUrl) return text.includes('schema') ? text.replace(ENUMERATION_PREFIX, '') : text;
    return text[0] === '/' || text[0] === '.' ? (resolveUrl(text, baseUrl) ?? text) : text;
  };
  const convertEntity = (entity: SchemaEntity, depth: number, isInRepeat: boolean): JsonObject => {
    const { id, declaredTypes } = entity;
    const object: JsonObject = {};
    if (declaredTypes.length > 0) object['@type'] = toCompactValue(declaredTypes.map(getLocalName));
    if (id) object['@id'] = id;
    const isRepeat = isInRepeat || (id !== undefined && writtenIds.has(id));
    const isOverLimit = repeatedCharacters > MAX_REPEATED_CHARACTERS || (id && depth > MAX_REPEAT_DEPTH);
    if (depth > MAX_DEPTH || (id && openIds.has(id)) || (depth > 0 && isRepeat && isOverLimit)) return object;
    if (id) for (const ids of [writtenIds, openIds]) ids.add(id);
    for (const property of entity.getPropertyNames()) {
      const name = parsePropertyName(property, propertyNames);
      if (!name.localName) continue;
      const values = entity.getValues(property).map((value) => {
        if (isRepeat)
          repeatedCharacters += VALUE_OVERHEAD_CHARACTERS + (typeof value === 'string' ? value.length : 0);
        return typeof value === 'string'
          ? convertText(name, value)
          : convertEntity(value, depth + 1, isRepeat);
      });
      if (values.length > 0) object[name.localName] = toCompactValue(values);
    }
    if (id) openIds.delete(id);
    return object;
  };
  return declared.map(({ entity }) => convertEntity(entity, 0, false));
}

interface PropertyName {
  /** Empty for a keyword such as `@id`. */
  readonly localName: string;
  readonly isUrl: boolean;
}

function parsePropertyName(property: string, cache: Map<string, PropertyName>): PropertyName {
  let name = cache.get(property);
  if (!name) {
    const localName = getLocalName(property);
    name = { localName: /^[a-z]/i.test(localName) ? localName : '', isUrl: URL_PROPERTY.test(localName) };
    cache.set(property, name);
  }
  return name;
}

const toCompactValue = (values: unknown[]) => (values.length === 1 ? values[0] : values);
