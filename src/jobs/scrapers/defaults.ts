// This module has no imports, so that the CLI can load it cheaply at startup.

/** The rate limit per host. */
export const DEFAULT_SCRAPES_PER_MINUTE = 3;
/** The maximum number of followed pages, which are all held in memory, and of downloaded files per scrape. */
export const DEFAULT_MAX_LINKS = 500;
export const DEFAULT_DOI_RESOLVER = 'https://doi.org/';
/** `bibjson` is one file per page. Each other format is one file for all pages. */
export const SCRAPE_FORMATS = ['csv', 'bibtex', 'ris', 'csl-json', 'bibjson'] as const;
export type ScrapeFormat = (typeof SCRAPE_FORMATS)[number];
