import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UnhuskError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import { getOuterHtml } from '../../core/html/serialize.js';
import { normalizeWhitespace } from '../../core/html/walk.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { parseJson } from '../../formats/json/parse.js';
import { withFileErrors } from '../../runtime/storage/files.js';
import type { Pipeline } from './pipeline.js';
import { loadPipeline } from './pipeline.js';
import type { Row } from './rows.js';
import { DOM_STEP } from './setup/chain-builder.js';
import { loadFilterConfig } from './setup/config.js';
import { ChainFiles } from './setup/files.js';
import { FilterRegistry } from './setup/registry.js';

export interface FixtureResult {
  /** The path of the `.test` file. */
  file: string;
  /** The failure message, if the fixture failed. */
  fault?: string;
}

/** Separates the parts of a split in an `.expected` file. */
const PART_SEPARATOR = '---8<---';

/**
 * Runs each `NAME-CASE.test` file in the filter directories and their `test` subdirectories through the
 * filter NAME. `NAME-CASE.expected` contains the expected content, and `NAME-CASE.expected.json` the expected
 * row fields.
 */
export async function testFilters(options: {
  config?: string;
  folders?: string[];
}): Promise<FixtureResult[]> {
  const inlineConfig = options.folders && { folders: options.folders };
  const files = new ChainFiles();
  const config = await loadFilterConfig(options.config, inlineConfig, files);
  const names = [
    DOM_STEP,
    ...Object.keys(config.options ?? {}),
    ...(await new FilterRegistry(config, files).listNames()),
  ];
  const fixtures = config.folders
    .flatMap((directory) => [directory, join(directory, 'test')].filter(existsSync))
    .flatMap((directory) =>
      readdirSync(directory)
        .sort()
        .map((name) => join(directory, name)),
    )
    .filter((file) => file.endsWith('.test'));
  if (fixtures.length === 0)
    throw new UnhuskError('no_fixtures', 'The filter directories contain no NAME-CASE.test file');

  const pipelines = new Map<string, Pipeline>();
  const results: FixtureResult[] = [];
  for (const file of fixtures) {
    const [chain] = names
      .filter((name) => [`${name}-`, `${name}.`].some((prefix) => basename(file).startsWith(prefix)))
      .sort((a, b) => b.length - a.length);
    if (chain && !pipelines.has(chain))
      pipelines.set(chain, await loadPipeline({ chain, config: options.config }, inlineConfig));
    const pipeline = pipelines.get(chain);
    results.push({
      file,
      fault: pipeline ? await runFixture(file, pipeline) : 'The file name does not start with a filter name',
    });
  }
  return results;
}

const readBytes = (file: string) => withFileErrors('read', file, () => readFileSync(file));

async function runFixture(file: string, pipeline: Pipeline): Promise<string | undefined> {
  const stem = file.slice(0, -'.test'.length);
  const source = basename(stem);
  const rows = await pipeline.run({ bytes: readBytes(file), source, url: `https://example.com/${source}` });
  const [content, fields] = [`${stem}.expected`, `${stem}.expected.json`].map((path) =>
    existsSync(path) ? decodeTextBytes(readBytes(path)) : undefined,
  );
  if (fields !== undefined && !matchesSubset(rows, [parseJson(fields, `${stem}.expected.json`)].flat()))
    return `The rows differ from ${source}.expected.json:\n${JSON.stringify(rows, null, 2)}`;
  if (fields !== undefined && content === undefined) return undefined;
  const errorRow = rows.find(({ error }) => error);
  if (errorRow) return errorRow.error?.message;
  const actual = rows.map((row) => row.content).join(`\n${PART_SEPARATOR}\n`);
  if (content === undefined) return `There is no ${source}.expected. Actual output:\n${actual}`;
  const parts = content.trim() || rows.length > 0 ? content.split(PART_SEPARATOR) : [];
  const matchesExpectedPart = (row: Row, index: number) =>
    normalizeContent(row.content ?? '', row.type) === normalizeContent(parts[index], row.type);
  if (parts.length === rows.length && rows.every(matchesExpectedPart)) return undefined;
  return `Expected:\n${content.trim() || '(dropped)'}\nGot:\n${rows.length > 0 ? actual : '(dropped)'}`;
}

/** Whether `actual` recursively contains every property of `expected`. Arrays must have equal lengths. */
function matchesSubset(actual: unknown, expected: unknown): boolean {
  if (typeof expected !== 'object' || expected === null) return isDeepStrictEqual(actual ?? null, expected);
  if (Array.isArray(expected) && (actual as unknown[] | undefined)?.length !== expected.length) return false;
  return Object.entries(expected).every(([name, value]) => matchesSubset(Object(actual)[name], value));
}

/** Normalizes line endings and, for HTML, implied tags and whitespace. */
function normalizeContent(content: string, type: string | undefined): string {
  if (type !== MEDIA_TYPES.html) return content.replace(/\r\n?/g, '\n').trim();
  return normalizeWhitespace(getOuterHtml(parseHtml(content)))
    .replaceAll('> <', '><')
    .replaceAll(' </body>', '</body>');
}
