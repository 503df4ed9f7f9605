import { isKept } from '../core/content/decisions.js';
import type { LayoutBlock } from '../core/content/layout.js';
import { getParagraphLength, isHeading } from '../core/content/structure.js';
import type { PageAnalysis } from '../core/extract/analysis.js';
import type { Element } from '../core/html/tree.js';
import { findClosest, getVisibleText } from '../core/html/walk.js';
import { ARTICLE_TYPES } from '../core/metadata/entity.js';
import type { PageNumbering } from './urls.js';
import { isSameSite, parsePageNumberings, toPageUrl } from './urls.js';

/** `first`, or the link from the previous page that led to this one. */
export type PagePosition = 'first' | NextPage;

export interface NextPage {
  url: string;
  /** Its position among the pages read so far: 2 for the page after the first. */
  ordinal: number;
  /** Set when the link was detected, rather than named by a pattern. */
  numbering?: PageNumbering;
}

/**
 * Finds the article's next page by a pattern's rule or, if the evidence is strong, by its pagination links.
 */
export function findNextPage(
  analysis: PageAnalysis,
  decisions: Int8Array,
  position: PagePosition,
): NextPage | undefined {
  const { rules, url } = analysis;
  const ordinal = position === 'first' ? 2 : position.ordinal + 1;
  const patternUrl = toPageUrl(analysis.nextPage);
  if (patternUrl) return { url: patternUrl, ordinal };
  const isOff = rules.getFlag('autodetect_next_page') === false || rules.disablesFallback('next_page_link');
  if (!url || isOff || (position !== 'first' && !position.numbering)) return undefined;
  const numberings = position === 'first' ? parsePageNumberings(url) : [position.numbering as PageNumbering];
  const kept = analysis.layout.blocks.filter(({ index }) => isKept(decisions[index]));
  if (kept.length === 0) return undefined;
  const range = getPagerRange(analysis, kept);
  for (const [link, end] of listPagerLinks(analysis, range)) {
    const target = toNextPage(link, numberings, analysis);
    if (!target) continue;
    const next = { ...target, ordinal };
    if (position !== 'first') return next;
    const beforePager = range.slice(0, end);
    return isArticle(analysis, kept, beforePager) && !endsInGallery(analysis, kept, beforePager)
      ? next
      : undefined;
  }
  return undefined;
}

/** A pager is inside the content or shortly after it. One that follows other text belongs to that text. */
const MAX_TEXT_BEFORE_PAGER = 600;

/** The blocks that may contain the pager: from the one before the content to shortly after the content. */
function getPagerRange(
  { layout: { blocks }, structure: { paragraphLengthSums } }: PageAnalysis,
  kept: readonly LayoutBlock[],
): LayoutBlock[] {
  const last = kept[kept.length - 1].index + 1;
  let end = last;
  while (end < blocks.length && paragraphLengthSums[end] - paragraphLengthSums[last] <= MAX_TEXT_BEFORE_PAGER)
    end++;
  return blocks.slice(Math.max(0, kept[0].index - 1), end);
}

/** Each candidate link, with the number of blocks of `range` that precede it. */
function* listPagerLinks(
  { markup }: PageAnalysis,
  range: readonly LayoutBlock[],
): Iterable<[Element, number]> {
  for (const [index, { box, inlines }] of range.entries()) {
    for (const link of box.hiddenBy ? [] : inlines) if (link.tag === 'a') yield [link, index];
  }
  for (const link of markup.getLinks('next')) yield [link, range.length];
}

const NEXT_PAGE =
  /next page|nächste seite|page suivante|p[aá]gina (?:siguiente|seguinte|successiva)|siguiente página|próxima página|volgende pagina|następna strona|следующая страница|下一[页頁]|次のページ|다음 페이지/i;
const NEXT = /^\W{0,3}(?:next|continue|weiter|suivante?|siguiente|volgende|avanti|далее|次へ)\W{0,3}$/i;
const NUMBER = /^(?:\p{L}{1,8}\.? ?)?\W?(\d{1,3})\W?$/u;
const COMMENTS = /comment|kommentar|disqus|replies|reviews/i;

