import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LAST_WORD, PATHOLOGICAL_PAGES } from '../../../bench/pathological.js';
import { collectGarbage } from '../../../test/heap.js';
import { listFeatureNames } from '../content/features/names.js';
import model from '../content/model.json';
import { explanationAsHtml } from './explain/report.js';
import { extract } from './extract.js';

const PAGE = readFileSync('test/cases/lede-outside-body.html', 'utf8');

test('the shipped model was trained on the features that the code computes', () => {
  expect(model.features).toEqual(listFeatureNames());
});

test('the result is JSON-safe, and independent of earlier calls', () => {
  const page = extract(PAGE);
  extract(readFileSync('test/cases/forum-thread.html'));
  expect(JSON.parse(JSON.stringify(extract(Buffer.from(PAGE))))).toStrictEqual(page);
});

test.each([
  ['an empty string', ''],
  ['white space', ' \n'],
  ['compressed bytes', gzipSync(PAGE)],
  ['zeros', new Uint8Array(5000)],
])('%s is an empty page', (_, input) => {
  expect(extract(input)).toMatchObject({ content: '', status: 'empty', confidence: 0 });
});

test('a page truncated at any offset returns the text before that offset', () => {
  for (let end = 0; end < PAGE.length; end += 37) {
    const { content } = extract(PAGE.slice(0, end), { format: 'text' });
    if (end > PAGE.indexOf('season tickets')) expect(content).toContain('Sailings will leave');
    expect(content).not.toMatch(/<\w/);
  }
});

test('input over maxBytes is rejected, and the limit can be raised', () => {
  const oversizedPage = PAGE + ' '.repeat(50_000_000);
  expect(() => extract(oversizedPage)).toThrow(expect.objectContaining({ code: 'too_large' }));
  expect(extract(oversizedPage, { maxBytes: 60_000_000 }).content).toBe(extract(PAGE).content);
});

test('a formatter function receives the content model', () => {
  const format = ({ blocks }) => blocks.map(({ type }) => type).join(' ');
  expect(extract(PAGE, { format, images: false }).content).toBe(Array(6).fill('paragraph').join(' '));
});

test('the explanation has a decision and reasons for each block, and its HTML report escapes the text', () => {
  const { explanation } = extract(`${PAGE}<p>&lt;script>alert(1)&lt;/script>`, { explain: true });
  const findBlock = (prefix) => explanation.blocks.find(({ text }) => text.startsWith(prefix));
  expect(findBlock('Night ferry')).toMatchObject({ kept: false, fate: 'it is the title' });
  expect(findBlock('Sailings')).toMatchObject({
    kept: true,
    score: expect.toSatisfy((score) => score > 0.5),
  });
  expect(findBlock('Runaway').reasons[0].effect).toBeLessThan(0);
  expect(Object.keys(explanation.timings)).toEqual(expect.arrayContaining(['parse', 'score', 'render']));
  expect(explanationAsHtml(explanation)).toContain('&lt;script&gt;alert(1)');
});

test.each(Object.entries(PATHOLOGICAL_PAGES))('loses no text on a page with %s', (_, build) => {
  expect(extract(build(8000)).content).toContain(LAST_WORD);
});

test('a result does not retain the page source', async () => {
  const buildPage = (number) =>
    `<title>The long title of story ${number}</title><script>${'x'.repeat(1e6)}</script><p>The only paragraph of it.`;
  const heapBytesBefore = await collectGarbage();
  const results = Array.from({ length: 40 }, (_, number) => extract(buildPage(number)));
  expect((await collectGarbage()) - heapBytesBefore).toBeLessThan(15e6);
  expect(results[39].title).toBe('The long title of story 39');
});

test('a low-scoring list that is the entire page is not dropped', () => {
  expect(extract(PATHOLOGICAL_PAGES.links(100_000), { format: 'text' }).content).toContain(LAST_WORD);
});
