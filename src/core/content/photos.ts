import type { Element } from '../html/tree.js';
import { findClosest } from '../html/walk.js';
import { MAX_FIGURE_BLOCKS } from './assembly/captions.js';
import { BlockDecision, isKept, isRevocable } from './decisions.js';
import type { LayoutBox, LayoutMedia, PageLayout } from './layout.js';
import { findPrecedingBlock, isSeparatedByTag } from './preceding-content.js';
import { isHeading } from './structure.js';

/** Narrower images are icons, avatars and logos. */
const MIN_PHOTO_WIDTH_PIXELS = 300;
const IMAGE_URL = /\.(?:jpe?g|png|gif|webp|avif)(?:$|[?#])/i;
/** Logos and icons are rarely stored in these formats. */
const PHOTO_FILE = /\.(?:jpe?g|webp|avif)\b/i;
const MIN_SERIES_PHOTOS = 3;
const OTHER_REGION_TAGS = ['aside', 'footer', 'nav'];

/** An image that links to another page is a teaser or a banner, unlike one that links to its full size. */
export function linksToPage({ element, inLink }: LayoutMedia): boolean {
  return inLink && !IMAGE_URL.test(findClosest(element, ({ tag }) => tag === 'a')?.attribute('href') ?? '');
}

/** Whether the markup shows that `media` is a photo, by its width or by a `<figure>`. */
export function isDeclaredPhoto({ element, box }: LayoutMedia): boolean {
  const isInFigure = [box, box.parent, box.parent?.parent].some(
    (ancestor) => ancestor?.element.tag === 'figure',
  );
  return (
    element.tag === 'img' && (isInFigure || Number(element.attribute('width')) >= MIN_PHOTO_WIDTH_PIXELS)
  );
}

const hasPhotoFile = (image: Element) =>
  !(Number(image.attribute('width')) < MIN_PHOTO_WIDTH_PIXELS) &&
  ['src', 'data-src', 'srcset'].some((name) => PHOTO_FILE.test(image.rawAttribute(name) ?? ''));

/** An image with its own wrappers and caption. `first` and `end` are block indexes. */
interface Figure {
  readonly media: LayoutMedia;
  readonly container: LayoutBox;
  readonly first: number;
  readonly end: number;
}

/**
 * Finds the photos of each series that follows the title or kept text, as in a photo essay. Most of them are far from
 * any kept text, and a page may have none.
 */
export function findSeriesPhotos(layout: PageLayout, decisions: Int8Array): Set<LayoutMedia> {
  const photos = new Set<LayoutMedia>();
  for (const series of groupFigures(layout.media)) {
    if (series.length < MIN_SERIES_PHOTOS || !followsContent(series[0], layout, decisions)) continue;
    const end = series.findIndex((figure) => !isStandalonePhoto(figure, layout, decisions));
    if (end >= 0 && end < MIN_SERIES_PHOTOS) continue;
    for (const { media } of end < 0 ? series : series.slice(0, end)) photos.add(media);
  }
  return photos;
}

/** Groups the consecutive images that have the same container, and at most a caption between them. */
function groupFigures(media: readonly LayoutMedia[]): Figure[][] {
  const groups: Figure[][] = [];
  for (const item of media) {
    if (item.element.tag !== 'img' || item.inline || item.box.hiddenBy) continue;
    const figure = toFigure(item);
    const group = groups.at(-1);
    const previous = group?.at(-1);
    if (previous?.container === figure.container && figure.first - previous.end <= 1) group?.push(figure);
    else groups.push([figure]);
  }
  return groups;
}

function toFigure(media: LayoutMedia): Figure {
  let [container, first, end] = [media.box, media.position, media.position];
  while (
    container.parent &&
    container.imageCount === 1 &&
    container.end - container.first <= MAX_FIGURE_BLOCKS
  )
    [container, first, end] = [container.parent, container.first, container.end];
  return { media, container, first, end };
}

function followsContent({ first, container }: Figure, { blocks }: PageLayout, decisions: Int8Array): boolean {
  const index = findPrecedingBlock(blocks, first, (other) => !isRevocable(decisions[other]));
  if (index === undefined) return false;
  const decision = decisions[index];
  const isContent = isKept(decision) || decision === BlockDecision.Title || decision === BlockDecision.Byline;
  return isContent && !isSeparatedByTag(container, index, OTHER_REGION_TAGS);
}

/** Whether `figure` is a photo whose text, if it was dropped, is only a caption or a credit. */
function isStandalonePhoto(
  { media, first, end }: Figure,
  { blocks }: PageLayout,
  decisions: Int8Array,
): boolean {
  const hasOnlyCaption = blocks
    .slice(first, end)
    .every(
      (block) =>
        isKept(decisions[block.index]) ||
        decisions[block.index] === BlockDecision.Duplicate ||
        (isRevocable(decisions[block.index]) && block.linkLength === 0 && !isHeading(block)),
    );
  return hasOnlyCaption && !linksToPage(media) && (isDeclaredPhoto(media) || hasPhotoFile(media.element));
}
