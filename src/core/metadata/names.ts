import { CharClass, getCharClass } from '../content/characters.js';
import COMMON_WORDS from './common-words.json' with { type: 'json' };
import { findDates } from './dates.js';
import { hasRoleWord, withoutJobTitle } from './job-titles.js';
import { AUTHOR, BY, MODIFIED, OTHER_CREDIT, PUBLISHED, WEEKDAY, WRITTEN } from './keywords.js';
import { parseMonthName } from './months.js';
import { cleanDeclaredText, splitIntoWords, toAlternation, toComparisonKey } from './text.js';

/** Large enough for the author list of a large paper. */
export const MAX_BYLINE_LENGTH = 2000;
const MAX_NAME_LENGTH = 80;
const MAX_NAME_WORDS = 7;

const WRITTEN_PHRASE = String.raw`${WRITTEN}(?: (?:and|&|und) \S+)?`;
const AUTHOR_LABEL = new RegExp(
  `^(?:(?:${WRITTEN_PHRASE} )?${BY}(?: ?[:：]| |$)|${WRITTEN_PHRASE} ?[:：]|${AUTHOR}(?: ?[:：/／｜=]| |$)|作者|[記记]者) ?`,
  'i',
);
/** URLs, email addresses, handles, bracketed text and trademark symbols, at any position. */
const NOISE =
  /https?:\/\/\S+|\([^()]*\)|（[^（）]*）|<[^<>]*>|\[[^[\]]*\]|(?<!\S)[\w.+-]+@[\w.-]+|(?<= )@\w+|[®™©]/g;
/** The RSS author format: `email (name)`. */
const MAILBOX = /^[^\s@]+@\S+ \((.+)\)$/;
const DATE_PREFIX = new RegExp(
  `^(?:(?:${PUBLISHED}|${MODIFIED}|${WEEKDAY}|last|on|am|le|el|il)[ :,.]*){0,4}$`,
  'i',
);
const NEXT_FIELD =
  toAlternation(`(?:(?:last|zuletzt|first|originally) )?(?:${MODIFIED}|published|posted|veröffentlicht|publié|publicado),
  ${OTHER_CREDIT}(?: ${BY}| ?:), \\d+ ?(?:min|comment|komment|view|hour|day|week|month|year)\\w*, \\d\\d?:\\d\\d, vor \\d+,
  share, print, follow, subscribe, view, leave a, no comments, log ?in, sign (?:in|up), filed under, tags?:`);
/** Matches the boundary between the names and the rest of a byline. */
const NAMES_END = new RegExp(`[|｜•·⋅∙»–—]| - | @ |(?:^|[ ,])${NEXT_FIELD}(?![a-zà-ÿ])`, 'i');
const AFFILIATION =
  / (?:on|in|at|am|vom|le|à|under|via)$| (?:on|in|at|am|vom|under|via) |(?<=\S \S+) (?:for|For(?= [A-Z])|from|für|aus)(?: |$)/;
const TRAILING_WEEKDAY = new RegExp(`(?:,| on| am) ${WEEKDAY}[.,]? ?$`, 'i');
const CONJUNCTION = / (?:and|And|AND|und|UND|et|och|og|ve|и|&|\+|\/|with|mit) /;
/** Conjunctions that also join the parts of one name, as in Ortega y Gasset. */
const WEAK_CONJUNCTION = /(?<=\S \S+) (?:y|e|i|en|a|ja|dan) (?=[^\sa-z]\S* \S)/;
const NAME_SUFFIX = /^(?:[JS]r|II|III|IV|Inc|Ltd|LLC)\.?$/;
const DEGREES = /^(?:(?:(?:Ph|Psy|Ed|Pharm)\.?D|[MB]\.?Sc|Esq|M\.?Ed|(?:[A-Z][.-]?){2,6}|\d+)\.?(?: |$))+$/;
const TRAILING_DEGREE = /(?<=\S \S+) (?:Ph\.?D|M\.?D|MBA|CPA|CFP|DVM|DDS|RDN?|RN)\.?$/;
const AGENCY = /^(?:AFP|AP|AAP|APA|ANSA|DPA|EFE|KNA|PA|PTI|SDA|SID|NTB|TT|epd|Reuters)$/i;
const EMPLOYER =
  /^The |\b(?:News|Times|Courier|Herald|Tribune|Gazette|Journal|Magazine?|Daily|Media|Radio|TV|Zeitung|University|Institute)\b/;
