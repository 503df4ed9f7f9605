import { UnhuskError } from '../../core/errors.js';
import { assertMaxBytes } from '../../core/extract/input.js';
import { decompressIfGzip } from '../../formats/archives/gzip.js';
import type { EmbeddedFile } from '../../formats/documents/converter.js';
import { detectType } from '../../formats/documents/detect.js';
import { createDecompressionLimitError, toUnhuskError } from '../../formats/documents/errors.js';
import type { Changes, FilterDocument } from './document.js';
import { appendPartNumberToKeys } from './duplicates.js';

/** Archives within attachments within archives rarely nest more than four deep. */
const MAX_NESTING_DEPTH = 10;

/** The bytes that the archives in one input may still decompress to, at all depths together. */
export interface DecompressionBudget {
  readonly maxBytes: number;
  remainingBytes: number;
}

/**
 * What `convert` returns for an archive, or an email with attachments. Unlike the parts of another split, these go
 * through the same step of the chain again, as each has its own type.
 */
export class UnpackedParts {
  readonly parts: readonly { document: FilterDocument; error?: UnhuskError }[];

  /** `ownContent` is the converted email itself, which becomes the first part. */
  constructor(
    parent: FilterDocument,
    files: readonly EmbeddedFile[],
    budget: DecompressionBudget,
    ownContent?: Changes,
  ) {
    if ((parent.part?.split('.').length ?? 0) >= MAX_NESTING_DEPTH)
      throw new UnhuskError(
        'too_large',
        `${parent.url} is nested in more than ${MAX_NESTING_DEPTH} archives`,
      );
    const own: UnpackedFile[] = ownContent ? [{ changes: { ...ownContent, url: parent.url } }] : [];
    const unpacked = [...own, ...files.map((file) => unpackFile(file, parent, budget))];
    const documents = parent.split(unpacked, ({ changes }) => changes);
    this.parts = Array.from(documents, (document, index) => ({
      document: appendPartNumberToKeys(document, index + 1),
      error: unpacked[index].error,
    }));
  }
}

interface UnpackedFile {
  changes: Changes;
  error?: UnhuskError;
}

function unpackFile(file: EmbeddedFile, parent: FilterDocument, budget: DecompressionBudget): UnpackedFile {
  const { name, mimeType } = file;
  const url = `${parent.url}${parent.url.includes('#') ? '/' : '#'}${name}`;
  try {
    const content = decompressIfGzip(
      file.read(budget.remainingBytes),
      url,
      Math.max(budget.remainingBytes, 1),
    );
    assertMaxBytes(content.length, budget.remainingBytes);
    budget.remainingBytes -= content.length;
    const type = file.type ?? detectType(content, { name: name.replace(/\.gz$/i, ''), mimeType });
    const fields = { file: { name, size: content.length } };
    return {
      changes: { url, content, type, fields, metadata: { 'content-type': mimeType }, isAllContent: false },
    };
  } catch (cause) {
    const isOverBudget = (cause as UnhuskError).code === 'too_large';
    // Otherwise each later entry of a zip bomb would be decompressed up to the limit again.
    if (isOverBudget) budget.remainingBytes = 0;
    const error = toUnhuskError(isOverBudget ? createDecompressionLimitError(budget.maxBytes) : cause, url);
    if (error instanceof UnhuskError) return { changes: { url }, error };
    throw error;
  }
}
