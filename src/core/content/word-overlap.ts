import { Text } from '../html/tree.js';
import { allocateFloat32, allocateUint8 } from './arrays.js';
import { measureText } from './characters.js';
import { Int32List } from './int32-list.js';
import type { PageLayout } from './layout.js';
import { LayoutBlock } from './layout.js';
import { hashPair } from './tokens.js';

/** Enough for a long article, and keeps the hash set of word pairs sparse. */
const MAX_WORDS = 4000;
const MAX_CHARACTERS = 30_000;

/** Returns the word hashes of `text`, computed as for a block. */
export function hashWords(text: string): Int32Array {
  const words = new Int32List(Math.min(text.length, MAX_CHARACTERS) >> 2);
  const prefix = new Text(text, 0, Math.min(text.length, MAX_CHARACTERS));
  measureText(prefix, new LayoutBlock(0, null as never, 0, prefix), words, MAX_WORDS);
  return words.toArray();
}

/**
 * Returns, per block, the ratio of its leading words or word pairs that occur in `text`; -1 if `text` is
 * empty.
 */
export function computeWordOverlap(
  { blocks, wordHashes }: PageLayout,
  text: string,
  unit: 'words' | 'pairs',
): Float32Array {
  const overlaps = allocateFloat32(blocks.length);
  if (!text) return overlaps.fill(-1);
  const pairOffset = unit === 'pairs' ? 1 : 0;
  const textHashes = hashWords(text);
  const mask = (1 << (37 - Math.clz32(textHashes.length | 16))) - 1;
  const hashSet = allocateUint8(mask + 1);
  for (let wordIndex = pairOffset; wordIndex < textHashes.length; wordIndex++) {
    hashSet[
      (pairOffset ? hashPair(textHashes[wordIndex - 1], textHashes[wordIndex]) : textHashes[wordIndex]) & mask
    ] = 1;
  }
  for (const { index, firstWord, endWord } of blocks) {
    let matchCount = 0;
    for (let wordIndex = firstWord + pairOffset; wordIndex < endWord; wordIndex++) {
      matchCount +=
        hashSet[
          (pairOffset ? hashPair(wordHashes[wordIndex - 1], wordHashes[wordIndex]) : wordHashes[wordIndex]) &
            mask
        ];
    }
    if (matchCount > 0) overlaps[index] = matchCount / (endWord - firstWord - pairOffset);
  }
  return overlaps;
}
