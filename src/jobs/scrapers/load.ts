import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, parse, resolve } from 'node:path';
import { UnhuskError } from '../../core/errors.js';
import { exceedsDepth } from '../../core/json.js';
import { parseJson } from '../../formats/json/parse.js';
import { readTextFile, withFileErrors } from '../../runtime/storage/files.js';
import type { ScraperDefinition } from './definition.js';
import { scraperFieldsSchema } from './definition.js';
import { createScraperError, parseScraperValue } from './rules.js';
import type { Scraper } from './scraper.js';
import { createLazyScraper, createScraper } from './scraper.js';

/** Validation and compilation are recursive. Three levels of elements need a JSON depth of seven. */
const MAX_JSON_DEPTH = 64;

/** Returns the directory of the scrapers that ship with Unhusk. */
export function getBuiltInScraperDirectory(): string {
  return join(dirname(createRequire(import.meta.url).resolve('unhusk/package.json')), 'scrapers');
}

/**
 * Compiles a scraper from JSON text or an object. It may extend a built-in scraper. `name` is used in
 * messages.
 */
export function compileScraper(definition: string | object, name = 'scraper'): Scraper {
  const data = typeof definition === 'string' ? parseJson(definition, name) : definition;
  return createScraper(resolveDefinition(data, name, [], []), name, name);
}

/**
 * Loads one file, or the `*.json` files of a directory sorted by name. `path` defaults to the built-in
 * scrapers.
 */
export function loadScrapers(path?: string): Scraper[] {
  if (path !== undefined) return listScraperFiles(path).map(loadScraper);
  // Tests validate the built-in scrapers, so only those that a run selects need to be compiled.
  return listScraperFiles(getBuiltInScraperDirectory()).map((file) =>
    createLazyScraper(readDefinition(file, []), parse(file).name, file),
  );
}

export function loadScraper(file: string): Scraper {
  return createScraper(readDefinition(file, []), parse(file).name, file);
}

export function listScraperFiles(path: string): string[] {
  if (!withFileErrors('read', path, () => statSync(path)).isDirectory()) return [path];
  const names = withFileErrors('read', path, () => readdirSync(path)).filter((name) =>
    /^[^.].*\.json$/i.test(name),
  );
  if (names.length === 0) throw new UnhuskError('no_scraper', `There are no scrapers (*.json) in ${path}`);
  return names.sort().map((name) => join(path, name));
}

/** `extendingFiles` are the files that extend `file`, tracked to prevent cycles. */
function readDefinition(file: string, extendingFiles: string[]): ScraperDefinition {
  return resolveDefinition(
    parseJson(readTextFile(file), file),
    file,
    [dirname(file)],
    [...extendingFiles, resolve(file)],
  );
}

function resolveDefinition(
  data: unknown,
  file: string,
  directories: string[],
  extendingFiles: string[],
): ScraperDefinition {
  if (exceedsDepth(data, MAX_JSON_DEPTH))
    throw createScraperError(file, '', `is nested more than ${MAX_JSON_DEPTH} levels deep`);
  const definition = parseScraperValue(scraperFieldsSchema, data, file);
  if (definition.extends === undefined) return definition;
  // Path separators are rejected, because the scraper may come from an untrusted HTTP client.
  const name = `${definition.extends.replace(/\.json$/, '')}.json`;
  const candidatePaths = /[/\\]/.test(name)
    ? []
    : [...directories, getBuiltInScraperDirectory()].map((directory) => resolve(directory, name));
  const baseFile = candidatePaths.find((path) => !extendingFiles.includes(path) && existsSync(path));
  if (!baseFile) {
    const reason = `names "${definition.extends}", which is neither in the same directory nor built in, or forms a cycle`;
    throw createScraperError(file, 'extends', reason);
  }
  const base = readDefinition(baseFile, extendingFiles);
  return {
    ...base,
    ...definition,
    extends: undefined,
    elements: { ...base.elements, ...definition.elements },
    followables: { ...base.followables, ...definition.followables },
  };
}
