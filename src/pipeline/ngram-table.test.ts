import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { loadLanguageDetector } from '../../dist/index.js';
import { ngramsData } from '../../node_modules/eld/src/ngrams/extrasmall.js';
import { openNgrams, packNgrams } from './ngram-table.js';

test("the packed table has the scores of each of the detector's n-grams, and of no other", () => {
  const { ngrams } = ngramsData;
  const table = openNgrams(packNgrams(ngrams));
  const keys = Object.keys(ngrams).flatMap((ngram) => [ngram, ngram.slice(0, -1)]);
  expect(keys.length).toBeGreaterThan(10_000);
  expect([...keys, '\0', '\uffff'].filter((key) => !isDeepStrictEqual(table[key], ngrams[key]))).toEqual([]);
});

test('the built detector reads the packed table', async () => {
  const texts = [
    'Le vieux phare est devenu une bibliothèque pour les enfants.',
    'Старый маяк стал библиотекой, в которую приходят дети со всего города.',
    '1234',
  ];
  expect(texts.map(await loadLanguageDetector())).toEqual(['fr', 'ru', undefined]);
});
