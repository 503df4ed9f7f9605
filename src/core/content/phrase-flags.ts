import { allocateUint8 } from './arrays.js';
import {
  COMMENT_HEADING_PHRASES,
  CONSENT_PHRASES,
  LEADING_KEYWORDS,
  PROMOTION_PHRASES,
} from './boilerplate-phrases.js';
import type { PageLayout } from './layout.js';
import { hashPair } from './tokens.js';
import { hashWords } from './word-overlap.js';

/** Bit flags for the categories of boilerplate phrase among a block's leading words. */
export enum PhraseFlag {
  Consent = 1,
  Comments = 2,
  /** The first word is a keyword such as "related". */
  LeadingKeyword = 4,
  Promotion = 8,
  /** The promotion phrase starts within the first `EARLY_WORD_COUNT` words. */
  EarlyPromotion = 16,
}

const EARLY_WORD_COUNT = 2;
/** One bit per hash value keeps the filter small enough for the CPU cache. */
const FILTER_BITS = 1 << 15;
/** The low five bits of `hash` select the bit within the 32-bit element; `<<` ignores the other bits. */
const getFilterIndex = (hash: number) => (hash & (FILTER_BITS - 1)) >> 5;

/** `firstWordFilter` rejects nearly every word before the map lookup. */
let table: { firstWordFilter: Int32Array; flagsByHash: Map<number, number> } | undefined;

function buildTable(): NonNullable<typeof table> {
  const built = { firstWordFilter: new Int32Array(FILTER_BITS >> 5), flagsByHash: new Map<number, number>() };
  const phraseLists = [
    [PROMOTION_PHRASES, PhraseFlag.Promotion],
    [LEADING_KEYWORDS, PhraseFlag.LeadingKeyword],
    [CONSENT_PHRASES, PhraseFlag.Consent],
    [COMMENT_HEADING_PHRASES, PhraseFlag.Comments],
  ] as const;
  for (const [phrases, flags] of phraseLists) {
    for (const phrase of phrases.split(',')) {
      const words = hashWords(phrase);
      const key = words.length > 1 ? hashPair(words[0], words[1]) : words[0];
      built.firstWordFilter[getFilterIndex(words[0])] |= 1 << words[0];
      built.flagsByHash.set(key, flags | (built.flagsByHash.get(key) ?? 0));
    }
  }
  return built;
}

/** Returns the `PhraseFlag` bits of each block. */
export function findPhraseFlags({ blocks, wordHashes }: PageLayout): Uint8Array {
  table ??= buildTable();
  const { firstWordFilter, flagsByHash } = table;
  const blockFlags = allocateUint8(blocks.length);
  for (const { index, firstWord, endWord } of blocks) {
    for (let wordIndex = firstWord; wordIndex < endWord; wordIndex++) {
      if (!(firstWordFilter[getFilterIndex(wordHashes[wordIndex])] & (1 << wordHashes[wordIndex]))) continue;
      let flags = flagsByHash.get(wordHashes[wordIndex]) ?? 0;
      if (wordIndex + 1 < endWord)
        flags |= flagsByHash.get(hashPair(wordHashes[wordIndex], wordHashes[wordIndex + 1])) ?? 0;
      if (wordIndex > firstWord) flags &= ~PhraseFlag.LeadingKeyword;
      if (flags & PhraseFlag.Promotion && wordIndex - firstWord < EARLY_WORD_COUNT)
        flags |= PhraseFlag.EarlyPromotion;
      blockFlags[index] |= flags;
    }
  }
  return blockFlags;
}