/** The link must point to the current URL with the next page number, and be labelled as a page link. */
function toNextPage(
  link: Element,
  numberings: readonly PageNumbering[],
  { baseUrl }: PageAnalysis,
): Omit<NextPage, 'ordinal'> | undefined {
  const href = link.attribute('href') ?? '';
  const url = /\d/.test(href) ? toPageUrl(href, baseUrl) : undefined;
  const numbering = url && parsePageNumberings(url).at(-1);
  if (!url || !numbering) return undefined;
  const current = numberings.find(
    ({ stem, number }) => stem === numbering.stem && number + 1 === numbering.number,
  );
  if (!current || COMMENTS.test(href.split('#')[1] ?? '') || findClosest(link, isCommentSection))
    return undefined;
  const text = getVisibleText(link);
  const hasPageLabel = NEXT_PAGE.test(text) || Number(NUMBER.exec(text)?.[1]) === numbering.number;
  const hasNextLabel = NEXT.test(text) || /\bnext\b/i.test(link.attribute('rel') ?? '');
  // From /posts/1, "next" and /posts/2 are the next post. From /story, /story/2 can only be its second page.
  const isOwnPath = url.includes(`/${numbering.number}`) && numberings[0] === current;
  return hasPageLabel || (hasNextLabel && (numbering.isLabelled || isOwnPath))
    ? { url, numbering }
    : undefined;
}

function isCommentSection(element: Element): boolean {
  const isPage = ['html', 'body', 'main', 'article'].includes(element.tag);
  return !isPage && COMMENTS.test(`${element.attribute('id')} ${element.attribute('class')}`);
}

/** More images than a row of share buttons has. */
const MIN_GALLERY_SIZE = 6;

/** Whether a section of images or videos with its own heading separates the content from the pager. */
function endsInGallery(
  { layout }: PageAnalysis,
  kept: readonly LayoutBlock[],
  beforePager: readonly LayoutBlock[],
): boolean {
  const heading = beforePager.findLast(isHeading);
  if (!heading || heading.index <= kept[kept.length - 1].index) return false;
  const pager = beforePager[beforePager.length - 1].index + 1;
  const gallery = layout.media.filter(({ position }) => position > heading.index && position <= pager);
  return gallery.length >= MIN_GALLERY_SIZE;
}

const LISTING_PATH =
  /^\/(?:index\.\w+)?$|\/(?:categor(?:y|ies)|tags?|topics?|search|authors?|archives?|collections|questions)\/|\/(?:blog|news|search)\/?$/i;
const THREAD_PATH = /\/(?:threads?|forums?)\/|(?:viewtopic|showthread)\.php/i;
const THREAD_TYPES = /^(?:discussionforumposting|question|qapage)$/;
/** A page with this many teaser headings, prices or `<article>` elements is a listing. */
const MIN_ITEMS = 3;
const MIN_PARAGRAPH_RATIO = 0.5;
const MAX_ITEM_RATIO = 0.5;

/** Whether the content up to the pager is one continuous text, and not a listing or a thread. */
function isArticle(
  analysis: PageAnalysis,
  kept: readonly LayoutBlock[],
  beforePager: readonly LayoutBlock[],
): boolean {
  const { url = '', baseUrl, markup, structure } = analysis;
  const sumLengths = (blocks: readonly LayoutBlock[]) => blocks.reduce((sum, { length }) => sum + length, 0);
  const computeRatio = (test: (block: LayoutBlock) => boolean) =>
    sumLengths(kept.filter(test)) / sumLengths(kept);
  const isTeaser = (block: LayoutBlock) => {
    const target = isHeading(block) && toPageUrl(block.link?.attribute('href'), baseUrl);
    return target && target !== url && isSameSite(target, url) && block.linkLength * 2 > block.length;
  };
  const isContinuousText =
    computeRatio((block) => getParagraphLength(block) > 0) >= MIN_PARAGRAPH_RATIO &&
    beforePager.filter(isTeaser).length < MIN_ITEMS &&
    new Set(kept.map(findEnclosingArticle)).size < MIN_ITEMS;
  if (!isContinuousText || markup.mainEntities.some((entity) => entity.hasType(THREAD_TYPES))) return false;
  const { pathname, searchParams } = new URL(url);
  if (THREAD_PATH.test(pathname)) return false;
  if (markup.mainEntities.some((entity) => entity.hasType(ARTICLE_TYPES))) return true;
  return (
    (!LISTING_PATH.test(pathname) || searchParams.has('p') || searchParams.has('id')) &&
    structure.priceCountSums[structure.layout.blocks.length] < MIN_ITEMS &&
    computeRatio(({ box }) => structure.repeatedItems[box.index] !== null) <= MAX_ITEM_RATIO
  );
}

const findEnclosingArticle = ({ box }: LayoutBlock) =>
  findClosest(box.element, ({ tag }) => tag === 'article');
