import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { getUserDirectory } from '../runtime/storage/user-directories.js';

/** An older cache probably belongs to a version of Node or Unhusk that is no longer installed. */
const MAX_AGE_MS = 30 * 24 * 3600_000;

/**
 * Returns whether Node's compile cache was enabled. Compiling the core takes longer than extracting a page.
 */
export function tryEnableCompileCache(): boolean {
  if (process.env.NODE_DISABLE_COMPILE_CACHE) return false;
  try {
    // Node's default cache directory is shared by all users.
    const directory = getUserDirectory('cache', 'code');
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    // Under sudo, the directory may belong to another user, whose cached code must not be executed.
    if (process.getuid && statSync(directory).uid !== process.getuid()) return false;
    const versionDirectory = join(directory, `${manifest.version}-${process.version}`);
    if (!existsSync(versionDirectory)) removeExpiredCaches(directory);
    return enableCompileCache(versionDirectory).directory !== undefined;
  } catch {
    return false;
  }
}

function removeExpiredCaches(directory: string): void {
  for (const path of readdirSync(directory).map((name) => join(directory, name)))
    if (Date.now() - statSync(path).mtimeMs > MAX_AGE_MS) rmSync(path, { recursive: true });
}
