import { Extraction } from '../../core/extract/extraction.js';
import { decodePageSource } from '../../core/extract/input.js';
import { parseHtml } from '../../core/html/parse.js';
import { Document } from '../../core/html/tree.js';
import { getBaseUrl } from '../../core/html/urls.js';
import { cloneTree } from '../../core/html/walk.js';
import { ElementIndex } from '../../core/query/element-index.js';
import { readParagraphs } from './content.js';

/** A parsed page. Scrapers never modify it. */
export interface SourcePage {
  document: Document;
  index: ElementIndex;
  /** The URL against which relative links are resolved. */
  baseUrl: string | undefined;
  /** The extraction of the same page, which is created on first use. */
  getExtraction(): Extraction;
  /** Returns the paragraphs of the main content. */
  getParagraphs(includesReferences: boolean): string[];
}

export interface SourcePageOptions {
  /** The page's URL, used to resolve its links. */
  url?: string | URL;
  /** The declared encoding of the bytes. */
  charset?: string;
  maxBytes?: number;
}

export function parseSourcePage(
  input: string | Uint8Array | Document,
  options: SourcePageOptions,
): SourcePage {
  const document = input instanceof Document ? input : parseHtml(decodePageSource(input, options));
  const paragraphCache = new Map<boolean, string[]>();
  let extraction: Extraction | undefined;
  const getExtraction = () => {
    extraction ??= createExtraction(input, options);
    return extraction;
  };
  return {
    getExtraction,
    document,
    index: new ElementIndex(document),
    baseUrl: getBaseUrl(document, options.url?.toString()),
    getParagraphs(includesReferences) {
      const paragraphs =
        paragraphCache.get(includesReferences) ?? readParagraphs(getExtraction(), includesReferences);
      paragraphCache.set(includesReferences, paragraphs);
      return paragraphs;
    },
  };
}

/** An extraction modifies its tree, so it gets its own. */
export function createExtraction(
  input: string | Uint8Array | Document,
  options: SourcePageOptions,
): Extraction {
  const page = input instanceof Document ? cloneTree(input) : decodePageSource(input, options);
  return new Extraction(page, { url: options.url, patterns: false });
}
