import { allocateInt32, allocateUint8 } from '../content/arrays.js';
import type { StructuralFeatures } from '../content/structure.js';
import { FEATURE_GROUP_COUNT, visitPageFeatures } from './page-type-features.js';

export const PAGE_TYPES = [
  'article',
  'documentation',
  'forum',
  'product',
  'listing',
  'collection',
  'service',
] as const;

export type PageType = (typeof PAGE_TYPES)[number];

/** Multinomial logistic regression over hashed features, as stored. */
export interface PageTypeModelFile {
  /** The value of one unit of `weights`. */
  readonly weightStep: number;
  /** One for each of `PAGE_TYPES`. */
  readonly biases: readonly number[];
  /** The differences between the sorted feature hashes. */
  readonly hashDeltas: readonly number[];
  /** In base64, a signed byte for each feature and type. */
  readonly weights: string;
}

/** A power of two, and several times the number of features, so that most lookups take one probe. */
const TABLE_SIZE = 1 << 13;

export class PageTypeModel {
  readonly #file: PageTypeModelFile;
  readonly #weights: Int8Array;
  readonly #hashes: Int32Array;
  /** An open-addressing table of feature indexes plus one. */
  readonly #table = new Uint16Array(TABLE_SIZE);

  constructor(file: PageTypeModelFile) {
    this.#file = file;
    const bytes = atob(file.weights);
    this.#weights = new Int8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
    this.#hashes = Int32Array.from(file.hashDeltas);
    for (let index = 0; index < this.#hashes.length; index++) {
      this.#hashes[index] += this.#hashes[index - 1] ?? 0;
      this.#table[this.#findSlot(this.#hashes[index])] = index + 1;
    }
  }

  /** Returns the probability of each of `PAGE_TYPES`. */
  predict(structure: StructuralFeatures): Record<PageType, number> {
    const typeCount = PAGE_TYPES.length;
    const isSeen = allocateUint8(this.#hashes.length);
    const featureCounts = allocateInt32(FEATURE_GROUP_COUNT);
    const sums = allocateInt32(FEATURE_GROUP_COUNT * typeCount);
    visitPageFeatures(structure, (group, hash) => {
      const index = this.#table[this.#findSlot(hash)] - 1;
      if (index < 0 || isSeen[index]) return;
      isSeen[index] = 1;
      featureCounts[group]++;
      for (let type = 0; type < typeCount; type++)
        sums[group * typeCount + type] += this.#weights[index * typeCount + type];
    });
    const { biases, weightStep } = this.#file;
    const scores = [...biases];
    for (let group = 0; group < FEATURE_GROUP_COUNT; group++) {
      const scale = weightStep * getFeatureValue(featureCounts[group]);
      for (let type = 0; type < typeCount; type++) scores[type] += sums[group * typeCount + type] * scale;
    }
    const [article, documentation, forum, product, listing, collection, service] = computeSoftmax(scores);
    return { article, documentation, forum, product, listing, collection, service };
  }

  #findSlot(hash: number): number {
    let slot = hash & (TABLE_SIZE - 1);
    while (this.#table[slot] !== 0 && this.#hashes[this.#table[slot] - 1] !== hash)
      slot = (slot + 1) & (TABLE_SIZE - 1);
    return slot;
  }
}

/** Keeps the only word of a group from having the weight of a whole group. */
const COUNT_SMOOTHING = 4;

/** Returns the value of each feature in a group that has `featureCount` known features on the page. */
export const getFeatureValue = (featureCount: number) => 1 / Math.sqrt(featureCount + COUNT_SMOOTHING);

export function computeSoftmax(scores: readonly number[]): number[] {
  const maxScore = Math.max(...scores);
  const exponentials = scores.map((score) => Math.exp(score - maxScore));
  const total = exponentials.reduce((sum, value) => sum + value);
  return exponentials.map((value) => value / total);
}

export function selectPageType(probabilities: Record<PageType, number>): PageType {
  return PAGE_TYPES.reduce((best, type) => (probabilities[type] > probabilities[best] ? type : best));
}
