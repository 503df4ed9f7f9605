import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createOptionError, UnhuskError } from '../core/errors.js';
import { assertMaxBytes } from '../core/extract/input.js';
import type { Source } from '../pipeline/read.js';
import { redactCredentials } from '../runtime/net/errors.js';
import { withFileErrors } from '../runtime/storage/files.js';

/** Returns the absolute path of each of `directories`, and its path with symbolic links resolved. */
export function resolveRoots(directories: readonly string[]): string[] {
  const roots = directories.flatMap((directory) => {
    const realPath = withFileErrors('read', directory, () => realpathSync(directory));
    if (!statSync(realPath).isDirectory()) throw createOptionError(`--root ${directory} is not a directory`);
    return [resolve(directory), realPath];
  });
  return [...new Set(roots)];
}

/** Reads a `file:` URL or a path, which is relative to the first of `roots`. */
export function readRootedFile(location: string, roots: readonly string[], maxBytes?: number): Source {
  const assertUnderRoot = (path: string) => {
    if (roots.some((root) => isInside(root, path))) return;
    throw new UnhuskError('forbidden', `${location} is not under a directory that --root names`);
  };
  const path = toPath(location, roots);
  // The first check precedes any file access, so that errors do not disclose which other files exist.
  assertUnderRoot(path);
  return withFileErrors('read', location, () => {
    const realPath = realpathSync(path);
    assertUnderRoot(realPath);
    const stats = statSync(realPath);
    if (!stats.isFile()) throw new UnhuskError('unreadable_file', `${location} is not a regular file`);
    assertMaxBytes(stats.size, maxBytes);
    return { bytes: readFileSync(realPath), name: path };
  });
}

function toPath(location: string, roots: readonly string[]): string {
  const createUrlError = (expected: string) =>
    new UnhuskError('bad_url', `${redactCredentials(location)} is not ${expected}`);
  if (roots.length === 0)
    throw createUrlError('an http:// or https:// URL. Local files are readable only with unhusk mcp --root');
  try {
    // A drive letter is not a scheme.
    return resolve(roots[0], /^[a-z][\w+.-]+:\//i.test(location) ? fileURLToPath(location) : location);
  } catch {
    throw createUrlError('an http://, https:// or local file:// URL');
  }
}

function isInside(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}
