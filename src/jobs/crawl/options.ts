// This module has no imports, so that the CLI can load it cheaply at startup.

export const DEFAULT_PAGE_LIMIT = 10_000;

export interface ScopeOptions {
  /** Patterns for the URLs to fetch, in place of the start URL's directory. `*` matches any text. */
  include?: string | readonly string[];
  exclude?: string | readonly string[];
  /** The maximum number of links between the start URL and a page. */
  maxDepth?: number;
  /** The maximum number of pages, not counting redirects and duplicates. The default is 10,000. */
  limit?: number;
  /** Set to false to read neither sitemaps nor `llms.txt`. */
  sitemaps?: boolean;
  /** Set to false to follow links that look endless, such as those of a calendar. */
  trapDetection?: boolean;
}

/** The reasons for which a URL in scope gets no row, and their descriptions. */
export const SKIP_REASONS = {
  robots: 'links disallowed by robots.txt',
  nofollow: 'nofollow links',
  depth: 'links beyond the maximum depth',
  trap: 'links that look endless (--no-trap-detection follows them)',
  type: 'links to images and other files',
  redirect: 'redirects out of scope',
} as const;

export type SkipReason = keyof typeof SKIP_REASONS;
