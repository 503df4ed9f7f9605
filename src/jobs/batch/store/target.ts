import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createOptionError } from '../../../core/errors.js';
import { withFileErrors } from '../../../runtime/storage/files.js';
import type { OutputFormat } from './output.js';

export interface OutputTarget {
  /** The path as the user typed it. */
  name: string;
  path: string;
  format: OutputFormat;
  /** The directory that contains the state database. */
  stateDirectory: string;
}

/** A `name` that ends in a slash or has no extension is a directory, unless it exists as a file. */
export function resolveOutputTarget(name: string): OutputTarget {
  const path = resolve(name);
  const stats = withFileErrors('write', name, () => statSync(path, { throwIfNoEntry: false }));
  if (stats && !stats.isFile() && !stats.isDirectory()) {
    throw createOptionError(`${name} is not a file or directory. Omit --output to write to standard output`);
  }
  const isDirectory = stats ? stats.isDirectory() : !/\.\w+$/.test(name);
  if (isDirectory) return { name, path, format: 'files', stateDirectory: join(path, '.state') };
  return { name, path, format: /\.gz$/i.test(name) ? 'gzip' : 'lines', stateDirectory: `${path}.state` };
}
