import { charCodeAt } from '../html/characters.js';
import { sourceBuffer } from '../html/source.js';
import type { Text } from '../html/tree.js';
import type { Int32List } from './int32-list.js';
import type { LayoutBlock } from './layout.js';

/** The script-independent class of a character. */
export const CharClass = {
  Unknown: 0,
  Space: 1,
  Letter: 2,
  Uppercase: 3,
  Digit: 4,
  /** Chinese and Japanese: no spaces, and each character is roughly a short word. */
  Ideograph: 5,
  /** Thai, Lao, Khmer and Burmese: an alphabet written without spaces. */
  Unspaced: 6,
  /** Korean: words are separated by spaces, but each character is a syllable. */
  Syllable: 7,
  Comma: 8,
  SentenceEnd: 9,
  Punctuation: 10,
  Currency: 11,
  Symbol: 12,
} as const;

const CHAR_CLASS_PATTERNS: readonly (readonly [RegExp, number])[] = [
  [/[\s\p{Cc}\u200b]/u, CharClass.Space],
  [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u, CharClass.Ideograph],
  [/\p{Nd}/u, CharClass.Digit],
  [/[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u, CharClass.Unspaced],
  [/\p{sc=Hangul}/u, CharClass.Syllable],
  [/\p{Lu}/u, CharClass.Uppercase],
  [/[\p{L}\p{M}\p{Cf}]/u, CharClass.Letter],
  [/[,;，、；،؛]/u, CharClass.Comma],
  [/[.!?。！？؟۔।։።]/u, CharClass.SentenceEnd],
  [/[\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}"':：]/u, CharClass.Punctuation],
  [/\p{Sc}/u, CharClass.Currency],
];

/** Filled lazily: classifying every code unit up front would take longer than most runs. */
const charClassCache = new Uint8Array(0x10000);
const lowerCaseCache = new Uint16Array(0x10000);

export function getCharClass(code: number): number {
  return charClassCache[code] || classifyCharacter(code);
}

function classifyCharacter(code: number): number {
  const character = String.fromCharCode(code);
  const charClass = CHAR_CLASS_PATTERNS.find(([pattern]) => pattern.test(character))?.[1] ?? CharClass.Symbol;
  charClassCache[code] = charClass;
  // All digits hash to the same value, so that "12 comments" and "47 comments" have the same word hashes.
  lowerCaseCache[code] = charClass === CharClass.Digit ? 0x30 : character.toLowerCase().charCodeAt(0);
  return charClass;
}

/** Combines `value` into `hash`. The result has 30 bits, so V8 stores it as a small integer. */
export function mixHash(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

/** The first words of a block carry most of the signal in its text. */
const MAX_LEADING_WORDS = 24;
const IDEOGRAPH_LENGTH = 3;
const SYLLABLE_LENGTH = 2;
const UNSPACED_WORD_LENGTH = 4;

/**
 * Adds `text` to the counts of `block`, and its leading word hashes to `words`. Returns its weighted length.
 */
export function measureText(
  text: Text,
  block: LayoutBlock,
  words: Int32List,
  maxWords = MAX_LEADING_WORDS,
): number {
  const { start: from, end } = text.getRange();
  const { units } = sourceBuffer;
  let { fingerprint, lastCharacter, wordCount } = block;
  let length = 0;
  for (let offset = from; offset < end;) {
    const start = offset;
    const firstCode = units[offset++];
    if (firstCode === 0x20) continue;
    const charClass = getCharClass(firstCode);
    if (charClass === CharClass.Space) continue;
    lastCharacter = firstCode;
    if (charClass >= CharClass.Comma) {
      length++;
      if (charClass === CharClass.Comma) block.commaCount++;
      else if (charClass === CharClass.SentenceEnd) block.sentenceEndCount++;
      else if (charClass === CharClass.Currency) block.currencySignCount++;
      else if (charClass === CharClass.Symbol) block.symbolCount++;
      continue;
    }
    let wordHash = lowerCaseCache[firstCode];
    if (charClass === CharClass.Ideograph) length += IDEOGRAPH_LENGTH;
    else {
      const limit = charClass === CharClass.Unspaced ? Math.min(end, start + UNSPACED_WORD_LENGTH) : end;
      const continuationClass = charClass === CharClass.Uppercase ? CharClass.Letter : charClass;
      for (; offset < limit; offset++) {
        let code = units[offset];
        // Fast path: lowercase ASCII letters need no table lookup.
        if (continuationClass === CharClass.Letter) {
          for (; code >= 0x61 && code <= 0x7a && offset < limit; code = units[++offset])
            wordHash = (Math.imul(wordHash, 31) + code) | 0;
          if (code === 0x20 || offset === limit) break;
        }
        const nextClass = getCharClass(code);
        if (
          nextClass !== continuationClass &&
          !(nextClass === CharClass.Uppercase && continuationClass === CharClass.Letter)
        )
          break;
        wordHash = (Math.imul(wordHash, 31) + lowerCaseCache[code]) | 0;
        fingerprint = (Math.imul(fingerprint, 31) + code) | 0;
      }
      length += (offset - start) * (charClass === CharClass.Syllable ? SYLLABLE_LENGTH : 1);
      if (charClass === CharClass.Uppercase) block.capitalizedWordCount++;
      else if (charClass === CharClass.Digit) block.digitCount += offset - start;
    }
    fingerprint = mixHash(fingerprint, wordHash + firstCode);
    if (wordCount++ < maxWords) words.push(wordHash);
    if (units[offset] === 0x20) offset++;
  }
  block.length += length;
  block.wordCount = wordCount;
  block.endWord = words.length;
  block.fingerprint = fingerprint;
  block.lastCharacter = lastCharacter;
  return length;
}

/** The `length` that a block with this text would have. */
export function getWeightedLength(text: string): number {
  let length = 0;
  for (let offset = 0, end = text.length; offset < end; offset++) {
    const charClass = getCharClass(charCodeAt(text, offset));
    if (charClass === CharClass.Ideograph) length += IDEOGRAPH_LENGTH;
    else if (charClass !== CharClass.Space) length += charClass === CharClass.Syllable ? SYLLABLE_LENGTH : 1;
  }
  return length;
}
