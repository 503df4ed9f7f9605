import { isSubstituteStatus } from '../../core/extract/status/result.js';
import { findWidgets } from '../../core/extract/status/widgets.js';
import { ARTICLE_TYPES } from '../../core/metadata/entity.js';
import type { Preview } from './card.js';
import type { LinkedPage } from './page.js';

/** Enough for a form's labels and help text, in a language that the status rules may not cover. */
const MAX_FORM_TEXT_LENGTH = 300;
/** The query parameters of a SAML, WS-Federation or OAuth authentication request. */
const SINGLE_SIGN_ON_PARAMETERS = [['SAMLRequest'], ['wa', 'wtrealm'], ['client_id', 'response_type']];

/**
 * Returns the page's status if it was served instead of the linked content. A paywalled page and an app shell
 * have their own metadata, so their cards are `ok`.
 */
export function getCardStatus(page: LinkedPage, redirected = false): Preview['status'] {
  if (redirected && isLoginRedirect(page)) return 'login';
  const { markup } = page;
  const isArticle =
    markup.getMeta('og:type') === 'article' ||
    markup.mainEntities.some((entity) => entity.hasType(ARTICLE_TYPES));
  // No notice has a publication date, so most articles do not need the model.
  if (!redirected && isArticle && markup.getMeta('article:published_time')) return 'ok';
  if (!isSubstituteStatus(page.status)) return 'ok';
  // A wall may also cover the linked page itself, which then declares its metadata.
  const isWall = page.status === 'login' || page.status === 'consent';
  const hasMetadata = isArticle || (markup.getMeta('og:url') && markup.getMeta('og:description'));
  return isWall && !redirected && hasMetadata ? 'ok' : page.status;
}

/** After a redirect, the URL or a password field is evidence enough, in any language. */
function isLoginRedirect(page: LinkedPage): boolean {
  const query = URL.parse(page.url ?? '')?.searchParams;
  if (SINGLE_SIGN_ON_PARAMETERS.some((names) => names.every((name) => query?.has(name)))) return true;
  const length = page.content.reduce((sum, block) => sum + block.length, 0);
  return length <= MAX_FORM_TEXT_LENGTH && findWidgets(page.document).hasPasswordField;
}
