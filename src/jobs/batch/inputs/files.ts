import { isUtf8 } from 'node:buffer';
import { createReadStream, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { assertMaxBytes } from '../../../core/extract/input.js';
import { isSystemFile } from '../../../formats/documents/unpack.js';
import { toFileError, withFileErrors } from '../../../runtime/storage/files.js';
import type { BatchTask } from '../task.js';
import type { InputListing } from './history.js';

export interface FilePath {
  /** The path as text. In a name that is not UTF-8, each non-ASCII byte is escaped, as in `caf\xE9`. */
  path: string;
  /** The path for the file system, if `path` has escapes. */
  rawPath?: Buffer;
}

export type PathStatResult = FilePath & ({ stats: Stats } | { error: unknown });

const CHUNK_BYTES = 1 << 20;

/** Lists the files below a run's input directories. Each directory is read once, however it is linked. */
export class DirectoryWalker {
  readonly #excludedPaths: readonly string[];
  readonly #realRoots: readonly string[];
  readonly #visitedPaths = new Set<string>();

  /** `excludedPaths` are absolute. */
  constructor(inputs: readonly string[], excludedPaths: readonly string[]) {
    this.#excludedPaths = excludedPaths;
    this.#realRoots = inputs
      .filter((path) => isDirectory(statPath({ path })))
      .map((path) => getRealPath({ path }));
  }

  /**
   * Recursively yields the files in `directory`, sorted by name, except hidden and lock files. Calls `onListed` for
   * each directory, and returns whether it has any.
   */
  *walk(
    directory: FilePath,
    onListed?: (path: string, listing: InputListing) => void,
    directoryId?: string,
  ): Generator<PathStatResult, boolean> {
    let hasEntries = false;
    try {
      const realPath = getRealPath(directory);
      if (this.#visitedPaths.has(realPath)) return true;
      this.#visitedPaths.add(realPath);
      for (const { isLink, ...entry } of listDirectory(directory)) {
        if (this.#excludedPaths.includes(resolve(entry.path))) continue;
        const result = statPath(entry);
        if ('error' in result || result.stats.isFile()) {
          hasEntries ||= 'stats' in result;
          // A link to a directory on an unmounted disk is broken.
          if ('error' in result) onListed?.(entry.path, { hasEntries: false, hasFailed: true });
          yield result;
        } else if (isDirectory(result) && !(isLink && this.#isBelowRoot(entry))) {
          hasEntries =
            (yield* this.walk(entry, onListed, `${result.stats.dev}:${result.stats.ino}`)) || hasEntries;
        }
      }
      onListed?.(directory.path, { hasEntries, directoryId });
    } catch (error) {
      onListed?.(directory.path, { hasEntries, hasFailed: true });
      yield { ...directory, error: toFileError('read', directory.path, error) };
    }
    return hasEntries;
  }

  /** Whether the directory that `link` points to is also reached under its own name. */
  #isBelowRoot(link: FilePath): boolean {
    const realPath = getRealPath(link) + sep;
    return this.#realRoots.some(
      (root) => realPath.startsWith(root + sep) && !realPath.includes(`${sep}.`, root.length),
    );
  }
}

/** Latin-1 maps each byte to its own character, so different paths stay different. */
function getRealPath({ path, rawPath }: FilePath): string {
  return realpathSync.native(rawPath ?? path, 'latin1');
}

function listDirectory({ path, rawPath }: FilePath): (FilePath & { isLink: boolean })[] {
  const escapeByte = (character: string) => `\\x${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return readdirSync(rawPath ?? path, { encoding: 'buffer', withFileTypes: true })
    .map((entry) => {
      const isText = isUtf8(entry.name);
      const name = isText
        ? String(entry.name)
        : entry.name.toString('latin1').replace(/[\x80-\xff]/g, escapeByte);
      const needsRawPath = rawPath !== undefined || !isText;
      return {
        name,
        path: join(path, name),
        rawPath: needsRawPath
          ? Buffer.concat([rawPath ?? Buffer.from(path), Buffer.from(sep), entry.name])
          : undefined,
        isLink: entry.isSymbolicLink(),
      };
    })
    .filter(({ name }) => !isSystemFile(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function statPath({ path, rawPath }: FilePath): PathStatResult {
  try {
    return { path, rawPath, stats: statSync(rawPath ?? path) };
  } catch (error) {
    return { path, error: toFileError('read', path, error) };
  }
}

export function isDirectory(result: PathStatResult): boolean {
  return 'stats' in result && result.stats.isDirectory();
}

export function readFileTask(
  { source, path, file }: BatchTask & { kind: 'file' },
  maxBytes?: number,
): Buffer {
  assertMaxBytes(file.size, maxBytes);
  return withFileErrors('read', source, () =>
    readFileSync(typeof path === 'string' ? path : Buffer.from(path)),
  );
}

export async function* readFileChunks({ path, rawPath }: FilePath): AsyncIterable<Uint8Array> {
  try {
    yield* path === '-' ? process.stdin : createReadStream(rawPath ?? path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw toFileError('read', path, error);
  }
}

/** Returns the total size of the `inputs` that are local files or directories. */
export function sumInputBytes(inputs: readonly string[], excludedPaths: readonly string[]): number {
  let totalBytes = 0;
  const walker = new DirectoryWalker(inputs, excludedPaths);
  for (const input of inputs.map((path) => statPath({ path }))) {
    for (const result of isDirectory(input) ? walker.walk(input) : [input])
      totalBytes += 'stats' in result ? result.stats.size : 0;
  }
  return totalBytes;
}
