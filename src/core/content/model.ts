import type { Forest } from './forest.js';
import type { TokenWeights } from './linear-model.js';
import { packEntry, TOKEN_SLOT_COUNT } from './linear-model.js';

export interface ContentModel {
  readonly tokenWeights: TokenWeights;
  /** Corrects a block's linear score from its own features and the scores around it. */
  readonly forest: Forest;
}

/** The serialized model. Each string is a byte array in base64, which loads much faster than JSON numbers. */
export interface ContentModelFile {
  /** The feature names, in the order of the indexes that the trees use. */
  readonly features: readonly string[];
  readonly tokenWeights: {
    /** Per token, its slot minus the previous token's slot. */
    readonly slotDeltas: string;
    readonly checkBytes: string;
    /** Signed, in units of `WEIGHT_STEP`. */
    readonly weights: string;
  };
  readonly forest: {
    /** Per feature, the thresholds that `splits` indexes. */
    readonly edges: readonly (readonly number[])[];
    readonly features: string;
    readonly splits: string;
    /** Signed, in units of `leafStep`. */
    readonly leaves: string;
    readonly leafStep: number;
  };
}

export function loadContentModel(file: ContentModelFile): ContentModel {
  return { tokenWeights: loadTokenWeights(file.tokenWeights), forest: loadForest(file.forest) };
}

const readInt8 = (bytes: string, offset: number) => (bytes.charCodeAt(offset) << 24) >> 24;

function loadTokenWeights(stored: ContentModelFile['tokenWeights']): TokenWeights {
  const [slotDeltas, checkBytes, weights] = [stored.slotDeltas, stored.checkBytes, stored.weights].map(
    (column) => atob(column),
  );
  const tokenWeights = new Int16Array(TOKEN_SLOT_COUNT);
  for (let token = 0, slot = 0; token < slotDeltas.length; token++) {
    slot += slotDeltas.charCodeAt(token);
    tokenWeights[slot] = packEntry(checkBytes.charCodeAt(token), weights.charCodeAt(token));
  }
  return tokenWeights;
}

function loadForest({ edges, leafStep, ...stored }: ContentModelFile['forest']): Forest {
  const [features, splits, leaves] = [stored.features, stored.splits, stored.leaves].map((column) =>
    atob(column),
  );
  const { length } = features;
  const forest = {
    features: new Uint8Array(length),
    thresholds: new Float32Array(length),
    leaves: new Float32Array(length),
  };
  for (let node = 0; node < length; node++) {
    const feature = features.charCodeAt(node);
    forest.features[node] = feature;
    forest.thresholds[node] = edges[feature][splits.charCodeAt(node)] ?? Number.POSITIVE_INFINITY;
    forest.leaves[node] = readInt8(leaves, node) * leafStep;
  }
  return forest;
}
