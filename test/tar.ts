import { createSync, WriteEntry } from 'tar';

/**
 * Creates a tar archive from contents keyed by path. Paths are written unchanged, even if they are unsafe.
 */
export function createTar(files: Record<string, string>): Buffer {
  const entries = Object.entries(files).map(([path, text]) => new WriteEntry({ path }, text));
  return Buffer.concat([...createSync({ preservePaths: true }, entries)]);
}
