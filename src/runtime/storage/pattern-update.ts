import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, win32 } from 'node:path';
import { UnhuskError } from '../../core/errors.js';
import { readArchive } from '../../formats/archives/pattern-archive.js';
import { withFileErrors } from './files.js';
import { isPatternFileName } from './patterns.js';

/**
 * Replaces `directory` with the pattern files in `archive`, and returns their count. On failure, `directory`
 * is unchanged.
 */
export function installPatterns(archive: Uint8Array, archiveName: string, directory: string): number {
  const files = selectPatternFiles(readArchive(Buffer.from(archive), archiveName), archiveName);
  withFileErrors('write', directory, () => replaceDirectory(directory, files));
  return files.size;
}

/**
 * Selects the pattern files at the minimum depth. A GitHub archive has them in one root directory, with
 * unrelated files in subdirectories.
 */
function selectPatternFiles(entries: Map<string, Uint8Array>, archiveName: string): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  let minDepth = Infinity;
  for (const [path, bytes] of entries) {
    const segments = path.split(/[/\\]/).filter((segment) => segment !== '.');
    if (win32.isAbsolute(path) || segments.includes('..'))
      throw new UnhuskError(
        'bad_archive',
        `${archiveName} contains a path outside its root directory: ${path}`,
      );
    const name = segments[segments.length - 1];
    if (!isPatternFileName(name) || segments.length > minDepth) continue;
    if (segments.length < minDepth) files.clear();
    minDepth = segments.length;
    files.set(name, bytes);
  }
  if (files.size === 0) throw new UnhuskError('bad_archive', `${archiveName} contains no pattern files`);
  return files;
}

/**
 * Swaps directories by renaming, so that readers never see a partial set of files or a mix of old and new
 * ones.
 */
function replaceDirectory(directory: string, files: Map<string, Uint8Array>): void {
  mkdirSync(dirname(directory), { recursive: true });
  const stagingDirectory = mkdtempSync(`${directory}-`);
  const [newDirectory, oldDirectory] = [join(stagingDirectory, 'new'), join(stagingDirectory, 'old')];
  try {
    mkdirSync(newDirectory);
    for (const [name, bytes] of files) writeFileSync(join(newDirectory, name), bytes);
    if (existsSync(directory)) renameSync(directory, oldDirectory);
    renameSync(newDirectory, directory);
  } finally {
    if (existsSync(oldDirectory) && !existsSync(directory)) renameSync(oldDirectory, directory);
    rmSync(stagingDirectory, { recursive: true, force: true });
  }
}
