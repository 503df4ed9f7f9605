import type { LayoutBox } from '../../content/layout.js';
import { ARTICLE_TYPES } from '../../metadata/entity.js';
import type { PhrasePatterns } from './phrases.js';
import {
  ADDRESSES_READER,
  CHALLENGE,
  ERROR,
  FIRST_PERSON,
  HELP_HEADLINE,
  JAVASCRIPT_REQUIRED,
  LOADING,
  LOGIN,
  matchesPhrases,
} from './phrases.js';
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

/** The maximum length of unrelated text on a page whose headline is the notice. */
export const MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE = 250;
/** The maximum length of unrelated text if the notice is not the headline. */
export const MAX_OFF_TOPIC_LENGTH = 80;
/** A notice identifies itself within this many lines. */
const MAX_LEADING_LINES = 6;
/** A headline with more characters than this outside the matched phrase is about something else. */
const MAX_HEADLINE_EXTRA_LENGTH = 32;
/** A page with more lines than this is not only a form. */
const MAX_FORM_LINES = 30;
/** A notice up to this length (one or two sentences) needs no further evidence. */
const MAX_SHORT_NOTICE_LENGTH = 180;
const MIN_MENU_LINKS = 5;

export function isDatedArticle({ page: { markup } }: VisibleContent): boolean {
  return (
    markup.getMeta('article:published_time') !== undefined ||
    markup.mainEntities.some(
      (entity) => entity.hasType(ARTICLE_TYPES) && entity.getText('datePublished') !== undefined,
    )
  );
}

/**
 * Whether the text only discusses a notice: the page has menus, and its sentences are in the first person or
 * never address the reader.
 */
function isTextAboutNotice({ body, page: { layout } }: VisibleContent): boolean {
  const sentences = body.filter(isSentence);
  if (layout.boxes[0].linkCount < MIN_MENU_LINKS) return false;
  if (sentences.some((block) => FIRST_PERSON.test(getNormalizedText(block)))) return true;
  return (
    sumBlockLengths(sentences) > MAX_SHORT_NOTICE_LENGTH &&
    !sentences.some((block) => ADDRESSES_READER.test(getNormalizedText(block)))
  );
}

export function isNoticeHeadline({ notice }: PhrasePatterns, headline: string): boolean {
  const match = notice.exec(headline);
  return match !== null && headline.length - match[0].length <= MAX_HEADLINE_EXTRA_LENGTH;
}

/** Returns the text of the notice that matches `phrases`, if the page has little other content. */
function findNoticeText(visible: VisibleContent, phrases: PhrasePatterns): string | undefined {
  if (
    isDatedArticle(visible) ||
    !visible.isOnlyAbout(phrases, MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE) ||
    isTextAboutNotice(visible)
  )
    return undefined;
  const { headlines } = visible;
  if (headlines.some((text) => HELP_HEADLINE.test(text) && matchesPhrases(phrases, text))) return undefined;
  const headline = headlines.find((text) => isNoticeHeadline(phrases, text));
  if (headline || !visible.isOnlyAbout(phrases, MAX_OFF_TOPIC_LENGTH)) return headline;
  const mention = visible.lines
    .filter((block) => getPlainTextLength(block) > 0 && !visible.isInConsentBanner(block))
    .slice(0, MAX_LEADING_LINES)
    .find((block) => phrases.notice.test(getNormalizedText(block)));
  return mention && !visible.hasOffTopicLinesBefore(mention.index, phrases)
    ? getNormalizedText(mention)
    : undefined;
}

export function detectChallenge(visible: VisibleContent): StatusResult | undefined {
  if (isDatedArticle(visible)) return undefined;
  const { hasBotChallenge, hasCaptcha, hasTextArea, hasPasswordField } = visible.widgets;
  if (hasBotChallenge) return { status: 'challenge', reason: 'the page has the markup of a bot challenge' };
  if (hasTextArea || hasPasswordField) return undefined;
  const notice = findNoticeText(visible, CHALLENGE);
  if (notice) return createQuotedResult('challenge', notice);
  if (
    hasCaptcha &&
    visible.lines.length <= MAX_LEADING_LINES &&
    visible.isOnlyAbout(CHALLENGE, MAX_OFF_TOPIC_LENGTH)
  )
    return { status: 'challenge', reason: 'the page contains little except a captcha' };
  return undefined;
}

