import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createOptionError } from '../../../core/errors.js';
import type { AnyFilter, Zod } from '../filter.js';
import { readConfigFile } from './config-file.js';
import type { ChainFiles } from './files.js';
import { parseOptions } from './options.js';

/** The `filters` section of the config file. See docs/filters.md. */
export interface FilterConfig {
  chain?: string;
  /** The comma-separated DOM filters of the `dom` step. */
  dom?: string;
  /** Options by filter name. With `use`, the name defines another instance of that filter. */
  options?: Record<string, Record<string, unknown>>;
  /** Directories searched for custom filters, in order. Defaults to `filters` next to the config file. */
  folders?: string[];
  /** Filters that are defined in code. */
  custom?: Record<string, AnyFilter>;
  /** The maximum number of documents that one input may be split into. */
  maxParts?: number;
  /** Also writes the input's original metadata, such as its HTTP headers, to each row. */
  keepHeaders?: boolean;
}

export interface LoadedFilterConfig extends FilterConfig {
  /** The directory against which paths in the config are resolved. */
  baseDirectory: string;
  folders: string[];
}

const createConfigShape = (z: Zod) => ({
  chain: z.string().optional(),
  dom: z.string().optional(),
  options: z.record(z.string(), z.looseObject({ use: z.string().optional() })).optional(),
  folders: z.array(z.string()).optional(),
  custom: z.record(z.string(), z.custom<AnyFilter>()).optional(),
  maxParts: z.int().positive().optional(),
  keepHeaders: z.boolean().optional(),
});

/**
 * Reads the file at `path`, if given, and merges `inlineConfig` over it. Filters run code, so a config file
 * is never discovered automatically.
 */
export async function loadFilterConfig(
  path: string | undefined,
  inlineConfig: FilterConfig | undefined,
  files: ChainFiles,
): Promise<LoadedFilterConfig> {
  const fileConfig: FilterConfig = path
    ? await parseOptions(createConfigShape, await readFiltersSection(path, files), path)
    : {};
  const overrides = inlineConfig && (await parseOptions(createConfigShape, inlineConfig, 'The config'));
  const config = { ...fileConfig, ...overrides, options: { ...fileConfig.options, ...overrides?.options } };
  const baseDirectory = resolve(path ? dirname(path) : '.');
  const directories =
    config.folders ?? (path && existsSync(resolve(baseDirectory, 'filters')) ? ['filters'] : []);
  return {
    ...config,
    baseDirectory,
    folders: directories.map((directory) => resolve(baseDirectory, directory)),
  };
}

async function readFiltersSection(path: string, files: ChainFiles): Promise<unknown> {
  const { filters: section } = await readConfigFile(path, files);
  if (!section) throw createOptionError(`${path} has no "filters" section`);
  return section;
}
