// Reads and writes user files, with user-facing errors. Modules that `extract` imports must not import this
// one.

import { closeSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UnhuskError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';

/**
 * Converts a file system error to an `UnhuskError` that names `path`. Any other `cause` is returned
 * unchanged.
 */
export function toFileError(operation: 'read' | 'write', path: string, cause: unknown): unknown {
  const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
  const code = operation === 'read' ? 'unreadable_file' : 'unwritable_file';
  return reason ? new UnhuskError(code, `Cannot ${operation} ${path}: ${reason}`, { cause }) : cause;
}

export function withFileErrors<Value>(
  operation: 'read' | 'write',
  path: string,
  callback: () => Value,
): Value {
  try {
    return callback();
  } catch (error) {
    throw toFileError(operation, path, error);
  }
}

export function readTextFile(path: string): string {
  return decodeTextBytes(withFileErrors('read', path, () => readFileSync(path)));
}

/** The suffix of a file while it is being written. The file is renamed once it is complete. */
export const PARTIAL_FILE_SUFFIX = '.part';

export function writeAtomic(path: string, content: string | Uint8Array): void {
  writeAtomicChunks(path, [content]);
}

export function writeAtomicChunks(path: string, chunks: Iterable<string | Uint8Array>): void {
  withFileErrors('write', path, () => {
    const descriptor = openSync(path + PARTIAL_FILE_SUFFIX, 'w');
    try {
      for (const chunk of chunks) writeFileSync(descriptor, chunk);
    } finally {
      closeSync(descriptor);
    }
    renameSync(path + PARTIAL_FILE_SUFFIX, path);
  });
}

export function writeJsonFile(path: string, value: unknown): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`);
}
