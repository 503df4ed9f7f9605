import type { FIELD_BY_DIRECTIVE } from '../../core/patterns/fields.js';
import { resolvePatterns } from '../../core/patterns/patterns.js';
import type { RuleSet } from '../../core/patterns/rules.js';
import type { ResponseHead } from '../../runtime/net/response.js';
import type { Preview, PreviewField } from './card.js';
import { setCardField } from './card.js';
import { chooseIcon } from './choose-icon.js';
import type { LazyBody } from './download.js';
import type { Draft, DraftOptions } from './draft.js';
import { ImageChooser } from './images/choose.js';
import { getImageSourceRank } from './images/declared.js';
import { fetchOembed, fillFromOembed, withThumbnail } from './oembed.js';
import { hasOwnRule } from './page.js';
import type { PreviewSession } from './session.js';
import { getSourceRank } from './sources.js';

const PATTERN_DIRECTIVES: Partial<Record<PreviewField, keyof typeof FIELD_BY_DIRECTIVE>> = {
  title: 'title',
  author: 'author',
  published: 'date',
};
const HEAD_END = /<\/head[\s>]|<body[\s>]/i;

/** Returns the card of an HTML page, or the target URL of its meta refresh. */
export async function createPageCard(
  session: PreviewSession,
  { url, charset, headers }: ResponseHead,
  body: LazyBody,
  requestedUrl: string,
): Promise<Preview | string> {
  const redirected = toPageKey(url) !== toPageKey(requestedUrl);
  const pageOptions = {
    url,
    charset,
    language: headers['content-language'],
    linkHeader: headers.link,
    redirected,
  };
  const createDraft = (bytes: Uint8Array, overrides?: DraftOptions) =>
    session.createDraft({ bytes, kind: 'html', ...pageOptions, ...overrides });

  // After a redirect, the body is needed to detect a login form.
  const head = session.options.fields && !redirected && (await body.readUntil(HEAD_END));
  const rules = resolvePatterns(session.options.patterns).getRules(url);
  const headDraft = head && (await createDraft(head));
  const draft =
    headDraft &&
    headDraft.card.status === 'ok' &&
    session.fields.every((field) => isFieldFinal(session, headDraft, field, rules))
      ? headDraft
      : await createDraft(await body.read());
  const { card, refresh } = draft;
  if (refresh) return refresh;
  if (card.status !== 'ok') return card;

  const findImage = async () => {
    const oembed = await fetchOembed(session, draft);
    fillFromOembed(session, draft, oembed);
    if (!session.isRequested('image')) return undefined;
    const chooser = new ImageChooser(session);
    const [first] = draft.images;
    if (!first || first.placement) return chooser.chooseImage(withThumbnail(draft.images, oembed));
    const chosen = await chooser.chooseImage(withThumbnail([first], oembed).slice(0, 1));
    if (chosen) return chosen;
    const { images } = await createDraft(await body.read(), { fields: ['image'], allImages: true });
    return chooser.chooseImage(withThumbnail(images, oembed));
  };
  const [image, icon] = await Promise.all([
    findImage(),
    session.isRequested('icon') ? chooseIcon(session, draft, url) : undefined,
  ]);
  setCardField(card, 'image', image?.image, image?.source);
  setCardField(card, 'icon', icon?.url, icon?.source);
  card.cutShort = body.readError?.code ?? null;
  return card;
}

/**
 * Ignores the scheme, `www.`, a trailing slash and the query, because a redirect that changes only these
 * leads to the same page.
 */
function toPageKey(url: string): string {
  return url.replace(/^https?:\/\/(?:www\.)?|\/?(?:\?.*)?$/g, '');
}

/** Whether no source in the body can outrank the value that the head provided for `field`. */
function isFieldFinal(session: PreviewSession, draft: Draft, field: PreviewField, rules: RuleSet): boolean {
  if (field === 'image') return getImageSourceRank(draft.images[0]?.source) === 0;
  if (field === 'icon') return draft.icons.length > 0;
  if (field === 'embed') return draft.oembed !== undefined && session.options.oembed !== false;
  const directive = PATTERN_DIRECTIVES[field];
  if (directive && hasOwnRule(rules, directive)) return false;
  // Without such a rule, the source after `pattern` is the best one.
  return getSourceRank(field, draft.card.sources[field]) === (directive ? 1 : 0);
}
