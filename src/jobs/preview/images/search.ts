import type { LayoutBlock, LayoutBox, LayoutMedia } from '../../../core/content/layout.js';
import { createHiddenPredicate } from '../../../core/content/visibility.js';
import { resolveImageSource } from '../../../core/render/images.js';
import { createMedia } from '../card.js';
import type { LinkedPage } from '../page.js';
import { MAX_LINE_LENGTH, truncateText } from '../text.js';
import { BoilerplateImageClassifier } from './boilerplate.js';
import type { ImageCandidate } from './candidate.js';
import { hasEligibleSize, ImageZone } from './candidate.js';
import type { ContentRange } from './content-range.js';
import { findContentRange } from './content-range.js';
import { computeImageWeight, isFeatured } from './weight.js';

/** Exceeds the number of probes, because the best image of each zone is chosen from these. */
const MAX_CANDIDATES = 24;
/**
 * The number of blocks, such as breadcrumbs and a caption, allowed between a lead image and the title below
 * it.
 */
const MAX_LEAD_DISTANCE = 3;
const MAX_NEAR_DISTANCE = 10;

/** Returns the candidate images of a page, in order of distance from its content. */
export function searchImages(page: LinkedPage): ImageCandidate[] {
  // Style sheets are ignored, because they hide lazy-loaded images until those have loaded.
  const isHidden = createHiddenPredicate([]);
  const images = page.layout.media.filter(
    ({ element, box }) => element.tag === 'img' && !box.hiddenBy && !isHidden(element),
  );
  if (images.length === 0) return [];
  const range = findContentRange(page);
  const classifier = new BoilerplateImageClassifier(page, range.start);
  const zoneStarts = [MAX_LEAD_DISTANCE, MAX_NEAR_DISTANCE].map((distance) =>
    findBlockAbove(range.start, distance, page.layout.blocks),
  );
  const located = images
    .flatMap((media) => locateImage(media, range, zoneStarts) ?? [])
    .sort((a, b) => a.zone - b.zone || a.distance - b.distance);
  const candidates = new Map<string, ImageCandidate>();
  for (const { media, zone } of located) {
    if (candidates.size === MAX_CANDIDATES) break;
    const source = resolveImageSource(media.element, page.baseUrl);
    const url = page.resolveUrl(source?.url);
    if (!source || !url || candidates.has(url)) continue;
    const alt = truncateText(media.element.attribute('alt') ?? '', MAX_LINE_LENGTH) || null;
    const image = { ...createMedia(url, source.width, source.height), alt };
    const featured = isFeatured(media, alt, page);
    const weight = computeImageWeight(media, url, featured, range, page);
    const candidate: ImageCandidate = {
      image,
      source: 'search',
      placement: { zone, inFigure: isInFigure(media.box), weight },
    };
    if (weight === 0 || !hasEligibleSize(candidate) || classifier.isBoilerplate(media, image, featured))
      continue;
    candidates.set(url, candidate);
  }
  return [...candidates.values()];
}

/**
 * Returns the index of the block `lineCount` lines above `start`. A menu is one block, but counts as one line
 * per link.
 */
function findBlockAbove(start: number, lineCount: number, blocks: readonly LayoutBlock[]): number {
  let index = start;
  for (let remaining = lineCount; index > 0; index--) {
    remaining -= blocks[index - 1].isMenu ? blocks[index - 1].linkCount : 1;
    if (remaining < 0) break;
  }
  return index;
}

function locateImage(media: LayoutMedia, { start, end }: ContentRange, [leadStart, nearStart]: number[]) {
  const { position } = media;
  if (position > end) return undefined;
  if (position >= leadStart) return { media, zone: ImageZone.Content, distance: 0 };
  const distance = start - position;
  return { media, zone: position >= nearStart ? ImageZone.Near : ImageZone.Far, distance };
}

function isInFigure(box: LayoutBox): boolean {
  return [box, box.parent, box.parent?.parent].some((ancestor) => ancestor?.element.tag === 'figure');
}
