import { charCodeAt } from './characters.js';
import { sourceBuffer } from './source.js';
import type { Element } from './tree.js';

const HASH_BUCKET_COUNT = 1 << 12;

const hashNameParts = (length: number, firstCode: number, lastCode: number) =>
  (firstCode * 31 + lastCode * 131 + length * 509) & (HASH_BUCKET_COUNT - 1);

/**
 * Finds the names in an element's attribute that may belong to a set. A hash of the length and the first and
 * last characters rejects almost all other names without allocating a string.
 */
export class ClassNameMatcher {
  private readonly buckets = new Uint8Array(HASH_BUCKET_COUNT);

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    this.buckets[hashNameParts(name.length, charCodeAt(name, 0), charCodeAt(name, name.length - 1))] = 1;
  }

  /** Returns every name in `attribute` that was passed to `add`, and occasional false positives. */
  findCandidates(element: Element, attribute: string): readonly string[] {
    const range = element.getAttributeRange(attribute);
    let candidates = NO_CANDIDATES;
    if (!range) return candidates;
    const { start: valueStart, end: valueEnd } = range;
    const { units } = sourceBuffer;
    for (let start = valueStart, end = start; start < valueEnd; start = ++end) {
      while (end < valueEnd && units[end] > 0x20) end++;
      if (end === start || !this.buckets[hashNameParts(end - start, units[start], units[end - 1])]) continue;
      if (candidates === NO_CANDIDATES) candidates = [];
      candidates.push(
        (element.rawAttribute(attribute) as string).slice(start - valueStart, end - valueStart),
      );
    }
    return candidates;
  }
}

/** Returns a predicate for elements that have one of the class `names`. */
export function createClassPredicate(...names: string[]): (element: Element) => boolean {
  const matcher = new ClassNameMatcher(names);
  return (element) => matcher.findCandidates(element, 'class').some((name) => names.includes(name));
}

const NO_CANDIDATES: string[] = [];
