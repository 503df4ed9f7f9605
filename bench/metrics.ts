import { normalizeWhitespace } from '../src/core/html/walk.js';
import { splitAlignmentWords } from '../training/alignment.js';
import type { LabelledPage, SetName } from '../training/corpus.js';

/** An extractor's output for a page. */
export interface Prediction {
  readonly text: string;
  readonly title?: string | null;
  readonly authors?: readonly string[] | null;
  readonly published?: string | null;
}

export interface MatchCounts {
  readonly matched: number;
  readonly predicted: number;
  readonly expected: number;
}

export const splitLowerCaseWords = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

export function toShingles(text: string): string[] {
  const words = splitAlignmentWords(text);
  return words
    .slice(0, Math.max(1, words.length - 3))
    .map((_, start) => words.slice(start, start + 4).join(' '));
}

export function countOverlap(predicted: readonly string[], expected: readonly string[]): MatchCounts {
  const counts = new Map<string, number>();
  for (const item of expected) counts.set(item, (counts.get(item) ?? 0) + 1);
  const matched = predicted.filter((item) => {
    const remaining = counts.get(item) ?? 0;
    counts.set(item, remaining - 1);
    return remaining > 0;
  }).length;
  return { matched, predicted: predicted.length, expected: expected.length };
}

const TOKENIZERS = {
  wcxb: splitLowerCaseWords,
  manuals: (text: string) => splitAlignmentWords(text.toLowerCase()),
  news: toShingles,
};

/** Scores `text` with the metric of the set's authors: words, snippets or 4-word shingles. */
export function countMatches(page: LabelledPage, text: string): MatchCounts {
  if (page.set !== 'segments') {
    const tokenize = TOKENIZERS[page.set];
    return countOverlap(tokenize(text), tokenize(page.text ?? ''));
  }
  const normalizedText = normalizeWhitespace(text);
  const countPresent = (snippets: string[] = []) =>
    snippets.filter((snippet) => normalizedText.includes(normalizeWhitespace(snippet))).length;
  return {
    matched: countPresent(page.with),
    predicted: countPresent(page.with) + countPresent(page.without),
    expected: page.with?.length ?? 0,
  };
}

export const computeF1 = ({ matched, predicted, expected }: MatchCounts) =>
  predicted + expected === 0 ? 1 : (2 * matched) / (predicted + expected);
export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]) => sum(values) / values.length;

export function computeSetF1(set: SetName, countsList: readonly MatchCounts[]): number {
  if (set !== 'segments') return mean(countsList.map(computeF1));
  const sumCounts = (key: keyof MatchCounts) => sum(countsList.map((counts) => counts[key]));
  return computeF1({
    matched: sumCounts('matched'),
    predicted: sumCounts('predicted'),
    expected: sumCounts('expected'),
  });
}

/** A page with a lower recall is incomplete. */
const MIN_COMPLETE_RECALL = 0.95;

export const computeIncompleteRatio = (countsList: readonly MatchCounts[]) =>
  mean(countsList.map(({ matched, expected }) => Number(matched < MIN_COMPLETE_RECALL * expected)));

/** Returns the ratio of a manual's headings, code blocks and terms that are in the predicted title or text. */
export function computePartRatio({ parts = [] }: LabelledPage, { title, text }: Prediction): number {
  const joinWords = (value: string) => splitLowerCaseWords(value.normalize('NFKC')).join('');
  const output = joinWords(`${title ?? ''} ${text}`);
  return mean(parts.map((part) => Number(output.includes(joinWords(part)))));
}

export const computeMeanRatio = (countsList: readonly MatchCounts[], denominator: 'predicted' | 'expected') =>
  mean(
    countsList
      .filter((counts) => counts[denominator] > 0)
      .map((counts) => counts.matched / counts[denominator]),
  );

function toIsoDay(date: string): string {
  if (/^\d{4}-\d\d-\d\d/.test(date)) return date.slice(0, 10);
  const timestampMs = Date.parse(`${date} UTC`) || Date.parse(date);
  return timestampMs ? new Date(timestampMs).toISOString().slice(0, 10) : '';
}

/** Normalizes each metadata field for comparison by equality. */
export const FIELD_NORMALIZERS: Record<string, (prediction: Omit<Prediction, 'text'>) => string> = {
  title: ({ title }) => splitLowerCaseWords((title ?? '').normalize('NFKC')).join(' '),
  authors: ({ authors }) =>
    splitLowerCaseWords((authors ?? []).join(' ').normalize('NFKC'))
      .filter((word) => word !== 'and')
      .sort()
      .join(' '),
  published: ({ published }) => toIsoDay(published ?? ''),
};
