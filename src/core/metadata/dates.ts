import { normalizeWhitespace } from '../html/walk.js';
import { parseMonthName } from './months.js';
import { parseTimeAt, toTwoDigits } from './times.js';

/** The component that comes first in a date such as 03/04/2024. */
export type DateOrder = 'day' | 'month';

/** The length of an ISO date without a time. */
export const ISO_DATE_LENGTH = 10;

export interface DateMatch {
  /** Offsets of the date in the text, including its time of day. */
  readonly start: number;
  readonly end: number;
  /** The ISO 8601 value under each order. The two are equal unless the date is ambiguous. */
  readonly isoByOrder: Readonly<Record<DateOrder, string>>;
  /** The only order in which the date is valid, such as `day` for 25/03/2024. */
  readonly impliedOrder: DateOrder | undefined;
  /** Whether the text is three numbers whose order is a convention, as in 11.03.17. */
  readonly isNumeric: boolean;
}

/**
 * Returns the first date in `text` as ISO 8601, with its original UTC offset and precision. Returns
 * `undefined` for a relative date, and for an ambiguous one such as 03/04/2024 without `language`.
 */
export function parseDate(text: string, language?: string): string | undefined {
  const date = findDeclaredDate(text, language);
  return date && resolveDate(date, getDateOrder(language));
}

export function toIsoDay(iso: string): string {
  return iso.slice(0, ISO_DATE_LENGTH);
}

const MS_PER_DAY = 86_400_000;

/** Returns the number of calendar days from `first` to `second`, each taken in its own UTC offset. */
export function countDaysBetween(first: string, second: string): number {
  const [from, to] = [toIsoDay(first), toIsoDay(second)];
  return from === to ? 0 : (Date.parse(to) - Date.parse(from)) / MS_PER_DAY;
}

/** Whether the numbers of `date`, in another order, are the day of `iso`. */
export function isPermutation(date: DateMatch, iso: string): boolean {
  const sortNumbers = (value: string) => toIsoDay(value).slice(2).split('-').sort().join();
  return date.isNumeric && sortNumbers(date.isoByOrder.day) === sortNumbers(iso);
}

export function resolveDate({ isoByOrder }: DateMatch, order: DateOrder | undefined): string | undefined {
  if (order) return isoByOrder[order];
  return isoByOrder.day === isoByOrder.month ? isoByOrder.day : undefined;
}

export function getDateOrder(language: string | undefined): DateOrder | undefined {
  if (!language) return undefined;
  return /^(en|fil|\w+-(us|ph))$/i.test(language) ? 'month' : 'day';
}

/** The form of nearly all declared dates. Captures the date, the time to the second, and the offset. */
const ISO_DATE =
  /^((?!1970)(?:19|20)\d\d-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)))(?:(T(?:[01]\d|2[0-3])(?::[0-5]\d){2})(?:\.\d{1,9})?(Z|[+-][01]\d:[0-5]\d)?)?$/;

/** Parses a `value` that is known to be a date, so timestamps, months and years are accepted too. */
export function findDeclaredDate(value: string, language?: string): DateMatch | undefined {
  const iso = ISO_DATE.exec(value);
  if (iso) return toWholeMatch(iso[1] + (iso[2] ?? '') + (iso[3] ?? ''), value);
  const text = normalizeWhitespace(value);
  const [match] = findDates(expandCompactDate(text), language);
  const partial = match ? undefined : parsePartialDate(text, language);
  return partial ? toWholeMatch(partial, text) : match;
}

function toWholeMatch(iso: string, text: string): DateMatch {
  return {
    start: 0,
    end: text.length,
    isoByOrder: { day: iso, month: iso },
    impliedOrder: undefined,
    isNumeric: false,
  };
}

/**
 * Rewrites Unix timestamps, ISO 8601 basic format and `asctime` format into forms that `findDates` matches.
 */
function expandCompactDate(text: string): string {
  if (/^1\d{9}(\d{3})?$/.test(text)) return new Date(Number(text.slice(0, 10)) * 1000).toISOString();
  return text
    .replace(
      /^(\d{4})(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)?(?!\d)/,
      (_, y, m, d, hour, minute, second) => `${y}${m}${d}T${hour}:${minute}${second ? `:${second}` : ''}`,
    )
    .replace(/^(\d{4})(\d\d)(\d\d)(?!\d)/, '$1-$2-$3')
    .replace(/^(\w{3} \w{3} \d\d?) ([\d:]{8}(?: [\w+-]{3,5})?) (\d{4})$/, '$1 $3 $2');
}

