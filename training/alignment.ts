import type { LayoutBlock } from '../src/core/content/layout.js';

const SEED_WORDS = 3;
/** A phrase that occurs more often than this in the reference does not identify a position. */
const MAX_REPEATS = 30;

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** Splits `text` into words. In scripts without spaces, each character is a word. */
export const splitAlignmentWords = (text: string): string[] =>
  text.replace(UNSPACED_SCRIPT, ' $& ').match(/[\p{L}\p{N}_]+/gu) ?? [];

interface CommonSubstring {
  pageOffset: number;
  referenceOffset: number;
  length: number;
}

/**
 * Returns, per block, the ratio of its words that align with the reference `text`. Longer common substrings
 * are matched first and each reference word is used once, so a teaser that quotes the article, or a table of
 * contents that repeats its headings, is not matched.
 */
export function alignWithReference(blocks: readonly LayoutBlock[], text: string): Float32Array {
  const blockWords = blocks.map((block) =>
    block.box.hiddenBy ? [] : splitAlignmentWords(block.text.toLowerCase()),
  );
  const lines = text.split('\n').map((line) => splitAlignmentWords(line.toLowerCase()));
  const pageWords = blockWords.flat();
  const referenceWords = lines.flat();
  const pageMatched = new Uint8Array(pageWords.length);
  /** Per reference word, its index in `pageWords` plus one, or 0 if it is unmatched. */
  const pagePositions = new Int32Array(referenceWords.length);
  const isUnmatched = (match: CommonSubstring, offset: number) =>
    !pageMatched[match.pageOffset + offset] && !pagePositions[match.referenceOffset + offset];
  const markMatched = (match: CommonSubstring, offset: number) => {
    pageMatched[match.pageOffset + offset] = 1;
    pagePositions[match.referenceOffset + offset] = match.pageOffset + offset + 1;
  };

  for (const match of findCommonSubstrings(pageWords, referenceWords).sort((a, b) => b.length - a.length)) {
    const unmatchedOffsets = Array.from({ length: match.length }, (_, offset) => offset).filter((offset) =>
      isUnmatched(match, offset),
    );
    if (unmatchedOffsets.length >= SEED_WORDS)
      for (const offset of unmatchedOffsets) markMatched(match, offset);
  }

  // Lines shorter than a seed are matched to the nearest block with the same text.
  const starts = computeStartOffsets(blockWords);
  const shortBlocks = new Map<string, number[]>();
  blockWords.forEach((words, index) => {
    const key = words.join(' ');
    if (words.length < SEED_WORDS && !shortBlocks.get(key)?.push(starts[index]))
      shortBlocks.set(key, [starts[index]]);
  });
  computeStartOffsets(lines).forEach((start, index) => {
    const { length } = lines[index];
    if (length === 0 || pagePositions[start]) return;
    const expected = pagePositions[start - 1] || pagePositions[start + length] || 0;
    const [nearest] = (shortBlocks.get(lines[index].join(' ')) ?? [])
      .filter((position) => !pageMatched[position])
      .sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
    for (let offset = 0; nearest !== undefined && offset < length; offset++)
      markMatched({ pageOffset: nearest, referenceOffset: start, length }, offset);
  });

  const ratios = blockWords.map(({ length }, index) =>
    pageMatched
      .subarray(starts[index], starts[index] + length)
      .reduce((sum, matched) => sum + matched / length, 0),
  );
  return Float32Array.from(ratios);
}

function computeStartOffsets(lists: readonly string[][]): number[] {
  let total = 0;
  return lists.map(({ length }) => {
    total += length;
    return total - length;
  });
}

/** Finds every maximal sequence of at least `SEED_WORDS` words that occurs in both texts. */
function findCommonSubstrings(
  pageWords: readonly string[],
  referenceWords: readonly string[],
): CommonSubstring[] {
  const getSeed = (words: readonly string[], offset: number) =>
    `${words[offset]} ${words[offset + 1]} ${words[offset + 2]}`;
  const seeds = new Map<string, number[]>();
  for (let offset = 0; offset + SEED_WORDS <= referenceWords.length; offset++) {
    if (!seeds.get(getSeed(referenceWords, offset))?.push(offset))
      seeds.set(getSeed(referenceWords, offset), [offset]);
  }
  const matches: CommonSubstring[] = [];
  for (let offset = 0; offset + SEED_WORDS <= pageWords.length; offset++) {
    for (const start of seeds.get(getSeed(pageWords, offset))?.slice(0, MAX_REPEATS) ?? []) {
      if (offset > 0 && pageWords[offset - 1] === referenceWords[start - 1]) continue;
      let length = SEED_WORDS;
      while (
        offset + length < pageWords.length &&
        pageWords[offset + length] === referenceWords[start + length]
      )
        length++;
      matches.push({ pageOffset: offset, referenceOffset: start, length });
    }
  }
  return matches;
}
