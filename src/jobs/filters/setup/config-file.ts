import { extname } from 'node:path';
import { createOptionError } from '../../../core/errors.js';
import { isObject } from '../../../core/json.js';
import { parseJson } from '../../../formats/json/parse.js';
import { ChainFiles, MODULE_EXTENSIONS } from './files.js';

const SECTIONS = ['server', 'filters'] as const;

export type ConfigFile = Partial<Record<(typeof SECTIONS)[number], unknown>>;

/** Reads a JSON or module config file. Each section is validated by the component that uses it. */
export async function readConfigFile(path: string, files = new ChainFiles()): Promise<ConfigFile> {
  const config = await loadJsonOrModule(path, files).catch((error: Error) => {
    throw createOptionError(error.message);
  });
  if (!isObject(config)) throw createOptionError(`${path} must contain an object`);
  const unknownSection = Object.keys(config).find((name) => !SECTIONS.some((section) => section === name));
  if (unknownSection)
    throw createOptionError(`${path} has no section "${unknownSection}": use ${SECTIONS.join(', ')}`);
  return config;
}

async function loadJsonOrModule(path: string, files: ChainFiles): Promise<unknown> {
  const isModule = MODULE_EXTENSIONS.includes(extname(path).toLowerCase());
  return isModule ? files.import(path) : parseJson(files.read(path), path);
}
