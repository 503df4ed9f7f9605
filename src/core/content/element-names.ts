import { computeNameMask } from '../html/attributes.js';
import { charCodeAt } from '../html/characters.js';
import { type BufferRange, sourceBuffer } from '../html/source.js';
import type { Element } from '../html/tree.js';
import { mixHash } from './characters.js';
import type { Int32List } from './int32-list.js';

/** The rest of a longer class list is utility classes, which do not indicate the element's purpose. */
const MAX_ATTRIBUTE_CHARACTERS = 72;
const ARIA_HIDDEN_HASH = 1;
const ID_BITS = computeNameMask('id');
const RARE_ATTRIBUTES = ['role', 'itemprop', 'data-testid', 'aria-label'];
const RARE_ATTRIBUTE_BITS = computeNameMask(...RARE_ATTRIBUTES, 'aria-hidden');

/**
 * Appends the word hashes of the element's tag, class, id and role attributes to `words`. Returns its
 * signature: a hash of its tag and first class.
 */
export function hashElementNames(element: Element, words: Int32List): number {
  let tagHash = 1;
  for (let offset = 0, end = element.tag.length; offset < end; offset++)
    tagHash = mixHash(tagHash, charCodeAt(element.tag, offset));
  words.push(tagHash);
  if (!element.hasAttributes()) return tagHash;
  const firstClassHash = hashNameWords(element.getAttributeRange('class'), words);
  if (element.mayHaveAttributes(ID_BITS)) hashNameWords(element.getAttributeRange('id'), words);
  if (element.mayHaveAttributes(RARE_ATTRIBUTE_BITS)) {
    for (const name of RARE_ATTRIBUTES) hashNameWords(element.getAttributeRange(name), words);
    if (element.rawAttribute('aria-hidden') === 'true') words.push(ARIA_HIDDEN_HASH);
  }
  return mixHash(tagHash, firstClassHash);
}

/**
 * Appends a hash of each word in names such as `post-body`, `postBody` and `post_body2`, and of each
 * multi-word name, without allocating strings. Returns the hash of the first name.
 */
export function hashNameWords(names: BufferRange | undefined, words: Int32List): number {
  if (names === undefined) return 0;
  const { units } = sourceBuffer;
  const end = Math.min(names.end, names.start + MAX_ATTRIBUTE_CHARACTERS);
  let firstNameHash = 0;
  let nameHash = 0;
  let wordCount = 0;
  for (let offset = names.start; offset <= end;) {
    const start = offset;
    let wordHash = 0;
    let code = offset < end ? units[offset] : 0;
    for (; code >= 0x41 && code <= 0x5a; code = ++offset < end ? units[offset] : 0) {
      wordHash = (Math.imul(wordHash, 31) + code + 0x20) | 0;
    }
    for (; code >= 0x61 && code <= 0x7a; code = ++offset < end ? units[offset] : 0) {
      wordHash = (Math.imul(wordHash, 31) + code) | 0;
    }
    if (offset - start > 1) {
      words.push(wordHash);
      nameHash = mixHash(nameHash, wordHash);
      wordCount++;
    }
    if (code <= 0x20) {
      if (wordCount > 1) words.push(nameHash);
      firstNameHash ||= nameHash;
      nameHash = wordCount = 0;
    }
    if (code < 0x41 || code > 0x5a) offset++;
  }
  return firstNameHash;
}
