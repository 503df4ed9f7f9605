import { extractWithModels } from '../../src/core/extract/extract.js';
import { Extraction } from '../../src/core/extract/extraction.js';
import type { ExtractionModels } from '../../src/core/extract/models.js';
import type { Page } from '../../src/core/extract/page.js';
import { parseHtml } from '../../src/core/html/parse.js';
import { splitIntoWords, toComparisonKey } from '../../src/core/metadata/text.js';
import { compileCss } from '../../src/core/query/css.js';
import type { Item } from '../../src/core/structured/types.js';
import type { LabelledPage } from '../../training/corpus.js';
import { computeF1, countOverlap, mean } from '../metrics.js';
import { findTyped, getDeclaredPrices, getStrings, removeDeclaredData, showsAmount } from './declared.js';
import itemLabels from './item-labels.json' with { type: 'json' };

/** One page or post, scored from 0 to 1. */
interface Observation {
  readonly metric: string;
  readonly score: number;
  /** Shown by `--mistakes` if the observation is one. */
  readonly mistake?: string | false;
}

/** A page, extracted on demand with and without its declared data. */
interface Sample {
  readonly page: LabelledPage;
  readonly result: Page;
  readonly findFeedItems: () => readonly Item[];
  readonly extractUndeclared: () => Page;
  readonly getVisibleText: () => string;
}

function observePageType({ page, result: { pageType } }: Sample): Observation[] {
  if (page.set !== 'wcxb') return [];
  const score = Number(pageType === page.type);
  return [
    { metric: 'pageType', score },
    { metric: `pageType of ${page.type} pages`, score },
  ];
}

function observePrice({ page, result, extractUndeclared, getVisibleText }: Sample): Observation[] {
  const declared = page.type === 'product' ? getDeclaredPrices(result.structured?.schemaOrg ?? []) : [];
  const text = declared.length > 0 ? getVisibleText() : '';
  const expected = [...new Set(declared)].filter((amount) => showsAmount(text, amount));
  if (expected.length === 0) return [];
  const price = extractUndeclared().structured?.product?.price ?? null;
  const isRight = price !== null && expected.includes(price);
  const isInContent = expected.some((amount) => showsAmount(result.content, amount));
  return [
    { metric: 'price right', score: Number(isRight), mistake: !isRight && `${price}, expected ${expected}` },
    { metric: 'price wrong', score: Number(price !== null && !isRight) },
    { metric: 'price in content', score: Number(isInContent), mistake: !isInContent && `${expected}` },
  ];
}

/** A declared post counts as visible, and as found, if this fraction of its words is. */
const MIN_WORD_RECALL = 0.8;

function observePosts({ page, result, extractUndeclared, getVisibleText }: Sample): Observation[] {
  const isForum = page.type === 'forum';
  const entities = findTyped(
    result.structured?.schemaOrg,
    /^(?:Comment|Answer|Question|(?:DiscussionForum|SocialMedia)Posting)$/,
  );
  if (!isForum && (page.set === 'wcxb' || entities.length === 0)) return [];
  const hasPosts = result.structured?.posts !== undefined;
  const posts = (extractUndeclared().structured?.posts ?? []).map((post) => ({
    ...post,
    words: splitIntoWords(post.content),
  }));
  const visibleText = toComparisonKey(getVisibleText());
  const seenTexts = new Set<string>();
  const authors = entities.flatMap((entity) => {
    const [[text], [expected]] = [
      getStrings(entity, 'text', 'articleBody'),
      getStrings(entity, 'author.name', 'author'),
    ];
    const key = toComparisonKey(text ?? '').slice(0, 60);
    if (!key || !expected || seenTexts.has(key) || !visibleText.includes(key)) return [];
    seenTexts.add(key);
    const words = splitIntoWords(text);
    const [match] = posts
      .map((post) => ({ post, counts: countOverlap(post.words, words) }))
      .filter(({ counts }) => counts.matched >= MIN_WORD_RECALL * counts.expected)
      .sort((a, b) => computeF1(b.counts) - computeF1(a.counts));
    const author = match?.post.author;
    const isRight = toComparisonKey(author ?? '') === toComparisonKey(expected);
    return {
      metric: 'post author',
      score: Number(isRight),
      mistake: !isRight && `${author}, expected ${expected}`,
    };
  });
  if (!isForum) return authors;
  return [
    { metric: 'forum pages with posts', score: Number(hasPosts), mistake: !hasPosts && result.pageType },
    ...authors,
  ];
}

