import type { LayoutBlock } from '../../content/layout.js';
import { isHeading } from '../../content/structure.js';
import { findElement } from '../../html/walk.js';
import type { PageMarkup } from '../../metadata/markup.js';
import { CONTINUE_READING, LOGIN, matchesPhrases, PAYWALL, THIS_ARTICLE } from './phrases.js';
import { createAncestorPredicate, isPaywall } from './regions.js';
import type { StatusResult } from './result.js';
import { createQuotedResult } from './result.js';
import type { VisibleContent } from './visible-content.js';
import { getNormalizedText, getPlainTextLength, isSentence, sumBlockLengths } from './visible-content.js';

/** A longer block is a paragraph that mentions subscriptions, not an offer. */
const MAX_OFFER_LENGTH = 300;
/** The same limit for a kept block without a prompt to continue reading. */
const MAX_LABEL_LENGTH = 90;
/** An offer's heading, text and buttons are within this many blocks of each other. */
const OFFER_RADIUS_BLOCKS = 2;
/** The number of blocks after the end of the article that are searched for an offer. */
const OFFER_SEARCH_BLOCKS = 20;
/** More kept text than this after an offer means that the article is not truncated. */
const MAX_LENGTH_AFTER_OFFER = 350;
/** Without an explicit prompt to pay, only an article up to this length is classified as a teaser. */
const MAX_IMPLICIT_TEASER_LENGTH = 900;
const QUOTED = /["“„«「][^"”“»」]{20}/;
const FREE_OFFER = /newsletter|inbox|comment|kommentar|comentar/;
const DONATION_APPEAL = /\bsupport (?!team)|donat|free for (?:all|everyone)|unterstütz|spende|soutenez|apoya/;
const TRAILING_ELLIPSIS = /(?:…|\.\.\.)\]?$/;

export function isMarkedPaid(markup: PageMarkup): boolean {
  return (
    markup.mainEntities.some((entity) => /false$/i.test(entity.getText('isAccessibleForFree') ?? '')) ||
    markup.getMeta('article:content_tier') === 'locked'
  );
}

/** Detects a prompt to pay or log in at the end of the article text. */
export function detectPaywall(visible: VisibleContent): StatusResult | undefined {
  const articleBlocks = visible.body.filter((block) => visible.isKept(block) && isSentence(block));
  const endBlocks = getEndBlocks(articleBlocks, visible);
  const offerTexts = endBlocks.map((block) => {
    const text = block.length > MAX_OFFER_LENGTH ? '' : getNormalizedText(block);
    return QUOTED.test(text) ? '' : text;
  });
  for (const [index, block] of endBlocks.entries()) {
    const text = offerTexts[index];
    const hasContinuePrompt = CONTINUE_READING.test(text);
    if (!hasContinuePrompt && (getPlainTextLength(block) <= 0 || !PAYWALL.notice.test(text))) continue;
    if (FREE_OFFER.test(text) || visible.isInConsentBanner(block)) continue;
    if (!hasContinuePrompt) {
      const isArticleText =
        visible.isKept(block) && block.length > MAX_LABEL_LENGTH && !THIS_ARTICLE.test(text);
      const isAppeal = DONATION_APPEAL.test(joinNearbyTexts(offerTexts, index)) && !THIS_ARTICLE.test(text);
      const isBadge = isLinkedHeading(endBlocks[index - 1]) || isLinkedHeading(endBlocks[index + 1]);
      if (visible.isVisibleLine(block) && !isArticleText && !isAppeal && !isBadge)
        return createQuotedResult('paywall', text);
      continue;
    }
    // A "continue reading" link without an offer links a teaser in a list to its article.
    const offer = block.linkLength > 0 ? text : joinNearbyTexts(offerTexts, index);
    if (matchesPhrases(PAYWALL, offer)) return createQuotedResult('paywall', text);
    if (LOGIN.notice.test(offer) && articleBlocks.length > 0) return createQuotedResult('login', text);
  }
  return sumBlockLengths(articleBlocks) <= MAX_IMPLICIT_TEASER_LENGTH
    ? detectImplicitPaywall(visible, articleBlocks, endBlocks)
    : undefined;
}

const isLinkedHeading = (block?: LayoutBlock) =>
  block !== undefined && isHeading(block) && getPlainTextLength(block) === 0;

const mentionsSubscription = (block: LayoutBlock) =>
  block.length <= MAX_OFFER_LENGTH && PAYWALL.topic.test(getNormalizedText(block));

const joinNearbyTexts = (offerTexts: readonly string[], index: number) =>
  offerTexts.slice(Math.max(0, index - OFFER_RADIUS_BLOCKS), index + OFFER_RADIUS_BLOCKS + 1).join(' ');

/** Returns the visible blocks around the end of the article: those with almost no article text after them. */
function getEndBlocks(articleBlocks: readonly LayoutBlock[], visible: VisibleContent): LayoutBlock[] {
  const { blocks } = visible.page.layout;
  if (articleBlocks.length === 0) return visible.lines.slice(0, OFFER_SEARCH_BLOCKS);
  let trailingLength = 0;
  const start = articleBlocks.findLast((block) => {
    if (!mentionsSubscription(block)) trailingLength += block.length;
    return trailingLength > MAX_LENGTH_AFTER_OFFER;
  });
  const from = start ? start.index + 1 : Math.max(0, articleBlocks[0].index - OFFER_RADIUS_BLOCKS);
  return blocks
    .slice(from, articleBlocks[articleBlocks.length - 1].index + OFFER_SEARCH_BLOCKS)
    .filter(({ box }) => !box.hiddenBy);
}

/**
 * Detects a paywall whose offer is rendered by scripts. Metered sites also mark complete articles as paid, so
 * two signals are required.
 */
function detectImplicitPaywall(
  visible: VisibleContent,
  articleBlocks: readonly LayoutBlock[],
  endBlocks: readonly LayoutBlock[],
): StatusResult | undefined {
  const { document, markup } = visible.page;
  const isInPaywall = createAncestorPredicate(isPaywall);
  const isOffer = (block: LayoutBlock) => mentionsSubscription(block) && visible.isVisibleLine(block);
  if (endBlocks.some((block) => isInPaywall(block) && isOffer(block)))
    return { status: 'paywall', reason: 'a short text ends at an offer in the markup of a paywall' };
  const isPaid = isMarkedPaid(markup);
  const endsInEllipsis =
    articleBlocks.length > 0 && TRAILING_ELLIPSIS.test(articleBlocks[articleBlocks.length - 1].text);
  if (!isPaid && !endsInEllipsis) return undefined;
  if ((isPaid && (endsInEllipsis || endBlocks.some(isOffer))) || findElement(document.body, isPaywall))
    return { status: 'paywall', reason: 'the text is short and marked as paid content' };
  return undefined;
}
