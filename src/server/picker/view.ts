import { insertStreamedSegments } from '../../core/extract/rebuild/react.js';
import { flattenShadowRoots } from '../../core/extract/rebuild/shadow-dom.js';
import type { Element } from '../../core/html/tree.js';
import { getBaseUrl, resolveUrl } from '../../core/html/urls.js';
import { findClosest, findElements, getTextContent, walkTree } from '../../core/html/walk.js';
import { isTrackingPixel, resolveImageSource } from '../../core/render/images.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { sanitizeCss } from './css.js';
import { IndexedPage } from './indexed-page.js';
import { sanitizeElement } from './markup.js';
import type { PageSnapshot } from './schemas.js';
import type { PageView, ViewElement, ViewStylesheet } from './view-types.js';
import { PLACEHOLDER_ATTRIBUTE } from './view-types.js';

/** A fetched stylesheet with its final URL, or an image as a `data:` URL. */
export type Asset = { url: string; css: string } | { dataUrl: string };
/** Keyed by requested URL. An asset that could not be loaded maps to undefined. */
export type Assets = Map<string, Asset | undefined>;

export interface BuiltView {
  view: PageView;
  /** The stylesheets that the page refers to and that are not in `assets`. */
  missingStylesheets: string[];
  /** Likewise for images: those of elements come before those of stylesheets, which may be unused. */
  missingImages: string[];
  /** The number of times that an image was omitted because of `MAX_INLINED_LENGTH`. */
  omittedImageCount: number;
}

/** An image is inlined at each use, so the limit on fetched bytes does not bound the size of the view. */
const MAX_INLINED_LENGTH = 20_000_000;
const IMAGE_DATA_URL = /^data:image\//i;

/** Sanitises a page for display, and inlines those of its stylesheets and images that are in `assets`. */
export function buildView(snapshot: PageSnapshot, assets: Assets = new Map()): BuiltView {
  return new ViewBuilder(snapshot, assets).build();
}

class ViewBuilder {
  readonly #page: IndexedPage;
  readonly #baseUrl: string | undefined;
  readonly #assets: Assets;
  readonly #missingStylesheets = new Set<string>();
  readonly #missingImages = new Set<string>();
  readonly #includedStylesheets = new Set<string>();
  #inlinedLength = 0;
  #omittedImageCount = 0;

  constructor(snapshot: PageSnapshot, assets: Assets) {
    this.#page = new IndexedPage(snapshot);
    this.#baseUrl = getBaseUrl(this.#page.document, snapshot.url);
    this.#assets = assets;
  }