function observeItems({ page, result, findFeedItems, extractUndeclared }: Sample): Observation[] {
  if (page.type === 'article')
    return [{ metric: 'article pages with a feed', score: Number(findFeedItems().length > 0) }];
  if (page.type !== 'listing' && page.type !== 'collection') return [];
  // Links to one item differ in tracking and variant parameters, unless only a parameter identifies it.
  const toKeys = (hrefs: readonly (string | null | undefined)[], hasQuery: boolean) => [
    ...new Set(
      hrefs
        .flatMap((href) => (href && URL.parse(href, page.url)) || [])
        .map((url) => url.pathname.replace(/\/$/, '') + (hasQuery ? url.search : '')),
    ),
  ];
  const observe = (
    metric: string,
    expectedHrefs: readonly (string | undefined)[],
    items: readonly Item[] = [],
  ): Observation => {
    const hasQuery = toKeys(expectedHrefs, false).length * 4 < toKeys(expectedHrefs, true).length;
    const counts = countOverlap(
      toKeys(
        items.map(({ url }) => url),
        hasQuery,
      ),
      toKeys(expectedHrefs, hasQuery),
    );
    return { metric, score: computeF1(counts), mistake: computeF1(counts) < 0.85 && JSON.stringify(counts) };
  };
  const feedItems = findFeedItems();
  const observations: Observation[] = [
    { metric: `${page.type} pages with a feed`, score: Number(feedItems.length > 0) },
  ];
  const document = parseHtml(page.readHtml());
  const selectHrefs = (selector: string) =>
    compileCss(selector)
      .all(document)
      .map((link) => link.attribute('href'));
  const selector = (itemLabels as Record<string, string>)[page.id];
  if (selector)
    observations.push(
      observe('items F1, labels', selectHrefs(selector), result.structured?.items),
      observe('feed items F1, labels', selectHrefs(selector), feedItems),
    );
  const lists = findTyped(result.structured?.schemaOrg, /^ItemList$/);
  const linked = new Set(toKeys(selectHrefs('a[href]'), false));
  const declared = getStrings(
    lists,
    ...['url', 'item', 'item.url'].map((path) => `itemListElement.${path}`),
  ).filter((url) => linked.has(toKeys([url], false)[0]));
  if (declared.length >= 3)
    observations.push(observe('items F1, ItemList', declared, extractUndeclared().structured?.items));
  return observations;
}

function observeRecipe({ result, extractUndeclared }: Sample): Observation[] {
  const expected = getStrings(findTyped(result.structured?.schemaOrg, /^Recipe$/)[0], 'recipeIngredient');
  if (expected.length === 0) return [];
  const ingredients = extractUndeclared().structured?.recipe?.ingredients ?? [];
  const score = computeF1(
    countOverlap(ingredients.flatMap(splitIntoWords), expected.flatMap(splitIntoWords)),
  );
  return [{ metric: 'recipe ingredients, word F1', score, mistake: score < 0.8 && score.toFixed(2) }];
}

function observePage(page: LabelledPage, models: ExtractionModels): Observation[] {
  const [html, options] = [
    page.readHtml(),
    { url: page.url || undefined, structured: true, format: 'text' } as const,
  ];
  const sample: Sample = {
    page,
    result: extractWithModels({ models }, html, options),
    findFeedItems: () => new Extraction(html, options, { models }).createPageStructure().findListingItems(),
    extractUndeclared: () => extractWithModels({ models }, html, { ...options, edit: removeDeclaredData }),
    getVisibleText: () =>
      new Extraction(html, options).layout.blocks
        .flatMap(({ box, text }) => (box.hiddenBy ? [] : text))
        .join('\n'),
  };
  return [observePageType, observePrice, observePosts, observeItems, observeRecipe].flatMap((observe) =>
    observe(sample),
  );
}

/** Scores each web page with the models of `folds` that were trained without its site. */
export function printStructuredAccuracy(
  pages: readonly LabelledPage[],
  folds: readonly ExtractionModels[],
  listsMistakes = false,
): void {
  const observations = pages
    .filter(({ set }) => set !== 'manuals')
    .flatMap((page) =>
      observePage(page, folds[page.fold]).map((observation) => ({
        ...observation,
        page,
      })),
    );
  const summarize = (rows: typeof observations) =>
    rows.length > 0 ? `${mean(rows.map(({ score }) => score)).toFixed(3)} of ${rows.length}` : '';
  const table = [...Map.groupBy(observations, ({ metric }) => metric)]
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(([metric, rows]) => [
      metric,
      {
        wcxb: summarize(rows.filter(({ page }) => page.set === 'wcxb')),
        'other sets': summarize(rows.filter(({ page }) => page.set !== 'wcxb')),
      },
    ]);
  console.table(Object.fromEntries(table));
  for (const { page, metric, mistake } of listsMistakes ? observations : [])
    if (mistake && page.set === 'wcxb')
      console.log(`${metric}: ${page.id} ${page.url.slice(0, 70)} ${mistake}`);
}
