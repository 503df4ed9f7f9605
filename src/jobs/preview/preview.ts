import { validateExtractOptions } from '../../core/extract/options.js';
import { deepCopy } from '../../core/json.js';
import type { Preview } from './card.js';
import { PREVIEW_FIELDS, setCardField } from './card.js';
import type { PreviewHtmlOptions } from './card-options.js';
import { draftHtmlPreview } from './draft.js';
import { getDefaultFavicon } from './icons.js';
import { selectUnprobedImage } from './images/candidate.js';
import type { PreviewOptions } from './options.js';
import { validatePreviewOptions } from './options.js';
import { resolveHttpUrl } from './urls.js';

/**
 * Fetches a link and creates its card. Private addresses are rejected unless `allow` lists them.
 *
 * @example
 * const { title, description, image } = await preview('http://wiki.corp/Leave', { allow: ['wiki.corp'] });
 */
export async function preview(url: string | URL, options: PreviewOptions = {}): Promise<Preview> {
  validatePreviewOptions(options);
  const { previewLink } = await import('./link.js');
  return previewLink(String(url), options);
}

/** Creates a card from HTML that is already loaded. It is synchronous and makes no request. */
export function previewHtml(
  html: string | Uint8Array | ArrayBuffer,
  options: PreviewHtmlOptions = {},
): Preview {
  validateExtractOptions(options);
  validatePreviewOptions(options);
  const url = resolveHttpUrl(options.url?.toString());
  const { card, images, icons } = draftHtmlPreview(html, { ...options, url }, options.patterns);
  const image = selectUnprobedImage(images);
  setCardField(card, 'image', image?.image, image?.source);
  const isIconRequested = (options.fields ?? PREVIEW_FIELDS).includes('icon');
  const icon = icons.at(0) ?? (isIconRequested && url ? getDefaultFavicon(url) : undefined);
  setCardField(card, 'icon', icon?.url, icon?.source);
  return deepCopy(card);
}
