import type { Element } from '../../html/tree.js';
import { BlockDecision } from '../decisions.js';
import type { LayoutBox } from '../layout.js';
import { PhraseFlag } from '../phrase-flags.js';
import type { BlockSelection } from './block-selection.js';

/** Classes and ids of consent management platforms and custom banners. */
const CONSENT_ID_OR_CLASS =
  /cookie[-_]?(?:banner|bar|bot|notice|law|wall|modal|popup|dialog|settings)|consent|gdpr|onetrust|didomi|usercentrics|sp_message|\b(?:qc-)?cmp(?:2|box)|truste\b|iubenda|\bcky-|cmplz|borlabs|osano|klaro/i;

export const isConsentManager = (element: Element): boolean =>
  CONSENT_ID_OR_CLASS.test(`${element.attribute('id') ?? ''} ${element.className}`);

/**
 * Minimum ratio of text in blocks with consent phrases. A notice has them throughout; an article only in
 * places.
 */
const MIN_CONSENT_RATIO = 0.5;
/** With less paragraph text than this outside it, the notice is kept, and `status` reports it. */
const MIN_REMAINING_PARAGRAPH_LENGTH = 100;

/** Excludes cookie notices, which can be longer and more paragraph-like than the article. */
export function excludeConsentNotices(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  const { phraseFlags, paragraphLengthSums } = structure;
  if (phraseFlags[selection.titleIndex] & PhraseFlag.Consent) return;
  let scannedEnd = 0;
  let hasNotice = false;
  for (const { index, box } of blocks) {
    if (index < scannedEnd || !(phraseFlags[index] & PhraseFlag.Consent) || !selection.isKept(index))
      continue;
    const notice = findEnclosingNotice(box, selection);
    scannedEnd = structure.getEnclosingBox(box).end;
    if (
      !notice ||
      paragraphLengthSums[blocks.length] -
        paragraphLengthSums[notice.end] +
        paragraphLengthSums[notice.first] <
        MIN_REMAINING_PARAGRAPH_LENGTH
    )
      continue;
    selection.excludeRange(notice.first, notice.end, BlockDecision.Consent);
    scannedEnd = notice.end;
    hasNotice = true;
  }
  if (hasNotice) selection.applyThreshold();
}

/** Bounds the search. The longest vendor lists have fewer blocks. */
const MAX_NOTICE_BLOCKS = 300;

function findEnclosingNotice(start: LayoutBox, selection: BlockSelection): LayoutBox | undefined {
  let notice: LayoutBox | undefined;
  for (
    let box = start;
    box.parent && !selection.containsTitle(box) && box.end - box.first <= MAX_NOTICE_BLOCKS;
    box = box.parent
  ) {
    const isDialog = /dialog$/.test(box.element.attribute('role') ?? box.element.tag);
    const ratio = sumConsentLength(box, selection) / box.length;
    const hasConsentMarkup = isDialog || isConsentManager(box.element);
    if (
      hasConsentMarkup ? ratio >= MIN_CONSENT_RATIO / 3 : ratio >= MIN_CONSENT_RATIO && box.controlCount > 0
    )
      notice = box;
  }
  return notice;
}

function sumConsentLength({ first, end }: LayoutBox, { blocks, structure }: BlockSelection): number {
  let length = 0;
  for (let index = first; index < end; index++)
    if (structure.phraseFlags[index] & PhraseFlag.Consent) length += blocks[index].length;
  return length;
}
