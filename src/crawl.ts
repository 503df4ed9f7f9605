export { type CrawlOptions, type CrawlSummary, crawl } from './jobs/crawl/crawl.js';
export type { Row } from './jobs/filters/rows.js';
