// A chain makes no requests. When `extract` finds that an article needs another page, the chain is suspended, the
// caller fetches and reads the other pages, and the rest of the chain then runs once, on the whole article.

import type { ContentOptions } from '../../core/extract/content-options.js';
import type { ExtractionResult } from '../../core/extract/result.js';
import type { PendingRead, ReadRequest } from '../../pipeline/read.js';
import type { Changes, FilterDocument } from './document.js';
import type { DecompressionBudget } from './unpacking.js';

/** What applies to one input only. */
export interface InputContext {
  /** Overrides the chain's content options. */
  options?: ContentOptions;
  /** Set if the caller can fetch further pages. */
  request?: ReadRequest;
  /** Set when the chain is resumed: the whole article, which `extract` then only formats. */
  result?: ExtractionResult;
  /** Set by `convert`, and shared by all parts of the input. */
  decompressionBudget?: DecompressionBudget;
}

/** What `extract` returns to suspend the chain. */
export class Suspension {
  readonly read: PendingRead;

  constructor(read: PendingRead) {
    this.read = read;
  }
}

/** What the filters before `extract` changed in a document, apart from its content. */
export function diffDocuments(original: FilterDocument, current: FilterDocument): Changes {
  const removed = [...original.metadata].map(([name]) => [name, undefined] as const);
  const changed = [...new Map([...removed, ...current.metadata])].filter(
    ([name]) => original.metadata.all(name) !== current.metadata.all(name),
  );
  return {
    [current.isRenamed ? 'url' : 'canonicalUrl']: current.url,
    metadata: Object.fromEntries(changed),
    fields: JSON.parse(JSON.stringify(current.fields)),
  };
}
