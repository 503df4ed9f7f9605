import type { Document, Element } from '../../html/tree.js';
import { findClosest, getTextContent, getVisibleText, walkTree } from '../../html/walk.js';
import { JAVASCRIPT_REQUIRED, normalizeForMatching } from './phrases.js';
import { getIdAndClass, isSiteBoilerplate } from './regions.js';

const CONSENT_FRAME = /consent|privacy-mgmt|sp_message|\bcmp\./i;
/**
 * Matches only the pages that bot protection serves instead of content. The same vendors' sensor scripts are
 * also on ordinary pages.
 */
const BOT_CHALLENGE =
  /_cf_chl_opt|cf-browser-verification|\bchallenge-(?:running|stage)\b|captcha-delivery|px-captcha|_Incapsula_Resource\?(?!SWJIYLWA)|gokuProps|anubis_challenge|sec-(?:if-)?cpt|sucuri_cloudproxy|validateCaptcha|ddos-guard|sgcaptcha/;
const CAPTCHA = /captcha|turnstile/i;
/** The fields that carry a SAML, WS-Federation or OpenID Connect message. */
const SINGLE_SIGN_ON_FIELD = /^(?:SAMLRequest|SAMLResponse|wresult|id_token|redirect_uri)$/;
const BUNDLE = /\b(?:app|main|index|bundle|chunks?|runtime)\b/;
const SPLASH = /preloader|spinner|skeleton/i;
const MOUNT_POINT = /^(?:root|app|_+(?:next|nuxt|gatsby)|svelte|(?:react|vue|ember|q)-\w+|\w+-(?:app|root))$/;
/** Bot challenge scripts are identifiable within this many characters. */
const SCRIPT_PREFIX_LENGTH = 600;

/** The non-text elements of a page that indicate its purpose. */
export interface PageWidgets {
  hasBotChallenge: boolean;
  hasCaptcha: boolean;
  hasConsentFrame: boolean;
  hasPasswordField: boolean;
  /** A form that relays the browser to or from an identity provider. */
  hasSingleSignOnForm: boolean;
  /** A free-text field, as in comment and contact forms. */
  hasTextArea: boolean;
  hasScripts: boolean;
  /** A script with a file name that is typical of bundler output. */
  hasAppBundle: boolean;
  /** An empty element for an app to render into. */
  hasMountPoint: boolean;
  /** A spinner or a skeleton, shown until an app has started. */
  hasSplashScreen: boolean;
  /** A `<noscript>` that asks for JavaScript. */
  hasNoscriptNotice: boolean;
}

export function findWidgets(document: Document): PageWidgets {
  const widgets: PageWidgets = {
    hasBotChallenge: false,
    hasCaptcha: false,
    hasConsentFrame: false,
    hasPasswordField: false,
    hasSingleSignOnForm: false,
    hasTextArea: false,
    hasScripts: false,
    hasAppBundle: false,
    hasMountPoint: false,
    hasSplashScreen: false,
    hasNoscriptNotice: false,
  };
  walkTree(document, (node) => {
    if (node.type !== 'element' || node.tag === 'svg' || node.tag === 'template') return false;
    inspectElement(node, widgets);
    return true;
  });
  return widgets;
}

function inspectElement(element: Element, widgets: PageWidgets): void {
  const { tag } = element;
  const id = element.attribute('id') ?? '';
  const url = element.attribute('src') ?? element.attribute('action') ?? '';
  const scriptPrefix = tag === 'script' ? getTextContent(element).slice(0, SCRIPT_PREFIX_LENGTH) : '';
  widgets.hasBotChallenge ||= isBotChallenge(id) || isBotChallenge(url) || isBotChallenge(scriptPrefix);
  if (tag === 'script') {
    widgets.hasScripts ||= !element.attribute('type')?.includes('json');
    widgets.hasAppBundle ||= BUNDLE.test(url);
  } else if (tag === 'noscript')
    widgets.hasNoscriptNotice ||= JAVASCRIPT_REQUIRED.notice.test(
      normalizeForMatching(getVisibleText(element)),
    );
  else if (tag === 'textarea') widgets.hasTextArea ||= !CAPTCHA.test(element.attribute('name') ?? '');
  else if (tag === 'input') {
    const isPassword = element.attribute('type')?.toLowerCase() === 'password';
    const isSingleSignOn = SINGLE_SIGN_ON_FIELD.test(element.attribute('name') ?? '');
    if (!(isPassword || isSingleSignOn) || findClosest(element, isSiteBoilerplate)) return;
    widgets.hasPasswordField ||= isPassword;
    widgets.hasSingleSignOnForm ||= isSingleSignOn;
  } else {
    const idAndClass = getIdAndClass(element);
    widgets.hasCaptcha ||= CAPTCHA.test(idAndClass) || CAPTCHA.test(url);
    widgets.hasSplashScreen ||= SPLASH.test(idAndClass);
    widgets.hasConsentFrame ||= tag === 'iframe' && CONSENT_FRAME.test(`${id} ${url}`);
    widgets.hasMountPoint ||= isEmptyElement(element) && (MOUNT_POINT.test(id) || MOUNT_POINT.test(tag));
  }
}

const isBotChallenge = (text: string) => text !== '' && BOT_CHALLENGE.test(text);

function isEmptyElement(element: Element): boolean {
  const { firstChild } = element;
  return (
    !firstChild || (firstChild === element.lastChild && firstChild.type === 'text' && firstChild.isBlank())
  );
}
