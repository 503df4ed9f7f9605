import type { LayoutBlock, PageLayout } from '../content/layout.js';
import { hashWords } from '../content/word-overlap.js';

/**
 * Tests blocks for keywords by the word hashes that the layout already has. Most blocks have none, and then
 * neither their text nor a regular expression is needed.
 */
export class WordFilter {
  readonly #hashes: ReadonlySet<number>;

  constructor(hashes: Iterable<number>) {
    this.#hashes = new Set(hashes);
  }

  /** Returns false only if none of the first `wordLimit` words of `block` is a keyword. */
  mayMatch(block: LayoutBlock, { wordHashes }: PageLayout, wordLimit = block.wordCount): boolean {
    const end = block.firstWord + Math.min(wordLimit, block.wordCount);
    // Only the leading words are hashed, and scripts without case attach keywords to other words.
    if (
      end > block.endWord ||
      (block.capitalizedWordCount === 0 && block.lastCharacter >= FIRST_UNSPACED_CODE)
    )
      return true;
    for (let index = block.firstWord; index < end; index++)
      if (this.#hashes.has(wordHashes[index])) return true;
    return false;
  }
}

/** The start of the Thai block. Chinese, Japanese and Korean come after it. */
const FIRST_UNSPACED_CODE = 0xe00;

/** Returns a filter for the blocks that may contain one of `names`. */
export function createNameFilter(names: readonly string[]): WordFilter {
  return new WordFilter(names.map((name) => hashWords(name)[0]));
}

/** Returns a filter for the words of the regular expressions `sources`, other than those in optional groups. */
export function createKeywordFilter(...sources: string[]): WordFilter {
  return new WordFilter(hashWords(sources.join().replace(/\(\?:(?:\[.*?\]|[^()[])*\)\?/g, ' ')));
}
