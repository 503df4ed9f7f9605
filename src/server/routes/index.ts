// Every export is a `RouteRegistrar`, which `createApp` calls.
export { addExtractRoutes } from './extract.js';
export { addExtractBatchRoute } from './extract-batch.js';
export { addFeedRoutes } from './feed.js';
export { addFilterRoutes } from './filter.js';
export { addFullTextRssRoutes } from './full-text-rss.js';
export { addMcpRoutes } from './mcp.js';
export { addOperationRoutes } from './operation.js';
export { addPickerRoutes } from './picker.js';
export { addPreviewRoutes } from './preview.js';
export { addScrapeRoutes } from './scrape.js';
export { addWebRoutes } from './web.js';
