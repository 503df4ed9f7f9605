import { UnhuskError } from '../../src/core/errors.js';
import { extractWithModels } from '../../src/core/extract/extract.js';
import type { ExtractionOverrides } from '../../src/core/extract/extraction.js';
import type { ExtractionModels } from '../../src/core/extract/models.js';
import type { Corrections } from '../../src/core/learn/index.js';
import { learnWithModels } from '../../src/core/learn/learn.js';
import { Sample } from '../../src/core/learn/sample.js';
import { Template } from '../../src/core/learn/template.js';
import { resolvePatterns } from '../../src/core/patterns/patterns.js';
import type { LabelledPage } from '../../training/corpus.js';
import { createSeededRandom, toShuffled } from '../../training/random.js';
import { computeF1, computeIncompleteRatio, countMatches, FIELD_NORMALIZERS, mean } from '../metrics.js';

const SAMPLE_PAGE_COUNT = 5;
/** Each seed chooses other pages to learn from. */
const SEEDS = [1, 2, 3];

const formatRatio = (ratio: number) => Number(ratio.toFixed(3));

function groupByHost(pages: readonly LabelledPage[]): [string, LabelledPage[]][] {
  // The host of an archived page is the archive.
  const located = pages.filter(({ url }) => URL.canParse(url) && !url.includes('//web.archive.org/'));
  const distinct = new Map(located.map((page) => [page.url, page])).values();
  return [...Map.groupBy(distinct, ({ url }) => new URL(url).hostname)];
}

const shuffle = (pages: readonly LabelledPage[], seed: number) => toShuffled(pages, createSeededRandom(seed));

/** Returns `undefined` if the pages share no template, or an example is not on them. */
function tryLearning(
  overrides: ExtractionOverrides,
  pages: readonly LabelledPage[],
  corrections?: Corrections,
) {
  try {
    const sources = pages.map(({ url, readHtml }) => ({ url, html: readHtml() }));
    return learnWithModels(overrides, sources, corrections).pattern;
  } catch (error) {
    if (error instanceof UnhuskError) return undefined;
    throw error;
  }
}

function extractPage(overrides: ExtractionOverrides, { url, readHtml }: LabelledPage, pattern = '') {
  const patterns = resolvePatterns().withText(pattern);
  return extractWithModels(overrides, readHtml(), { url, format: 'text', patterns });
}

/** Prints the accuracy on each manual's other pages, with and without the pattern. */
export function printBodyAccuracy(
  pages: readonly LabelledPage[],
  getOverrides: (page: LabelledPage) => ExtractionOverrides,
  listsMistakes = false,
): void {
  const results = groupByHost(pages.filter(({ set }) => set === 'manuals')).flatMap(([host, sitePages]) => {
    const overrides = getOverrides(sitePages[0]);
    const score = (page: LabelledPage, pattern?: string) =>
      countMatches(page, extractPage(overrides, page, pattern).content);
    const baselines = new Map(sitePages.map((page) => [page, score(page)]));
    return SEEDS.flatMap((seed) => {
      const shuffled = shuffle(sitePages, seed);
      const pattern = tryLearning(overrides, shuffled.slice(0, SAMPLE_PAGE_COUNT));
      if (listsMistakes) console.log(`${host}, seed ${seed}\n${pattern}`);
      return shuffled.slice(SAMPLE_PAGE_COUNT).map((page) => {
        const [model, learned] = [baselines.get(page) ?? score(page), score(page, pattern)];
        if (listsMistakes && computeF1(learned) < 0.95) console.log(page.id, page.url, learned, model);
        return { host, seed, model, learned };
      });
    });
  });
  const summarize = (rows: typeof results) => ({
    'model F1': formatRatio(mean(rows.map(({ model }) => computeF1(model)))),
    'pattern F1': formatRatio(mean(rows.map(({ learned }) => computeF1(learned)))),
    'model incomplete': formatRatio(computeIncompleteRatio(rows.map(({ model }) => model))),
    'pattern incomplete': formatRatio(computeIncompleteRatio(rows.map(({ learned }) => learned))),
  });
  const groups = [
    ...Map.groupBy(results, ({ host }) => host),
    ...Map.groupBy(results, ({ seed }) => `seed ${seed}`),
    ['all', results] as const,
  ];
  console.table(Object.fromEntries(groups.map(([name, rows]) => [name, summarize(rows)])));
}

