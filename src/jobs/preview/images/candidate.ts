import type { PreviewImage } from '../card.js';

/** A candidate for the card's image. */
export interface ImageCandidate {
  image: PreviewImage;
  source: string;
  /** Where the search found it. Undefined for a declared image. */
  placement?: ImagePlacement;
}

export interface ImagePlacement {
  /** Its distance from the content, as an `ImageZone` value. */
  zone: number;
  inFigure: boolean;
  /** A score multiplier derived from its markup. */
  weight: number;
}

/** The search stops at the first zone that contains an eligible image. */
export const ImageZone = { Content: 0, Near: 1, Far: 2 } as const;

const MIN_SIDE_PX = 50;
/** Far from the content, only a large image is likely to be related to it. */
const MIN_FAR_WIDTH_PX = 300;
const MAX_ASPECT_RATIO = 5;
const AD_SIZES = new Set(['300x250', '336x280', '160x600', '300x600']);

/** Whether the known dimensions of an image suit a card. A declared image needs only the minimum size. */
export function hasEligibleSize({ image: { width, height }, placement }: ImageCandidate): boolean {
  if ((width ?? MIN_SIDE_PX) < MIN_SIDE_PX || (height ?? MIN_SIDE_PX) < MIN_SIDE_PX) return false;
  if (!placement || !width) return true;
  if (placement.zone === ImageZone.Far && width < MIN_FAR_WIDTH_PX) return false;
  if (!height) return true;
  if (Math.max(width / height, height / width) > MAX_ASPECT_RATIO) return false;
  return placement.inFigure || !AD_SIZES.has(`${width}x${height}`);
}

/** An image of this area fills a card, so a larger one scores no higher. */
const MAX_AREA_PX = 640 * 400;
const DEFAULT_AREA_PX = MAX_AREA_PX * 0.8;
const DEFAULT_ASPECT_RATIO = 1.5;

function estimateArea({ width, height }: PreviewImage): number {
  if (width) return Math.min(MAX_AREA_PX, width * (height ?? width / DEFAULT_ASPECT_RATIO));
  return height ? Math.min(MAX_AREA_PX, height * height * DEFAULT_ASPECT_RATIO) : DEFAULT_AREA_PX;
}

/** The nth eligible image of a zone scores its weighted area divided by n. */
function scoreCandidate({ placement }: ImageCandidate, area: number, index: number): number {
  return ((placement?.weight ?? 1) * area) / (index + 1);
}

const isSameZone = (first: ImageCandidate, other: ImageCandidate) =>
  first.placement?.zone === other.placement?.zone;

function scoreNearestZone(eligible: readonly ImageCandidate[]): number[] {
  return eligible
    .filter((candidate) => isSameZone(eligible[0], candidate))
    .map((candidate, index) => scoreCandidate(candidate, estimateArea(candidate.image), index));
}

/** Returns the highest-scoring image of the nearest zone. `eligible` must be in search order. */
export function selectBestImage(eligible: readonly ImageCandidate[]): ImageCandidate | undefined {
  const scores = scoreNearestZone(eligible);
  return eligible[scores.indexOf(Math.max(...scores))];
}

/** Whether `candidate` could outscore all of `eligible` if it had the maximum area. */
export function canOutscore(candidate: ImageCandidate, eligible: readonly ImageCandidate[]): boolean {
  if (eligible.length === 0) return true;
  return (
    isSameZone(eligible[0], candidate) &&
    scoreCandidate(candidate, MAX_AREA_PX, eligible.length) > Math.max(...scoreNearestZone(eligible))
  );
}

/** Selects an image without probing. An image far from the content must then declare its width. */
export function selectUnprobedImage(candidates: readonly ImageCandidate[]): ImageCandidate | undefined {
  if (!candidates[0]?.placement) return candidates[0];
  return selectBestImage(
    candidates.filter(({ image, placement }) => image.width || placement?.zone !== ImageZone.Far),
  );
}
