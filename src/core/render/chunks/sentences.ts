import type { Inline } from '../content.js';
import { appendInline } from '../inlines.js';

const AFTER_WORD = /(?<=[ 。！？])/;
const SENTENCE_END = /(?:[.!?…؟।]["”’)]? |[。！？])$/;

/**
 * Splits `content` into sentences, each a list of words and other inlines. A word keeps its trailing space.
 */
export function splitIntoSentences(content: readonly Inline[]): Inline[][] {
  const sentences: Inline[][] = [];
  let isSentenceEnd = true;
  for (const inline of content) {
    for (const word of typeof inline === 'string' ? inline.split(AFTER_WORD) : [inline]) {
      if (isSentenceEnd) sentences.push([]);
      sentences[sentences.length - 1].push(word);
      isSentenceEnd = typeof word === 'string' ? SENTENCE_END.test(word.slice(-3)) : word.type === 'break';
    }
  }
  return sentences;
}

/** Joins `words`, and trims spaces and line breaks at both ends. */
export function joinWords(words: readonly Inline[]): Inline[] {
  const content: Inline[] = [];
  for (const word of words) appendInline(content, word);
  const last = content.length - 1;
  if (typeof content[0] === 'string') content[0] = content[0].trimStart();
  if (typeof content[last] === 'string') content[last] = content[last].trimEnd();
  return content.filter((inline, index) =>
    typeof inline === 'string' ? inline : inline.type !== 'break' || (index > 0 && index < last),
  );
}
