import type { ContentOptions } from '../core/extract/content-options.js';
import type { ExtractOptions } from '../core/extract/options.js';
import type { AsyncDetectLanguage } from './language.js';
import { withTokenMeasure } from './tokens.js';

/** The options for a file or a response, which has its own `url` and `charset`. */
export interface SourceOptions
  extends Omit<ExtractOptions, 'url' | 'charset' | 'detectLanguage'>,
    Pick<ContentOptions, 'maxPages' | 'ocr'> {
  /** An Office file or EPUB whose text decompresses to more bytes is rejected. */
  maxUnpackedBytes?: number;
  /** Replaces the built-in detector, which is otherwise loaded when a page declares no language. */
  detectLanguage?: AsyncDetectLanguage;
}

/** The options for one page whose text or tree is at hand. */
export interface ReadOptions extends SourceOptions {
  url?: string;
}

/** The options that the synchronous core takes. Language detection and token counting are done outside it. */
export function toCoreOptions(options: ReadOptions): ExtractOptions {
  return {
    ...options,
    chunks: options.chunks && withTokenMeasure(options.chunks),
    detectLanguage: undefined,
  };
}
