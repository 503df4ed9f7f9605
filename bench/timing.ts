/** Returns the duration of `callback` in milliseconds. */
export function measureMs(callback: () => unknown): number {
  const startMs = performance.now();
  callback();
  return performance.now() - startMs;
}

export async function measureMsAsync(callback: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await callback();
  return performance.now() - startMs;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
