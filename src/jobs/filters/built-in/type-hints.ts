import { stripMediaTypeParameters } from '../../../core/media-types.js';
import type { DocumentHead } from '../document.js';
import { getDocumentFileName } from '../document.js';

/**
 * The detected and declared media types, and the file extension. Once the content has been replaced, only its
 * current type applies.
 */
export function getTypeHints({ source, url, type, metadata, isOriginal }: DocumentHead) {
  if (!isOriginal) return { types: [type], extension: '' };
  const [extension = ''] = /\.\w{1,16}$/.exec(getDocumentFileName(source, url).toLowerCase()) ?? [];
  return { types: [type, stripMediaTypeParameters(metadata.first('content-type') ?? '')], extension };
}
