import { createOptionError } from '../errors.js';
import type { Document } from '../html/tree.js';
import type { PatternsOption } from '../patterns/patterns.js';
import { resolvePatterns } from '../patterns/patterns.js';
import type { ChunkOptions } from '../render/chunk.js';
import type { Format } from '../render/render.js';
import type { ContentOptions } from './content-options.js';
import { checkContentOptions } from './content-options.js';

/** The content options, and those that only code can pass. `extract` fetches nothing, so it has no `maxPages`. */
export interface ExtractOptions extends Omit<ContentOptions, 'format' | 'chunks' | 'maxPages'> {
  /** The URL that the page came from. Links and images are resolved against it. */
  url?: string | URL;
  /** `markdown` (the default), `text`, `html`, or a function from the content model to a string. */
  format?: Format;
  /** Also return the content in every built-in format, in `formats`. */
  allFormats?: boolean;
  /** Also return the content split at headings and blocks, in `chunks`. */
  chunks?: Omit<ChunkOptions, 'format'>;
  /** Site patterns: texts by host, the result of `loadPatterns`, or `false` to disable even the built-in ones. */
  patterns?: PatternsOption;
  /** Changes the parsed page before extraction. */
  edit?: (document: Document, page: { url: string | undefined }) => void;
  /** For byte input: the `charset` parameter of the response's `Content-Type` header. */
  charset?: string;
  /** Larger input is rejected. A string's length counts as its size in bytes. */
  maxBytes?: number;
  /** Detects the language of a page that declares none; see `loadLanguageDetector`. */
  detectLanguage?: (text: string) => string | undefined;
}

/** Options that ask for `chunks`, so that the result is known to have them. */
export type WithChunks<Options extends Pick<ExtractOptions, 'chunks'>> = Options &
  Required<Pick<ExtractOptions, 'chunks'>>;

export function validateExtractOptions(options: ExtractOptions): void {
  const { url } = options;
  resolvePatterns(options.patterns);
  checkContentOptions(options);
  if (options.allFormats && options.format === 'text')
    throw createOptionError(
      'allFormats requires the markdown or html format, because text omits links and images',
    );
  if (url !== undefined && !URL.canParse(url)) {
    throw createOptionError(`url must be absolute, such as https://example.com/page, not "${url}"`);
  }
}

/** Plain text has no link targets, so they need not be resolved. */
export function includesLinks({ links, format }: Pick<ExtractOptions, 'links' | 'format'>): boolean {
  return links !== false && format !== 'text';
}

/** Plain text has no images, so a table cell that holds only one is read as its `alt` text instead. */
export function includesImages({ images, format }: Pick<ExtractOptions, 'images' | 'format'>): boolean {
  return images !== false && format !== 'text';
}
