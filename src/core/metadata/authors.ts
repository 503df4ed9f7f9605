import type { AuthorLists } from './declared-authors.js';
import { readDeclaredAuthors } from './declared-authors.js';
import { hasRoleWord } from './job-titles.js';
import type { MetadataLines } from './lines.js';
import { isUnderTitle } from './lines.js';
import { cleanAuthors, computeCommonWordRatio, isLikelyPerson, isPersonalName } from './names.js';
import type { FeatureWeights, FieldCandidate, SourcedValue } from './ranker.js';
import { createBucketizer, selectBestCandidate } from './ranker.js';
import { BylineReader } from './visible-authors.js';
import { createNameFilter } from './words.js';

/** The training data has too few lists of this length for the ranker to score them. */
const MIN_LONG_LIST_NAMES = 5;

const MAX_COAUTHOR_BLOCKS = 8;
/** The length of a separator and a short name. */
const MIN_COAUTHOR_LENGTH = 7;

/** Matches the text after a name if it may continue with another: a separator, a conjunction or a job title. */
const NAME_SEPARATOR = /^(?! ?(?:[|•·–—\d]|- |on |am |$))/;

const toCommonWordFeature = createBucketizer('common word ratio', [0, 0.5, 0.9]);
const toNameCountFeature = createBucketizer('name count', [1, 2, 4]);
const toWordCountFeature = createBucketizer('word count of the first name', [1, 2, 3, 4]);

/** A search for the authors that has read the markup and the blocks around the title. */
export interface AuthorSearch {
  /** If false, the authors can only be named far from the title. */
  readonly hasCandidates: boolean;
  /** Searches the rest of the page if that is necessary, and returns the authors. Call it once. */
  finish(): SourcedValue<string[]> | undefined;
}

export function startAuthorSearch(lines: MetadataLines, weights: FeatureWeights): AuthorSearch {
  const lists = readDeclaredAuthors(lines.page);
  const definitive = lists.definitive ?? findConfirmedAuthors(lines, lists);
  if (definitive)
    return { hasCandidates: true, finish: () => findCoauthors(lines, definitive.value) ?? definitive };
  const reader = readHeaderAuthors(lines, lists);
  return {
    hasCandidates: lists.size > 0,
    finish() {
      reader?.readRemainingBlocks();
      const candidates = addAuthorFeatures(lines, lists);
      return selectBestCandidate(candidates, weights) ?? candidates.find(isUnambiguousByline);
    },
  };
}

/** Returns every candidate author list, from `lists` and from visible bylines, with its features. */
export function collectAuthorCandidates(
  lines: MetadataLines,
  lists: AuthorLists,
): FieldCandidate<string[]>[] {
  readHeaderAuthors(lines, lists)?.readRemainingBlocks();
  return addAuthorFeatures(lines, lists);
}

/** Adds the names around the title to `lists`. Returns the reader if the rest of the page must be searched too. */
function readHeaderAuthors(lines: MetadataLines, lists: AuthorLists): BylineReader | undefined {
  // Names on a product page belong to the manufacturer and to reviewers.
  if (lines.page.kind === 'product') return undefined;
  const reader = new BylineReader(lists, lines);
  return reader.readHeader() ? reader : undefined;
}

function addAuthorFeatures({ page }: MetadataLines, lists: AuthorLists): FieldCandidate<string[]>[] {
  const candidates = withoutPartialLists([...lists.values()]);
  if (candidates.length === 0) return candidates;
  const hasDeclaredAuthors = candidates.some((candidate) => candidate.hasFeature('declared'));
  const pageFeatures = page.listFeatures();
  const subject =
    `${page.markup.title} ${page.markup.getMeta('description', 'og:description')}`.toLowerCase();
  for (const candidate of candidates) {
    const { key, value: names } = candidate;
    const words = names[0].toLowerCase().split(' ');
    const origin = candidate.hasFeature('declared') ? 'declared' : 'visible only';
    for (const feature of pageFeatures) candidate.addFeature(feature);
    candidate.addFeature(toNameCountFeature(names.length));
    candidate.addFeature(toWordCountFeature(words.length));
    candidate.addFeature(`${origin} ${toCommonWordFeature(computeCommonWordRatio(names.join(' ')))}`);
    if (names.every(isPersonalName)) candidate.addFeature(`${origin} personal names`);
    else if (/^[a-z]/.test(names[0])) candidate.addFeature(`${origin} in lower case`);
    if (page.site.resemblesSiteName(key)) candidate.addFeature(`${origin} site name`);
    else
      candidate.addFeature(
        'word overlap with title or description',
        words.some((word) => word.length > 3 && subject.includes(word)),
      );
    candidate.addFeature('user name in a thread', page.kind === 'thread' && words.length === 1);
    candidate.addFeature('has digits', /\d/.test(key));
    candidate.addFeature('has a colon', names[0].includes(':'));
    candidate.addFeature('team name', /team|staff|redaktion|editor|redac/.test(key));
    candidate.addFeature('declared and visible', origin === 'declared' && candidate.hasFeature('visible'));
    candidate.addFeature('other candidates are declared', origin !== 'declared' && hasDeclaredAuthors);
    candidate.addFeature('only candidate', candidates.length === 1);
    for (const other of candidates) if (other !== candidate) addOverlapFeatures(candidate, other);
  }
  return candidates;
}

