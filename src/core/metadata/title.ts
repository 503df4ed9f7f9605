import { getWeightedLength } from '../content/characters.js';
import type { LayoutBlock } from '../content/layout.js';
import {
  listTitleVariants,
  MAX_TITLE_LENGTH,
  readDeclaredTitles,
  STRONG_SEPARATOR,
} from './declared-titles.js';
import { findDefinitiveTitle } from './definitive-title.js';
import { getHeadingTag, getHeadingText, MAX_TITLE_DISTANCE } from './headings.js';
import type { MetadataPage } from './page.js';
import type { FeatureWeights } from './ranker.js';
import { CandidateMap, createBucketizer, type FieldCandidate, selectBestCandidate } from './ranker.js';
import { splitIntoWords, toComparisonKey } from './text.js';
import type { TitleValue } from './title-filters.js';
import {
  isTruncated,
  withoutBanner,
  withoutFragments,
  withoutSectionHeadings,
  withoutTruncated,
} from './title-filters.js';

/** Returns every candidate title: declared titles, their variants split at separators, and headings. */
export function collectTitleCandidates(page: MetadataPage): FieldCandidate<TitleValue>[] {
  const definitive = findDefinitiveTitle(page);
  return definitive ? [definitive] : listRankedTitles(page);
}

/** Returns the candidates with their features. Training also uses it for pages that need no ranking. */
export function listRankedTitles(page: MetadataPage): FieldCandidate<TitleValue>[] {
  const declared = readDeclaredTitles(page.markup);
  const candidates = new CandidateMap<TitleValue>();
  const reliable = new Set<FieldCandidate<TitleValue>>();
  for (const [text, sources] of declared) {
    for (const variant of listTitleVariants(text, page.site)) {
      const candidate = candidates.getOrCreate(
        variant.key,
        { text: variant.text, blocks: [], sourceCount: 0 },
        sources[0],
      );
      // The site name is part of the title of its home page.
      if (variant.isReliable || (page.kind === 'home page' && variant.text === text)) reliable.add(candidate);
      for (const feature of variant.features) candidate.addFeature(feature);
      for (const source of sources)
        candidate.addFeature(variant.text === text ? source : `part of ${source}`);
      candidate.value.sourceCount += sources.length;
    }
  }
  addVisibleTitles(candidates, page);
  const confirmed = [...candidates.values()].filter(
    (candidate) => reliable.has(candidate) || candidate.value.blocks.length > 0,
  );
  const eligible = withoutSectionHeadings(
    withoutFragments(withoutBanner(withoutTruncated(confirmed), page), page),
    page,
  );
  if (eligible.length === 0) return [...candidates.values()].slice(0, 1);
  if (eligible.length > 1) addTitleFeatures(eligible, page, [...declared.keys()]);
  return eligible;
}

const MAX_FIRST_LEVEL_HEADINGS = 5;
const MAX_OTHER_HEADINGS = 2;
/** Maximum distance, in blocks, from a candidate heading below level 1 to the paragraph text after it. */
const MAX_HEADING_DISTANCE = 6;

/** Adds the leading headings to `candidates`, and finds the blocks that display a declared title. */
function addVisibleTitles(candidates: CandidateMap<TitleValue>, page: MetadataPage): void {
  // Comparing lengths first avoids building the text of every block.
  const lengths = [...candidates.values()].map(({ value }) => getWeightedLength(value.text));
  const firstLevel = new Set<FieldCandidate<TitleValue>>();
  let otherHeadingCount = 0;
  let headingCount = 0;
  for (const block of page.layout.blocks) {
    const { index, length } = block;
    const isHeading = block === page.headings[headingCount];
    if (isHeading) headingCount++;
    if (length > MAX_TITLE_LENGTH || !(isHeading || lengths.includes(length))) continue;
    const headingTag = isHeading ? getHeadingTag(block) : undefined;
    const isFirstLevel =
      headingTag === 'h1' && !block.box.hiddenBy && firstLevel.size < MAX_FIRST_LEVEL_HEADINGS;
    const isLeading =
      headingTag !== undefined &&
      headingTag !== 'h1' &&
      otherHeadingCount < MAX_OTHER_HEADINGS &&
      page.sumParagraphLength(index, index + MAX_HEADING_DISTANCE) > 0;
    const isNew = isFirstLevel || isLeading;
    if (isHeading && !isNew && !lengths.some((titleLength) => Math.abs(titleLength - length) <= 2)) continue;
    const text = getHeadingText(block);
    const key = toComparisonKey(text);
    if (!key || !(isNew || candidates.has(key))) continue;
    const candidate = candidates.getOrCreate(key, { text, blocks: [], sourceCount: 0 }, `<${headingTag}>`);
    candidate.value.blocks.push(block);
    if (isFirstLevel) firstLevel.add(candidate);
    if (isLeading) candidate.addFeature('first heading before a paragraph', otherHeadingCount++ === 0);
    // A heading often contains a category label or a badge besides the title, in a separate element.
    for (const part of isFirstLevel && block.inlines.length > 0 ? block.textNodes : []) {
      const partCandidate = candidates.get(toComparisonKey(part.text));
      if (!partCandidate || partCandidate === candidate) continue;
      partCandidate.value.blocks.push(block);
      partCandidate.addFeature('text node of the h1');
    }
  }
  const [first] = firstLevel;
  first?.addFeature(firstLevel.size === 1 ? 'only h1' : 'first h1');
}

