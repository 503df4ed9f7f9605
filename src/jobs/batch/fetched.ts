import type { BufferedResponse } from '../../runtime/net/response.js';
import { getValidators } from '../../runtime/net/validators.js';
import { computeKey } from './keys.js';
import type { FetchedDocument } from './task.js';

export function toFetchedDocument({
  url,
  bytes,
  mimeType,
  charset,
  headers,
}: BufferedResponse): FetchedDocument {
  return {
    content: { url, bytes, mimeType, charset, metadata: headers },
    version: { hash: computeKey(url, bytes), ...getValidators({ url, headers }) },
  };
}