function parsePartialDate(text: string, language: string | undefined): string | undefined {
  const numeric = /^(?<year>\d{4})(?:[-/年] ?(?<month>\d\d?)月?)?$/.exec(text);
  const parts = (numeric ?? /^(?<month>[^\s\d]{3,12}),? (?:de )?(?<year>\d{4})$/.exec(text))?.groups;
  if (!parts) return undefined;
  const month = parts.month ? Number(parts.month) || parseMonthName(parts.month, language) : 1;
  if (!month || !isPlausibleDate(Number(parts.year), month, 2)) return undefined;
  return parts.month ? `${parts.year}-${toTwoDigits(month)}` : parts.year;
}

const WORD_CHARACTER = String.raw`[^\s\d!-/:-@[-^|·•–—،]`;
const MONTH = String.raw`(?<name>(?:كانون |تشرين )?${WORD_CHARACTER}{3,14}|${WORD_CHARACTER}{1,3}\.${WORD_CHARACTER}{1,2}|${WORD_CHARACTER}{2})\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er?|º|°|-?го| (?:st|nd|rd|th|er)(?=[ ,]))?`;
const YEAR = String.raw`(?<year>\d{4}|['’]\d\d)(?!\d)`;

const NUMERIC_PATTERNS = [
  /(?<![\d.])(?<year>\d{4})(?<mark>[-/.]) ?(?<month>\d\d?)[-/.] ?(?<day>\d\d?)(?!\d)/g,
  /(?<![\d.])(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)\k<mark>(?<year> ?\d{4}|\d\d(?!\.\d))(?!\d)/g,
];
const compileNamedMonthPattern = (source: string) => new RegExp(source, 'gi');

