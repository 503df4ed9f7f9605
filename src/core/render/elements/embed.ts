import type { Element } from '../../html/tree.js';
import { resolveUrl } from '../../html/urls.js';
import { isTrackingPixel } from '../images.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import { findNearStart } from '../traversal.js';

/**
 * Frames also contain advertisements, trackers and buttons. Players, posts and charts are recognized by their
 * URL.
 */
const MEDIA_URL = /embed|player|video|\/v\/|podcast|episode|chart|\/maps?\b|plugins\/post/i;
const SOURCE_ATTRIBUTES = ['data-src', 'data-lazy-src', 'data-litespeed-src', 'src'];

/** Converts a video, audio or embedded page to a link. */
export function readEmbed(element: Element, reader: ContentReader): void {
  const url = reader.includesLinks && !isTrackingPixel(element) && findEmbedUrl(element, reader.baseUrl);
  if (!url || (element.tag.endsWith('iframe') && !isMedia(element, url))) {
    reader.flow.addSpace();
    return;
  }
  const title = normalizeText(element.attribute('title') ?? element.attribute('aria-label') ?? '').trim();
  reader.flow.addBlock({ type: 'embed', url, title: title || url });
}

function findEmbedUrl(element: Element, baseUrl?: string): string | undefined {
  if (element.tag.endsWith('-youtube')) {
    const id = element.attribute('videoid') ?? element.attribute('data-videoid');
    return id && resolveUrl(`https://www.youtube.com/watch?v=${id}`);
  }
  for (const source of [element, findNearStart(element, ({ tag }) => tag === 'source')]) {
    for (const name of SOURCE_ATTRIBUTES) {
      const value = source?.attribute(name);
      const url = value && resolveUrl(value, baseUrl);
      if (url) return url;
    }
  }
  return undefined;
}

function isMedia(frame: Element, url: string): boolean {
  return (
    MEDIA_URL.test(url.split('?', 1)[0]) ||
    frame.hasAttribute('allowfullscreen') ||
    frame.parent?.tag === 'figure'
  );
}
