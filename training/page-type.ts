import { Extraction } from '../src/core/extract/extraction.js';
import type { PageType, PageTypeModelFile } from '../src/core/structured/page-type.js';
import { computeSoftmax, getFeatureValue, PAGE_TYPES } from '../src/core/structured/page-type.js';
import { FEATURE_GROUP_COUNT, visitPageFeatures } from '../src/core/structured/page-type-features.js';
import type { LabelledPage } from './corpus.js';
import { getSiteName } from './corpus.js';
import { createSeededRandom, toShuffled } from './random.js';

export interface PageTypeExample {
  readonly page: LabelledPage;
  readonly type: PageType;
  /** The distinct feature hashes of each group. */
  readonly groups: readonly (readonly number[])[];
}

/** A feature that occurs on fewer sites does not generalize. */
const MIN_SITES = 4;
/** Bounds the size of the model, which the browser build includes. */
const MAX_FEATURES = 2000;
const EPOCH_COUNT = 20;
const LEARNING_RATE = 0.3;
const WEIGHT_DECAY = 1e-4;
const GROUP_DROPOUT = 0.15;
const MAX_INT8 = 127;

/** The sets whose pages all have one type. */
const TYPES_BY_SET: Readonly<Record<string, PageType>> = { news: 'article', manuals: 'documentation' };

/** Returns an example for each of `pages` whose type is known. */
export function createPageTypeExamples(pages: readonly LabelledPage[]): PageTypeExample[] {
  return pages.flatMap((page) => {
    const type = page.set === 'wcxb' ? (page.type as PageType) : TYPES_BY_SET[page.set];
    if (!type) return [];
    const { structure } = new Extraction(page.readHtml(), { url: page.url || undefined, patterns: false })
      .analysis;
    const groups = Array.from({ length: FEATURE_GROUP_COUNT }, () => new Set<number>());
    visitPageFeatures(structure, (group, hash) => groups[group].add(hash));
    return { page, type, groups: groups.map((hashes) => [...hashes]) };
  });
}

/** Fits on all common features, then again on those that had the most effect. */
export function trainPageTypeModel(examples: readonly PageTypeExample[]): PageTypeModelFile {
  const siteCounts = countSites(examples);
  const common = [...siteCounts.keys()].filter((hash) => (siteCounts.get(hash) ?? 0) >= MIN_SITES);
  const draft = fitWeights(examples, common).weights;
  const hashes = common
    .map((hash, index) => ({
      hash,
      effect: Math.hypot(...draft.subarray(index * PAGE_TYPES.length, (index + 1) * PAGE_TYPES.length)),
    }))
    .sort((a, b) => b.effect - a.effect)
    .slice(0, MAX_FEATURES)
    .map(({ hash }) => hash)
    .sort((a, b) => a - b);
  const { weights, biases } = fitWeights(examples, hashes);
  const weightStep = Number(
    (weights.reduce((max, weight) => Math.max(max, Math.abs(weight)), 0) / MAX_INT8).toPrecision(3),
  );
  return {
    weightStep,
    biases: biases.map((bias) => Number(bias.toFixed(3))),
    hashDeltas: hashes.map((hash, index) => hash - (hashes[index - 1] ?? 0)),
    weights: Buffer.from(
      Int8Array.from(weights, (weight) => Math.min(MAX_INT8, Math.round(weight / weightStep))).buffer,
    ).toString('base64'),
  };
}

/** Returns the number of sites on which each feature occurs. */
function countSites(examples: readonly PageTypeExample[]): Map<number, number> {
  const siteCounts = new Map<number, number>();
  for (const siteExamples of Map.groupBy(examples, ({ page }) => getSiteName(page.url)).values()) {
    for (const hash of new Set(siteExamples.flatMap(({ groups }) => groups.flat())))
      siteCounts.set(hash, (siteCounts.get(hash) ?? 0) + 1);
  }
  return siteCounts;
}

/** Stochastic gradient descent with weight decay. Groups are dropped at random, as pages may lack any of them. */
function fitWeights(examples: readonly PageTypeExample[], hashes: readonly number[]) {
  const typeCount = PAGE_TYPES.length;
  const offsets = new Map(hashes.map((hash, index) => [hash, index * typeCount]));
  const getSiteKey = ({ page, type }: PageTypeExample) => `${getSiteName(page.url)} ${type}`;
  const examplesBySite = Map.groupBy(examples, getSiteKey);
  const examplesByType = Map.groupBy(examples, ({ type }) => type);
  const rows = examples.map((example) => ({
    label: PAGE_TYPES.indexOf(example.type),
    // Large sites and common types count for less per page.
    weight: Math.sqrt(
      examples.length /
        typeCount /
        (examplesByType.get(example.type)?.length ?? 1) /
        (examplesBySite.get(getSiteKey(example))?.length ?? 1),
    ),
    groups: example.groups.map((group) => Int32Array.from(group.flatMap((hash) => offsets.get(hash) ?? []))),
  }));
  const weights = new Float64Array(hashes.length * typeCount);
  const biases = PAGE_TYPES.map(() => 0);
  const random = createSeededRandom(1);
  for (let epoch = 0; epoch < EPOCH_COUNT; epoch++) {
    const rate = LEARNING_RATE * (1 - epoch / EPOCH_COUNT);
    for (const row of toShuffled(rows, random)) {
      const groups = row.groups.filter(() => random() >= GROUP_DROPOUT);
      const scores = [...biases];
      for (const group of groups) {
        const value = getFeatureValue(group.length);
        for (const offset of group)
          for (let type = 0; type < typeCount; type++) scores[type] += weights[offset + type] * value;
      }
      const steps = computeSoftmax(scores).map(
        (probability, type) => rate * row.weight * (Number(type === row.label) - probability),
      );
      for (const group of groups) {
        const value = getFeatureValue(group.length);
        for (const offset of group)
          for (let type = 0; type < typeCount; type++) weights[offset + type] += steps[type] * value;
      }
      for (const [type, step] of steps.entries()) biases[type] += step / 10;
    }
    const decay = Math.exp(-rate * WEIGHT_DECAY * rows.length);
    for (let index = 0; index < weights.length; index++) weights[index] *= decay;
  }
  return { weights, biases };
}
