// Each function exported here runs in a worker thread, as `pool.run('name', input)`. Every thread loads every
// static import, so filters and scrapers are imported lazily.

export { readFeedSource } from '../../jobs/feeds/tasks.js';
export { rankPassages } from '../../mcp/passages.js';
export { runBatchHandler } from './batch.js';
export { rewriteOpml, writeFeed } from './feeds.js';
export { filterDocument } from './filter.js';
export { describePage, writeChannel, writeRecord } from './full-text-rss.js';
export { draftPreview, extractPage, readPage } from './pages.js';
export * from './picker.js';
export { applyScraper, findRefresh, validateScraper } from './scrapers.js';
