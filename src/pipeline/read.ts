// All the computation for one page or document. Nothing here makes a request.
import { DEFAULT_MAX_PAGES } from '../core/extract/content-options.js';
import { Extraction } from '../core/extract/extraction.js';
import { assertMaxBytes, decodePageSource } from '../core/extract/input.js';
import type { WithChunks } from '../core/extract/options.js';
import { validateExtractOptions } from '../core/extract/options.js';
import type { ChunkedPage, Page } from '../core/extract/page.js';
import type { ExtractionResult } from '../core/extract/result.js';
import { formatPage } from '../core/extract/result.js';
import type { Document } from '../core/html/tree.js';
import { MEDIA_TYPES } from '../core/media-types.js';
import { detectType } from '../formats/documents/detect.js';
import type { AlternatePage } from './alternates.js';
import { findShellTarget, findSinglePageView } from './alternates.js';
import { detectLanguageLazily } from './language.js';
import type { NextPage, PagePosition } from './next-page.js';
import { findNextPage } from './next-page.js';
import type { ReadOptions, SourceOptions } from './options.js';
import { toCoreOptions } from './options.js';

/** A file or a response. */
export interface Source {
  bytes: Uint8Array;
  url?: string | URL;
  /** A file's name. It appears in messages, and distinguishes Markdown and CSV from plain text. */
  name?: string;
  mimeType?: string;
  charset?: string;
}

/** Which links to look for in a page. With `{}` none is. Like `PageRead`, it can be sent to a worker thread. */
export interface ReadRequest {
  /** The kinds of link that may lead to a page which replaces this one. */
  alternateKinds?: readonly AlternatePage['kind'][];
  /** The page's position in its article. Without it, no next page is looked for. */
  position?: PagePosition;
  /** Asks for the unformatted result, to join it to others or compare it with them. */
  needsResult?: boolean;
  /** The names of meta tags to return with the page. */
  metaTagNames?: readonly string[];
}

/** An unformatted result, which later pages can be appended to. */
export interface OpenResult {
  result: ExtractionResult;
  nextPage?: NextPage & { isPastLimit: boolean };
}

/** A page that cannot be formatted yet: it is one of several, or another may replace it. */
export type PendingRead = OpenResult | { alternate: AlternatePage };

export type PageRead<Output> = ({ output: Output } | PendingRead) & { metaTags?: Record<string, string> };

/**
 * Extracts a file or a response, whether it is a page or a document such as a PDF, and follows none of its
 * links. It loads converters and the language detector when they are needed.
 */
export function extractSource(source: Source, options: WithChunks<SourceOptions>): Promise<ChunkedPage>;
export function extractSource(source: Source, options?: SourceOptions): Promise<Page>;
export async function extractSource(source: Source, options: SourceOptions = {}): Promise<Page> {
  return ((await readSource(source, {}, options)) as { output: Page }).output;
}

export async function readSource(
  source: Source,
  request: ReadRequest,
  sourceOptions: SourceOptions,
): Promise<PageRead<Page>> {
  const url = source.url?.toString();
  const { bytes, name = url, mimeType, charset } = source;
  const options = { ...sourceOptions, url, charset };
  const coreOptions = toCoreOptions(options);
  validateExtractOptions(coreOptions);
  const type = isLaterPage(request) ? MEDIA_TYPES.html : detectType(bytes, { name, mimeType, charset });
  let read: PageRead<Page>;
  if (type === MEDIA_TYPES.html) {
    read = await readHtml(decodePageSource(bytes, coreOptions), request, options);
  } else {
    assertMaxBytes(bytes.length, options.maxBytes);
    const { extractDocument, readSavedPage } = await import('./document.js');
    const saved = type === MEDIA_TYPES.mhtml ? await readSavedPage(bytes, name) : undefined;
    // A saved page's links are not followed, as for any other file.
    read = saved
      ? await readHtml(saved.html, {}, { ...options, url: saved.url ?? url })
      : { result: await extractDocument(bytes, { ...options, type, name, mimeType }) };
    if (saved?.partial && 'result' in read) read.result.partial = saved.partial;
  }
  return 'result' in read && isComplete(read, request)
    ? { output: formatPage(read.result, coreOptions), metaTags: read.metaTags }
    : read;
}

/** A later page is always read as HTML: a next-page link that leads to a download is not part of the article. */
export function isLaterPage({ position }: ReadRequest): boolean {
  return typeof position === 'object';
}

/** Whether `read` can be formatted at once. */
export function isComplete(read: OpenResult, { needsResult }: ReadRequest): boolean {
  return !read.nextPage && !needsResult;
}

/** Extracts an HTML page, unless it links to one that may replace it. A tree is modified in place. */
export async function readHtml(
  page: string | Document,
  { alternateKinds = [], position, metaTagNames, needsResult }: ReadRequest,
  options: ReadOptions,
): Promise<PendingRead & Pick<PageRead<never>, 'metaTags'>> {
  const { maxPages = DEFAULT_MAX_PAGES, detectLanguage = detectLanguageLazily } = options;
  const extraction = new Extraction(page, toCoreOptions(options));
  const { parsed } = extraction;
  const metaTags =
    metaTagNames &&
    Object.fromEntries(
      metaTagNames.map((name) => [name, parsed.markup.getMeta(name)]).filter(([, text]) => text),
    );
  const followsPages = maxPages > 1;
  const alternate =
    (followsPages &&
      alternateKinds.includes('single-page') &&
      findSinglePageView(parsed, page, options.url)) ||
    findShellTarget(extraction.analysis, alternateKinds);
  if (alternate) return { alternate, metaTags };

  const sample = extraction.languageSample;
  if (sample) extraction.setLanguage(await detectLanguage(sample));
  const result = extraction.toResult();
  const next =
    followsPages &&
    position &&
    findNextPage(extraction.analysis, extraction.body.assembly.decisions, position);
  // Pages are compared by their metadata before they are joined, even if the caller does not request it.
  if (next || needsResult) result.metadata = extraction.metadata.metadata;
  return { result, nextPage: next ? { ...next, isPastLimit: next.ordinal > maxPages } : undefined, metaTags };
}
