import type { Element } from '../../html/tree.js';
import type { Inline } from '../content.js';
import type { ImageSource } from '../images.js';
import { isTrackingPixel, resolveImageSource } from '../images.js';
import { stripDelimiters } from '../math/delimiters.js';
import { addMath } from '../math/read.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import { findNearStart, getAdjacentElement, isOnlyChild } from '../traversal.js';

/** An image no larger than this, in CSS pixels, is an icon. */
const MAX_ICON_SIZE_PX = 32;
const ICON_CLASS = /(?:^|[\s_-])(?:icon|avatar|gravatar|spinner)(?:\s|$)/;
const FORMULA_CLASS =
  /(?:^|\s)(?:latex|tex|math|formulaInl|formulaDsp|ql-img-inline-formula|mwe-math-fallback-image-\w+)(?:\s|$)/;
const EMOJI = /^[\p{Extended_Pictographic}\p{Regional_Indicator}][^\p{L}\p{N}]{0,15}$/u;

export function readImage(image: Element, reader: ContentReader): void {
  const alt = normalizeText(image.attribute('alt') ?? '').trim();
  const className = image.className;
  const tex = image.attribute('data-equation-content');
  if (tex) addMath({ tex, display: false }, reader);
  else if (alt && FORMULA_CLASS.test(className))
    addMath(stripDelimiters(alt) ?? { tex: alt, display: false }, reader);
  else if (alt && (isEmoji(alt) || /emoji|smilie|smiley/.test(className))) readEmoji(alt, reader);
  else {
    const source = reader.includesImages && resolveImageSource(image, reader.baseUrl);
    if (source && !isDecoration(image, source, className, alt))
      reader.flow.addInline(createImageInline(source, alt));
    else reader.flow.addSpace();
  }
}

/**
 * Uses object literals because V8 discards the hidden class of an incrementally built object, which
 * deoptimizes the code.
 */
function createImageInline({ url, width, height }: ImageSource, alt: string): Inline {
  if (width === undefined)
    return height === undefined ? { type: 'image', alt, url } : { type: 'image', alt, url, height };
  return height === undefined
    ? { type: 'image', alt, url, width }
    : { type: 'image', alt, url, width, height };
}

/** The string comparison rejects most text before `EMOJI` is used, which is slow to compile. */
const isEmoji = (alt: string) => alt > '~' && EMOJI.test(alt);

/** Forums use shortcodes such as `:wink:` as alt text. Only actual emoji characters are kept. */
function readEmoji(alt: string, { flow }: ContentReader): void {
  if (isEmoji(alt)) flow.addText(alt);
  else flow.addSpace();
}

function isDecoration(
  image: Element,
  { width, height }: ImageSource,
  className: string,
  alt: string,
): boolean {
  if (isTrackingPixel(image)) return true;
  // An icon, such as a check mark or a flag, that is alone in a cell is the cell's value.
  if (alt && image.parent?.tag === 'td' && isOnlyChild(image)) return false;
  return (
    (Math.max(width ?? 0, height ?? 0) || Number.POSITIVE_INFINITY) <= MAX_ICON_SIZE_PX ||
    ICON_CLASS.test(className)
  );
}

/** Some lazy loaders leave only an empty container and the `<noscript>` fallback. */
export function readNoscript(noscript: Element, reader: ContentReader): void {
  const fallback = findNearStart(noscript, ({ tag }) => tag === 'img' || tag === 'iframe');
  if (!fallback) return;
  const isDuplicate = (sibling: Element | undefined) =>
    sibling !== undefined &&
    sibling.tag !== 'noscript' &&
    (sibling.tag === fallback.tag ||
      (sibling.tag !== 'p' && findNearStart(sibling, ({ tag }) => tag === fallback.tag)));
  if (
    !isDuplicate(getAdjacentElement(noscript, 'previous')) &&
    !isDuplicate(getAdjacentElement(noscript, 'next'))
  )
    reader.readElement(fallback);
}