export function detectErrorPage(visible: VisibleContent): StatusResult | undefined {
  const notice = findNoticeText(visible, ERROR);
  return notice ? createQuotedResult('error', notice) : undefined;
}

export function detectLoginWall(visible: VisibleContent): StatusResult | undefined {
  const isBare =
    visible.lines.length <= MAX_LEADING_LINES &&
    sumBlockLengths(visible.lines) <= MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE;
  if (isBare && visible.widgets.hasSingleSignOnForm)
    return { status: 'login', reason: 'the page contains little except a single sign-on form' };
  if (!visible.isOnlyAbout(LOGIN, MAX_OFF_TOPIC_LENGTH_WITH_HEADLINE)) return undefined;
  const { hasPasswordField } = visible.widgets;
  // Help pages use the same phrases, but are longer and have no form.
  const isBrief = sumBlockLengths(visible.body.filter(isSentence)) <= MAX_SHORT_NOTICE_LENGTH;
  const notice = hasPasswordField || isBrief ? findNoticeText(visible, LOGIN) : undefined;
  if (notice) return createQuotedResult('login', notice);
  const { lines } = visible;
  const isForm =
    hasPasswordField &&
    lines.length <= MAX_FORM_LINES &&
    lines.some((block) => matchesPhrases(LOGIN, getNormalizedText(block)));
  if (isForm && visible.isOnlyAbout(LOGIN, MAX_OFF_TOPIC_LENGTH))
    return { status: 'login', reason: 'the page contains little except a password form' };
  return undefined;
}

const isJavaScriptNotice = (text: string) =>
  JAVASCRIPT_REQUIRED.notice.test(text) && JAVASCRIPT_REQUIRED.topic.test(text);

export function detectAppShell(visible: VisibleContent): StatusResult | undefined {
  if (!visible.isOnlyAbout(JAVASCRIPT_REQUIRED, MAX_OFF_TOPIC_LENGTH)) return undefined;
  const lines = visible.lines.map(getNormalizedText);
  const notice = lines.find(isJavaScriptNotice);
  if (notice && !isDatedArticle(visible) && !visible.headlines.some((text) => HELP_HEADLINE.test(text)))
    return createQuotedResult('needs-javascript', notice);
  if (visible.body.some((block) => isStatement(block) && !LOADING.test(getNormalizedText(block))))
    return undefined;
  const { hasScripts, hasAppBundle, hasMountPoint, hasSplashScreen, hasNoscriptNotice } = visible.widgets;
  const isLoading =
    hasMountPoint || lines.some((text) => LOADING.test(text)) || (hasAppBundle && lines.length === 0);
  if (
    hasNoscriptNotice ||
    (hasSplashScreen &&
      sumBlockLengths(visible.body) <= MAX_OFF_TOPIC_LENGTH &&
      lines.length <= MAX_LEADING_LINES) ||
    (hasScripts && isLoading)
  )
    return { status: 'needs-javascript', reason: 'the page is an app shell that requires JavaScript' };
  return undefined;
}

/** On a page without content the model keeps footer links, so up to this length of link text is ignored. */
const MAX_FOOTER_LINK_LENGTH = 60;
const COPYRIGHT = /^(?:©|copyright)/i;
const MEDIA_CONTAINER_TAG = /^(?:main|article|figure)$/;

const isInMediaContainer = (box: LayoutBox) =>
  [box, box.parent, box.parent?.parent].some((ancestor) =>
    MEDIA_CONTAINER_TAG.test(ancestor?.element.tag ?? ''),
  );

export function detectEmptyPage({
  page: { layout, isExplicitSelection },
  body,
}: VisibleContent): StatusResult | undefined {
  if (isExplicitSelection && body.length > 0) return undefined;
  const rest = body.filter((block) => !COPYRIGHT.test(block.text));
  const hasText =
    rest.some((block) => getPlainTextLength(block) > 0) || sumBlockLengths(rest) > MAX_FOOTER_LINK_LENGTH;
  const hasMedia = layout.media.some(
    ({ box, inLink, element }) => element.tag !== 'hr' && !inLink && !box.hiddenBy && isInMediaContainer(box),
  );
  return hasText || hasMedia ? undefined : { status: 'empty', reason: 'the page has no content' };
}
