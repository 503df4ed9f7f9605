import type { DateMatch, DateOrder } from './dates.js';
import {
  countDaysBetween,
  getDateOrder,
  ISO_DATE_LENGTH,
  isPermutation,
  resolveDate,
  toIsoDay,
} from './dates.js';
import type { DateMention } from './declared-dates.js';
import { readDeclaredDates, readScriptDates, readUrlDates } from './declared-dates.js';
import { Hint } from './hints.js';
import type { MetadataLines } from './lines.js';
import { isUnderTitle } from './lines.js';
import type { FieldCandidate, SourcedValue } from './ranker.js';
import { CandidateMap, createBucketizer } from './ranker.js';
import { readDistantDates, readHeaderDates } from './visible-dates.js';

export interface PageDates {
  /** The publication date declared in the markup. */
  readonly declared: SourcedValue<string> | undefined;
  /**
   * Candidate publication dates, one per day. Empty if nothing contradicts `declared`. Modification dates are
   * excluded.
   */
  readonly candidates: FieldCandidate<string>[];
  readonly modified: SourcedValue<string> | undefined;
}

type ResolvedMention = DateMention & SourcedValue<string>;

export function readDates(
  lines: MetadataLines,
  declaredMentions: readonly DateMention[] = readDeclaredDates(lines),
): PageDates {
  const dates = resolveMentions(collectDateMentions(lines, declaredMentions), lines);
  const first = selectDeclaredDate(dates);
  const declared = first && findMostPrecise(first, dates);
  const modified = dates.find(
    ({ kind, block }) => kind === 'modified' && !(block && lines.hasSimilarBlock(block, 1)),
  );
  // A scholarly paper also displays the earlier dates on which it was received and accepted.
  const isScholarly = dates.some(
    (date) => date.source.startsWith('citation_') && date.value === first?.value,
  );
  const isFinal =
    declared && (isScholarly || !dates.some((date) => contradictsDeclaredDate(date, declared, lines)));
  return {
    declared,
    candidates: isFinal ? [] : collectDateCandidates(dates, declared, lines),
    modified: modified && findMostPrecise(modified, dates),
  };
}

/** Some systems copy the modification date into their main declaration, and keep the original in a meta tag. */
function selectDeclaredDate(dates: readonly ResolvedMention[]): ResolvedMention | undefined {
  const [first, ...others] = dates.filter((date) => isPublished(date) && !date.block);
  const earlier = others.find(
    ({ value, source }) => !source.startsWith('microdata') && countDaysBetween(value, first.value) > 1,
  );
  const isModification =
    earlier &&
    dates.some(({ kind, value }) => kind === 'modified' && toIsoDay(value) === toIsoDay(first.value));
  return isModification ? earlier : first;
}

/** Searches further sources only while the publication date is uncertain. */
function collectDateMentions(lines: MetadataLines, declaredMentions: readonly DateMention[]): DateMention[] {
  const { page } = lines;
  const declaredIso = declaredMentions.find(isPublished)?.date.isoByOrder.day;
  // A `<time>` element may add the time of day or the local offset.
  const isComplete =
    declaredIso &&
    (hasLocalOffset(declaredIso) || (UTC_OFFSET.test(declaredIso) && !page.markup.hasTimeElements)) &&
    declaredMentions.some(({ kind }) => kind === 'modified');
  const mentions = declaredMentions.concat(
    isComplete && !hasOtherVisibleDate(declaredMentions, lines) ? [] : readHeaderDates(lines),
  );
  if (declaredIso) return mentions.concat(readUrlDates(lines));
  if (page.mayHaveDistantByline && !mentions.some(isPublished)) mentions.push(...readDistantDates(lines));
  mentions.push(...readUrlDates(lines));
  if (page.isPost && mentions.every(({ kind }) => kind === 'modified'))
    mentions.push(...readScriptDates(lines));
  return mentions;
}

function isPublished({ kind }: DateMention): boolean {
  return kind === 'published';
}

function hasOtherVisibleDate(declaredMentions: readonly DateMention[], lines: MetadataLines): boolean {
  const isDeclared = ({ isoByOrder }: DateMatch) =>
    declaredMentions.some(({ date }) => date.isoByOrder.day.startsWith(toIsoDay(isoByOrder.day)));
  return lines.headerBlocks.some(
    (block) =>
      Math.abs(block.index - lines.headingIndex) <= MAX_DATELINE_DISTANCE &&
      !lines.getDates(block).every(isDeclared),
  );
}

