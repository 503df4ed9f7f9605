import { posix, sep } from 'node:path';

export interface GlobOptions {
  /** Of the files in a directory, reads only those that match one of these globs. */
  include?: string | readonly string[];
  /** Skips the files in a directory that match one of these globs. */
  exclude?: string | readonly string[];
}

/** Whether the globs select the file at `relativePath` in an input directory. */
export function isSelectedPath(relativePath: string, { include = [], exclude = [] }: GlobOptions): boolean {
  const matchesAny = (globs: string | readonly string[]) =>
    [globs].flat().some((glob) => matchesGlob(relativePath, glob));
  return (include.length === 0 || matchesAny(include)) && !matchesAny(exclude);
}

/** As in .gitignore, a glob with no inner slash matches at any depth, and a directory matches all of its files. */
function matchesGlob(relativePath: string, glob: string): boolean {
  // File shares are case-insensitive, and so `*.pdf` must match SCAN.PDF.
  const [path, pattern] = [relativePath, glob].map((text) =>
    text.replaceAll(sep, '/').replace(/\/$/, '').toLowerCase(),
  );
  const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
  return posix.matchesGlob(path, anchored) || posix.matchesGlob(path, `${anchored}/**`);
}
