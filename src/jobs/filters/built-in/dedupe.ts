import { createHash } from 'node:crypto';
import { normalizeWhitespace } from '../../../core/html/walk.js';
import { NotTextError } from '../content.js';
import type { FilterDocument } from '../document.js';
import { withDuplicateKey } from '../duplicates.js';
import { defineFilter } from '../filter.js';
import { getDocumentValues } from './template.js';

/** 22 Base64 characters are 132 bits, so collisions are negligible even among a trillion documents. */
const HASH_LENGTH = 22;

export const dedupeFilter = defineFilter({
  description: 'Drops duplicate documents, keeping the first',
  options: (z) => ({
    by: z.string().default('content').describe('content, url, or the name of metadata or a field'),
  }),
  run(document, { by }) {
    const identity =
      by === 'content' ? getComparableContent(document) : getDocumentValues(document, by).join('\0');
    // Documents with an empty value are not duplicates of each other.
    if (identity.length === 0) return 'skip';
    const hash = createHash('sha256').update(`${by}\0`).update(identity).digest('base64url');
    return withDuplicateKey(document, hash.slice(0, HASH_LENGTH));
  },
});

function getComparableContent(document: FilterDocument): string | Uint8Array {
  try {
    // Front matter is ignored because it contains the URL, which differs between duplicates.
    return normalizeWhitespace(document.text().replace(document.rendering ? /^---\n.*?\n---\n/s : /^/, ''));
  } catch (error) {
    if (error instanceof NotTextError) return document.bytes();
    throw error;
  }
}
