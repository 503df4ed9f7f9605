export const BIN_COUNT = 32;
const SAMPLE_ROWS = 20_000;

/** Feature vectors quantized to bin indexes, which is all that tree construction needs. */
export interface BinnedRows {
  readonly featureCount: number;
  /** In row-major order. A value is in bin `n` if it is greater than `n` of its feature's edges. */
  readonly bins: Uint8Array;
  readonly edges: readonly Float32Array[];
}

/**
 * Sets the edges at quantiles weighted by `importance`, so that the resolution is highest for the hard rows.
 */
export function binRows(rows: readonly Float32Array[], importance: readonly number[]): BinnedRows {
  const featureCount = rows[0].length;
  const step = importance.reduce((sum, value) => sum + value, 0) / SAMPLE_ROWS;
  const sample: Float32Array[] = [];
  let accumulated = 0;
  rows.forEach((row, index) => {
    for (accumulated += importance[index]; accumulated >= step; accumulated -= step) sample.push(row);
  });
  const edges = Array.from({ length: featureCount }, (_, feature) => {
    const values = Float32Array.from(sample, (row) => row[feature]).sort();
    const quantiles = Array.from(
      { length: BIN_COUNT - 1 },
      (_, bin) => values[Math.floor(((bin + 1) * values.length) / BIN_COUNT)],
    );
    return Float32Array.from(new Set([values[0], ...quantiles])).slice(-(BIN_COUNT - 1));
  });
  const bins = new Uint8Array(rows.length * featureCount);
  rows.forEach((row, index) => {
    for (let feature = 0; feature < featureCount; feature++)
      bins[index * featureCount + feature] = findBin(row[feature], edges[feature]);
  });
  return { featureCount, bins, edges };
}

function findBin(value: number, edges: Float32Array): number {
  let low = 0;
  let high = edges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value > edges[middle]) low = middle + 1;
    else high = middle;
  }
  return low;
}