/** Maximum distance from the title, in blocks, at which a visible date can contradict the markup. */
const MAX_DATELINE_DISTANCE = 8;
const MAX_DATELINE_WORDS = 12;
const UNRELATED_REGION_HINTS = Hint.teaser | Hint.aside | Hint.menu | Hint.comment;

/**
 * Some systems declare their last build date, so an earlier date contradicts `declared`. A later one is only
 * an unlabelled update.
 */
function contradictsDeclaredDate(
  { date, value, kind, block, source: mentionSource }: ResolvedMention,
  { value: declared, source }: SourcedValue<string>,
  lines: MetadataLines,
): boolean {
  const days = countDaysBetween(declared, value);
  if (kind === 'modified' || days === 0 || isPermutation(date, declared)) return false;
  // A Dublin Core date is any event in the life of a page, often the creation of its draft.
  const isDraftDate = block !== undefined && /^dc(?:terms)?\.date$/.test(source);
  if (!(days < 0 || isDraftDate || (days === 1 && !hasLocalOffset(declared)))) return false;
  // A microdata item may be a teaser.
  if (!block) return !mentionSource.startsWith('microdata');
  const { headingIndex, page } = lines;
  if (Math.abs(block.index - headingIndex) > MAX_DATELINE_DISTANCE) return false;
  // A long line or a caption dates its own subject, unless it is labelled as the publication date.
  if (
    kind !== 'published' &&
    (block.wordCount > MAX_DATELINE_WORDS || page.hints.getBlockHints(block) & Hint.caption)
  )
    return false;
  // A region that also contains the title is the article, whatever its class.
  const hints =
    page.hints.getRegionHints(block) & ~page.hints.getRegionHints(page.layout.blocks[headingIndex]);
  return !(hints & UNRELATED_REGION_HINTS);
}

function resolveMentions(mentions: readonly DateMention[], lines: MetadataLines): ResolvedMention[] {
  const isAmbiguous = mentions.some(({ date }) => !resolveDate(date, undefined));
  const order = isAmbiguous
    ? (inferDateOrder(mentions) ?? getDateOrder(getRegionalLanguage(lines)))
    : undefined;
  const dates: ResolvedMention[] = [];
  for (const mention of mentions) {
    const value = resolveDate(mention.date, order);
    if (value) dates.push({ value, ...mention });
  }
  return dates;
}

/** Infers the order of day and month from the page's unambiguous dates. */
function inferDateOrder(mentions: readonly DateMention[]): DateOrder | undefined {
  const unambiguousDays = new Set(mentions.map(({ date }) => toIsoDay(resolveDate(date, undefined) ?? '')));
  for (const { date } of mentions) {
    const isDayFirst = unambiguousDays.has(toIsoDay(date.isoByOrder.day));
    if (isDayFirst !== unambiguousDays.has(toIsoDay(date.isoByOrder.month)))
      return isDayFirst ? 'day' : 'month';
  }
  return mentions.find(({ date }) => date.impliedOrder)?.date.impliedOrder;
}

const DAY_FIRST_DOMAIN = /\.(uk|ie|au|nz|in|za|sg|ng|ke|pk|eu|de|at|fr|nl|be|ch|it|es|pt|br|ru|pl)$/;

/**
 * English uses both date orders, and templates declare "en-US" in any country, so the host's country code is
 * used.
 */
function getRegionalLanguage({ language, page }: MetadataLines): string | undefined {
  if (language && language !== 'en' && language !== 'en-US') return language;
  const country = DAY_FIRST_DOMAIN.exec(page.url?.hostname ?? '')?.[1];
  return country ? `en-${country}` : (page.markup.getMeta('og:locale')?.replace('_', '-') ?? language);
}

const UTC_OFFSET = /T.*(?:Z|[+-]\d\d:\d\d)$/;

/**
 * Whether `iso` has a non-zero offset. UTC is often only the storage format, and shifts an evening to another
 * day.
 */
function hasLocalOffset(iso: string): boolean {
  return UTC_OFFSET.test(iso) && !iso.endsWith('Z') && !iso.endsWith('+00:00');
}

