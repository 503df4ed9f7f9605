import { splitIntoWords, toComparisonKey } from '../metadata/text.js';

/** Whether `text` contains all of `title`, or at least `minWordRatio` of its words. */
export function containsTitle(text: string, title: string, minWordRatio: number): boolean {
  const textWords = new Set(splitIntoWords(text));
  const titleWords = splitIntoWords(title);
  const commonWordCount = titleWords.filter((word) => textWords.has(word)).length;
  return (
    commonWordCount >= minWordRatio * titleWords.length ||
    toComparisonKey(text).includes(toComparisonKey(title))
  );
}