const PLACEHOLDER =
  /^(?:admin\w*|webmaster|root|(?:super )?user|unknown|none|null|undefined|n\/?a|true|false|default|(?:your )?name|et al\.?|more|home|cc by.*)$/i;
/** Most values match this and need no cleaning. */
const SIMPLE_NAME = /^[A-Za-zÀ-ÖØ-öø-ž]+(?: (?:[A-Z]\. )?[A-ZÀ-ÖØ-Þ][a-zß-öø-ž]+(?:-?[A-Z][a-zß-öø-ž]+)?)?$/;
const UNSPACED_NAME = /^[一-鿿가-힣]{2,4}$/;
const PERSONAL_NAME = /^[A-Z][A-Za-z'’.-]* (?:(?:[A-Z][A-Za-z'’.-]*|[a-z]{1,3}) ){0,3}[A-Z][A-Za-z'’-]+$/;
const INVERTED_NAME = /^((?:[a-z]{2,3} ){0,2}[^\s,]+), ([^\s,]+(?: [^\s,]+)?(?: \S\.?){0,2})$/;

/** Splits `byline` into names, without "By", job titles, degrees, dates, URLs or email addresses. */
export function cleanAuthors(byline: string): string[] {
  if (byline.length > MAX_BYLINE_LENGTH) return [];
  const unlabelled = withoutLabel(byline);
  if (
    SIMPLE_NAME.test(unlabelled) &&
    (unlabelled === byline || !AUTHOR_LABEL.test(unlabelled)) &&
    computeCommonWordRatio(unlabelled) === 0
  )
    return isValidName(unlabelled) ? [unlabelled] : [];
  const line = cleanDeclaredText(byline);
  let text = (MAILBOX.exec(line)?.[1] ?? line).replace(NOISE, ' ').replace(/ {2,}/g, ' ');
  const [date, nextDate] = findDates(text);
  const isDateFirst = date && (date.start === 0 || DATE_PREFIX.test(text.slice(0, date.start)));
  text = isDateFirst ? text.slice(date.end, nextDate?.start) : text.slice(0, date?.start);
  text = withoutLabel(withoutLabel(text.replace(/^[ |•·–—:,-]+/, '')));
  const end = text.search(NAMES_END);
  if (end >= 0) text = text.slice(0, end);
  else if (date) text = text.replace(TRAILING_WEEKDAY, '');
  return deduplicateNames(text.includes(';') ? text.split(';').flatMap(parseNameList) : parseNameList(text));
}

/**
 * Parses a `list` in which a comma may introduce either another name or a description of the previous one.
 */
function parseNameList(list: string): string[] {
  const names: string[] = [];
  // After a job title or an affiliation, only a conjunction introduces another name.
  let isPastNames = false;
  for (const group of list.split(/[,，、،]/)) {
    const parts: string[] = [];
    for (const part of ` ${group.trim()}`.split(CONJUNCTION))
      parts.push(...part.trim().split(WEAK_CONJUNCTION));
    const previous = names.at(-1);
    // In "Ann Lee, Home and Garden Editor and Bo Chen", the job title extends to its last role word.
    const lastRoleIndex = previous ? parts.findLastIndex(isJobTitle) : -1;
    isPastNames ||= lastRoleIndex >= 0;
    for (const [index, part] of parts.entries()) {
      const [phrase, affiliation] = part.split(AFFILIATION, 2);
      const person = withoutJobTitle(phrase);
      // "Family Travel Expert" is a pen name, not a name and a job title.
      const isPenName = person !== phrase && !previous && computeCommonWordRatio(person) === 1;
      const name = trimName((isPenName ? phrase : person).replace(TRAILING_DEGREE, ''));
      const isAfterComma = previous !== undefined && index === 0;
      const isDescription =
        index <= lastRoleIndex || (isAfterComma && (isPastNames || isNameDescription(name, previous)));
      if (isAfterComma && NAME_SUFFIX.test(part)) names[names.length - 1] += `, ${part}`;
      else if (!isDescription && (isPastNames ? isLikelyPerson(name) : isValidName(name))) names.push(name);
      isPastNames ||= affiliation !== undefined;
    }
  }
  return names;
}

function isJobTitle(text: string): boolean {
  const name = withoutJobTitle(text);
  return hasRoleWord(text) && (hasRoleWord(name) || !isLikelyPerson(name));
}

/**
 * Whether `text`, which follows `name` and a comma, is a degree, location or employer rather than another
 * name.
 */
function isNameDescription(text: string, name: string): boolean {
  if (AGENCY.test(text)) return false;
  if (EMPLOYER.test(text)) return true;
  if (DEGREES.test(text) && name !== name.toUpperCase()) return true;
  return isPersonalName(name) && !isLikelyPerson(text);
}

/** Cleans a `field` that should contain one author, so "Curie, Marie" is one name and not two. */
export function cleanAuthor(field: string): string[] {
  const [, family, given] = (field.includes(',') && INVERTED_NAME.exec(field)) || [];
  const isInverted =
    given &&
    getCharClass(given.charCodeAt(0)) === CharClass.Uppercase &&
    !NAME_SUFFIX.test(given) &&
    !hasRoleWord(given) &&
    !/^[A-Z]{3}/.test(given) &&
    !AGENCY.test(family);
  return cleanAuthors(isInverted ? `${given} ${family}` : field);
}

/** Returns the length of the author label, such as "By ", at the start of `text`, or 0. */
export function getAuthorLabelLength(text: string): number {
  return AUTHOR_LABEL.exec(text)?.[0].length ?? 0;
}

const withoutLabel = (text: string) => text.slice(getAuthorLabelLength(text));

export function startsWithAuthorLabel(text: string): boolean {
  return AUTHOR_LABEL.test(text);
}

let commonWords: Set<string> | undefined;

/** Returns the ratio of common words in `text`, which distinguishes "Press Release" from "Ana Reyes". */
export function computeCommonWordRatio(text: string): number {
  commonWords ??= new Set(COMMON_WORDS.split(' '));
  const words = splitIntoWords(text).filter((word) => word.length > 2);
  return words.filter((word) => commonWords?.has(word)).length / (words.length || 1);
}

/** Whether `text` is likely to be a person's name even without a label. */
export function isLikelyPerson(text: string): boolean {
  return isPersonalName(text) && computeCommonWordRatio(text) < 1;
}

/** Whether `text` has the form of a given name and a family name. */
export function isPersonalName(text: string): boolean {
  return (
    text.length <= MAX_NAME_LENGTH && (UNSPACED_NAME.test(text) || PERSONAL_NAME.test(toAsciiShape(text)))
  );
}

/**
 * Replaces each non-ASCII letter with "A" or "a". A pattern with Unicode properties takes milliseconds to
 * compile.
 */
function toAsciiShape(text: string): string {
  return text.replace(/[^ -~]/g, (character) => {
    const kind = getCharClass(character.charCodeAt(0));
    return kind === CharClass.Uppercase ? 'A' : kind === CharClass.Letter ? 'a' : character;
  });
}

export function deduplicateNames(names: readonly string[]): string[] {
  if (names.length < 2) return names.slice();
  const byKey = new Map<string, string>();
  for (const name of names) if (!byKey.has(toComparisonKey(name))) byKey.set(toComparisonKey(name), name);
  return [...byKey.values()];
}

function trimName(name: string): string {
  return name.replace(/^[ @:*~"“/-]+|[ :*"”/-]{1,4}$|(?<=[a-z]{3})\. ?$/g, '');
}

function isValidName(text: string): boolean {
  const wordBeforeDay = /^(\S+) \d\d?$/.exec(text)?.[1];
  return (
    text.length > 1 &&
    text.length <= MAX_NAME_LENGTH &&
    text.split(' ').length <= MAX_NAME_WORDS &&
    /[^\s\d!-@]/.test(text) &&
    !/[{}?]|^www\.|^[\da-f-]{20,}$|\/\S*\//.test(text) &&
    !PLACEHOLDER.test(text) &&
    !(wordBeforeDay && parseMonthName(wordBeforeDay))
  );
}
