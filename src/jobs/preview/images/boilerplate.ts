import type { LayoutBox, LayoutMedia } from '../../../core/content/layout.js';
import { getIdAndClass, isSiteBoilerplate } from '../../../core/extract/status/regions.js';
import { toComparisonKey } from '../../../core/metadata/text.js';
import { isTrackingPixel } from '../../../core/render/images.js';
import type { PreviewImage } from '../card.js';
import type { LinkedPage } from '../page.js';
import { getDisplayHost } from '../urls.js';

/** "ad" occurs between the digits of hexadecimal hashes, so it must be a separate token. */
const AD_PATTERN = String.raw`(?<![a-z\d])ads?(?:\d{1,3}(?:x\d+)?)?(?![a-z\d])`;
const createKeywordPattern = (words: string) =>
  new RegExp(`${AD_PATTERN}|(?<![a-z])(?:${words.trim().split(/\s+/).join('|')})s?(?![a-z])`);

const BOILERPLATE_KEYWORDS =
  createKeywordPattern(`advert advertisement sponsor sponsored doubleclick adserver logo icon avatar gravatar
  sprite spacer pixel emoji smiley smilie badge button`);
const BANNER = /(?<![a-z])banners?(?![a-z])/;
const PORTRAIT = /(?<![a-z])(?:author|rounded-full|headshot)(?![a-z])/;
const BOILERPLATE_CONTAINER_KEYWORDS =
  createKeywordPattern(`advert advertisement sponsor sponsored logo avatar nav navbar navigation menu footer
  sidebar comment byline author related newsletter`);
const SVG_OR_ICO_URL = /\.(?:svg|ico)(?:$|[?#])/i;
/** A longer `alt` describes a scene, which may legitimately mention a logo or a banner. */
const MAX_LABEL_WORDS = 5;
/** A box with a larger fraction of the content is a page wrapper, regardless of its class names. */
const MAX_CONTENT_RATIO = 0.5;

/** Converts to lower case, with `camelCase` words separated by spaces. */
const toLowerCaseWords = (text: string) =>
  text.replace(/([a-z]{2})([A-Z][a-z]{2}|Ad\b)/g, '$1 $2').toLowerCase();

/** Distinguishes logos, ads, avatars and other boilerplate images from content images. */
export class BoilerplateImageClassifier {
  /** Caches whether each box is in a boilerplate region. */
  private readonly boilerplateByBox = new Map<LayoutBox, boolean>();
  /** For each block, the total length of the content before it. */
  private readonly contentOffsets: Float64Array;
  private readonly start: number;
  /** Removed from URLs before matching, because the host name itself may contain "pixel" or "icon". */
  private readonly host: string;
  /** Comparison keys of the author and site names, which are the `alt` text of portraits and logos. */
  private readonly authorAndSiteKeys: string[];

  /** `start` is the index of the title block, or else of the first content block. */
  constructor({ url, layout, content, metadataResult: { metadata } }: LinkedPage, start: number) {
    const offsets = new Float64Array(layout.blocks.length + 1);
    for (const { index, length } of content) offsets[index + 1] = length;
    for (let index = 1; index < offsets.length; index++) offsets[index] += offsets[index - 1];
    this.contentOffsets = offsets;
    this.start = start;
    this.host = getDisplayHost(url) ?? '';
    this.authorAndSiteKeys = [...metadata.authors, metadata.siteName ?? '']
      .filter((name) => name && name !== metadata.title)
      .map(toComparisonKey);
  }

  /** Themes also call an article's lead image a banner, so that keyword is ignored if `featured` is true. */
  isBoilerplate({ element, box }: LayoutMedia, { url, alt }: PreviewImage, featured: boolean): boolean {
    if (
      SVG_OR_ICO_URL.test(url) ||
      (alt ? this.authorAndSiteKeys.includes(toComparisonKey(alt)) : isTrackingPixel(element))
    )
      return true;
    const names = toLowerCaseWords(getIdAndClass(element));
    const label = alt && alt.split(' ').length <= MAX_LABEL_WORDS ? alt : '';
    const words = `${names} ${toLowerCaseWords(`${url.replace(this.host, '')} ${label}`)}`;
    if (BOILERPLATE_KEYWORDS.test(words) || PORTRAIT.test(names) || (!featured && BANNER.test(words)))
      return true;
    const wrapper = element.parent === box.element ? null : element.parent;
    return (
      (wrapper !== null && BOILERPLATE_CONTAINER_KEYWORDS.test(toLowerCaseWords(getIdAndClass(wrapper)))) ||
      this.isInBoilerplateBox(box)
    );
  }

  private isInBoilerplateBox(innermost: LayoutBox): boolean {
    const visited: LayoutBox[] = [];
    let isBoilerplate: boolean | undefined;
    for (let box = innermost; isBoilerplate === undefined; box = box.parent as LayoutBox) {
      isBoilerplate = this.boilerplateByBox.get(box) ?? this.classifyBox(box);
      visited.push(box);
    }
    for (const box of visited) this.boilerplateByBox.set(box, isBoilerplate);
    return isBoilerplate;
  }

  /** Returns whether a box is boilerplate, or `undefined` if it inherits the result from its parent. */
  private classifyBox({ element, parent, first, end }: LayoutBox): boolean | undefined {
    const { contentOffsets, start } = this;
    const limit = contentOffsets[contentOffsets.length - 1] * MAX_CONTENT_RATIO;
    if (!parent || contentOffsets[end] - contentOffsets[first] > limit || (first <= start && start < end))
      return false;
    const isSiteHeader = element.tag === 'header' && end <= start;
    const names = toLowerCaseWords(getIdAndClass(element));
    return (
      isSiteHeader ||
      isSiteBoilerplate(element) ||
      BOILERPLATE_CONTAINER_KEYWORDS.test(names) ||
      PORTRAIT.test(names) ||
      undefined
    );
  }
}
