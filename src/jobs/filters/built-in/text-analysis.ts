import { normalizeForMatching } from '../../../core/extract/status/phrases.js';
import { getVisibleText } from '../../../core/html/walk.js';
import { createPhraseMatcher } from '../../../core/phrase-matcher.js';
import { findOutermost } from '../dom/outermost.js';
import { defineDomFilter } from '../filter.js';
import { LINE_BREAK, stripBlankAndCommentLines } from './metadata.js';

const ENGLISH_WORD = /[a-z]+(?:['’][a-z]+)?/g;
const SENTENCE_END = /(?<!\b(?:mrs?|ms|dr|prof|st|vs|[a-z]))[.!?]["'”’)]* /g;
const VOWELS = /[aeiouy]+/g;
/** Matches "made", "makes" and "walked", but not "table", "races" or "wanted". */
const SILENT_ENDING = /(?:[^aeiouyl]e|[aeiouyl]le|[^aeiouycgsxzhl]es|[aeiouyl]les|[^aeiouytd]ed)$/;

const countMatches = (pattern: RegExp, text: string) => text.match(pattern)?.length ?? 0;

const countSyllables = (word: string) =>
  word.length <= 3 ? 1 : Math.max(1, countMatches(VOWELS, word) - Number(SILENT_ENDING.test(word)));

export const readingGradeFilter = defineDomFilter({
  description: "Adds the Flesch-Kincaid grade of an English page's paragraphs as metadata",
  options: (z) => ({ name: z.string().default('reading-grade').describe('the name of the metadata') }),
  edit(page, { name }) {
    if (!/^(?:en\b|$)/i.test(page.node.html.attribute('lang') ?? '')) return;
    const paragraphs = findOutermost(page.node, ({ tag }) => tag === 'p');
    let [wordCount, sentenceCount, syllableCount] = [0, 0, 0];
    for (const element of paragraphs.length > 0 ? paragraphs : [page.node.body]) {
      const text = getVisibleText(element).toLowerCase();
      const words = text.match(ENGLISH_WORD);
      if (!words) continue;
      wordCount += words.length;
      sentenceCount += countMatches(SENTENCE_END, text) + 1;
      for (const word of words) syllableCount += countSyllables(word);
    }
    if (wordCount > 0)
      page.setMetadata(
        name,
        (0.39 * (wordCount / sentenceCount) + 11.8 * (syllableCount / wordCount) - 15.59).toFixed(1),
      );
  },
});

export const flagWordsFilter = defineDomFilter({
  description: 'Records which listed words or phrases occur as metadata NAME, and how often as NAME-count',
  options: (z) => ({
    lists: z
      .record(z.string(), z.union([z.array(z.string()), z.string()]))
      .describe('{ NAME: [phrases] or a file with one phrase per line }'),
  }),
  setup: ({ lists }, { readFile }) =>
    Object.entries(lists).map(([name, list]) => {
      const phrases =
        typeof list === 'string'
          ? stripBlankAndCommentLines(readFile(list).split(LINE_BREAK))
          : list.filter(Boolean);
      if (phrases.length === 0) throw new Error(`the list ${name} is empty`);
      return { name, findPhrases: createPhraseMatcher(phrases) };
    }),
  edit(page, lists) {
    const text = normalizeForMatching(page.body.text);
    for (const { name, findPhrases } of lists) {
      const matches = findPhrases(text);
      page.setMetadata(name, [...new Set(matches)]);
      page.setMetadata(`${name}-count`, String(matches.length));
    }
  },
});
