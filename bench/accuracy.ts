import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AssemblyRule } from '../src/core/content/assembly/rules.js';
import { extractWithModels } from '../src/core/extract/extract.js';
import type { ExtractionModels } from '../src/core/extract/models.js';
import type { LabelledPage, SetName } from '../training/corpus.js';
import { SET_NAMES } from '../training/corpus.js';
import type { MatchCounts, Prediction } from './metrics.js';
import {
  computeF1,
  computeIncompleteRatio,
  computeMeanRatio,
  computePartRatio,
  computeSetF1,
  countMatches,
  FIELD_NORMALIZERS,
  mean,
} from './metrics.js';

export interface PagePrediction {
  readonly page: LabelledPage;
  readonly prediction: Prediction;
}

export function crossValidate(
  pages: readonly LabelledPage[],
  folds: readonly ExtractionModels[],
  rules?: readonly AssemblyRule[],
) {
  return pages.map((page) => {
    const { content, ...rest } = extractWithModels({ models: folds[page.fold], rules }, page.readHtml(), {
      url: page.url || undefined,
      format: 'text',
    });
    return { page, prediction: { text: content, ...rest } };
  });
}

const roundMetric = (value: number) => Number(value.toFixed(3));
const roundMetrics = (metrics: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(metrics).flatMap(([name, value]) =>
      Number.isNaN(value) ? [] : [[name, roundMetric(value)]],
    ),
  );

/** The ablation benchmark scores mostly the same predictions once for each rule. */
const scoresByPrediction = new WeakMap<PagePrediction, { counts: MatchCounts; partRatio: number }>();

const scorePrediction = (row: PagePrediction) =>
  scoresByPrediction.getOrInsertComputed(row, ({ page, prediction }) => ({
    counts: countMatches(page, prediction.text),
    partRatio: page.parts ? computePartRatio(page, prediction) : Number.NaN,
  }));

/** Returns the metrics of the content on the pages of `set`. `parts` is `NaN` for a set without that label. */
export function computeContentMetrics(set: SetName, predictions: readonly PagePrediction[]) {
  const rows = predictions.filter(({ page }) => page.set === set);
  const countsList = rows.map((row) => scorePrediction(row).counts);
  return {
    F1: computeSetF1(set, countsList),
    precision: computeMeanRatio(countsList, 'predicted'),
    recall: computeMeanRatio(countsList, 'expected'),
    incomplete: computeIncompleteRatio(countsList),
    parts: mean(rows.filter(({ page }) => page.parts?.length).map((row) => scorePrediction(row).partRatio)),
  };
}

function computeFieldMetrics(set: SetName, predictions: readonly PagePrediction[]): Record<string, number> {
  return Object.fromEntries(
    Object.entries(FIELD_NORMALIZERS).map(([field, toFieldKey]) => {
      const labelled = predictions.filter(({ page }) => page.set === set && toFieldKey(page));
      return [
        field,
        mean(labelled.map(({ page, prediction }) => Number(toFieldKey(page) === toFieldKey(prediction)))),
      ];
    }),
  );
}

/** Prints a row for each set and extractor. */
export function printAccuracy(predictionsByExtractor: Record<string, readonly PagePrediction[]>): void {
  const rows = SET_NAMES.flatMap((set) =>
    Object.entries(predictionsByExtractor).map(([name, predictions]) => [
      `${set}: ${name}`,
      roundMetrics({ ...computeContentMetrics(set, predictions), ...computeFieldMetrics(set, predictions) }),
    ]),
  );
  console.table(Object.fromEntries(rows));
}

/** Prints the metrics of each page type of `wcxb` and each generator of `manuals`. */
export function printAccuracyByType(predictions: readonly PagePrediction[]): void {
  const rows = (['wcxb', 'manuals'] as const).flatMap((set) => {
    const byType = Map.groupBy(
      predictions.filter(({ page }) => page.set === set),
      ({ page }) => `${set}: ${page.type}`,
    );
    return [...byType].map(([name, group]) => [name, roundMetrics(computeContentMetrics(set, group))]);
  });
  console.table(Object.fromEntries(rows));
}

export function printWorstPages(predictions: readonly PagePrediction[], count: number): void {
  const ranked = predictions
    .map(({ page, prediction }) => ({ page, f1: computeF1(countMatches(page, prediction.text)) }))
    .sort((a, b) => a.f1 - b.f1);
  for (const set of SET_NAMES) {
    for (const { page, f1 } of ranked.filter(({ page }) => page.set === set).slice(0, count)) {
      console.log(f1.toFixed(3), `${set}/${page.id}`, page.url);
    }
  }
}

/** Writes one JSON Lines file per set, for external scorers. */
export function savePredictions(predictions: readonly PagePrediction[], directory: string): void {
  mkdirSync(directory, { recursive: true });
  for (const set of SET_NAMES) {
    const lines = predictions
      .filter(({ page }) => page.set === set)
      .map(({ page, prediction }) => `${JSON.stringify({ id: page.id, ...prediction })}\n`);
    writeFileSync(join(directory, `${set}.jsonl`), lines.join(''));
  }
}

const CONFIDENCE_BANDS = [0, 0.6, 0.7, 0.8, 0.9, 1.01];

/** Prints how well `confidence` predicts a page's F1, on the pages that have a complete reference text. */
export function printConfidence(predictions: ReturnType<typeof crossValidate>): void {
  const rows = predictions
    .filter(({ page }) => page.text)
    .map(({ page, prediction }) => ({
      confidence: prediction.confidence,
      f1: computeF1(countMatches(page, prediction.text)),
    }));
  const bands = CONFIDENCE_BANDS.slice(1).map((high, index) => {
    const low = CONFIDENCE_BANDS[index];
    const band = rows.filter(({ confidence }) => confidence >= low && confidence < high);
    const means = {
      confidence: roundMetric(mean(band.map((row) => row.confidence))),
      F1: roundMetric(mean(band.map((row) => row.f1))),
    };
    return [`from ${low}`, { pages: band.length, ...means }];
  });
  console.table(Object.fromEntries(bands));
  const [x, y] = (['confidence', 'f1'] as const).map((key) => {
    const centre = mean(rows.map((row) => row[key]));
    return rows.map((row) => row[key] - centre);
  });
  const meanProduct = (a: number[], b: number[]) => mean(a.map((value, index) => value * b[index]));
  const meanAbsoluteError = mean(rows.map(({ confidence, f1 }) => Math.abs(confidence - f1)));
  console.log(
    `Correlation ${roundMetric(meanProduct(x, y) / Math.sqrt(meanProduct(x, x) * meanProduct(y, y)))}, mean error ${roundMetric(meanAbsoluteError)}`,
  );
}

/** Returns the mean F1 of the three sets of web pages. */
export const computeOverallF1 = (predictions: readonly PagePrediction[]): number =>
  mean(SET_NAMES.filter((set) => set !== 'manuals').map((set) => computeContentMetrics(set, predictions).F1));
