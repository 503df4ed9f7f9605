import type { AnyFilter } from '../filter.js';
import { chunkFilter } from './chunk.js';
import { dedupeFilter } from './dedupe.js';
import { externalFilter } from './external.js';
import { normaliseMetadataFilter, setMetadataFilter, splitMetadataFilter } from './metadata.js';
import { noindexFilter } from './noindex.js';
import { jsonToXmlFilter, splitCsvFilter, splitJsonFilter } from './records.js';
import { dropFilter, rewriteUrlFilter, setTypeFilter } from './routing.js';
import { scrapeFilter } from './scrape.js';
import { scrapeMetadataFilter, scrapeXmlFilter } from './scrape-metadata.js';
import { splitHtmlFilter, splitXmlFilter } from './split-markup.js';
import { flagWordsFilter, readingGradeFilter } from './text-analysis.js';
import { cleanTitleFilter, fixTitleFilter } from './titles.js';

/**
 * The built-in filters outside the default chain. They are loaded together when a chain first references one.
 */
export const BUILT_IN_FILTERS: ReadonlyMap<string, AnyFilter> = new Map<string, AnyFilter>(
  Object.entries({
    external: externalFilter,
    'set-type': setTypeFilter,
    'json-to-xml': jsonToXmlFilter,
    'split-csv': splitCsvFilter,
    'split-json': splitJsonFilter,
    'split-xml': splitXmlFilter,
    'split-html': splitHtmlFilter,
    chunk: chunkFilter,
    scrape: scrapeFilter,
    'scrape-xml': scrapeXmlFilter,
    'set-metadata': setMetadataFilter,
    'normalise-metadata': normaliseMetadataFilter,
    'rewrite-url': rewriteUrlFilter,
    drop: dropFilter,
    dedupe: dedupeFilter,
    'fix-title': fixTitleFilter,
    'clean-title': cleanTitleFilter,
    noindex: noindexFilter,
    'scrape-metadata': scrapeMetadataFilter,
    'split-metadata': splitMetadataFilter,
    'reading-grade': readingGradeFilter,
    'flag-words': flagWordsFilter,
  }),
);