const toWordCountFeature = createBucketizer('word count', [1, 2, 3, 5, 8, 14, 22]);
const toSourceCountFeature = createBucketizer('source count', [0, 1, 2, 3]);
const toDeclaredOverlapFeature = createBucketizer('word overlap with declared titles', [0, 0.3, 0.6, 0.9]);
const toDeclaredCoverageFeature = createBucketizer('coverage of the declared title', [0, 0.3, 0.6, 0.9]);
const toSlugCoverageFeature = createBucketizer('coverage of the URL slug', [0, 0.3, 0.6, 0.9]);
const toTextAfterFeature = createBucketizer('paragraph length in the next blocks', [0, 200, 600]);
const toTextBeforeFeature = createBucketizer('ratio of paragraph text before', [0, 0.1, 0.3, 0.7]);
/** Features whose weight depends on the kind of page. */
const KIND_DEPENDENT_FEATURES = ['schema.org headline', 'schema.org name', 'og:title', '<title>', 'only h1'];
/** Used to estimate the word count in writing systems without spaces. */
const MAX_WORD_LENGTH = 12;

function addTitleFeatures(
  candidates: readonly FieldCandidate<TitleValue>[],
  page: MetadataPage,
  declared: readonly string[],
): void {
  const declaredWords = splitIntoWords(declared.join(' '));
  const mainWords = splitIntoWords(declared[0] ?? '');
  const slug = splitIntoWords(
    page.url?.pathname.split('/').findLast((part) => /[a-z]-[a-z]/i.test(part)) ?? '',
  );
  const onlyH1 = candidates.find((candidate) => candidate.hasFeature('only h1'));
  for (const candidate of candidates) {
    const { key, value } = candidate;
    const words = splitIntoWords(value.text);
    candidate.addFeature(toWordCountFeature(Math.max(words.length, key.length / MAX_WORD_LENGTH)));
    candidate.addFeature(toSourceCountFeature(value.sourceCount));
    candidate.addFeature('equals the site name', page.site.isSiteName(key));
    candidate.addFeature('resembles the site name', page.site.resemblesSiteName(key));
    candidate.addFeature('contains a strong separator', STRONG_SEPARATOR.test(value.text));
    candidate.addFeature('contains a dash', / [-–—] /.test(value.text));
    candidate.addFeature('truncated', isTruncated(value.text));
    for (const feature of KIND_DEPENDENT_FEATURES)
      if (candidate.hasFeature(feature)) candidate.addFeature(`${feature} of ${page.kind}`);
    if (slug.length > 0) candidate.addFeature(toSlugCoverageFeature(computeOverlapRatio(slug, words)));
    if (onlyH1 && onlyH1 !== candidate && key.includes(onlyH1.key)) {
      candidate.addFeature(key.startsWith(onlyH1.key) ? 'h1 with a suffix' : 'h1 with a prefix');
    }
    const heading = selectBestHeading(value.blocks, page);
    if (heading) addHeadingFeatures(candidate, heading, page);
    candidate.addFeature('ends with a full stop', /[a-z]\.$/.test(value.text));
    if (onlyH1 && onlyH1 !== candidate) candidate.addFeature('substring of the h1', onlyH1.key.includes(key));
    if (value.sourceCount > 0) continue;
    candidate.addFeature(toDeclaredOverlapFeature(computeOverlapRatio(words, declaredWords)));
    candidate.addFeature(toDeclaredCoverageFeature(computeOverlapRatio(mainWords, words)));
  }
}