/**
 * Whether `candidate` is a labelled byline directly under the title, which is accepted regardless of its
 * score.
 */
function isUnambiguousByline(candidate: FieldCandidate<string[]>): boolean {
  const isLabelledAuthor = hasAuthorLabel(candidate) || candidate.hasFeature('marked line');
  const isLongList = candidate.value.length >= MIN_LONG_LIST_NAMES;
  return (isLabelledAuthor || isLongList) && isUnderTitle(candidate) && candidate.value.every(isLikelyPerson);
}

/** Removes the candidates that are only some of the names in a long list, such as its first link. */
function withoutPartialLists(candidates: FieldCandidate<string[]>[]): FieldCandidate<string[]>[] {
  const longest = candidates.reduce<string[]>(
    (names, { value }) => (value.length > names.length ? value : names),
    [],
  );
  if (longest.length < MIN_LONG_LIST_NAMES || !longest.every(isPersonalName)) return candidates;
  const members = new Set(longest);
  return candidates.filter(
    (candidate) =>
      candidate.value === longest ||
      candidate.hasFeature('declared') ||
      candidate.hasFeature('after "By"') ||
      !candidate.value.every((name) => members.has(name)),
  );
}

function hasAuthorLabel(candidate: FieldCandidate<string[]>): boolean {
  return candidate.hasFeature('after "By"') || candidate.hasFeature('under "By"');
}

/** Returns the declared list of persons that the header displays, if there is exactly one. It needs no ranking. */
function findConfirmedAuthors(
  lines: MetadataLines,
  lists: AuthorLists,
): FieldCandidate<string[]> | undefined {
  const { page } = lines;
  const isDisplayed = ({ key, value: [name], features }: FieldCandidate<string[]>) => {
    if (features.has('of another entity') || !isPersonalName(name) || page.site.resemblesSiteName(key))
      return false;
    const filter = createNameFilter([name]);
    return lines.headerBlocks
      .slice(0, MAX_COAUTHOR_BLOCKS)
      .some((block) => filter.mayMatch(block, page.layout) && block.text.includes(name));
  };
  const displayed = page.kind === 'thread' ? [] : [...lists.values()].filter(isDisplayed);
  return displayed.length === 1 ? displayed[0] : undefined;
}

/** Many systems declare only the first author. Returns the names of a visible byline that adds the others. */
function findCoauthors(
  lines: MetadataLines,
  declared: readonly string[],
): SourcedValue<string[]> | undefined {
  if (declared.length > 1) return undefined;
  const [name] = declared;
  const filter = createNameFilter(declared);
  for (const block of lines.headerBlocks.slice(0, MAX_COAUTHOR_BLOCKS)) {
    if (block.length < name.length + MIN_COAUTHOR_LENGTH || !filter.mayMatch(block, lines.page.layout))
      continue;
    if (
      !block.text.includes(name) ||
      !NAME_SEPARATOR.test(block.text.slice(block.text.indexOf(name) + name.length))
    )
      continue;
    const names = cleanAuthors(lines.getText(block));
    if (
      names.length > 1 &&
      names[0].endsWith(name) &&
      names.every((other) => isLikelyPerson(other) && !hasRoleWord(other))
    )
      return { value: names, source: 'byline that extends the declared author' };
  }
  return undefined;
}

function addOverlapFeatures(candidate: FieldCandidate<string[]>, other: FieldCandidate<string[]>): void {
  const differsInCount = other.value.length !== candidate.value.length;
  if (other.key.includes(candidate.key))
    candidate.addFeature(differsInCount ? 'part of a longer list' : 'part of a longer name');
  else if (candidate.key.includes(other.key))
    candidate.addFeature(differsInCount ? 'extends a list' : 'extends a name');
}
