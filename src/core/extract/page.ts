import type { Metadata } from '../metadata/metadata.js';
import type { Fault } from '../patterns/directives.js';
import type { Chunk } from '../render/chunk.js';
import type { OutlineEntry } from '../render/outline.js';
import type { FormatName } from '../render/render.js';
import type { PageType } from '../structured/page-type.js';
import type { StructuredData } from '../structured/types.js';
import type { Explanation } from './explain/explanation.js';
import type { Outlink } from './outlinks.js';
import type { Status } from './status/status.js';

/** The cascade stage that selected the content. `document` is a converted file, all of which is content. */
export type Method = 'selector' | 'pattern' | 'microformat' | 'model' | 'document';

/** The main content and metadata of a page, as plain, JSON-safe data. A missing field is `null`. */
export interface Page extends Metadata {
  /** In the requested format, without the title and byline. */
  content: string;
  pageType: PageType;
  method: Method;
  /** `ok`, or why the page is unusable. Any content is returned regardless. */
  status: Status;
  /** From 0 to 1: the expected F1 of `content` against a reference extraction. */
  confidence: number;
  /**
   * Set if a later page of the article, or part of a document's text, was not read. The value is the reason.
   */
  partial?: string;
  /** Set if the article is paginated: the URLs of its pages, in order. */
  pages?: string[];
  /** Set when a pattern's `native_ad_clue` matches. */
  nativeAd?: true;
  /**
   * Set if the user's pattern for this page has invalid lines that were not reported to an `onFault`
   * callback.
   */
  patternFaults?: Fault[];
  /** With the `allFormats` option: `content` in every built-in format, without front matter. */
  formats?: Record<FormatName, string>;
  /** With the `chunks` option. */
  chunks?: Chunk[];
  /** With the `outline` option: the sections of `content`, in order. */
  outline?: OutlineEntry[];
  /** With the `outlinks` option: every link of the page, in document order. */
  outlinks?: Outlink[];
  /** With the `comments` option: readers' comments, in the requested format. */
  comments?: string;
  /** With the `structured` option. */
  structured?: StructuredData;
  /** With the `explain` option. */
  explanation?: Explanation;
}

/** The result of a call with the `chunks` option. */
export interface ChunkedPage extends Page {
  chunks: Chunk[];
}
