import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FaultHandler, PatternFiles } from '../../core/patterns/directory.js';
import { PatternDirectory } from '../../core/patterns/directory.js';
import { BUILT_IN_DIRECTORY, Patterns } from '../../core/patterns/patterns.js';
import { readTextFile, withFileErrors } from './files.js';
import { getUserDirectory } from './user-directories.js';

export interface LoadOptions {
  /**
   * The directory of the community patterns, or `false` for none. The default is where `patterns update`
   * installs them.
   */
  community?: string | false;
  /** Called for each invalid line in the user's files, when the file is first used. */
  onFault?: FaultHandler;
}

/**
 * Loads the user's `directories`, highest precedence first, above the built-in and community patterns. A file
 * is read only when a page from its host is processed. The arguments are plain data, so a worker can repeat
 * the call.
 *
 * @example
 * extract(html, { url, patterns: loadPatterns('./patterns') });
 */
export function loadPatterns(
  directories: string | readonly string[] = [],
  options: LoadOptions = {},
): Patterns {
  const { community = findInstalledCommunity(), onFault } = options;
  const user = [directories].flat().map((path) => new PatternDirectory(openPatternFiles(path), onFault));
  return new Patterns({
    user,
    standard: [BUILT_IN_DIRECTORY, ...(community ? [new PatternDirectory(openPatternFiles(community))] : [])],
  });
}

/** Returns the directory in which `patterns update` installs the community patterns. */
export function getCommunityDirectory(): string {
  return getUserDirectory('data', 'patterns');
}

function findInstalledCommunity(): string | false {
  return existsSync(getCommunityDirectory()) && getCommunityDirectory();
}

/** macOS stores a file's extended attributes in `._NAME`. */
const PATTERN_FILE_NAME = /^(?!\._|(?:licen[cs]e|readme)\.txt$).*\.txt$/is;

export const isPatternFileName = (name: string) => PATTERN_FILE_NAME.test(name);

/** Throws immediately if `directory` does not exist, because its name is probably mistyped. */
export function openPatternFiles(directory: string): PatternFiles {
  const names = withFileErrors('read', directory, () => readdirSync(directory));
  return {
    list: () => names.filter(isPatternFileName),
    read(name) {
      const file = join(directory, name);
      // An update may have deleted the file since a running server listed it.
      return { file, text: existsSync(file) ? readTextFile(file) : '' };
    },
  };
}