const MS_PER_MINUTE = 60_000;

/** Returns another mention of the same time that adds the time of day or a local offset, or else `date`. */
function findMostPrecise(date: ResolvedMention, mentions: readonly ResolvedMention[]): SourcedValue<string> {
  const { value, kind } = date;
  if (hasLocalOffset(value)) return date;
  const isBetter = UTC_OFFSET.test(value)
    ? (other: ResolvedMention) =>
        hasLocalOffset(other.value) && Math.abs(Date.parse(other.value) - Date.parse(value)) < MS_PER_MINUTE
    : (other: ResolvedMention) =>
        other.kind === kind && other.value.length > value.length && other.value.startsWith(value);
  return mentions.find(isBetter) ?? date;
}

/** Whether `candidate` is in the URL or directly under the title, and so is accepted regardless of its score. */
export function isUnambiguousDateline(candidate: FieldCandidate<string>): boolean {
  if (candidate.hasFeature('in the URL')) return true;
  if (candidate.hasFeature('first post') && candidate.hasFeature('in a byline')) return true;
  return (
    isUnderTitle(candidate) &&
    ['classified as published', 'only text in its block', 'in a byline'].some((feature) =>
      candidate.hasFeature(feature),
    )
  );
}

const toDayCountFeature = createBucketizer('distinct day count', [1, 2, 4]);
const toDaysAfterDeclaredFeature = createBucketizer('days after the declared date', [-1000, -2, -1, 0]);
const FIRST_WEB_YEAR = '1995';

function collectDateCandidates(
  dates: readonly ResolvedMention[],
  declared: SourcedValue<string> | undefined,
  lines: MetadataLines,
): FieldCandidate<string>[] {
  const { page } = lines;
  const candidates = new CandidateMap<string>();
  const modifiedDays = dates.filter(({ kind }) => kind === 'modified').map(({ value }) => toIsoDay(value));
  const nearest = dates.find(({ block, kind }) => block && kind !== 'modified');
  for (const date of dates) {
    if (date.kind === 'modified') continue;
    if (
      declared &&
      toIsoDay(date.value) !== toIsoDay(declared.value) &&
      !contradictsDeclaredDate(date, declared, lines)
    )
      continue;
    const { value, source } = findMostPrecise(date, dates);
    const candidate = candidates.getOrCreate(toIsoDay(value), value, source);
    candidate.addFeature('classified as published', date.kind === 'published');
    if (date.block && candidate.hasFeature('visible')) continue;
    for (const feature of date.features) candidate.addFeature(feature);
    if (date.block) lines.addFeatures(candidate, date.block, date.hints ?? 0);
    candidate.addFeature('nearest to the title', date === nearest);
  }
  const days = [...candidates.keys()].sort();
  const firstPostDay = days.find((day) => candidates.get(day)?.hasFeature('in the header of the title'));
  const urls = `${page.url?.pathname} ${page.markup.getMeta('og:image')}`;
  const pageFeatures = days.length > 0 ? page.listFeatures() : [];
  for (const [day, candidate] of candidates) {
    for (const feature of pageFeatures) candidate.addFeature(feature);
    candidate.addFeature(toDayCountFeature(days.length));
    if (declared) candidate.addFeature(toDaysAfterDeclaredFeature(countDaysBetween(declared.value, day)));
    candidate.addFeature(
      'declared and visible',
      candidate.hasFeature('declared') && candidate.hasFeature('visible'),
    );
    candidate.addFeature('earliest', days.length > 1 && day === days[0]);
    candidate.addFeature(
      'after the first post',
      page.kind === 'thread' && firstPostDay !== undefined && day > firstPostDay,
    );
    candidate.addFeature('latest', days.length > 1 && day === days.at(-1));
    candidate.addFeature('day of modification', modifiedDays.includes(day));
    candidate.addFeature('after modification', modifiedDays.length > 0 && day > modifiedDays[0]);
    candidate.addFeature('month in a URL', urls.includes(`/${day.slice(0, 4)}/${day.slice(5, 7)}`));
    candidate.addFeature('before 1995', day < FIRST_WEB_YEAR);
    candidate.addFeature('has a time', candidate.value.length > ISO_DATE_LENGTH);
  }
  return [...candidates.values()];
}
