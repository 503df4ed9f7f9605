import type { LayoutBlock, PageLayout } from '../content/layout.js';
import { ARTICLE_TYPES } from './entity.js';
import { getHeadingTag } from './headings.js';
import { HintIndex } from './hints.js';
import type { PageMarkup } from './markup.js';
import { createBucketizer } from './ranker.js';
import { SiteIdentity } from './site.js';

/** Blocks of at least this length that are not mostly links count as paragraph text. */
const MIN_PARAGRAPH_LENGTH = 100;

const MIN_TEXT_LENGTH_FOR_BYLINE = 300;
const POST_URL = /blog|news|post|article|\/20\d\d\//;

export type PageKind = 'news story' | 'article' | 'thread' | 'product' | 'home page' | 'other page';

const toParagraphLengthFeature = createBucketizer('page paragraph length', [500, 2000, 6000]);
const toParagraphRatioFeature = createBucketizer('page paragraph ratio', [0.15, 0.35, 0.6]);

/** Page-level data used by the readers of all metadata fields. */
export class MetadataPage {
  readonly markup: PageMarkup;
  readonly layout: PageLayout;
  /** The URL that the page was fetched from, or else its declared canonical URL. */
  readonly url: URL | undefined;
  readonly site: SiteIdentity;
  readonly hints: HintIndex;
  /** The kind of page, according to its markup or URL. */
  readonly kind: PageKind;
  /** The blocks inside heading elements. */
  readonly headings: LayoutBlock[] = [];
  /** The total length of the paragraph text. */
  readonly paragraphLength: number;
  /** Whether the markup or URL identifies the page as an article or a post. */
  readonly isPost: boolean;
  /** Whether the page is a post or a thread, or declares itself an article. */
  readonly isAuthored: boolean;
  /** Whether a name or date far from the title, such as below the text, may apply to the whole page. */
  readonly mayHaveDistantByline: boolean;
  /** The length of the paragraph text before each block, followed by the total. */
  private readonly cumulativeLengths: number[] = [0];

  constructor(markup: PageMarkup, layout: PageLayout, url: string | undefined) {
    this.markup = markup;
    this.layout = layout;
    this.url = URL.parse(url ?? '') ?? URL.parse(markup.declaredUrl) ?? undefined;
    this.site = new SiteIdentity(markup, this.url);
    this.hints = new HintIndex(layout);
    this.kind = classifyPageKind(markup, this.url);
    let paragraphLength = 0;
    for (const block of layout.blocks) {
      const { length, linkLength } = block;
      if (getHeadingTag(block)) this.headings.push(block);
      if (length >= MIN_PARAGRAPH_LENGTH && linkLength * 2 < length) paragraphLength += length;
      this.cumulativeLengths.push(paragraphLength);
    }
    this.paragraphLength = paragraphLength;
    this.isPost =
      this.kind === 'news story' || this.kind === 'article' || POST_URL.test(this.url?.pathname ?? '');
    this.isAuthored = this.isPost || this.kind === 'thread' || markup.getMeta('og:type') === 'article';
    this.mayHaveDistantByline =
      this.kind !== 'product' && (this.kind === 'thread' || paragraphLength >= MIN_TEXT_LENGTH_FOR_BYLINE);
  }

  /**
   * Returns the length of the paragraph text in blocks `first` to `end` (exclusive). Either index may be out
   * of range.
   */
  sumParagraphLength(first: number, end: number): number {
    const { cumulativeLengths, paragraphLength } = this;
    const before = first > 0 ? (cumulativeLengths[first] ?? paragraphLength) : 0;
    return (end > 0 ? (cumulativeLengths[end] ?? paragraphLength) : 0) - before;
  }

  get hasLongSlug(): boolean {
    return /(?:-[^-/]+){3}/.test(this.url?.pathname ?? '');
  }

  /** Returns the features that indicate how likely the page is to have an author and a date. */
  listFeatures(): string[] {
    const ratio = this.paragraphLength / (this.layout.boxes[0].length || 1);
    const features = [
      this.kind,
      toParagraphLengthFeature(this.paragraphLength),
      toParagraphRatioFeature(ratio),
    ];
    const path = this.url?.pathname ?? '';
    if (this.markup.getMeta('og:type') === 'article') features.push('og:type article');
    if (POST_URL.test(path)) features.push('URL of a post');
    if (this.hasLongSlug) features.push('URL with a long slug');
    return features;
  }
}

function classifyPageKind(markup: PageMarkup, url: URL | undefined): PageKind {
  const hasMainType = (types: RegExp) => markup.mainEntities.some((entity) => entity.hasType(types));
  if (hasMainType(/newsarticle$|^liveblogposting$/)) return 'news story';
  if (hasMainType(/^(discussionforumposting|question)$/)) return 'thread';
  if (hasMainType(ARTICLE_TYPES)) return 'article';
  if (hasMainType(/^product/) || markup.getMeta('og:type')?.startsWith('product')) return 'product';
  if (/forum|thread|topic|discussion|\/comments\//.test(url?.href ?? '')) return 'thread';
  return url?.pathname === '/' && !url.search ? 'home page' : 'other page';
}
