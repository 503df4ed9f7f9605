import type { FeatureWeights } from '../src/core/metadata/ranker.js';

/** The candidates of one field on one page. */
export interface RankingExample {
  readonly candidates: readonly { readonly features: readonly string[]; readonly isCorrect: boolean }[];
  /** Whether returning no value is correct. Omitted for a field that always has a value. */
  readonly isNoneCorrect?: boolean;
  readonly weight: number;
}

/** A feature that occurs on fewer pages is specific to their sites and does not generalize. */
const MIN_PAGES = 3;
const STEP_COUNT = 300;
const LEARNING_RATE = 0.1;
const MOMENTUM = 0.9;
const DECAY = 0.99;

/** Fits a softmax over each page's candidates that maximizes the total probability of the correct ones. */
export function fitRanker(examples: readonly RankingExample[], l2Penalty: number): FeatureWeights {
  const names = findCommonFeatures(examples);
  const featureIndexes = new Map(names.map((name, index) => [name, index]));
  const lists = examples.map(({ candidates, isNoneCorrect, weight }) => {
    const options = candidates.map(({ features, isCorrect }) => ({
      indexes: Int32Array.from(features.flatMap((name) => featureIndexes.get(name) ?? [])),
      isCorrect,
    }));
    if (isNoneCorrect !== undefined) options.push({ indexes: new Int32Array(), isCorrect: isNoneCorrect });
    return { options, weight };
  });
  const usable = lists.filter(
    ({ options }) => options.length > 1 && options.some(({ isCorrect }) => isCorrect),
  );

  // Full-batch Adam.
  const weights = new Float64Array(names.length);
  const firstMoment = new Float64Array(names.length);
  const secondMoment = new Float64Array(names.length);
  for (let step = 1; step <= STEP_COUNT; step++) {
    const gradient = weights.map((weight) => l2Penalty * weight);
    for (const { options, weight } of usable) addGradient(gradient, weights, options, weight);
    const learningRate = LEARNING_RATE * (1 - step / (STEP_COUNT + 1));
    for (const [index, derivative] of gradient.entries()) {
      firstMoment[index] = MOMENTUM * firstMoment[index] + (1 - MOMENTUM) * derivative;
      secondMoment[index] = DECAY * secondMoment[index] + (1 - DECAY) * derivative * derivative;
      const denominator = Math.sqrt(secondMoment[index] / (1 - DECAY ** step)) + 1e-8;
      weights[index] -= (learningRate * firstMoment[index]) / (1 - MOMENTUM ** step) / denominator;
    }
  }
  const rounded = names.map((name, index) => [name, Math.round(weights[index] * 100) / 100] as const);
  return Object.fromEntries(rounded.filter(([, weight]) => weight !== 0));
}

function findCommonFeatures(examples: readonly RankingExample[]): string[] {
  const pageCounts = new Map<string, number>();
  for (const { candidates } of examples) {
    for (const name of new Set(candidates.flatMap(({ features }) => features)))
      pageCounts.set(name, (pageCounts.get(name) ?? 0) + 1);
  }
  return [...pageCounts].flatMap(([name, count]) => (count >= MIN_PAGES ? name : [])).sort();
}

function addGradient(
  gradient: Float64Array,
  weights: Float64Array,
  options: readonly { indexes: Int32Array; isCorrect: boolean }[],
  weight: number,
): void {
  let total = 0;
  let correctTotal = 0;
  const expScores = options.map(({ indexes, isCorrect }) => {
    let score = 0;
    for (let position = 0; position < indexes.length; position++) score += weights[indexes[position]];
    const expScore = Math.exp(score);
    total += expScore;
    if (isCorrect) correctTotal += expScore;
    return expScore;
  });
  options.forEach(({ indexes, isCorrect }, option) => {
    const derivative =
      weight * (expScores[option] / total - (isCorrect ? expScores[option] / correctTotal : 0));
    for (let position = 0; position < indexes.length; position++) gradient[indexes[position]] += derivative;
  });
}
