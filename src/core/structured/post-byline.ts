import { Trait } from '../html/tags.js';
import { cleanDeclaredText } from '../metadata/text.js';
import { PARENT_PREVIEW_NAME } from './post-body.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

/** An element that shows a user's name. */
export interface AuthorMention {
  readonly node: VisibleElement;
  readonly name: string;
  /** The strength of the evidence that the user wrote the surrounding post. */
  readonly score: number;
}

const MAX_NAME_LENGTH = 50;
/** The length of a label before a name, such as "Posted by". */
const MAX_LABEL_LENGTH = 15;
const MAX_NAMES_PER_POST = 10;
const PROFILE_URL =
  /(?:^|\/)(?:u|users?|members?|profiles?|people|author|nutzer|benutzer)\/(?!(?:register|log-?in|sign-?(?:in|up))\b)[^/?#]|member(?:list)?\.php|profile\.php|action=profile|showuser=|viewprofile|(?:^|\/)user\?|\/[@~]\w/i;
const AUTHOR_NAME =
  /user-?name|\bnick(?:name)?\b|\bposter\b|creator|author|hnuser|commenter|comment-user|display-?name|user-link|member-?name|(?:^| )(?:fn|user)(?: |$)|profile-?(?:name|link)|user-details/;
/** The panel beside a post, which starts with the name. */
const PANEL_NAME = /post-?(?:left|profile)|user-?info/;
const NON_NAME =
  /\bform\b|\bfield|recent|avatar|badge|rank|flair|title|role|date|time|count|location|reputation|\bstat|label|signature/;
const NON_NAME_TEXT =
  /^(?:(?:topic |thread )?(?:author|starter)|op|original poster|(?:view )?profile|reply|quote|follow|member|moderator|by|posted by|says|(?:view|find|see) (?:all|more|forum) .*|send .*|private message|[\s\p{P}\p{S}]*|.*\d+ (?:posts?|\w+ ago).*|(?:joined|posts|messages):.*|.*\d:\d\d.*|.*\d, \d{4}.*)$/iu;
/** The regions of a post that name other users: quotations, mentions, reactions and the last editor. */
const OTHER_USER_NAME =
  /quote|mention|reaction|\blikes?\b|liked|thank|last-?edit|\bedited|editor\b|reply-to|in-reply|assignee|participant/;
const EDITED_LABEL = /\b(?:edited|modified|bearbeitet|modifié|editado|reply(?:ing)? to)\b/i;
const NAME_AFFIXES =
  /^(?:(?:posted |written |submitted )?by:? |u\/|@)|(?: (?:says|said|wrote|schrieb|sagt|dit))?:?$/gi;

const AVATAR_NAME = /avatar/;
const POST_TEXT_NAME = /content|text|message/;
const NUMBER = /^\P{L}+$/u;

/** Returns the name in `line`, without labels such as "by" and "says", unless it is not a user's name. */
export function parseUserName(line: string): string | undefined {
  const name = cleanDeclaredText(line).replace(NAME_AFFIXES, '');
  // A single character is the placeholder of an avatar.
  return name.length < 2 || NON_NAME_TEXT.test(name) ? undefined : name;
}

/** Returns the elements of `tree` that show a user's name, in document order. */
export function findAuthorMentions(tree: VisibleTree): AuthorMention[] {
  const mentions: AuthorMention[] = [];
  for (const node of tree.nodes) {
    const { element, textLength, parent } = node;
    if (textLength === 0 || textLength > MAX_NAME_LENGTH || !parent) continue;
    const isAnchor = node.isLink;
    const isProfile =
      isAnchor &&
      (PROFILE_URL.test(element.rawAttribute('href') as string) || element.rawAttribute('rel') === 'author');
    const isNamed = node.hasName(AUTHOR_NAME) && !node.hasName(NON_NAME);
    // In a byline such as "by Ann » 5 March", the name is the link or the bold text.
    const isEmphasized =
      isAnchor || element.tag === 'b' || element.tag === 'strong' || element.tag === 'cite';
    const isInByline =
      !isProfile &&
      !isNamed &&
      isEmphasized &&
      node.start - parent.start < MAX_LABEL_LENGTH &&
      isFirstInByline(tree, node);
    if (!isProfile && !isNamed && !isInByline) continue;
    if (tree.getSubtree(node, 6).some((part) => part.textLength > 0 && part.hasName(AVATAR_NAME))) continue;
    const name = parseUserName(tree.getLines(node)[0] ?? '');
    // A number is usually a count.
    if (!name || (!(isProfile && isNamed) && NUMBER.test(name)) || namesOtherUser(tree, node)) continue;
    const enclosing = mentions.at(-1)?.node.contains(node) ? mentions.at(-1) : undefined;
    if (enclosing && !isProfile && !isNamed && enclosing.node.isLink) continue;
    const score = Math.max(enclosing?.score ?? 0, Number(isProfile) + Number(isNamed || isInByline));
    if (enclosing) mentions.pop();
    mentions.push({ node, name, score });
  }
  return mentions;
}

function isFirstInByline(tree: VisibleTree, node: VisibleElement): boolean {
  const byline = node.parent?.findClosest(
    (ancestor) =>
      (ancestor.hasName(AUTHOR_NAME) || ancestor.hasName(PANEL_NAME)) && !ancestor.hasName(NON_NAME),
    2,
  );
  return (
    byline !== undefined &&
    node.start - byline.start < MAX_LABEL_LENGTH &&
    !/\d/.test(tree.text.slice(byline.start, node.start))
  );
}

const MAX_CARD_TEXT_LENGTH = 120;

function namesOtherUser(tree: VisibleTree, node: VisibleElement): boolean {
  const isOtherRegion = (region: VisibleElement) =>
    region.element.tag === 'label' ||
    region.hasName(PARENT_PREVIEW_NAME) ||
    (region.element.tag === 'blockquote' && !region.hasName(POST_TEXT_NAME)) ||
    (region.textLength < 300 && region.hasName(OTHER_USER_NAME));
  if (node.findClosest(isOtherRegion, 4)) return true;
  const line = node.findClosest(({ element }) => (element.traits & Trait.Block) !== 0, 6);
  return line !== undefined && tree.text[node.start + 1] === '@' && line.element.tag === 'p';
}

/** Returns the author among the names in one post: the first of those with the most evidence, but no editor. */
export function selectAuthor(
  tree: VisibleTree,
  mentions: readonly AuthorMention[],
): AuthorMention | undefined {
  const candidates = mentions
    .slice(0, MAX_NAMES_PER_POST)
    .filter(({ node }) => !isAfterEditedLabel(tree, node));
  // Only a name in the same byline can replace the first one.
  const rivals = candidates.filter(({ node }) => node.start - candidates[0].node.end < MAX_NAME_LENGTH);
  return rivals.reduce<AuthorMention | undefined>(
    (best, mention) => (best && best.score >= mention.score ? best : mention),
    undefined,
  );
}

/** Whether `node` follows a label such as "edited by" in its own small box. */
function isAfterEditedLabel(tree: VisibleTree, node: VisibleElement): boolean {
  let card = node;
  while (card.parent && card.parent.textLength <= MAX_CARD_TEXT_LENGTH && card.parent.start > node.start - 45)
    card = card.parent;
  const before = tree.text.slice(card.start, node.start);
  const label = EDITED_LABEL.exec(before);
  return label !== null && !/\b(?:asked|answered|posted)\b/i.test(before.slice(label.index));
}
