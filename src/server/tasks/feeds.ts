import type { Feed } from '../../formats/feeds/feed.js';
import type { WriteFeedOptions } from '../../formats/feeds/write/write.js';
import * as writer from '../../formats/feeds/write/write.js';
import * as opml from '../../jobs/feeds/opml.js';

export function writeFeed({ feed, ...options }: WriteFeedOptions & { feed: Feed }): string {
  return writer.writeFeed(feed, options);
}

export function rewriteOpml({
  bytes,
  ...options
}: opml.RewriteOpmlOptions & { bytes: Uint8Array }): opml.RewrittenOpml {
  return opml.rewriteOpml(bytes, options);
}
