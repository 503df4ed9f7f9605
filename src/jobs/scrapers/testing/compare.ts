import { z } from 'zod';
import { resolveUrl } from '../../../core/html/urls.js';
import type { Results } from '../record.js';
import { flattenResults } from '../record.js';
import type { Scrape } from '../session.js';

/** One URL's entry in a test: its results and file sizes. Older tests have file hashes instead of sizes. */
export const expectationSchema = z
  .object({
    file_sizes: z.array(z.record(z.string(), z.number())).optional(),
    file_hashes: z.unknown().optional(),
  })
  .catchall(z.record(z.string(), z.unknown(), { error: 'must be an object such as { "value": ["…"] }' }));
export type Expectation = z.infer<typeof expectationSchema>;

/** The comparison of one element's values, or of the downloaded files, with the expectation. */
export interface ElementComparison {
  element: string;
  matchCount: number;
  /** JSON-serialized values. */
  missing: string[];
  unexpected: string[];
  /** Whether the values are equal and in the same order. */
  passed: boolean;
}

export const FILES_ELEMENT = '(files)';
/**
 * Sites watermark each PDF download, so sizes vary slightly. A login page returned instead is many times
 * smaller.
 */
const MAX_SIZE_RATIO = 2;

export function createExpectation({ results, files }: Scrape): object {
  return { ...results, file_sizes: files.map(({ name, size }) => ({ [name]: size })) };
}

/** Compares only the elements in `expected`. `scrape` is undefined if the page could not be scraped. */
export function compareScrape(expected: Expectation, scrape: Scrape | undefined): ElementComparison[] {
  const { file_sizes: sizes, file_hashes, ...results } = expected;
  const valuesByElement = new Map<string, unknown[]>(flattenResults(scrape?.results ?? {}));
  const comparisons = flattenResults(results as Results).map(([element, expectedValues]) => {
    const values = valuesByElement.get(element) ?? [];
    // quickscrape's tests store links unresolved.
    const actualValues = new Set(values);
    const toAbsoluteUrl = (value: unknown) =>
      typeof value === 'string' ? resolveUrl(value.trim(), scrape?.url) : undefined;
    const resolvedValues = expectedValues.map((value) =>
      !actualValues.has(value) && actualValues.has(toAbsoluteUrl(value)) ? toAbsoluteUrl(value) : value,
    );
    const comparison = compareValues(element, resolvedValues, values);
    return { ...comparison, passed: comparison.passed && valuesByElement.has(element) };
  });
  if (!sizes) return comparisons;
  const expectedSizes = new Map(sizes.flatMap(Object.entries));
  const files = (scrape?.files ?? []).map(({ name, size }) => {
    const expectedSize = expectedSizes.get(name) ?? size;
    return Math.max(size, expectedSize) > MAX_SIZE_RATIO * Math.min(size, expectedSize)
      ? `${name} (${size} bytes)`
      : name;
  });
  return [...comparisons, compareValues(FILES_ELEMENT, [...expectedSizes.keys()].sort(), files.sort())];
}

function compareValues(element: string, expected: unknown[], actual: unknown[]): ElementComparison {
  const [expectedJson, actualJson] = [expected, actual].map((values) => values.map(toCanonicalJson));
  const missing = subtractMultiset(expectedJson, actualJson);
  const passed = expectedJson.join() === actualJson.join();
  return {
    element,
    matchCount: expectedJson.length - missing.length,
    missing,
    unexpected: subtractMultiset(actualJson, expectedJson),
    passed,
  };
}

function toCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, inner) =>
    typeof inner === 'string' ? inner.replace(/\r\n?/g, '\n') : inner,
  );
}

/** Returns `values` with one occurrence removed for each equal item in `others`. */
function subtractMultiset(values: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return values.filter((value) => {
    const remainingCount = counts.get(value) ?? 0;
    counts.set(value, remainingCount - 1);
    return remainingCount <= 0;
  });
}
