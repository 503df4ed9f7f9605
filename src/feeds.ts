export type {
  Category,
  Enclosure,
  Failure,
  Feed,
  Item,
  OmittedCounts,
  Person,
} from './formats/feeds/feed.js';
export type { FeedFormat } from './formats/feeds/formats.js';
export type { ReadFeedOptions } from './formats/feeds/read/read.js';
export { readFeed } from './formats/feeds/read/read.js';
export type { WriteFeedOptions } from './formats/feeds/write/write.js';
export { writeFeed } from './formats/feeds/write/write.js';
export type { FeedInput } from './jobs/feeds/feeds.js';
export { Feeds, fullTextFeed } from './jobs/feeds/feeds.js';
export type { RewriteOpmlOptions, RewrittenOpml } from './jobs/feeds/opml.js';
export { rewriteOpml } from './jobs/feeds/opml.js';
export type { FeedRequest, FeedsOptions } from './jobs/feeds/options.js';
export type { ReadPageFeedOptions } from './jobs/feeds/page-feed.js';
export { readPageFeed } from './jobs/feeds/page-feed.js';
