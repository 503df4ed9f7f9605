import { retainHiddenClass } from '../hidden-classes.js';

/**
 * The score that each feature adds to a candidate. Feature names are the keys of `model.json`. Returning no
 * value scores 0.
 */
export type FeatureWeights = Readonly<Record<string, number>>;

export interface MetadataModel {
  readonly title: FeatureWeights;
  readonly authors: FeatureWeights;
  readonly published: FeatureWeights;
}

/** A field value and its source in the page. */
export interface SourcedValue<Value> {
  readonly value: Value;
  readonly source: string;
}

/** One possible value of a field, with the features of all its occurrences. */
export class FieldCandidate<Value> implements SourcedValue<Value> {
  value: Value;
  source: string;
  readonly key: string;
  readonly features = new Set<string>().add('candidate');

  constructor(key: string, value: Value, source: string) {
    this.key = key;
    this.value = value;
    this.source = source;
    retainHiddenClass(this);
  }

  addFeature(feature: string, condition = true): void {
    if (condition) this.features.add(feature);
  }

  hasFeature(feature: string): boolean {
    return this.features.has(feature);
  }
}

/** Candidates by key, so that occurrences of the same value add features to one candidate. */
export class CandidateMap<Value> extends Map<string, FieldCandidate<Value>> {
  getOrCreate(key: string, value: Value, source: string): FieldCandidate<Value> {
    let candidate = this.get(key);
    if (!candidate) {
      candidate = new FieldCandidate(key, value, source);
      this.set(key, candidate);
    }
    return candidate;
  }
}

/**
 * Returns the highest-scoring candidate above `minScore`, if any: a wrong author or date is worse than none.
 */
export function selectBestCandidate<Value>(
  candidates: Iterable<FieldCandidate<Value>>,
  weights: FeatureWeights,
  minScore = 0,
): FieldCandidate<Value> | undefined {
  let best: FieldCandidate<Value> | undefined;
  let bestScore = minScore;
  for (const candidate of candidates) {
    let score = 0;
    for (const feature of candidate.features) score += weights[feature] ?? 0;
    if (score <= bestScore) continue;
    bestScore = score;
    best = candidate;
  }
  return best;
}

/**
 * Returns a function that maps a number to its bucket's name: `createBucketizer('words', [2, 5])(3)` is
 * "words up to 5".
 */
export function createBucketizer(name: string, upperBounds: readonly number[]): (value: number) => string {
  const names = [
    ...upperBounds.map((bound) => `${name} up to ${bound}`),
    `${name} over ${upperBounds.at(-1)}`,
  ];
  return (value) => {
    let index = 0;
    while (index < upperBounds.length && value > upperBounds[index]) index++;
    return names[index];
  };
}
