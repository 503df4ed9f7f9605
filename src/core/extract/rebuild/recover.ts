import type { LayoutBox, PageLayout } from '../../content/layout.js';
import { getParagraphLength } from '../../content/structure.js';
import { parseFragment } from '../../html/parse.js';
import type { Element, Node } from '../../html/tree.js';
import { createElement } from '../../html/tree.js';
import { findClosest, getVisibleText } from '../../html/walk.js';
import type { PageMarkup } from '../../metadata/markup.js';
import { isMarkedPaid } from '../status/paywall.js';
import { findArticleInPageData } from './page-data.js';

/** A page with less paragraph text than this may be an app shell without its content. */
const MAX_SHELL_PARAGRAPH_LENGTH = 500;
/** Recovered text must be this many times as long as the visible paragraph text. */
const MIN_LENGTH_GAIN = 2;
const MIN_HIDDEN_PAGE_RATIO = 0.7;
const MIN_PRODUCT_IMAGES = 6;
const MIN_RECOVERED_LENGTH = 150;

const getMinRecoveredLength = (visibleLength: number) =>
  Math.max(MIN_RECOVERED_LENGTH, MIN_LENGTH_GAIN * visibleLength);

/**
 * Adds content that only scripts would display to a page that lacks it, from a hidden container,
 * `<noscript>`, JSON-LD or embedded app data. Returns whether the tree changed.
 */
export function recoverContent(layout: PageLayout, markup: PageMarkup): boolean {
  const hiddenLengths = new Map<LayoutBox, number>();
  let visibleLength = 0;
  for (const block of layout.blocks) {
    const { hiddenBy } = block.box;
    if (!hiddenBy) visibleLength += getParagraphLength(block);
    else hiddenLengths.set(hiddenBy, (hiddenLengths.get(hiddenBy) ?? 0) + getParagraphLength(block));
  }
  const minLength = getMinRecoveredLength(visibleLength);
  const fallbacks = markup.noscripts.filter(
    (noscript) =>
      isFallbackBody(noscript, Math.max(minLength, layout.boxes[0].length)) && isConnected(noscript),
  );
  for (const noscript of fallbacks) noscript.unwrap();
  if (fallbacks.length > 0) return true;

  // Paywalled text is not recovered.
  if (isMarkedPaid(markup)) return false;
  const declaredText = readDeclaredBody(markup);
  if (declaredText && declaredText.length > minLength && !isAlreadyVisible(declaredText, layout))
    return insertArticle(declaredText, layout);
  if (visibleLength >= MAX_SHELL_PARAGRAPH_LENGTH) return false;
  if (revealHiddenContainer(hiddenLengths, visibleLength, layout)) return true;
  const articleText =
    layout.boxes[0].length < 4 * MAX_SHELL_PARAGRAPH_LENGTH
      ? findArticleInPageData(markup.scripts.filter(isConnected))
      : undefined;
  return (
    articleText !== undefined &&
    articleText.length > minLength &&
    !isAlreadyVisible(articleText, layout) &&
    insertArticle(articleText, layout)
  );
}

/** Whether `element` is still in the document. A pattern may have stripped it after the markup was read. */
export const isConnected = (element: Element) =>
  findClosest(element, ({ tag }) => tag === 'html') !== undefined;

function isFallbackBody(noscript: Element, minLength: number): boolean {
  // Nearly all `<noscript>` elements contain one tracker or image, and are skipped without reading their
  // text.
  const { firstChild: first } = noscript;
  if (!first || (first.type === 'element' && (first.tag === 'img' || first.tag === 'iframe') && !first.next))
    return false;
  return noscript.parent?.tag !== 'head' && getVisibleText(noscript).length > minLength;
}

function readDeclaredBody({ mainEntities: [entity] }: PageMarkup): string | undefined {
  return entity?.element ? undefined : entity?.getText('articleBody', 'text');
}

const SAMPLE_POSITIONS = [0.25, 0.5, 0.75];
const SAMPLE_LENGTH = 24;

function isAlreadyVisible(articleText: string, { blocks }: PageLayout): boolean {
  const extractLetters = (text: string) => text.replace(/<[^<>]*>|&#?\w+;|\P{L}/gu, '');
  const pageLetters = extractLetters(blocks.map((block) => (block.box.hiddenBy ? '' : block.text)).join(''));
  const articleLetters = extractLetters(articleText);
  const matches = SAMPLE_POSITIONS.filter((position) => {
    const start = Math.floor(position * articleLetters.length);
    return pageLetters.includes(articleLetters.slice(start, start + SAMPLE_LENGTH));
  });
  return matches.length > SAMPLE_POSITIONS.length / 2;
}

/**
 * If the visible page has almost no text, reveals the hidden product grid, or else the hidden container with
 * the most paragraph text.
 */
function revealHiddenContainer(
  hiddenLengths: ReadonlyMap<LayoutBox, number>,
  visibleLength: number,
  layout: PageLayout,
): boolean {
  const { blocks, boxes } = layout;
  const coversPage = ({ length }: LayoutBox) => length >= MIN_HIDDEN_PAGE_RATIO * boxes[0].length;
  // Product cards have no paragraphs but, unlike a menu, have a low link density.
  const isProductGrid = (box: LayoutBox) =>
    coversPage(box) && box.imageCount >= MIN_PRODUCT_IMAGES && box.linkLength < box.length / 2;
  const productGrid = [...hiddenLengths.keys()].find(isProductGrid);
  const [box, hiddenLength] = productGrid
    ? [productGrid, productGrid.length]
    : ([...hiddenLengths].sort((a, b) => b[1] - a[1])[0] ?? []);
  if (!box || hiddenLength <= getMinRecoveredLength(visibleLength) || box.element.tag === 'dialog')
    return false;
  const containsHeadline = blocks.slice(box.first, box.end).some((block) => block.box.element.tag === 'h1');
  if (!containsHeadline && !coversPage(box) && visibleLength > 0) return false;
  // An anti-flicker rule hides every element of one class, including nested ones.
  const { className } = box.element;
  const sameClassBoxes = className ? boxes.filter(({ element }) => element.className === className) : [box];
  for (const { element, hiddenBy } of sameClassBoxes) {
    if (hiddenBy !== box) continue;
    element.attributes.delete('hidden');
    element.attributes.set('style', 'display: block');
  }
  return true;
}

/** Inserts `articleText` after the headline, else at the end of `<main>`, else at the end of the body. */
function insertArticle(articleText: string, { blocks, boxes }: PageLayout): true {
  const article = createElement('article', {}, [
    createElement('div', { class: 'article-body', itemprop: 'articleBody' }, parseArticleText(articleText)),
  ]);
  const headline = blocks.find(({ box }) => box.element.tag === 'h1' && !box.hiddenBy)?.box.element;
  const main = boxes.find(({ element }) => element.tag === 'main')?.element;
  if (headline && !findClosest(headline, ({ tag }) => tag === 'header' || tag === 'nav' || tag === 'a'))
    headline.after(article);
  else (main ?? boxes[0].element).append(article);
  return true;
}

function parseArticleText(articleText: string): Node[] {
  if (/<(p|br|div)[\s>/]/i.test(articleText)) return parseFragment(articleText);
  const hasMarkup = /<\/\w+>|&#?\w+;/.test(articleText);
  return articleText
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => createElement('p', {}, hasMarkup ? parseFragment(line) : [line]));
}
