// The data that a scrape returns. The server's web page imports this module.
import { isObject } from '../../core/json.js';

/** The content of `results.json`. An element with children and no selector is a group of results. */
export interface Results {
  [element: string]: { value: Value[] } | Results;
}
export type Value = string | CaptureGroups | Results;

/** The capture groups of a `regex`. A group that did not participate in the match is `null`. */
export type CaptureGroups = (string | null)[];

/** The results of one page. */
export interface ScrapeRecord {
  /** The final URL, after any redirects. */
  url: string;
  results: Results;
}

/** Whether `value` is the match of an element with children. */
export const isNestedRecord = (value: Value): value is Results => isObject(value);

/** Returns the values of an element, or an empty array if it is missing or only a group. */
export function valuesIn(result: Results[string] | undefined): Value[] {
  return Array.isArray(result?.value) ? result.value : [];
}

/** Returns each element's values. Elements in a group are named like `group.child`. */
export function flattenResults(results: Results, path = ''): [string, Value[]][] {
  return Object.entries(results).flatMap(([name, result]): [string, Value[]][] => {
    if (!isObject(result)) return [];
    return Array.isArray(result.value)
      ? [[path + name, valuesIn(result)]]
      : flattenResults(result as Results, `${path}${name}.`);
  });
}
