import type { Document, Element } from '../../../core/html/tree.js';
import { findElements } from '../../../core/html/walk.js';
import { getAdjacentElement } from '../../../core/render/traversal.js';

/** Tracking pixels in `<noscript>` have no such extension. */
const PHOTO_EXTENSION = /\.(?:jpe?g|png|webp|avif)\b/i;

const isImage = (element: Element | null | undefined) => element?.tag === 'img' || element?.tag === 'picture';

/**
 * Moves images out of `<noscript>`, unless it is inside or adjacent to an image, which it then duplicates.
 */
export function revealNoscriptImages({ body }: Document): void {
  for (const noscript of findElements(body, ({ tag }) => tag === 'noscript')) {
    if (
      isImage(noscript.parent) ||
      isImage(getAdjacentElement(noscript, 'previous')) ||
      isImage(getAdjacentElement(noscript, 'next'))
    )
      continue;
    const inner = noscript.children.find((child) => child.type === 'element');
    const image =
      inner?.tag === 'picture' ? inner.children.findLast((child) => child.type === 'element') : inner;
    if (inner && image?.tag === 'img' && PHOTO_EXTENSION.test(image.attribute('src') ?? ''))
      noscript.before(inner);
  }
}
