import { resolveUrl } from '../html/urls.js';
import { resolveImageSource } from '../render/images.js';
import { Hint, readElementHints } from './hints.js';
import type { MetadataLines } from './lines.js';
import type { SourcedValue } from './ranker.js';

const IMAGE_TAGS = ['og:image:secure_url', 'og:image', 'og:image:url', 'twitter:image', 'twitter:image:src'];

/** Returns the declared image, or else the first large image near the start of the content. */
export function readMainImage(
  lines: MetadataLines,
  baseUrl: string | undefined,
): SourcedValue<string> | undefined {
  const { markup } = lines.page;
  const toResult = (href: string | undefined, source: string) => {
    const value = href && resolveUrl(href, baseUrl);
    return value ? { value, source } : undefined;
  };
  for (const tag of IMAGE_TAGS) {
    const image = toResult(markup.getMeta(tag), tag);
    if (image) return image;
  }
  const [entityImage] = markup.mainEntities.flatMap((entity) =>
    entity.getUrls('image').concat(entity.getUrls('thumbnailUrl')),
  );
  return (
    toResult(entityImage, 'schema.org image') ??
    toResult(markup.getLinkHref('image_src'), 'link image_src') ??
    findLeadImage(lines, baseUrl)
  );
}

const BLOCKS_BEFORE = 2;
const BLOCKS_AFTER = 12;
const MIN_WIDTH = 200;
const MIN_HEIGHT = 100;
const MAX_ASPECT_RATIO = 5;
const BOILERPLATE_HINTS =
  Hint.author | Hint.user | Hint.brand | Hint.menu | Hint.aside | Hint.teaser | Hint.footer;
const BOILERPLATE_URL =
  /(?<![a-z])(?:logo|icon|avatar|gravatar|badge|button|banner|sprite|emoji|smil(?:ey|ie)|flag|ad)s?(?![a-z])|\.(?:svg|gif)(?:$|\?)/i;

function findLeadImage(
  { page, headingIndex }: MetadataLines,
  baseUrl: string | undefined,
): SourcedValue<string> | undefined {
  for (const { element, box, position, inLink } of page.layout.media) {
    if (position > headingIndex + BLOCKS_AFTER) break;
    if (position < headingIndex - BLOCKS_BEFORE || element.tag !== 'img' || box.hiddenBy) continue;
    // A linked image above the title is the site's logo or an advertisement.
    if (
      (inLink && position <= headingIndex) ||
      (readElementHints(element) | (box.parent ? page.hints.getBoxHints(box) : 0)) & BOILERPLATE_HINTS
    )
      continue;
    const image = resolveImageSource(element, baseUrl);
    if (!image || BOILERPLATE_URL.test(image.url)) continue;
    const { url, width = MIN_WIDTH, height = width } = image;
    if (width >= MIN_WIDTH && height >= MIN_HEIGHT && width <= height * MAX_ASPECT_RATIO)
      return { value: url, source: 'first large image' };
  }
  return undefined;
}
