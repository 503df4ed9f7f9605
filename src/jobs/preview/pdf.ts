import { Document } from '../../core/html/tree.js';
import { DEFAULT_MAX_UNPACKED_BYTES } from '../../formats/documents/convert.js';
import { ConversionError } from '../../formats/documents/errors.js';
import { writeFirstPages } from '../../formats/documents/pdf/pdf.js';
import { normalizeDocumentMetadata } from '../../formats/documents/properties.js';
import { createEmptyCard } from './card.js';
import type { DocumentPreview } from './document-card.js';
import { createDocumentCard } from './document-card.js';

/** Enough to get past a cover, and to distinguish running headers from body text. */
const MAX_PREVIEW_PAGES = 4;

/**
 * Reads the card fields of a PDF. An encrypted or corrupt PDF yields an empty card, and is still previewed as
 * a file.
 */
export async function readPdfPreview(bytes: Uint8Array, descriptionLength: number): Promise<DocumentPreview> {
  const { body } = new Document();
  const source = { bytes, maxUnpackedBytes: DEFAULT_MAX_UNPACKED_BYTES, ocr: false };
  const properties = await writeFirstPages(source, body, MAX_PREVIEW_PAGES).catch((error) => {
    if (!(error instanceof ConversionError)) throw error;
  });
  if (!properties) return { card: createEmptyCard(undefined) };
  return createDocumentCard(normalizeDocumentMetadata(properties, body), body, descriptionLength);
}
