import type { z } from 'zod';
import { UnhuskError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { ElementFields } from './definition.js';
import { elementFieldsSchema } from './definition.js';
import type { NodeSelector } from './selectors.js';
import { compileSelector } from './selectors.js';

/** A compiled scraper element. */
export interface ScraperRule {
  name: string;
  /** The dotted path of the element, such as `author.email`. */
  path: string;
  fields: ElementFields;
  /** Keys that are neither keywords nor children. */
  ignoredKeys: string[];
  /** Alternative selectors, tried in order. Empty for an element that only groups its children. */
  selectors: NodeSelector[];
  until: NodeSelector[];
  regex?: RegExp;
  /** Whether the values are downloaded or followed. */
  isLink: boolean;
  follow?: ScraperRule;
  children: ScraperRule[];
  /**
   * Set if the selector or regex is invalid. The element then has no values; other elements are unaffected.
   */
  compileError?: string;
}

/**
 * `follow` chains are compiled and evaluated recursively. Real scrapers have under a tenth of this many
 * elements.
 */
const MAX_ELEMENTS = 1000;

export function createScraperError(file: string, key: string, reason: string): UnhuskError {
  return new UnhuskError('invalid_scraper', `${file}: ${key ? `"${key}"` : 'the scraper'} ${reason}`);
}

export function parseScraperValue<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  file: string,
  key = '',
): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw createScraperError(file, [key || [], path].flat().join('.'), message);
}

interface ElementEntry {
  name: string;
  /** The JSON path in the scraper file, such as `elements.author.elements.email`. */
  key: string;
  value: unknown;
  rule?: ScraperRule | 'compiling';
}

/** Sibling elements. A `follow` name is resolved among them first, and then in the parent scopes. */
interface CompileScope {
  entries: ElementEntry[];
  path: string;
  parent?: CompileScope;
}

export function toElementEntries(elements: Record<string, unknown> = {}, key: string): ElementEntry[] {
  return Object.entries(elements).map(([name, value]) => ({ name, key: `${key}.${name}`, value }));
}

/** Compiles the top-level elements of a scraper, in order. */
export function compileRules(entries: ElementEntry[], file: string): ScraperRule[] {
  let elementCount = 0;

  function compileRule(entry: ElementEntry, scope: CompileScope): ScraperRule {
    if (entry.rule === 'compiling')
      throw createScraperError(file, entry.key, 'is in a cycle of "follow" references');
    if (entry.rule) return entry.rule;
    if (++elementCount > MAX_ELEMENTS)
      throw createScraperError(file, '', `has more than ${MAX_ELEMENTS} elements`);
    entry.rule = 'compiling';
    const { name, key, value } = entry;
    const path = scope.path + name;
    const fields = parseScraperValue(elementFieldsSchema, value, file, key);
    const extraEntries = toElementEntries(value as Record<string, unknown>, key).filter(
      (extraEntry) => !Object.hasOwn(elementFieldsSchema.shape, extraEntry.name),
    );
    const childEntries = [
      ...toElementEntries(fields.elements, `${key}.elements`),
      ...extraEntries.filter((extraEntry) => isObject(extraEntry.value)),
    ];
    if (!fields.selector && childEntries.length === 0)
      throw createScraperError(file, key, 'needs a "selector"');
    const childScope = { entries: childEntries, path: `${path}.`, parent: scope };
    entry.rule = {
      name,
      path,
      fields,
      ignoredKeys: extraEntries
        .filter((extraEntry) => !isObject(extraEntry.value))
        .map((extraEntry) => extraEntry.name),
      isLink: Boolean(fields.download),
      follow: fields.follow === undefined ? undefined : resolveFollow(fields.follow, `${key}.follow`, scope),
      children: childEntries.map((child) => compileRule(child, childScope)),
      ...compilePatterns(fields),
    };
    return entry.rule;
  }

  function resolveFollow(name: string, key: string, scope?: CompileScope): ScraperRule {
    if (!scope) throw createScraperError(file, key, `names "${name}", which is not an element or followable`);
    // An element may share its name with the followable that it follows.
    const entry = scope.entries.findLast((entry) => entry.name === name);
    if (!entry) return resolveFollow(name, key, scope.parent);
    const rule = compileRule(entry, scope);
    if (rule.children.length > 0)
      throw createScraperError(file, key, `names "${name}", which contains elements, not URLs`);
    rule.isLink = true;
    return rule;
  }

  const rootScope: CompileScope = { entries, path: '' };
  return entries.map((entry) => compileRule(entry, rootScope));
}

function compilePatterns({ selector = [], until = [], regex }: ElementFields) {
  try {
    const { source, flags = '' } = typeof regex === 'object' ? regex : { source: regex };
    return {
      selectors: [selector].flat().map(compileSelector),
      until: [until].flat().map(compileSelector),
      regex: source === undefined ? undefined : new RegExp(source, [flags].flat().join('')),
    };
  } catch (error) {
    return { selectors: [], until: [], compileError: (error as Error).message };
  }
}

/** Returns `rules` and all their descendants. */
export function flattenRules(rules: readonly ScraperRule[]): ScraperRule[] {
  return rules.flatMap((rule) => [rule, ...flattenRules(rule.children)]);
}
