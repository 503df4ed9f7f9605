import { normalizeForMatching } from './extract/status/phrases.js';

/** Characters of scripts that are written without spaces. A phrase in them may start at any offset. */
const UNSPACED_SCRIPT_CLASS = '[\\u0e00-\\u0eff\\u3040-\\u9fff]';
const LETTER = /[\p{L}\p{N}\p{M}]/u;
const WORD_CHARACTER = new RegExp(`^(?!${UNSPACED_SCRIPT_CLASS})${LETTER.source}`, 'u');

const isInsideWord = (text: string, offset: number) =>
  WORD_CHARACTER.test(text[offset - 1] ?? '') && WORD_CHARACTER.test(text[offset] ?? '');

/**
 * Returns a function that finds the longest phrase at each offset, provided that it starts and ends at a word
 * boundary. Its argument must be the result of `normalizeForMatching`.
 */
export function createPhraseMatcher(phrases: readonly string[]): (text: string) => string[] {
  const phrasesByKey = new Map(
    phrases.map((phrase) => [normalizeForMatching(phrase).replace(/\s+/g, ' '), phrase]),
  );
  const lengths = [...new Set([...phrasesByKey.keys()].map(({ length }) => length))].sort((a, b) => b - a);
  const anyPhrase = new RegExp([...phrasesByKey.keys()].map(RegExp.escape).join('|'), 'g');
  return (text) => {
    const matches: string[] = [];
    for (let match = anyPhrase.exec(text); match; match = anyPhrase.exec(text)) {
      const offset = match.index;
      const isPhraseMatch = (length: number) =>
        phrasesByKey.has(text.slice(offset, offset + length)) && !isInsideWord(text, offset + length);
      const length = isInsideWord(text, offset)
        ? undefined
        : lengths.find((length) => offset + length <= text.length && isPhraseMatch(length));
      if (length) matches.push(phrasesByKey.get(text.slice(offset, offset + length)) as string);
      anyPhrase.lastIndex = offset + (length ?? 1);
    }
    return matches;
  };
}
