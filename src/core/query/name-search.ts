import { sourceBuffer } from '../html/source.js';
import type { Element } from '../html/tree.js';

const TABLE_SIZE = 128;

/** Whether `substrings` can be searched in attribute `name` without decoding it, as no page escapes them there. */
export const canSearchNames = (name: string, substrings: readonly string[]) =>
  (name === 'class' || name === 'id') && substrings.every((substring) => /^[\w-]{1,255}$/.test(substring));

/**
 * Returns the `elements` whose attribute `name` contains any of `substrings`. This is Horspool's algorithm on the
 * page's source, so it skips most characters and allocates no string.
 */
export function findByNameSubstring(
  elements: readonly Element[],
  name: string,
  substrings: readonly string[],
): Element[] {
  const windowLength = substrings.reduce((min, { length }) => Math.min(min, length), 255);
  const shifts = new Uint8Array(TABLE_SIZE).fill(windowLength);
  const isLastInWindow = new Uint8Array(TABLE_SIZE);
  for (const substring of substrings) {
    isLastInWindow[substring.charCodeAt(windowLength - 1)] = 1;
    for (let index = 0; index < windowLength - 1; index++) {
      const code = substring.charCodeAt(index);
      shifts[code] = Math.min(shifts[code], windowLength - 1 - index);
    }
  }
  const found: Element[] = [];
  for (const element of elements) {
    const range = element.getAttributeRange(name);
    if (range === undefined) continue;
    const { end } = range;
    const { units } = sourceBuffer;
    for (let last = range.start + windowLength - 1; last < end; last += shifts[units[last] % TABLE_SIZE]) {
      if (
        isLastInWindow[units[last] % TABLE_SIZE] &&
        startsWithAny(last - windowLength + 1, end, substrings)
      ) {
        found.push(element);
        break;
      }
    }
  }
  return found;
}

function startsWithAny(start: number, end: number, substrings: readonly string[]): boolean {
  const { units } = sourceBuffer;
  for (const substring of substrings) {
    let length = 0;
    while (
      length < substring.length &&
      start + length < end &&
      units[start + length] === substring.charCodeAt(length)
    )
      length++;
    if (length === substring.length) return true;
  }
  return false;
}
