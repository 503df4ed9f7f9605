import { createOptionError } from '../../../core/errors.js';
import type { Feed } from '../feed.js';
import type { FeedFormat } from '../formats.js';
import { FEED_FORMATS } from '../formats.js';
import { writeAtom } from './atom.js';
import { writeJsonFeed } from './json.js';
import { writeRss } from './rss.js';

export interface WriteFeedOptions {
  /** `rss` (the default), `atom` or `json`. */
  format?: FeedFormat;
  /** The URL at which the output feed will be served. */
  self?: string | URL;
}

const WRITERS = { rss: writeRss, atom: writeAtom, json: writeJsonFeed };

/** Serializes a feed. The output is deterministic, and XML is always well-formed. */
export function writeFeed(feed: Feed, { format = 'rss', self }: WriteFeedOptions = {}): string {
  if (!FEED_FORMATS.includes(format)) {
    throw createOptionError(`Unknown feed format "${format}": use ${FEED_FORMATS.join(', ')}`);
  }
  return WRITERS[format](feed, self?.toString());
}
