import type { LayoutBlock } from '../../core/content/layout.js';
import { getParagraphLength, isHeading } from '../../core/content/structure.js';
import type { Status } from '../../core/extract/status/status.js';
import { Hint, HintIndex } from '../../core/metadata/hints.js';
import { startsWithAuthorLabel } from '../../core/metadata/names.js';
import type { LinkedPage } from './page.js';
import { joinExcerpt } from './text.js';

const NON_BODY_HINTS = Hint.byline | Hint.caption | Hint.menu | Hint.dialog;
/** The text of these pages is an interstitial notice, and does not describe the linked content. */
const INTERSTITIAL_STATUSES: readonly Status[] = ['consent', 'challenge', 'needs-javascript'];
const MAX_LINK_DENSITY = 0.7;
const MAX_BYLINE_WORDS = 12;
const MIN_SENTENCE_WORDS = 4;

/**
 * Returns the first sentences of the content, or its first lines if it has no sentences, as in a list or a
 * table.
 */
export function extractExcerpt(page: LinkedPage): string | undefined {
  if (INTERSTITIAL_STATUSES.includes(page.status)) return undefined;
  const hints = new HintIndex(page.layout);
  const isBodyText = (block: LayoutBlock) =>
    !isHeading(block) &&
    block.linkLength <= block.length * MAX_LINK_DENSITY &&
    !(hints.getBlockHints(block) & NON_BODY_HINTS) &&
    !(block.wordCount <= MAX_BYLINE_WORDS && startsWithAuthorLabel(block.text));
  const isSentence = (block: LayoutBlock) =>
    block.box.element.tag !== 'pre' &&
    (getParagraphLength(block) > 0 ||
      (block.wordCount >= MIN_SENTENCE_WORDS && /[.!?。！？।؟]["'’”»)」]?$/.test(block.text)));
  const joinMatching = (predicate: (block: LayoutBlock) => boolean) =>
    joinExcerpt(page.content, (block) => (predicate(block) ? block.text : ''));
  return joinMatching((block) => isSentence(block) && isBodyText(block)) || joinMatching(isBodyText);
}
