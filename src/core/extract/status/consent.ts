import type { LayoutBlock, LayoutBox } from '../../content/layout.js';
import { isHeading } from '../../content/structure.js';
import {
  isDatedArticle,
  isNoticeHeadline,
  MAX_OFF_TOPIC_LENGTH,
  MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE,
} from './notices.js';
import { ACCEPT, CONSENT, matchesPhrases } from './phrases.js';
import type { StatusResult } from './result.js';
import { createQuotedResult } from './result.js';
import type { VisibleContent } from './visible-content.js';
import {
  getNormalizedText,
  getPlainTextLength,
  isSentence,
  isStatement,
  sumBlockLengths,
} from './visible-content.js';

/** The maximum ratio of a long consent text that may match none of the consent patterns. */
const MAX_OFF_TOPIC_RATIO = 0.2;
const MAX_BUTTON_LENGTH = 50;

/** Detects a consent request on a page with no other content. */
export function detectConsentWall(visible: VisibleContent): StatusResult | undefined {
  const { body } = visible;
  const length = sumBlockLengths(body);
  if (
    !visible.isOnlyAbout(CONSENT, Math.max(MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE, MAX_OFF_TOPIC_RATIO * length))
  )
    return undefined;
  const { lines, widgets } = visible;
  if (widgets.hasMountPoint && widgets.hasNoscriptNotice) return undefined;
  if (widgets.hasConsentFrame && !body.some(isStatement))
    return { status: 'consent', reason: 'the page contains little except a consent frame' };

  // Any statement outside a banner is content, even a cookie policy or an article on privacy.
  const banner = lines.find(
    (block) => visible.isInConsentBanner(block) && matchesPhrases(CONSENT, getNormalizedText(block)),
  );
  if (banner)
    return body.some(isStatement) || visible.hasOffTopicLinesBefore(Infinity, CONSENT)
      ? undefined
      : createQuotedResult('consent', getNormalizedText(banner));

  const request = lines.find(
    (block) => getPlainTextLength(block) > MAX_BUTTON_LENGTH && isConsentRequest(block),
  );
  const dialog = request && findConsentDialog(request, visible);
  if (!dialog) return undefined;
  const isInside = ({ index }: LayoutBlock) => index >= dialog.first && index < dialog.end;
  const statements = body.filter((block) => isStatement(block) && !isHeading(block));
  if (isDatedArticle(visible) && statements.some((block) => !isInside(block))) return undefined;
  const offTopicStatements = statements.filter((block) => !matchesPhrases(CONSENT, getNormalizedText(block)));
  if (!offTopicStatements.every(isInside)) return undefined;
  // List items are ignored, because lists of data processing purposes can mention any topic.
  const offTopicLength = sumBlockLengths(
    offTopicStatements.filter((block) => isSentence(block) && block.box.element.tag !== 'li'),
  );
  const isWall =
    offTopicLength <= Math.max(MAX_OFF_TOPIC_LENGTH, MAX_OFF_TOPIC_RATIO * length) ||
    visible.headlines.some((headline) => isNoticeHeadline(CONSENT, headline));
  return isWall ? createQuotedResult('consent', getNormalizedText(request)) : undefined;
}

/** Both patterns must match, because "cookie" alone also occurs in recipes. */
function isConsentRequest(block: LayoutBlock): boolean {
  const headline = getNormalizedText(block);
  return CONSENT.notice.test(headline) && CONSENT.topic.test(headline);
}

/** Finds the smallest box that contains `request` and a control or an accept link. */
function findConsentDialog(request: LayoutBlock, { lines }: VisibleContent): LayoutBox | undefined {
  const link = lines.find(
    (block) =>
      block.index >= request.index &&
      block.linkLength > 0 &&
      getPlainTextLength(block) <= MAX_BUTTON_LENGTH &&
      ACCEPT.test(getNormalizedText(block)),
  );
  for (let box: LayoutBox | null = request.box; box; box = box.parent)
    if (box.controlCount > 0 || (link && link.index < box.end)) return box;
  return undefined;
}
