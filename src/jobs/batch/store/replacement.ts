import { chmodSync, chownSync, existsSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PARTIAL_FILE_SUFFIX, withFileErrors } from '../../../runtime/storage/files.js';

/** The file is a sibling, so it is on the same file system, and hidden, so no run takes it as an input. */
export function getReplacementPath(path: string): string {
  return join(dirname(path), `.${basename(path)}${PARTIAL_FILE_SUFFIX}`);
}

/** Creates an empty file with the mode and owner of `path`, to be renamed over it. Returns its path. */
export function createReplacementFile(path: string): string {
  const replacementPath = getReplacementPath(path);
  return withFileErrors('write', replacementPath, () => {
    const { mode, uid, gid } = statSync(path);
    writeFileSync(replacementPath, '', { mode: 0o600 });
    // Only root can change the owner, but any member of the group can set the group.
    for (const [owner, group] of [
      [-1, gid],
      [uid, -1],
    ]) {
      try {
        chownSync(replacementPath, owner, group);
      } catch {}
    }
    chmodSync(replacementPath, mode);
    return replacementPath;
  });
}

/**
 * Has `write` fill an empty file, which then replaces `path`. A crash leaves the old content, and the mode and
 * any symbolic link remain.
 */
export function replaceFile(path: string, write: (replacementPath: string) => void): void {
  withFileErrors('write', path, () => {
    writeFileSync(path, '', { flag: 'a' });
    const realPath = realpathSync(path);
    const replacementPath = createReplacementFile(realPath);
    write(replacementPath);
    renameSync(replacementPath, realPath);
  });
}

export function writeOrReplaceFile(path: string, content: string | Uint8Array): void {
  if (existsSync(path))
    replaceFile(path, (replacementPath) => writeFileSync(replacementPath, content, { flush: true }));
  else withFileErrors('write', path, () => writeFileSync(path, content));
}