  build(): BuiltView {
    const { document } = this.#page;
    const templates = findElements(document, ({ tag }) => tag === 'template');
    // The styles of a shadow root are scoped to it, so they are excluded before it is flattened.
    const styleElements = findElements(document, isPageStylesheet);
    insertStreamedSegments(document, templates);
    flattenShadowRoots(templates);
    const nodes = this.#listNodes();
    const stylesheets = styleElements.flatMap((element) => {
      const media = element.attribute('media') ?? '';
      return element.tag === 'style'
        ? this.#readStylesheet(getTextContent(element), media, this.#baseUrl)
        : this.#importStylesheet(element.attribute('href') ?? '', media, this.#baseUrl);
    });
    return {
      view: { nodes, stylesheets },
      missingStylesheets: [...this.#missingStylesheets],
      missingImages: [...this.#missingImages],
      omittedImageCount: this.#omittedImageCount,
    };
  }

  #listNodes(): PageView['nodes'] {
    const nodes: PageView['nodes'] = [];
    const ancestors: ViewElement[] = [];
    const sanitizeStyle = (css: string) =>
      sanitizeCss(css, (href) => this.#inlineImage(href, this.#baseUrl)).css;
    walkTree(
      this.#page.document,
      (node) => {
        const { index: parent = -1, namespace } = ancestors.at(-1) ?? {};
        if (node.type === 'text' && ancestors.length > 1) nodes.push({ parent, text: node.text });
        if (node.type !== 'element' || isUndisplayed(node)) return false;
        const sanitized = sanitizeElement(node, namespace, sanitizeStyle);
        const index = this.#page.getIndex(node);
        if (!sanitized || index === undefined) return false;
        const element = { index, parent, ...sanitized };
        nodes.push(element);
        if (node.tag === 'img') this.#setImageSource(element, node);
        if (PLACEHOLDER_ATTRIBUTE in element.attributes) return false;
        ancestors.push(element);
        return true;
      },
      () => ancestors.pop(),
    );
    return nodes;
  }

  #setImageSource(element: ViewElement, image: Element): void {
    const href = resolveImageSource(image, this.#baseUrl)?.url ?? image.attribute('src');
    const dataUrl = href && this.#inlineImage(href, this.#baseUrl);
    if (dataUrl) element.attributes.src = dataUrl;
    else {
      element.tag = 'span';
      element.attributes[PLACEHOLDER_ATTRIBUTE] = image.attribute('alt')?.trim() || 'Image';
    }
  }

  #inlineImage(href: string, baseUrl: string | undefined): string | undefined {
    if (IMAGE_DATA_URL.test(href)) return href;
    const asset = this.#findAsset(resolveAssetUrl(href, baseUrl), this.#missingImages);
    if (!asset || !('dataUrl' in asset)) return undefined;
    if (this.#inlinedLength + asset.dataUrl.length > MAX_INLINED_LENGTH) {
      this.#omittedImageCount++;
      return undefined;
    }
    this.#inlinedLength += asset.dataUrl.length;
    return asset.dataUrl;
  }

  #readStylesheet(source: string, media: string, baseUrl: string | undefined): ViewStylesheet[] {
    const { css, imports } = sanitizeCss(source, (href) => this.#inlineImage(href, baseUrl));
    return [
      ...imports.flatMap((rule) => this.#importStylesheet(rule.href, rule.media || media, baseUrl)),
      { css, media },
    ];
  }

  /** Each stylesheet is included once, which also ends a cycle of imports. */
  #importStylesheet(href: string, media: string, baseUrl: string | undefined): ViewStylesheet[] {
    const url = resolveAssetUrl(href, baseUrl);
    if (!url || media === 'print' || this.#includedStylesheets.has(url)) return [];
    this.#includedStylesheets.add(url);
    const asset = this.#findAsset(url, this.#missingStylesheets);
    return asset && 'css' in asset ? this.#readStylesheet(asset.css, media, asset.url) : [];
  }

  #findAsset(url: string | undefined, missingUrls: Set<string>): Asset | undefined {
    if (!url) return undefined;
    if (!this.#assets.has(url)) missingUrls.add(url);
    return this.#assets.get(url);
  }
}

function resolveAssetUrl(href: string, baseUrl: string | undefined): string | undefined {
  const url = href.trim() && resolveUrl(href.trim(), baseUrl);
  return url && isWebUrl(url) ? url.split('#', 1)[0] : undefined;
}

/** A `<style>` in `<noscript>` usually hides the page behind a notice, but a `<link>` there is a fallback. */
function isPageStylesheet(element: Element): boolean {
  const isInside = (...tags: string[]) => findClosest(element, ({ tag }) => tags.includes(tag)) !== undefined;
  if (element.tag === 'style') return !isInside('template', 'noscript');
  const rel = element.tag === 'link' ? (element.attribute('rel') ?? '') : '';
  const isStylesheet = /\bstylesheet\b/i.test(rel) && !/\balternate\b/i.test(rel);
  return isStylesheet && !isInside('template');
}

/** An image's `<noscript>` fallback has no text, and `resolveImageSource` already reads it. */
function isUndisplayed(element: Element): boolean {
  if (element.tag === 'noscript') return getTextContent(element).trim() === '';
  return (element.tag === 'img' || element.tag === 'iframe') && isTrackingPixel(element);
}