const isArticle = ({ set, type }: LabelledPage) => set !== 'wcxb' || type === 'article';

/** The pages of one host in the corpus are often of different types, or from before and after a redesign. */
function classifyPair(...pair: LabelledPage[]): string {
  if (pair[0].set === 'manuals') return 'manuals';
  if (!pair.every(isArticle)) return 'not articles';
  try {
    new Template(pair.map(({ url, readHtml }, index) => new Sample({ url, html: readHtml() }, index, {})));
    return 'articles, one template';
  } catch (error) {
    if (error instanceof UnhuskError) return 'articles, two templates';
    throw error;
  }
}

const FIELDS = { title: 'title', author: 'authors', date: 'published' } as const;

/**
 * Infers a rule from the label of one page of each site, and prints how often it yields the label of the site's
 * other pages. `autodetect_on_failure: no` keeps detection from filling in for a rule that fails.
 */
export function printFieldAccuracy(
  pages: readonly LabelledPage[],
  getOverrides: (page: LabelledPage) => ExtractionOverrides,
  listsMistakes = false,
): void {
  const rows = Object.entries(FIELDS).flatMap(([name, field]) => {
    const normalize = FIELD_NORMALIZERS[field];
    const results = groupByHost(pages.filter((page) => normalize(page))).flatMap(([, sitePages]) => {
      const [source, ...others] = shuffle(sitePages, SEEDS[0]);
      if (others.length === 0) return [];
      const overrides = getOverrides(source);
      const example = field === 'published' ? normalize(source) : [source[field]].flat().join(', ');
      const pattern = tryLearning(overrides, [source], { [name]: example });
      return others.map((page) => {
        const read = (text?: string) => normalize(extractPage(overrides, page, text));
        const [expected, actual] = [
          normalize(page),
          pattern && read(`${pattern}\nautodetect_on_failure: no`),
        ];
        const group = classifyPair(source, page);
        if (listsMistakes && actual !== expected)
          console.log(
            name,
            group,
            source.id,
            page.id,
            JSON.stringify([example, pattern?.match(/^(?:title|author|date): .*/gm), actual, expected]),
          );
        const detected = read();
        return {
          group,
          hasRule: pattern !== undefined,
          isRight: actual === expected,
          isDetected: detected === expected,
          isRightInUse: (actual || detected) === expected,
        };
      });
    });
    const groups = Map.groupBy(results, ({ group }) => `${name}, ${group}`);
    return [...groups, [`${name}, all`, results] as const].map(([group, all]) => {
      const withRule = all.filter(({ hasRule }) => hasRule);
      const getRatio = (key: keyof (typeof all)[number]) =>
        formatRatio(mean(withRule.map((row) => Number(row[key]))));
      const summary = {
        'other pages': all.length,
        'with a rule': withRule.length,
        'rule alone': getRatio('isRight'),
        'detection alone': getRatio('isDetected'),
        'rule, then detection': getRatio('isRightInUse'),
      };
      return [group, summary] as const;
    });
  });
  console.table(Object.fromEntries(rows));
}

export function printLearningAccuracy(
  pages: readonly LabelledPage[],
  folds: readonly ExtractionModels[],
  listsMistakes?: boolean,
): void {
  const getFoldOverrides = ({ fold }: LabelledPage) => ({ models: folds[fold] });
  console.log('With cross-validated models');
  printBodyAccuracy(pages, getFoldOverrides, listsMistakes);
  printFieldAccuracy(pages, getFoldOverrides, listsMistakes);
  console.log('With the built-in model, which was trained on these pages');
  printBodyAccuracy(pages, () => ({}));
}
