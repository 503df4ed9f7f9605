import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectGarbage } from '../../test/heap.js';
import { deepCopy, exceedsDepth } from './json.js';

const RUNS = { seed: 1, numRuns: 200 };
const SOURCE_COUNT = 20;
const SOURCE_BYTES = 1_000_000;

const jsonValue = fc.json().map((json) => JSON.parse(json));
const isContainer = (value) => typeof value === 'object' && value !== null;
const listContainers = (value) =>
  isContainer(value) ? [value, ...Object.values(value).flatMap(listContainers)] : [];
const getDepth = (value) => (isContainer(value) ? 1 + Math.max(0, ...Object.values(value).map(getDepth)) : 0);

test('a copy equals the original and shares no object or array with it', async () => {
  const assertDeepCopy = (value) => {
    const copy = deepCopy(value);
    expect(JSON.stringify(copy)).toBe(JSON.stringify(value));
    expect(new Set(listContainers(copy)).isDisjointFrom(new Set(listContainers(value)))).toBe(true);
  };
  await fc.assert(fc.property(jsonValue, assertDeepCopy), RUNS);
});

test('an own __proto__ key is copied as data', () => {
  const json = '{"__proto__":{"c":"own"}}';
  const copy = deepCopy(JSON.parse(json));
  expect(JSON.stringify(copy)).toBe(json);
  expect(Object.getPrototypeOf(copy)).toBe(Object.prototype);
});

/** Returns the heap bytes retained by short slices of large strings, after each passes through `transform`. */
async function measureRetainedBytes(transform) {
  const initialBytes = await collectGarbage();
  const results = Array.from({ length: SOURCE_COUNT }, (_, index) => {
    const source = String(index % 10).repeat(SOURCE_BYTES);
    return transform({ authors: [{ name: source.slice(10, 50) }] });
  });
  const retainedBytes = (await collectGarbage()) - initialBytes;
  expect(results[3].authors[0].name).toBe('3'.repeat(40));
  return retainedBytes;
}

test('a copied slice does not retain its source string', async () => {
  const totalBytes = SOURCE_COUNT * SOURCE_BYTES;
  expect(await measureRetainedBytes(deepCopy)).toBeLessThan(totalBytes / 5);
  // Control: without the copy, the measurement detects the retained strings.
  expect(await measureRetainedBytes((value) => value)).toBeGreaterThan(totalBytes / 2);
});

test('nestsPast is true exactly when the depth exceeds the limit', async () => {
  const matchesDepth = (value, limit) => exceedsDepth(value, limit) === getDepth(value) > limit;
  await fc.assert(fc.property(jsonValue, fc.nat(4), matchesDepth), RUNS);
});
