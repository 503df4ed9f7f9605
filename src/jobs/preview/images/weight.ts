import type { LayoutMedia } from '../../../core/content/layout.js';
import { getIdAndClass } from '../../../core/extract/status/regions.js';
import type { Element } from '../../../core/html/tree.js';
import { toComparisonKey } from '../../../core/metadata/text.js';
import type { LinkedPage } from '../page.js';
import type { ContentRange } from './content-range.js';

/** Multipliers for an image's score. */
const FEATURED_WEIGHT = 3;
const ABOVE_TITLE_WEIGHT = 0.7;
const LINKED_WEIGHT = 0.3;
const DECORATIVE_WEIGHT = 0.3;

const FEATURED_NAME =
  /hero|featured?[-_]?(?:im|media)|post[-_]?(?:image|thumbnail)|(?:lead|main|cover|article)[-_]?(?:im(?:age|g)|asset|media)/i;
const DECORATIVE_NAME = /background|backdrop|\bbg\b|\/themes?\/|\.gif(?:$|\?)/i;
const IMAGE_URL = /\.(?:jpe?g|png|webp|avif|gif)\b|attachment/i;
/** A shorter title would match unrelated `alt` text. */
const MIN_TITLE_KEY_LENGTH = 10;
const MAX_WRAPPER_DEPTH = 3;

/** Returns the image and its nearest ancestors. */
function withWrappers(image: Element): Element[] {
  const elements = [image];
  for (
    let ancestor = image.parent;
    ancestor && ancestor.tag !== 'body' && elements.length <= MAX_WRAPPER_DEPTH;
    ancestor = ancestor.parent
  )
    elements.push(ancestor);
  return elements;
}

/**
 * Whether the markup marks an image as the page's main image, or its `alt` text contains the page's title.
 */
export function isFeatured(
  { element }: LayoutMedia,
  alt: string | null,
  { metadataResult }: LinkedPage,
): boolean {
  const title = toComparisonKey(metadataResult.metadata.title ?? '');
  if (alt && title.length >= MIN_TITLE_KEY_LENGTH && toComparisonKey(alt).includes(title)) return true;
  return (
    element.attribute('fetchpriority') === 'high' ||
    withWrappers(element).some((wrapper) => FEATURED_NAME.test(getIdAndClass(wrapper)))
  );
}

/** Whether an image links to another page, as a logo, a teaser or an ad does. */
function linksToOtherPage(image: Element, page: LinkedPage): boolean {
  const link = withWrappers(image).find(({ tag }) => tag === 'a');
  const target = page.resolveUrl(link?.attribute('href'))?.split('#')[0];
  return target !== undefined && target !== page.url && !IMAGE_URL.test(target);
}

/** Returns a score multiplier derived from an image's markup. 0 excludes the image. */
export function computeImageWeight(
  { element, position }: LayoutMedia,
  url: string,
  featured: boolean,
  range: ContentRange,
  page: LinkedPage,
): number {
  const isAbove = position <= range.start;
  if (position > range.introEnd && !featured) return 0;
  let weight = (featured ? FEATURED_WEIGHT : 1) * (isAbove ? ABOVE_TITLE_WEIGHT : 1);
  if (DECORATIVE_NAME.test(`${getIdAndClass(element)} ${url}`)) weight *= DECORATIVE_WEIGHT;
  if (!linksToOtherPage(element, page)) return weight;
  const isContentImage = featured || withWrappers(element).some(({ tag }) => tag === 'figure');
  return isContentImage && !isAbove && position < range.end ? weight * LINKED_WEIGHT : 0;
}
