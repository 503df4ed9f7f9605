import type { LayoutBlock } from '../content/layout.js';
import type { Element } from '../html/tree.js';
import { findClosest, getTextContent } from '../html/walk.js';
import type { DateMatch } from './dates.js';
import { findDates, findDeclaredDate, ISO_DATE_LENGTH } from './dates.js';
import { COMMENT_TYPES } from './entity.js';
import { Hint, readElementHints } from './hints.js';
import type { MetadataLines } from './lines.js';
import { getMetaContent } from './markup.js';

/** One occurrence of a date in a page. */
export interface DateMention {
  readonly date: DateMatch;
  readonly source: string;
  /** Whether the page labels the date as its publication or modification date. */
  readonly kind: 'published' | 'modified' | undefined;
  readonly features: readonly string[];
  /** For a visible date, its block and the `Hint` bits of the enclosing inline elements. */
  readonly block?: LayoutBlock;
  readonly hints?: number;
}

const MAX_DECLARATIONS = 12;
const DATE_NAME = /date|time$|publi(?:sh|cat)|created|issued|modified|revised/;
const UNRELATED_NAME =
  /publisher|expir|valid|start|end|event|read|cache|crawl|render|request|server|generat|build|current|price|comment|access/;
const MODIFIED_NAME = /modif|updat|revis|edit|last/;
const PUBLISHED_NAME = /pub|issued|creat|^(?:citation_|dc\.|dcterms\.|sailthru\.)date$/;

/** Returns the dates declared in the page's markup, most reliable first. */
export function readDeclaredDates({ page: { markup }, language }: MetadataLines): DateMention[] {
  const mentions: DateMention[] = [];
  const addMention = (text: string | undefined, source: string, kind: DateMention['kind']) => {
    const date = text && mentions.length < MAX_DECLARATIONS && findDeclaredDate(text, language);
    if (date) mentions.push({ date, source, kind, features: [source, 'declared'] });
  };
  for (const entity of markup.mainEntities) {
    const syntax = entity.element ? 'microdata' : 'JSON-LD';
    // Three or more items of one type form a list, so the first one does not describe the page.
    const isListEntry =
      entity.element && markup.microdata.filter(({ types }) => types[0] === entity.types[0]).length > 2;
    const published = entity.getText('datePublished', 'datePosted', 'dateCreated', 'uploadDate');
    addMention(published, `${syntax} datePublished`, isListEntry ? undefined : 'published');
    if (!isListEntry) addMention(entity.getText('dateModified'), `${syntax} dateModified`, 'modified');
  }
  // Other tags only repeat a complete schema.org declaration, but this one may add the local UTC offset.
  if (
    mentions[0]?.kind === 'published' &&
    mentions[1]?.kind === 'modified' &&
    mentions[0].date.isoByOrder.day.length > ISO_DATE_LENGTH
  ) {
    addMention(markup.getMeta('article:published_time'), 'article:published_time', 'published');
    addMention(markup.getMeta('article:modified_time'), 'article:modified_time', 'modified');
    return mentions;
  }
  for (const { name, element } of markup.metaTags) {
    if (!DATE_NAME.test(name) || UNRELATED_NAME.test(name) || name === 'date') continue;
    if (element.parent?.tag !== 'head' && element.hasAttribute('itemprop')) continue;
    const kind = MODIFIED_NAME.test(name) ? 'modified' : PUBLISHED_NAME.test(name) ? 'published' : undefined;
    addMention(getMetaContent(element), name, kind);
  }
  if (mentions.some(({ kind }) => kind === 'published')) return mentions;
  const otherEntity = markup.jsonLd.find(
    (entity) =>
      !markup.mainEntities.includes(entity) &&
      !entity.hasType(COMMENT_TYPES) &&
      entity.getText('datePublished'),
  );
  addMention(otherEntity?.getText('datePublished'), 'datePublished of another entity', undefined);
  // Some systems store the modification date in this tag, so it ranks below the more specific sources.
  addMention(markup.getMeta('date'), 'meta date', 'published');
  const [itemprop] = markup.findItemprops('datePublished');
  addMention(
    readDateAttribute(itemprop && !isCommentPart(itemprop) ? itemprop : undefined),
    'first itemprop datePublished',
    undefined,
  );
  const time = markup.firstTime;
  if (time && !time.firstChild && !(readElementHints(time) & Hint.modified) && !isCommentPart(time))
    addMention(readDateAttribute(time), 'empty <time>', undefined);
  return mentions;
}

/** Whether the nearest microdata item around `element` is a comment or a review. */
function isCommentPart(element: Element): boolean {
  const item = findClosest(element, (ancestor) => ancestor.hasAttribute('itemscope'));
  return COMMENT_TYPES.test(item?.attribute('itemtype')?.toLowerCase() ?? '');
}

const SCRIPT_DATE =
  /"(?:datePublished|(?:first_?)?publi(?:sh(?:ed)?|cation)_?(?:at|date|time|on))\\?" ?: ?\\?"(\d{4}-[^"\\]{5,30})/gi;

/** Returns the publication date embedded in the page's scripts, if all occurrences have the same day. */
export function readScriptDates({ page }: MetadataLines): DateMention[] {
  let firstValue: string | undefined;
  for (const script of page.markup.scripts) {
    for (const [, value] of getTextContent(script).matchAll(SCRIPT_DATE)) {
      firstValue ??= value;
      if (!value.startsWith(firstValue.slice(0, ISO_DATE_LENGTH))) return [];
    }
  }
  const date = firstValue && findDeclaredDate(firstValue);
  return date
    ? [{ date, source: 'data in a script', kind: undefined, features: ['in a script', 'declared'] }]
    : [];
}

const URL_DATE =
  /(?<!\d)((?:19|20)\d\d)([/_-]?)(\d\d|(?<=\/)(?:\d|[a-z]{3,9})(?=\/))\2(\d\d|(?<=\/)\d(?=\/))(?!\d)/;

export function readUrlDates({ page: { url } }: MetadataLines): DateMention[] {
  const match = URL_DATE.exec(url?.pathname ?? '');
  const [date] = match ? findDates(`${match[1]}-${match[3]}-${match[4]}`) : [];
  return date ? [{ date, source: 'the URL', kind: undefined, features: ['in the URL'] }] : [];
}

const DATE_ATTRIBUTES = ['datetime', 'content', 'data-timestamp', 'data-time', 'data-date', 'title'];
const MAX_DATE_LENGTH = 50;

export function readDateAttribute(element: Element | undefined): string | undefined {
  if (!element?.hasAttributes()) return undefined;
  for (const name of DATE_ATTRIBUTES) {
    const value = element.attribute(name);
    if (value && value.length <= MAX_DATE_LENGTH && /\d{4}/.test(value)) return value;
  }
  return undefined;
}
