import type { Element } from '../html/tree.js';
import { resolveUrl } from '../html/urls.js';
import { findNearStart, getAdjacentElement, isOnlyChild } from './traversal.js';

export interface ImageSource {
  url: string;
  /** The size that the markup declares, in CSS pixels. */
  width: number | undefined;
  height: number | undefined;
}

/** Attributes in which lazy loaders store the real URL, those for full-size images first. */
const LAZY_SRC_ATTRIBUTES = [
  'data-src',
  'data-lazy-src',
  'data-original',
  'data-lazy',
  'data-lazyload',
  'data-original-src',
  'data-actualsrc',
  'data-delayed-url',
  'data-cfsrc',
  'data-echo',
  'nitro-lazy-src',
];
const LAZY_SRCSET_ATTRIBUTES = ['data-srcset', 'data-lazy-srcset'];

const DIMENSIONS = ['width', 'height'];
const MAX_TRACKER_SIZE_PX = 2;

/** A width of at least 10, in any unit. */
const CSS_WIDTH = /(?:^|[;\s])width: ?(?:auto|[1-9]\d)/;

const PLACEHOLDER =
  /(?:^|\/)(?:blank|none|spacer|pixel|clear|transparent|trans|empty|1x1|gr[ae]y|spinner|loader|loading|(?:[\w-]{0,30}[_-])?(?:lazy|lazyload|placeholder)(?:[_-][\w-]{0,20})?)\.(?:gif|png|svg)(?:$|\?)/i;

/** Returns the source that `image` displays after the page's lazy loader has run, if any. */
export function resolveImageSource(image: Element, baseUrl?: string): ImageSource | undefined {
  const lazyUrl = findLazyUrl(image, baseUrl);
  const displayedUrl = lazyUrl ?? findDisplayedUrl(image, baseUrl);
  const mayBeLazy = !lazyUrl && (!displayedUrl || /lazy(?!loaded)/i.test(image.className));
  const ownUrl =
    (mayBeLazy ? findUnknownLazyUrl(image, displayedUrl !== undefined, baseUrl) : undefined) ?? displayedUrl;
  const fallback = lazyUrl ? undefined : findNoscriptFallback(image, ownUrl === undefined);
  const fallbackUrl = fallback && findDisplayedUrl(fallback, baseUrl);
  const displayed = fallback && fallbackUrl ? fallback : image;
  const url = fallbackUrl ?? ownUrl;
  if (!url) return undefined;
  if (hasPlaceholderSize(displayed)) return { url, width: undefined, height: undefined };
  return {
    url,
    width: parsePixels(displayed.attribute('width')),
    height: parsePixels(displayed.attribute('height')),
  };
}

/** Whether the declared size of `element` is that of a tracking pixel or a spacer. */
export function isTrackingPixel(element: Element): boolean {
  return isTiny(element) && !hasPlaceholderSize(element);
}

/** A lazy or responsive image may declare the size of its placeholder, and one that CSS sizes may declare zero. */
function hasPlaceholderSize(image: Element): boolean {
  if (!isTiny(image)) return false;
  if (image.hasAttribute('data-src') || image.hasAttribute('srcset')) return true;
  if (image.tag !== 'img') return false;
  const [smaller, larger] = DIMENSIONS.map(
    (name) => parsePixels(image.attribute(name)) ?? Number.POSITIVE_INFINITY,
  ).sort((a, b) => a - b);
  // A spacer is one pixel thick, and a tracker has no description.
  if (smaller === 0 && larger > MAX_TRACKER_SIZE_PX)
    return Number.isFinite(larger) || Boolean(image.attribute('alt'));
  if (larger === 0 && (image.hasAttribute('sizes') || CSS_WIDTH.test(image.attribute('style') ?? '')))
    return true;
  return (
    !findDisplayedUrl(image) && IMAGE_FILE.test(findLazyUrl(image) ?? findUnknownLazyUrl(image, false) ?? '')
  );
}

function isTiny(element: Element): boolean {
  return DIMENSIONS.some(
    (dimension) => (parsePixels(element.attribute(dimension)) ?? Number.NaN) <= MAX_TRACKER_SIZE_PX,
  );
}

function findLazyUrl(element: Element, baseUrl?: string): string | undefined {
  for (const name of LAZY_SRCSET_ATTRIBUTES) {
    const url = resolveImageUrl(findLargestCandidate(element.attribute(name)), baseUrl);
    if (url) return url;
  }
  for (const name of LAZY_SRC_ATTRIBUTES) {
    const value = element.attribute(name);
    // Some loaders use these names for flags, as in `data-lazy="true"`.
    const url = value && /[./]/.test(value) && resolveImageUrl(value, baseUrl);
    if (url) return url;
  }
  return undefined;
}

