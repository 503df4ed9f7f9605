import { FEATURE_COUNT, listFeatureNames } from '../src/core/content/features/names.js';
import type { Forest } from '../src/core/content/forest.js';
import type { TokenWeights } from '../src/core/content/linear-model.js';
import { getCheckByte, getQuantizedWeight, TOKEN_SLOT_COUNT } from '../src/core/content/linear-model.js';
import type { ContentModel, ContentModelFile } from '../src/core/content/model.js';

const MAX_UINT8 = 255;
const MAX_INT8 = 127;

/** The inverse of `loadContentModel`, up to rounding. */
export function serializeModel({ tokenWeights, forest }: ContentModel): ContentModelFile {
  return {
    features: listFeatureNames(),
    tokenWeights: serializeTokenWeights(tokenWeights),
    forest: serializeForest(forest),
  };
}

const encodeBytes = (bytes: ArrayLike<number>) => Buffer.from(Uint8Array.from(bytes)).toString('base64');

function serializeTokenWeights(tokenWeights: TokenWeights): ContentModelFile['tokenWeights'] {
  const slots: number[] = [];
  for (let slot = 0; slot < TOKEN_SLOT_COUNT; slot++) {
    const hasWeight = getQuantizedWeight(tokenWeights[slot]) !== 0;
    if (hasWeight || slot - (slots.at(-1) ?? 0) === MAX_UINT8) slots.push(slot);
  }
  return {
    slotDeltas: encodeBytes(slots.map((slot, index) => slot - (slots[index - 1] ?? 0))),
    checkBytes: encodeBytes(slots.map((slot) => getCheckByte(tokenWeights[slot]))),
    weights: encodeBytes(slots.map((slot) => getQuantizedWeight(tokenWeights[slot]))),
  };
}

function serializeForest({ features, thresholds, leaves }: Forest): ContentModelFile['forest'] {
  const edges = Array.from({ length: FEATURE_COUNT }, (_, feature) => [
    ...new Set(
      thresholds.filter((threshold, node) => features[node] === feature && Number.isFinite(threshold)).sort(),
    ),
  ]);
  const leafStep = leaves.reduce((largest, leaf) => Math.max(largest, Math.abs(leaf)), 0) / MAX_INT8;
  return {
    edges: edges.map((values) => values.map(toShortestDecimal)),
    features: encodeBytes(features),
    splits: encodeBytes(thresholds.map((threshold, node) => edges[features[node]].indexOf(threshold))),
    leaves: encodeBytes(leaves.map((leaf) => Math.round(leaf / leafStep))),
    leafStep,
  };
}

/** Returns the shortest decimal that rounds to the same 32-bit float as `value`. */
function toShortestDecimal(value: number): number {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return Number(value.toPrecision(digits));
}
