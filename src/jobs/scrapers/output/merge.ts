import type { Results } from '../record.js';
import { flattenResults, isNestedRecord } from '../record.js';

/**
 * Merges the results of an incomplete scrape with the `saved` ones. A top-level element keeps its saved values if
 * it, or one of its descendants, now has fewer.
 */
export function mergeResults(results: Results, saved: Results): { results: Results; keptElements: string[] } {
  const keptElements = Object.keys(results).filter((name) => {
    const [counts, savedCounts] = [results, saved].map((record) => countValues({ [name]: record[name] }));
    return [...savedCounts].some(([path, count]) => count > (counts.get(path) ?? 0));
  });
  const keptResults = Object.fromEntries(keptElements.map((name) => [name, saved[name]]));
  return { results: { ...results, ...keptResults }, keptElements };
}

function countValues(results: Results, path = '', counts = new Map<string, number>()): Map<string, number> {
  for (const [name, values] of flattenResults(results, path)) {
    counts.set(name, (counts.get(name) ?? 0) + values.length);
    for (const record of values.filter(isNestedRecord)) countValues(record, `${name}.`, counts);
  }
  return counts;
}
