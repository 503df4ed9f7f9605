import { buildLayout } from '../src/core/content/blocks.js';
import type { PageLayout } from '../src/core/content/layout.js';
import { parseHtml } from '../src/core/html/parse.js';
import { collectAuthorCandidates } from '../src/core/metadata/authors.js';
import { ISO_DATE_LENGTH, parseDate } from '../src/core/metadata/dates.js';
import { AuthorLists, readDeclaredAuthors } from '../src/core/metadata/declared-authors.js';
import { readLanguage } from '../src/core/metadata/language.js';
import { MetadataLines } from '../src/core/metadata/lines.js';
import type { PageMarkup } from '../src/core/metadata/markup.js';
import { readMarkup } from '../src/core/metadata/markup.js';
import { cleanAuthors } from '../src/core/metadata/names.js';
import { MetadataPage } from '../src/core/metadata/page.js';
import { readDates } from '../src/core/metadata/published.js';
import type { FieldCandidate, MetadataModel } from '../src/core/metadata/ranker.js';
import { splitIntoWords, toComparisonKey } from '../src/core/metadata/text.js';
import { findMainHeading, listRankedTitles } from '../src/core/metadata/title.js';
import type { LabelledPage, SetName } from './corpus.js';
import type { RankingExample } from './metadata-fit.js';
import { fitRanker } from './metadata-fit.js';

/**
 * The training data of one page. It references no DOM tree, so the examples of an entire corpus fit in
 * memory.
 */
export interface MetadataExample {
  readonly fold: number;
  readonly rankings: Record<keyof MetadataModel, RankingExample[]>;
}

/** An empty label means either that the page has no such field or that the labeller skipped it. */
const UNLABELLED_WEIGHT = 0.5;

/** The smaller sets contain most of the languages, and would otherwise be outweighed. `manuals` is only scored. */
const SET_WEIGHTS: Record<SetName, number> = { wcxb: 1, segments: 1.5, news: 3, manuals: 0 };

/** Title labels are the least consistent, so their weights need the most regularization. */
const L2_PENALTIES: Record<keyof MetadataModel, number> = { title: 10, authors: 3, published: 2 };

export function trainMetadataModel(pages: readonly LabelledPage[]): MetadataModel {
  return fitMetadataModel(pages.map((page) => createMetadataExample(page)));
}

export function fitMetadataModel(examples: readonly MetadataExample[]): MetadataModel {
  const fitField = (field: keyof MetadataModel) =>
    fitRanker(
      examples.flatMap(({ rankings }) => rankings[field]),
      L2_PENALTIES[field],
    );
  return { title: fitField('title'), authors: fitField('authors'), published: fitField('published') };
}

/** Lists a page's candidates and marks the correct ones. Pass `parsed` if the layout is already built. */
export function createMetadataExample(
  label: LabelledPage,
  parsed = parseLabelledPage(label),
): MetadataExample {
  const { fold } = label;
  const weight = SET_WEIGHTS[label.set];
  if (!label.title || !weight) return { fold, rankings: { title: [], authors: [], published: [] } };
  const page = new MetadataPage(parsed.markup, parsed.layout, label.url);
  const titles = listRankedTitles(page);
  const title = titles.find(({ key }) => key === toComparisonKey(label.title ?? ''));
  const lines = new MetadataLines(
    page,
    findMainHeading(title?.value, titles, page),
    readLanguage(page, undefined)?.value,
  );
  return {
    fold,
    rankings: {
      title: [
        { candidates: titles.map((candidate) => toRankingCandidate(candidate, candidate === title)), weight },
      ],
      authors: createAuthorRankings(lines, label.authors ?? [], weight),
      published: createDateRankings(lines, label.published ?? '', weight),
    },
  };
}

function createAuthorRankings(
  lines: MetadataLines,
  labelled: readonly string[],
  weight: number,
): RankingExample[] {
  const labelKeys = [labelled, labelled.flatMap(cleanAuthors)].map(toWordSetKey);
  const matchesLabel = ({ value }: FieldCandidate<string[]>) => labelKeys.includes(toWordSetKey(value));
  const declared = readDeclaredAuthors(lines.page);
  const isDeclared = [...declared.values()].some(matchesLabel);
  const rankings = declared.definitive
    ? []
    : [createOptionalRanking(collectAuthorCandidates(lines, declared), matchesLabel, weight)];
  if (isDeclared)
    rankings.push(
      ...createVisibleRankings(
        collectAuthorCandidates(lines, new AuthorLists(lines.page.site)),
        matchesLabel,
        weight,
      ),
    );
  return rankings;
}

function createDateRankings(lines: MetadataLines, labelled: string, weight: number): RankingExample[] {
  const day = parseDate(labelled)?.slice(0, ISO_DATE_LENGTH);
  const matchesLabel = ({ key }: FieldCandidate<string>) => key === day;
  const { declared, candidates, modified } = readDates(lines);
  // Many labels are the modification date, which gives no information about the other candidates.
  const isModification =
    day !== undefined && modified?.value.startsWith(day) && !candidates.some(matchesLabel);
  const isUsable = declared ? candidates.some(matchesLabel) : !isModification;
  const rankings = isUsable ? [createOptionalRanking(candidates, matchesLabel, weight)] : [];
  if (declared)
    rankings.push(...createVisibleRankings(readDates(lines, []).candidates, matchesLabel, weight));
  return rankings;
}

function parseLabelledPage(page: LabelledPage): { markup: PageMarkup; layout: PageLayout } {
  const document = parseHtml(page.readHtml());
  return { markup: readMarkup(document), layout: buildLayout(document.body) };
}

/**
 * For an optional field. If no candidate matches the label, one that the markup clearly declares counts as
 * correct.
 */
function createOptionalRanking<Value>(
  candidates: readonly FieldCandidate<Value>[],
  matchesLabel: (candidate: FieldCandidate<Value>) => boolean,
  weight: number,
): RankingExample {
  const isFound = candidates.some(matchesLabel);
  const isCorrect = isFound
    ? matchesLabel
    : (candidate: FieldCandidate<Value>) =>
        candidate.hasFeature('of the main entity') || candidate.hasFeature('declared personal names');
  return {
    candidates: candidates.map((candidate) => toRankingCandidate(candidate, isCorrect(candidate))),
    isNoneCorrect: !isFound,
    weight: isFound ? weight : weight * UNLABELLED_WEIGHT,
  };
}

/**
 * Most pages declare the value in markup, so each is also used as an example with only its visible
 * candidates.
 */
function createVisibleRankings<Value>(
  candidates: readonly FieldCandidate<Value>[],
  matchesLabel: (candidate: FieldCandidate<Value>) => boolean,
  weight: number,
): RankingExample[] {
  return candidates.some(matchesLabel) ? [createOptionalRanking(candidates, matchesLabel, weight)] : [];
}

function toRankingCandidate(
  { features }: FieldCandidate<unknown>,
  isCorrect: boolean,
): RankingExample['candidates'][number] {
  return { features: [...features], isCorrect };
}

function toWordSetKey(names: readonly string[]): string {
  return splitIntoWords(names.join(' ')).sort().join(' ');
}
