import { UnhuskError } from '../../core/errors.js';
import { convertDocument } from '../../formats/documents/convert.js';
import { createEmptyCard } from './card.js';
import type { DocumentPreview } from './document-card.js';
import { createDocumentCard } from './document-card.js';

/** A preview has seconds to finish, so a file with more text than this gets no title. */
const MAX_UNPACKED_BYTES = 20_000_000;

/** Reads the card fields of an Office file or EPUB. One that cannot be converted yields an empty card. */
export async function readOfficePreview(
  bytes: Uint8Array,
  descriptionLength: number,
): Promise<DocumentPreview> {
  try {
    const converted = await convertDocument(bytes, { maxUnpackedBytes: MAX_UNPACKED_BYTES });
    return createDocumentCard(converted, converted.document.body, descriptionLength);
  } catch (error) {
    if (error instanceof UnhuskError) return { card: createEmptyCard(undefined) };
    throw error;
  }
}
