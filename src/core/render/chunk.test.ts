import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageArbitrary } from '../../../test/markup.js';
import { readHtmlContent } from '../../../test/render.js';
import { splitIntoChunks } from './chunk.js';
import { renderContent } from './render.js';

const splitHtml = (html, size, options = {}) =>
  splitIntoChunks(readHtmlContent(html), { size, ...options }).map(({ content }) => content);

test('each section is a chunk with its heading path', () => {
  expect(
    splitIntoChunks(readHtmlContent('a<h2>B</h2><h3>C</h3>d<h3>E</h3>f<h2>G</h2>h'), { size: 99 }),
  ).toEqual([
    { headings: [], content: 'a', anchor: null, start: 0, end: 1 },
    { headings: ['B', 'C'], content: '## B\n\n### C\n\nd', anchor: null, start: 3, end: 17 },
    { headings: ['B', 'E'], content: '### E\n\nf', anchor: null, start: 19, end: 27 },
    { headings: ['G'], content: '## G\n\nh', anchor: null, start: 29, end: 36 },
  ]);
});

test.each([
  ['between blocks', '<p>aaa<p>bbb<p>ccc', 8, ['aaa\n\nbbb', 'ccc']],
  [
    'between sentences',
    '<h2>H</h2>One two. Three <b>four</b>. Five.',
    22,
    ['## H\n\nOne two.', 'Three **four**. Five.'],
  ],
  ['between words, then characters', 'aa bb 😀😀😀😀', 5, ['aa bb', '😀😀', '😀😀']],
  ['around a code block that fits in one chunk', '<h2>H</h2><pre>a\nb</pre>', 11, ['## H', '```\na\nb\n```']],
  [
    'an oversized code block, repeating its fences',
    '<pre lang="c">aaa\nbbb\nccc</pre>',
    16,
    ['```c\naaa\nbbb\n```', '```c\nccc\n```'],
  ],
  ['a list, keeping its numbers', '<ol><li>aaa<li>bbb<li>ccc</ol>', 13, ['1. aaa\n2. bbb', '3. ccc']],
  [
    'a table, repeating its header',
    '<table><tr><th>a<th>b<tr><td rowspan="2">c<td>d<tr><td>e</table>',
    35,
    ['| a | b |\n| --- | --- |\n| c | d |', '| a | b |\n| --- | --- |\n| c | e |'],
  ],
  ['footnotes last', '<p>a<sup><a href="#n">1</a></sup><p id="n">b', 99, ['a[^1]', '[^1]: b']],
])('splits %s', (_, html, size, expected) => {
  expect(splitHtml(html, size)).toEqual(expected);
});

test('a custom measure function sets the unit of size', () => {
  expect(splitHtml('a bbbb c d e', 2, { measure: (text) => text.split(' ').length })).toEqual([
    'a bbbb',
    'c d',
    'e',
  ]);
});

test('a size below 1 is rejected', () => {
  expect(() => splitHtml('a', 0)).toThrow(/must be 1 or more/);
});

test('chunks are within the size limit and contain all the text in order', async () => {
  // Headers are repeated, and a superscript span that is split loses its superscript digits.
  const extractLetters = (text) => text.normalize('NFKC').replace(/[^a-wzA-Z\d]/g, '');
  await fc.assert(
    fc.property(pageArbitrary, fc.integer({ min: 8, max: 200 }), (html, size) => {
      const chunks = splitHtml(html, size, { format: 'text' });
      expect(chunks.filter((text) => text.length > size)).toEqual([]);
      expect(extractLetters(chunks.join(''))).toBe(
        extractLetters(renderContent(readHtmlContent(html), 'text')),
      );
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});
