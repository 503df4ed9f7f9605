import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { createOptionError } from '../../../core/errors.js';
import { readTextFile, withFileErrors } from '../../../runtime/storage/files.js';
import { convertFilter } from '../built-in/convert.js';
import { extractFilter } from '../built-in/extract.js';
import type { AnyFilter } from '../filter.js';
import type { LoadedFilterConfig } from './config.js';
import type { ChainFiles } from './files.js';
import { MODULE_EXTENSIONS } from './files.js';

/**
 * The filters of the default chain. Their options have no default values, so that chain does not load Zod.
 */
export const DEFAULT_CHAIN_FILTERS: ReadonlyMap<string, AnyFilter> = new Map<string, AnyFilter>([
  ['convert', convertFilter],
  ['extract', extractFilter],
]);

const DEFAULT_EXPORT = /\b(?:export default|as default|module\.exports)\b/;

const loadBuiltInFilters = async () => (await import('../built-in/index.js')).BUILT_IN_FILTERS;

/**
 * Resolves filter names: first those in the config's `custom`, then modules in each directory, then the
 * built-in filters.
 */
export class FilterRegistry {
  readonly #custom: ReadonlyMap<string, AnyFilter>;
  readonly #modulePaths = new Map<string, string>();
  readonly #files: ChainFiles;

  constructor({ custom = {}, folders }: LoadedFilterConfig, files: ChainFiles) {
    this.#custom = new Map(Object.entries(custom));
    this.#files = files;
    for (const directory of folders) {
      for (const [name, path] of listFilterModules(directory))
        if (!this.#modulePaths.has(name)) this.#modulePaths.set(name, path);
    }
  }

  async listNames(): Promise<string[]> {
    const sources = [DEFAULT_CHAIN_FILTERS, await loadBuiltInFilters(), this.#custom, this.#modulePaths];
    return [...new Set(sources.flatMap((source) => [...source.keys()]))];
  }

  /** Returns where a custom filter is defined, or undefined for any other name. */
  getOrigin(name: string): string | undefined {
    return this.#custom.has(name) ? 'the config' : this.#modulePaths.get(name);
  }

  async loadFilter(name: string): Promise<AnyFilter> {
    const origin = this.getOrigin(name);
    if (origin)
      return validateFilter(this.#custom.get(name) ?? (await this.#files.import(origin)), name, origin);
    const filter = DEFAULT_CHAIN_FILTERS.get(name) ?? (await loadBuiltInFilters()).get(name);
    if (filter) return filter;
    const availableNames = (await this.listNames()).sort().join(', ');
    throw createOptionError(`There is no filter "${name}". The filters are: ${availableNames}`);
  }
}

/** Yields the name and path of each filter. One in a subdirectory is named by its path, as in `com/acme/title`. */
function* listFilterModules(directory: string, prefix = ''): Iterable<[name: string, path: string]> {
  const entries = withFileErrors('read', directory, () => readdirSync(directory, { withFileTypes: true }));
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(directory, entry.name);
    const { name, ext } = parse(entry.name);
    // Excludes helpers such as `_words.ts`, tests and type declarations.
    if (!/^[^_.][^.]*$/.test(name) || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* listFilterModules(path, `${prefix}${entry.name}/`);
    // A subdirectory may also hold the modules that filters import, which have no default export.
    else if (MODULE_EXTENSIONS.includes(ext) && (!prefix || DEFAULT_EXPORT.test(readTextFile(path))))
      yield [prefix + name, path];
  }
}

function validateFilter(value: unknown, name: string, origin: string): AnyFilter {
  const { run, edit } = Object(value);
  if ((typeof run === 'function') !== (typeof edit === 'function')) return value as AnyFilter;
  throw createOptionError(
    `${name} in ${origin} is not a filter: export by default what defineFilter or defineDomFilter returns`,
  );
}
