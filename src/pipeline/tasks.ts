// The pipeline's computation as functions of plain data, which a server runs in worker threads.
import type { ContentOptions } from '../core/extract/content-options.js';
import type { Page } from '../core/extract/page.js';
import type { Patterns, PatternsOption } from '../core/patterns/patterns.js';
import { resolvePatterns } from '../core/patterns/patterns.js';
import type { PageRead, ReadRequest, Source } from './read.js';
import { readSource } from './read.js';

/** How a task reads a page. It is plain data, so it can also be part of a cache key. */
export interface PageTaskOptions extends ContentOptions {
  /** The text of a pattern that takes precedence over all others. */
  siteconfig?: string;
  /** With false, the language of a page that declares none is not detected. */
  guessLanguage?: boolean;
  allFormats?: boolean;
}

export interface ReadPageInput {
  source: Source;
  request: ReadRequest;
  options: PageTaskOptions;
}

export interface PageTasks {
  readPage(input: ReadPageInput): Promise<PageRead<Page>>;
  /** Extracts a page, and follows none of its links. */
  extractPage(input: Omit<ReadPageInput, 'request'>): Promise<Page>;
}

export function withSiteconfig(
  option: PatternsOption | undefined,
  { siteconfig }: PageTaskOptions,
): Patterns {
  const patterns = resolvePatterns(option);
  return siteconfig ? patterns.withText(siteconfig) : patterns;
}

export function createPageTasks(patterns: PatternsOption | undefined): PageTasks {
  const readPage: PageTasks['readPage'] = ({ source, request, options }) =>
    readSource(source, request, {
      ...options,
      patterns: withSiteconfig(patterns, options),
      ...(options.guessLanguage === false && { detectLanguage: () => undefined }),
    });
  return {
    readPage,
    extractPage: async (input) => ((await readPage({ ...input, request: {} })) as { output: Page }).output,
  };
}
