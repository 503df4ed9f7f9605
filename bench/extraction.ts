import { writeFileSync } from 'node:fs';
import type { LabelledPage } from '../training/corpus.js';
import {
  computeOverallF1,
  crossValidate,
  printAccuracy,
  printAccuracyByType,
  printConfidence,
  printWorstPages,
  savePredictions,
} from './accuracy.js';
import { renderChart } from './chart.js';
import type { FoldFlags } from './folds.js';
import { trainFolds } from './folds.js';
import { runMdream, toTextPrediction } from './peers.js';
import { printSpeed } from './speed.js';

export interface ExtractionFlags extends FoldFlags {
  worst?: number;
  predictions?: string;
  chart?: string;
  peers: boolean;
}

/** Prints the cross-validated accuracy, then the speed and accuracy of all extractors from one run. */
export async function benchExtraction(pages: readonly LabelledPage[], flags: ExtractionFlags): Promise<void> {
  const predictions = crossValidate(pages, trainFolds(pages, flags));
  printAccuracyByType(predictions);
  printConfidence(predictions);
  if (flags.worst) printWorstPages(predictions, flags.worst);
  if (flags.predictions) savePredictions(predictions, flags.predictions);
  if (!flags.peers) return printAccuracy({ Unhusk: predictions });

  const results = await printSpeed(pages, ['Readability', 'Defuddle']);
  const getPeerPredictions = (name: string) =>
    results[name].predictions.map(({ page, prediction }) => ({
      page,
      prediction: toTextPrediction(prediction),
    }));
  const predictionsByExtractor = {
    Unhusk: predictions,
    Defuddle: getPeerPredictions('Defuddle'),
    Readability: getPeerPredictions('Readability'),
  };
  const mdream = pages.map((page) => ({ page, prediction: toTextPrediction(runMdream(page.readHtml())) }));
  printAccuracy({ ...predictionsByExtractor, mdream });
  if (!flags.chart) return;
  const points = Object.entries(predictionsByExtractor).map(([name, extractorPredictions]) => ({
    name,
    speed: results.Readability.msPerPage / results[name].msPerPage,
    f1: computeOverallF1(extractorPredictions),
  }));
  writeFileSync(flags.chart, renderChart(points));
}