const IMAGE_FILE = /\.(?:jpe?g|png|webp|avif|svg|gif)(?:$|[?#/@!])/i;

const STANDARD_ATTRIBUTE = /^(?:src(?:set)?|id|class|style|longdesc|on\w+)$/;

/** Finds the URL in an attribute that is not a known one. A loaded image is replaced only by a likely name. */
function findUnknownLazyUrl(image: Element, hasUrl: boolean, baseUrl?: string): string | undefined {
  for (const [name, value] of image.attributes) {
    const isSourceName = /.src(?:set)?$|-src-|lazy/.test(name);
    if (!isSourceName && (hasUrl || STANDARD_ATTRIBUTE.test(name))) continue;
    if (/error|fallback|placeholder|hover|thumb|lqip|blur|title|alt\b|name|key/.test(name)) continue;
    const href = name.includes('srcset') ? findLargestCandidate(value) : value.trim();
    const isUrl =
      href && !/\s/.test(href) && (IMAGE_FILE.test(href) || (isSourceName && /^(?:https?:)?\//.test(href)));
    const url = isUrl && resolveImageUrl(href, baseUrl);
    if (url) return url;
  }
  return undefined;
}

/** Widely supported formats take precedence over the newer ones in a `<picture>`. */
function findDisplayedUrl(image: Element, baseUrl?: string): string | undefined {
  return (
    resolveImageUrl(findLargestCandidate(image.attribute('srcset')), baseUrl) ??
    findPictureUrl(image, isUniversalSource, baseUrl) ??
    resolveImageUrl(image.attribute('src'), baseUrl) ??
    findPictureUrl(image, () => true, baseUrl)
  );
}

function isUniversalSource(source: Element): boolean {
  return (
    !/avif|webp|jxl/.test(source.attribute('type') ?? '') &&
    !/max-|prefers/.test(source.attribute('media') ?? '')
  );
}

function resolveImageUrl(href: string | undefined, baseUrl?: string): string | undefined {
  if (!href?.trim() || href.startsWith('data:') || href[0] === '#') return undefined;
  // Braces indicate a URL template that a script fills in.
  return href.includes('{') || PLACEHOLDER.test(href) ? undefined : resolveUrl(href, baseUrl);
}

function findPictureUrl(
  image: Element,
  predicate: (source: Element) => boolean,
  baseUrl?: string,
): string | undefined {
  if (image.parent?.tag !== 'picture') return undefined;
  const getSourceUrl = (source: Element) =>
    findLazyUrl(source, baseUrl) ??
    resolveImageUrl(findLargestCandidate(source.attribute('srcset')), baseUrl);
  const source = findNearStart(
    image.parent,
    (child) => child.tag === 'source' && predicate(child) && !!getSourceUrl(child),
  );
  return source && getSourceUrl(source);
}

/** Finds the `<noscript>` fallback, which is a sibling of `image` or of its wrapper. */
function findNoscriptFallback(image: Element, isBlank: boolean): Element | undefined {
  const { parent } = image;
  const isWrapped = parent && (parent.tag === 'picture' || (parent.tag !== 'p' && isOnlyChild(image)));
  const elements = isWrapped ? [image, parent] : [image];
  for (const element of elements) {
    for (const side of ['next', 'previous'] as const) {
      const sibling = getAdjacentElement(element, side);
      const fallback = sibling?.tag === 'noscript' && findNearStart(sibling, ({ tag }) => tag === 'img');
      if (!fallback || isTrackingPixel(fallback)) continue;
      // An image that has its own URL is replaced only by a fallback whose alt text does not conflict.
      if (
        isBlank ||
        (fallback.attribute('alt') ?? '') === (image.attribute('alt') || fallback.attribute('alt') || '')
      )
        return fallback;
    }
  }
  return undefined;
}

/** One `srcset` candidate. Its URL extends to the next whitespace, so it may contain commas. */
const SRCSET_CANDIDATE = /([^\s,]\S*)(?:(?<=,)|\s*([^,]*))/g;

function findLargestCandidate(srcset: string | undefined): string | undefined {
  if (!srcset) return undefined;
  let largest: string | undefined;
  let largestSize = 0;
  for (let match = SRCSET_CANDIDATE.exec(srcset); match; match = SRCSET_CANDIDATE.exec(srcset)) {
    const [, url, descriptor] = match;
    const size = Number.parseFloat(descriptor) || 1;
    if (size <= largestSize) continue;
    largest = descriptor === undefined ? url.slice(0, -1) : url;
    largestSize = size;
  }
  return largest;
}

function parsePixels(value: string | undefined): number | undefined {
  return value && /^\d{1,5}(?:\.\d+)?(?:px)?$/.test(value) ? Number.parseInt(value, 10) : undefined;
}
