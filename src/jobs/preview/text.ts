import { normalizeWhitespace } from '../../core/html/walk.js';

/** A longer title or name indicates an error in the page's template. */
export const MAX_LINE_LENGTH = 500;
/** A sentence or word boundary before this fraction of the maximum length would discard too much text. */
const MIN_FILL_RATIO = 0.5;
/** Enough text past the limit to determine whether a word or a grapheme continues. */
const LOOKAHEAD_LENGTH = 32;
/**
 * A full stop after a capital or a short capitalized word usually marks an initial or a title, as in "Dr.
 * Roe".
 */
const SENTENCE_END = /(?<!(?:^|[ .])\p{Lu}\p{Ll}{0,2})[.!?।؟]["'’”»)]?(?= \P{Ll})|[。！？][」』”]?/gu;

const segmenters: Partial<Record<'word' | 'grapheme', Intl.Segmenter>> = {};

/**
 * Returns one line of at most `maxLength` characters, truncated at a sentence boundary or else a word
 * boundary.
 */
export function truncateText(input: string, maxLength: number): string {
  const text = normalizeWhitespace(input.replace(/\p{Cc}/gu, ' '));
  if (text.length <= maxLength) return text;
  const prefix = text.slice(0, maxLength + LOOKAHEAD_LENGTH);
  const sentenceEnd = Array.from(
    prefix.matchAll(SENTENCE_END),
    (match) => match.index + match[0].length,
  ).findLast((end) => end <= maxLength);
  if (sentenceEnd && sentenceEnd >= maxLength * MIN_FILL_RATIO) return prefix.slice(0, sentenceEnd);
  const availableLength = maxLength - 1;
  let end = prefix.lastIndexOf(' ', availableLength);
  if (end < availableLength * MIN_FILL_RATIO) end = findBoundary(prefix, availableLength, 'word');
  if (end < availableLength * MIN_FILL_RATIO) end = findBoundary(prefix, availableLength, 'grapheme');
  return `${prefix.slice(0, end).replace(/(?<![ ,;:])[ ,;:]+$/, '')}…`;
}

function findBoundary(text: string, offset: number, granularity: keyof typeof segmenters): number {
  segmenters[granularity] ??= new Intl.Segmenter('en', { granularity });
  return segmenters[granularity].segment(text).containing(offset)?.index ?? 0;
}

/** Paragraphs are joined until the excerpt has this length. */
const MIN_EXCERPT_LENGTH = 160;

export function joinExcerpt<Part>(parts: readonly Part[], getText: (part: Part) => string): string {
  let text = '';
  for (const part of parts) {
    if (text.length >= MIN_EXCERPT_LENGTH) break;
    text = `${text} ${getText(part)}`.trim();
  }
  return text;
}
