import { isKept } from '../../content/decisions.js';
import { detectConsentWall } from './consent.js';
import {
  detectAppShell,
  detectChallenge,
  detectEmptyPage,
  detectErrorPage,
  detectLoginWall,
} from './notices.js';
import { detectPaywall, isMarkedPaid } from './paywall.js';
import { CONSENT, matchesPhrases } from './phrases.js';
import type { StatusResult } from './result.js';
import type { StatusInput } from './visible-content.js';
import { getNormalizedText, sumBlockLengths, VisibleContent } from './visible-content.js';

export type { Status } from './result.js';

/** Kept text of this length is longer than nearly any teaser. */
const MIN_FULL_TEXT_LENGTH = 2000;
/** The same limit for a page that is marked as paid content. */
const MIN_PAID_FULL_TEXT_LENGTH = 4000;
/** Notices are short. A longer text on the same topic is an article about them. */
const MAX_NOTICE_LENGTH = 1000;

/**
 * The first result is used. The order matters: bot challenges also mention scripts and cookies, and any page
 * may have a banner.
 */
const DETECTORS = [
  detectChallenge,
  detectPaywall,
  detectErrorPage,
  detectConsentWall,
  detectLoginWall,
  detectAppShell,
  detectEmptyPage,
];
const LONG_TEXT_DETECTORS = [detectPaywall, detectConsentWall];

/** Classifies a page as usable, or as an access wall, error page, app shell or empty page. */
export function classifyStatus(page: StatusInput): StatusResult {
  if (hasSufficientContent(page)) return { status: 'ok', reason: 'the page has sufficient content' };
  const visible = new VisibleContent(page);
  for (const detect of sumBlockLengths(visible.body) <= MAX_NOTICE_LENGTH ? DETECTORS : LONG_TEXT_DETECTORS) {
    const result = detect(visible);
    if (result) return result;
  }
  return { status: 'ok', reason: 'no access wall or error notice was detected' };
}

/** The fast path, which classifies most pages from block lengths alone. */
function hasSufficientContent({ markup, layout: { blocks }, decisions }: StatusInput): boolean {
  let length = 0;
  let middleIndex = 0;
  let lastIndex = 0;
  for (let index = 0; index < blocks.length && length < MIN_PAID_FULL_TEXT_LENGTH; index++) {
    if (!isKept(decisions[index])) continue;
    if (length < MIN_FULL_TEXT_LENGTH / 2) middleIndex = index;
    length += blocks[index].length;
    lastIndex = index;
  }
  if (length < MIN_FULL_TEXT_LENGTH || (length < MIN_PAID_FULL_TEXT_LENGTH && isMarkedPaid(markup)))
    return false;
  // Only consent walls are this long, and they declare no main entity or `og:type`.
  if (markup.mainEntities.length > 0 || markup.getMeta('og:type')) return true;
  return (
    !matchesPhrases(CONSENT, getNormalizedText(blocks[middleIndex])) ||
    !matchesPhrases(CONSENT, getNormalizedText(blocks[lastIndex]))
  );
}