/** Each pattern has a cheap prefilter, because compiling all of the patterns slows down the first page. */
const DATE_PATTERNS: readonly (readonly [needs: RegExp, form: RegExp])[] = [
  ...NUMERIC_PATTERNS.map((pattern) => [/\d[-/.] ?\d\d?[-/.] ?\d/, pattern] as const),
  [
    /\d\D{2,30}(?:\d{4}|['’]\d\d)/,
    compileNamedMonthPattern(
      String.raw`(?<!\d)${DAY}\.?[ /-]?(?:de |d[’']|of |ב(?=\S{3}))?${MONTH}[,،]?[ /-]?(?:del? |พ\.ศ\. ?)?${YEAR}`,
    ),
  ],
  [
    /\d(?: ?[a-z]{1,2})?\W{1,3}(?:\d{4}|['’]\d\d)/i,
    compileNamedMonthPattern(`(?<!${WORD_CHARACTER})${MONTH}[ /-]?${DAY}(?: ?[,،.] ?|[ /-])${YEAR}`),
  ],
  [
    /\d[ -]\D{3,5}[ -]\d\d(?!\d)/,
    compileNamedMonthPattern(
      String.raw`(?<!\d)(?<day>\d\d?)[ -]${MONTH}[ -](?<year>\d\d)(?=,? \d\d?:\d\d|$)`,
    ),
  ],
  [
    /\d{4}\W{1,2}(?:m\. )?[^\s\d]{3,14}[ /-]\d\d?(?![\d:])/,
    compileNamedMonthPattern(
      String.raw`(?<!\d)(?<year>\d{4})(?:\. ?| m\. |[ /-])${MONTH}[ /-](?<day>\d\d?)(?![\d:])(?: d)?\.?`,
    ),
  ],
  [
    /[年년]/,
    /(?:(?<era>令和|平成|民[國国]) ?|(?<!\d))(?<year>\d{1,4}|元) ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?)(?!\d) ?[日일号]?/g,
  ],
  [/ th[áÁg]/i, /(?<!\d)(?<day>\d\d?) (?:tháng|thg) ?(?<month>\d\d?),? (?:năm )?(?<year>\d{4})/gi],
];

/** Matches a year, three numbers, or a digit that is not Latin. */
const DATE_PREFILTER = /\d{4}|\d[-/.]\d\d?[-/.]\d|['’]\d\d|[年٠-٩۰-۹०-९০-৯๐-๙０-９]|\d[ -]\D{3,4}[ -]\d\d/;

/** Returns every calendar date in `line`, in order of position. */
export function findDates(line: string, language?: string): DateMatch[] {
  const dates: DateMatch[] = [];
  if (!DATE_PREFILTER.test(line)) return dates;
  const text = withLatinDigits(line);
  for (const [prefilter, pattern] of DATE_PATTERNS) {
    if (!prefilter.test(text)) continue;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const date = toDateMatch(match, language);
      if (date) dates.push(date);
      else pattern.lastIndex = match.index + 1;
    }
    // Most lines have one date, and no digits for the other patterns to match.
    if (dates.length === 1 && !/\d\d/.test(`${text.slice(0, dates[0].start)} ${text.slice(dates[0].end)}`))
      break;
  }
  if (dates.length < 2) return dates;
  dates.sort((a, b) => a.start - b.start);
  let end = 0;
  return dates.filter((date) => {
    if (date.start < end) return false;
    end = date.end;
    return true;
  });
}

function toDateMatch(match: RegExpExecArray, language: string | undefined): DateMatch | undefined {
  const {
    year: yearText,
    era,
    name,
    month,
    day,
    first,
    second,
    mark: separator,
  } = match.groups as Record<string, string>;
  // "1.2.10" is a version number, and "24年" could be in any era.
  if (yearText.length < 4 && (separator === '.' ? match[0].length < 8 : month && !era)) return undefined;
  const year = parseYear(yearText, era);
  const dayFirst = first
    ? formatIsoDay(year, Number(second), Number(first))
    : formatIsoDay(year, name ? parseMonthName(name, language) : Number(month), Number(day));
  // Dot separators imply day-first order, unless that gives an invalid date.
  const monthFirst =
    first && !(separator === '.' && dayFirst) ? formatIsoDay(year, Number(first), Number(second)) : undefined;
  const validDate = dayFirst ?? monthFirst;
  if (!validDate) return undefined;
  const end = match.index + match[0].length;
  const time = parseTimeAt(match.input, end);
  const isoTime = time?.iso ?? '';
  const impliesOrder = first && separator !== '.' && !(dayFirst && monthFirst);
  return {
    start: match.index,
    end: time?.end ?? end,
    isoByOrder: { day: validDate + isoTime, month: (monthFirst ?? validDate) + isoTime },
    impliedOrder: impliesOrder ? (dayFirst ? 'day' : 'month') : undefined,
    isNumeric: first !== undefined,
  };
}

/** The Gregorian year before the first year of each era. */
const ERA_OFFSETS: Readonly<Record<string, number>> = { 令和: 2018, 平成: 1988, 民國: 1911, 民国: 1911 };
const BUDDHIST_ERA_OFFSET = 543;
/**
 * Two-digit years from this value up are in the 1900s. It is constant so that results do not depend on the
 * clock.
 */
const CENTURY_PIVOT = 70;

function parseYear(yearText: string, era: string | undefined): number {
  const year = yearText === '元' ? 1 : Number(yearText.replace(/['’]/, ''));
  if (era) return ERA_OFFSETS[era] + year;
  if (year < 100 && yearText.length < 4) return year + (year < CENTURY_PIVOT ? 2000 : 1900);
  return year >= 2500 && year < 2600 ? year - BUDDHIST_ERA_OFFSET : year;
}

const MIN_YEAR = 1600;
const MAX_YEAR = 2099;

function formatIsoDay(year: number, month: number | undefined, day: number): string | undefined {
  return month && isPlausibleDate(year, month, day)
    ? `${year}-${toTwoDigits(month)}-${toTwoDigits(day)}`
    : undefined;
}

function isPlausibleDate(year: number, month: number, day: number): boolean {
  if (year < MIN_YEAR || year > MAX_YEAR || month > 12 || day < 1) return false;
  const timestampMs = Date.UTC(year, month - 1, day);
  // A missing timestamp is formatted as the Unix epoch, or as the day before in negative UTC offsets.
  return timestampMs < Date.UTC(year, month) && timestampMs !== 0 && timestampMs !== Date.UTC(1969, 11, 31);
}

/** Arabic, Persian, Devanagari, Bengali, Thai and full-width digits. */
const NON_LATIN_DIGITS = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/g;

function withLatinDigits(text: string): string {
  if (text.search(NON_LATIN_DIGITS) < 0) return text;
  return text.replace(NON_LATIN_DIGITS, (digit) => {
    const code = digit.charCodeAt(0);
    // Each Unicode digit range starts at a multiple of 16, plus 6 in the Indic scripts.
    return String((code & 15) - (code >= 0x900 && code < 0xa00 ? 6 : 0));
  });
}
