import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Returns Unhusk's subdirectory `name` in the user's data or cache directory. The cache may be cleared at any
 * time.
 */
export function getUserDirectory(kind: 'data' | 'cache', name: string): string {
  const { XDG_DATA_HOME, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const [xdgDirectory, defaultSubpath] =
    kind === 'data' ? [XDG_DATA_HOME, '.local/share'] : [XDG_CACHE_HOME, '.cache'];
  return join(xdgDirectory || LOCALAPPDATA || join(homedir(), defaultSubpath), 'unhusk', name);
}
