import type { PageTaskOptions } from '../../pipeline/tasks.js';

/** How an item's page is read. It is plain data, and is part of the cache key. */
export interface ItemPageOptions extends PageTaskOptions {
  /** Also reads `SOCIAL_TAGS`. */
  social?: boolean;
  /** Links to a PDF, as for audio and video, instead of converting it. */
  linkPdfs?: boolean;
}

export const SOCIAL_TAGS = [
  ...['url', 'title', 'description', 'image', 'type'].map((name) => `og:${name}`),
  ...['card', 'site', 'creator', 'image', 'title', 'description'].map((name) => `twitter:${name}`),
];

export type SocialTags = Partial<Record<string, string>>;
