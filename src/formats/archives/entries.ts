// The files in a zip or tar archive.
import { entriesSync } from 'tar';
import type { EmbeddedFile } from '../documents/converter.js';
import { createDamagedError, createTruncatedError } from '../documents/errors.js';
import { decompressZipEntry } from './zip.js';
import { listZipEntries } from './zip-directory.js';

export function listZipFiles(bytes: Uint8Array): EmbeddedFile[] {
  const entries = listZipEntries(bytes);
  if (!entries) throw createTruncatedError();
  return entries
    .filter(({ name }) => !name.endsWith('/'))
    .map((entry) => ({ name: entry.name, read: (maxBytes) => decompressZipEntry(entry, maxBytes) }));
}

/** Links are skipped. If the archive is damaged, the files before the damage are followed by one that throws. */
export function listTarFiles(bytes: Uint8Array): EmbeddedFile[] {
  const files: EmbeddedFile[] = [];
  try {
    for (const entry of entriesSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
      strict: true,
    })) {
      if (!entry.type.endsWith('File')) continue;
      const content = entry.bytes();
      files.push({ name: entry.path.replace(/^\.\//, ''), read: () => content });
    }
  } catch (error) {
    const read = () => {
      throw createDamagedError((error as Error).message);
    };
    files.push({ name: '', read });
  }
  return files;
}
