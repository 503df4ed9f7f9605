import { existsSync } from 'node:fs';
import { createOptionError } from '../../../core/errors.js';
import type { ContentOptions } from '../../../core/extract/content-options.js';
import type { ExtractOptions } from '../../../core/extract/options.js';
import { validateExtractOptions } from '../../../core/extract/options.js';
import { formatFault } from '../../../core/patterns/directives.js';
import { parsePattern } from '../../../core/patterns/parse.js';
import { getCommunityDirectory, loadPatterns, openPatternFiles } from '../../../runtime/storage/patterns.js';
import type { ChainFiles } from './files.js';

/** The options of `extract` as plain data. A chain's own `explain` is its trace. */
export interface ExtractionSettings extends Omit<ContentOptions, 'explain'> {
  maxBytes?: number;
  maxUnpackedBytes?: number;
  /** Directories of the user's site patterns, or `false` to disable all patterns. */
  patterns?: readonly string[] | false;
  /** The path of a module whose default export is a `Formatter`. It overrides `format`. */
  formatter?: string;
  /** The path of a module whose default export is the `edit` function of `ExtractOptions`. */
  hook?: string;
}

export async function loadExtractOptions(
  settings: ExtractionSettings,
  files: ChainFiles,
): Promise<ExtractOptions> {
  const { patterns = [], formatter, hook, ...serializableOptions } = settings;
  const importFunction = async <Loaded>(path: string | undefined) => {
    const loaded = path && (await files.import(path));
    if (path && typeof loaded !== 'function')
      throw createOptionError(`${path} must export a function by default`);
    return (loaded || undefined) as Loaded | undefined;
  };
  const options: ExtractOptions = {
    ...serializableOptions,
    format: (await importFunction<ExtractOptions['format']>(formatter)) ?? serializableOptions.format,
    edit: await importFunction(hook),
    patterns: patterns && loadPatterns(patterns),
  };
  validateExtractOptions(options);
  return options;
}

/** Returns a message for each unusable line in the user's pattern files. */
export function listPatternWarnings({ patterns = [] }: ExtractionSettings): string[] {
  return (patterns || [])
    .flatMap(readPatternFiles)
    .flatMap(({ text, file }) => parsePattern(text, file).faults)
    .map(formatFault);
}

/** Returns the settings without paths, plus the text of every pattern that may apply. */
export function getFingerprintData({
  patterns = [],
  formatter,
  hook,
  ...serializableOptions
}: ExtractionSettings): unknown {
  const directories = patterns ? [...patterns, ...[getCommunityDirectory()].filter(existsSync)] : [];
  return [
    Object.entries(serializableOptions)
      .filter(([, value]) => value !== undefined)
      .sort(),
    [formatter, hook, patterns].map(Boolean),
    directories.map((directory) => readPatternFiles(directory).map(({ name, text }) => [name, text])),
  ];
}

function readPatternFiles(directory: string) {
  const files = openPatternFiles(directory);
  return files
    .list()
    .toSorted()
    .map((name) => ({ name, ...files.read(name) }));
}
