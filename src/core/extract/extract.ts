import { Document } from '../html/tree.js';
import { cloneTree } from '../html/walk.js';
import type { HostDocument, HostElement } from './dom.js';
import { isHostNode, readHostNode } from './dom.js';
import type { ExtractionOverrides } from './extraction.js';
import { Extraction } from './extraction.js';
import { decodePageSource } from './input.js';
import type { ExtractOptions, WithChunks } from './options.js';
import { validateExtractOptions } from './options.js';
import type { ChunkedPage, Page } from './page.js';
import { formatPage } from './result.js';

/** A page as text, as bytes, as Unhusk's own tree, or as a `Document` or `Element` of a browser or jsdom. */
export type PageInput = string | Uint8Array | ArrayBuffer | Document | HostDocument | HostElement;

/**
 * Finds the main content and metadata of a page. It is synchronous and pure, and never changes `input`.
 *
 * @example
 * const { title, content } = extract(html, { url: 'https://example.com/story' });
 */
export function extract(input: PageInput, options: WithChunks<ExtractOptions>): ChunkedPage;
export function extract(input: PageInput, options?: ExtractOptions): Page;
export function extract(input: PageInput, options: ExtractOptions = {}): Page {
  return extractWithModels({}, input, options);
}

/** `extract` with other models or a stopwatch, for cross-validation and benchmarks. */
export function extractWithModels(
  overrides: ExtractionOverrides,
  input: PageInput,
  options: ExtractOptions,
): Page {
  if (isHostNode(input)) {
    const { html, url } = readHostNode(input);
    return extractWithModels(overrides, html, { ...options, url: options.url ?? url });
  }
  validateExtractOptions(options);
  const source = input instanceof Document ? cloneTree(input) : decodePageSource(input, options);
  const page = formatPage(new Extraction(source, options, overrides).toResult(), options);
  overrides.stopwatch?.recordLap('render');
  return page;
}
