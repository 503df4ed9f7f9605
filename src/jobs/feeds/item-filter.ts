import { decodeHTML } from 'entities/decode';
import { createOptionError } from '../../core/errors.js';
import { normalizeForMatching } from '../../core/extract/status/phrases.js';
import { normalizeWhitespace } from '../../core/html/walk.js';
import { createPhraseMatcher } from '../../core/phrase-matcher.js';
import type { Item } from '../../formats/feeds/feed.js';
import { getPersonName } from '../../formats/feeds/feed.js';
import type { FeedRequest } from './options.js';

/** The HTML is sanitized, so these suffice. Unlike any other tag, an inline one may be inside a word. */
const INLINE_TAG = /<\/?(?:a|em|strong|code|del|ins|mark|sub|sup|[bisu])\b[^<>]*>/g;
const TAG = /<[^<>]*>/g;

const FIELD_READERS = {
  title: ({ title }: Item) => [title ?? ''],
  author: ({ authors }: Item) => authors.map(getPersonName),
  category: ({ categories }: Item) => categories.map(({ name }) => name),
  text: ({ summary = '', content = '' }: Item) =>
    [summary, content].map((html) => decodeHTML(html.replace(INLINE_TAG, '').replace(TAG, ' '))),
};
type FieldName = keyof typeof FIELD_READERS;
const FIELD_NAMES = Object.keys(FIELD_READERS) as FieldName[];
/** Fetching an item's page cannot change these fields, unless it has no title. */
const FEED_FIELD_NAMES: readonly FieldName[] = ['title', 'category'];
const RULE = new RegExp(`^(?:(${FIELD_NAMES.join('|')}):)?(.*)`, 'is');

export interface ItemFilter {
  /** Whether an item may be accepted once its page is fetched. If not, the request is unnecessary. */
  mayAccept(item: Item): boolean;
  accepts(item: Item): boolean;
}

type FieldMatchers = [field: FieldName, findPhrases: (text: string) => string[]][];

/** An item is accepted if it matches no `drop` rule and, if there are `keep` rules, at least one of them. */
export function compileItemFilter({ keep = [], drop = [] }: Pick<FeedRequest, 'keep' | 'drop'>): ItemFilter {
  const [keepMatchers, dropMatchers] = [compileRules('keep', keep), compileRules('drop', drop)];
  const isFeedField = ([field]: FieldMatchers[number]) => FEED_FIELD_NAMES.includes(field);
  const isKept = (item: Item) => keepMatchers.length === 0 || matchesAny(keepMatchers, item);
  return {
    mayAccept: (item) =>
      !matchesAny(dropMatchers.filter(isFeedField), item) &&
      (!item.title || !keepMatchers.every(isFeedField) || isKept(item)),
    accepts: (item) => !matchesAny(dropMatchers, item) && isKept(item),
  };
}

function compileRules(optionName: string, rules: string | readonly string[]): FieldMatchers {
  const parsedRules = [rules].flat().map((rule) => {
    const [, field, phrase = ''] = (typeof rule === 'string' && RULE.exec(rule.trim())) || [];
    if (!normalizeText(phrase).trim()) {
      const example = 'a word or phrase, such as "ferry" or "title:night ferry"';
      throw createOptionError(`${optionName} must be ${example}, not ${JSON.stringify(rule)}`);
    }
    return { field: field?.toLowerCase(), phrase: normalizeWhitespace(phrase) };
  });
  return FIELD_NAMES.flatMap((name): FieldMatchers => {
    const phrases = parsedRules.filter(({ field = name }) => field === name).map(({ phrase }) => phrase);
    return phrases.length > 0 ? [[name, createPhraseMatcher(phrases)]] : [];
  });
}

function matchesAny(matchers: FieldMatchers, item: Item): boolean {
  return matchers.some(([field, findPhrases]) =>
    FIELD_READERS[field](item).some((text) => findPhrases(normalizeText(text)).length > 0),
  );
}

function normalizeText(text: string): string {
  return normalizeForMatching(text).replace(/\s+/g, ' ');
}
