import { MEDIA_TYPES } from '../../core/media-types.js';
import type { EmbeddedFile } from './converter.js';

const LISTERS = new Map<string, () => Promise<(bytes: Uint8Array) => EmbeddedFile[]>>([
  [MEDIA_TYPES.zip, async () => (await import('../archives/entries.js')).listZipFiles],
  [MEDIA_TYPES.tar, async () => (await import('../archives/entries.js')).listTarFiles],
  [MEDIA_TYPES.mbox, async () => (await import('./mail/mbox.js')).splitMailbox],
]);

/** Hidden files, macOS resource forks, and the lock and thumbnail files that Office and Windows leave. */
const SYSTEM_FILE = /(?:^|\/)(?:\.(?!\.?\/)|~\$|__MACOSX\/|(?:Thumbs\.db|desktop\.ini)$)/i;

export function isSystemFile(path: string): boolean {
  return SYSTEM_FILE.test(path);
}

/** Whether a file of this type is only a collection of other files. */
export function isContainer(type: string): boolean {
  return LISTERS.has(type);
}

/** Lists the documents in a container without decompressing them. Throws a `ConversionError` if it is damaged. */
export async function listContainedFiles(bytes: Uint8Array, type: string): Promise<EmbeddedFile[]> {
  const listFiles = await LISTERS.get(type)?.();
  return listFiles?.(bytes).filter(({ name }) => !isSystemFile(name)) ?? [];
}
