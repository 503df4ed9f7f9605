import type { SchemaEntity } from '../../../core/metadata/entity.js';
import type { PreviewImage } from '../card.js';
import { createMedia } from '../card.js';
import { findPlayerElements, readOpenGraphMedia } from '../media.js';
import type { LinkedPage } from '../page.js';
import type { ImageCandidate } from './candidate.js';
import { hasEligibleSize } from './candidate.js';
import { findContentRange } from './content-range.js';

function resolveImage(page: LinkedPage, href: string | undefined, alt?: string, size: unknown[] = []) {
  const url = page.resolveUrl(href);
  return url ? [{ ...createMedia(url, size[0], size[1]), alt: alt ?? null }] : [];
}

function readEntityImages(entity: SchemaEntity | undefined, page: LinkedPage): PreviewImage[] {
  return ['image', 'thumbnailUrl']
    .flatMap((property) => entity?.getValues(property) ?? [])
    .flatMap((value) =>
      typeof value === 'string'
        ? resolveImage(page, value)
        : resolveImage(page, value.getText('url', 'contentUrl'), value.getText('caption'), [
            value.getText('width'),
            value.getText('height'),
          ]),
    );
}

const createTwitterSource = (name: string) => (page: LinkedPage) =>
  resolveImage(page, page.markup.getMeta(name), page.markup.getMeta('twitter:image:alt'));

/** A video far down the page is unlikely to be its subject, so only the introduction is searched. */
function findVideoPosters(page: LinkedPage): PreviewImage[] {
  const videos = findPlayerElements(page, 'video').filter(({ element }) => element.hasAttribute('poster'));
  const introEnd = videos.length > 0 ? findContentRange(page).introEnd : 0;
  return videos.flatMap(({ element, position }) =>
    position <= introEnd ? resolveImage(page, element.attribute('poster')) : [],
  );
}

const IMAGE_SOURCES: Record<string, (page: LinkedPage) => PreviewImage[]> = {
  'og:image': (page) => readOpenGraphMedia(page, 'image'),
  'twitter:image': createTwitterSource('twitter:image'),
  'twitter:image:src': createTwitterSource('twitter:image:src'),
  'JSON-LD': (page) => readEntityImages(page.jsonLd, page),
  microdata: (page) => readEntityImages(page.microdata, page),
  oEmbed: () => [],
  'link image_src': (page) => resolveImage(page, page.markup.getLinkHref('image_src')),
  'video poster': findVideoPosters,
};

/** Returns the 0-based rank of a source. The search ranks below all declared sources. */
export function getImageSourceRank(source: string | undefined): number {
  const rank = Object.keys(IMAGE_SOURCES).indexOf(source ?? '');
  return rank < 0 ? Infinity : rank;
}

/** Lazily yields the images that a page declares, in order of source rank. */
export function* findDeclaredImages(page: LinkedPage): Generator<ImageCandidate> {
  for (const [source, read] of Object.entries(IMAGE_SOURCES)) {
    yield* read(page)
      .map((image) => ({ image, source }))
      .filter(hasEligibleSize);
  }
}