function addHeadingFeatures(
  candidate: FieldCandidate<TitleValue>,
  heading: LayoutBlock,
  page: MetadataPage,
): void {
  const headingTag = getHeadingTag(heading) ?? 'text';
  candidate.addFeature(`visible as ${headingTag}`);
  candidate.addFeature(
    candidate.value.sourceCount > 0
      ? `declared and visible as ${headingTag}`
      : `visible only as ${headingTag}`,
  );
  candidate.addFeature('is a link', heading.link !== null);
  candidate.addFeature(
    'links to the home page',
    /^(https?:\/\/[^/]+)?\/?$/.test(heading.link?.attribute('href') ?? '#'),
  );
  candidate.addFeature(
    toTextAfterFeature(page.sumParagraphLength(heading.index + 1, heading.index + MAX_TITLE_DISTANCE)),
  );
  candidate.addFeature(
    toTextBeforeFeature(page.sumParagraphLength(0, heading.index) / (page.paragraphLength || 1)),
  );
  page.hints.addFeatures(candidate, heading);
}

function computeOverlapRatio(words: readonly string[], otherWords: readonly string[]): number {
  return words.filter((word) => otherWords.includes(word)).length / (words.length || 1);
}

/**
 * Returns the best candidate, even with a negative score. News sites word a title in several ways, so there
 * the schema.org headline takes precedence.
 */
export function selectBestTitle(
  candidates: readonly FieldCandidate<TitleValue>[],
  page: MetadataPage,
  weights: FeatureWeights,
): FieldCandidate<TitleValue> | undefined {
  const isHeadline = (candidate: FieldCandidate<TitleValue>) =>
    candidate.hasFeature('schema.org headline') || candidate.hasFeature('part of schema.org headline');
  const isCompleteHeadline = (candidate: FieldCandidate<TitleValue>) =>
    candidate.hasFeature('schema.org headline') &&
    !candidate.hasFeature('truncated') &&
    !candidate.hasFeature('resembles the site name');
  // "Site: what it offers" names a home page better than its heading, which is a slogan unless it is declared.
  const homeTitle =
    page.kind === 'home page' &&
    !candidates.some(({ value }) => value.sourceCount > 0 && value.blocks.some(getHeadingTag)) &&
    candidates.find(
      (candidate) => candidate.hasFeature('<title>') && candidate.hasFeature('starts with the site name'),
    );
  if (homeTitle) return homeTitle;
  const headline =
    page.kind === 'news story' || page.kind === 'thread' ? candidates.find(isCompleteHeadline) : undefined;
  const eligible = headline
    ? candidates.filter((candidate) => isHeadline(candidate) || candidate.key.startsWith(headline.key))
    : candidates;
  return selectBestCandidate(eligible, weights, -Infinity);
}

/** Returns the main heading: the block that displays `title`, or else the best heading among `candidates`. */
export function findMainHeading(
  title: TitleValue | undefined,
  candidates: readonly FieldCandidate<TitleValue>[],
  page: MetadataPage,
): LayoutBlock | undefined {
  const titleBlock = selectBestHeading(title?.blocks ?? [], page);
  if (titleBlock && getHeadingTag(titleBlock)) return titleBlock;
  const eligible = candidates.filter(
    (other) => !other.hasFeature('resembles the site name') && !other.hasFeature('links to the home page'),
  );
  const heading = selectBestHeading(
    eligible.flatMap(({ value }) => value.blocks),
    page,
  );
  return heading && (!titleBlock || getHeadingTag(heading) === 'h1') ? heading : titleBlock;
}

/** Returns the blocks that display `title`. An `<h1>` with a word that `text` lacks stays in the content. */
export function findTitleBlocks(
  text: string,
  title: TitleValue | undefined,
  mainHeading: LayoutBlock | undefined,
): LayoutBlock[] {
  const blocks = title?.blocks ?? [];
  if (!mainHeading || blocks.includes(mainHeading) || getHeadingTag(mainHeading) !== 'h1') return blocks;
  const isRedundant = computeOverlapRatio(splitIntoWords(mainHeading.text), splitIntoWords(text)) === 1;
  return isRedundant ? [...blocks, mainHeading].sort((a, b) => a.index - b.index) : blocks;
}

/** Returns the block most likely to be the main heading, rather than a breadcrumb or a sticky bar. */
function selectBestHeading(blocks: readonly LayoutBlock[], page: MetadataPage): LayoutBlock | undefined {
  if (blocks.length < 2) return blocks[0];
  const scoreHeading = (block: LayoutBlock) =>
    (block.box.hiddenBy ? -8 : 0) -
    Number(getHeadingTag(block)?.[1] ?? 7) +
    (page.sumParagraphLength(block.index, block.index + MAX_TITLE_DISTANCE) > 0 ? 1.5 : 0) -
    (block.link ? 0.5 : 0);
  return blocks.reduce((heading, block) => (scoreHeading(block) > scoreHeading(heading) ? block : heading));
}
