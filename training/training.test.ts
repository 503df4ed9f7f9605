import { expect, test } from 'vitest';
import { buildLayout } from '../src/core/content/blocks.js';
import { loadContentModel } from '../src/core/content/model.js';
import { extractWithModels } from '../src/core/extract/extract.js';
import { getBuiltInModels } from '../src/core/extract/models.js';
import { parseHtml } from '../src/core/html/parse.js';
import { alignWithReference } from './alignment.js';
import { createContentExample, trainContentModel } from './content.js';
import { getSiteName } from './corpus.js';

test('a reference word labels only the block with the longest common substring', () => {
  const { blocks } = buildLayout(
    parseHtml(
      '<li>Tides</li><p>The tide turns twice a day</p><h2>Tides</h2><p>The tide turns twice a day, pulled by the moon</p><p>Share this',
    ).body,
  );
  const ratios = alignWithReference(blocks, 'Tides\nThe tide turns twice a day, pulled by the moon');
  expect([...ratios].map(Math.round)).toEqual([0, 0, 1, 1, 0]);
});

test.each([
  ['https://www.example.com/a', 'example'],
  ['https://shop.example.co.uk/a', 'example'],
  ['https://web.archive.org/web/2020/https://blog.example.org/a', 'example'],
])('%s belongs to the site %s', (url, site) => {
  expect(getSiteName(url)).toBe(site);
});

test('training is deterministic, and the model learns the labels', () => {
  // The labels are inverted on purpose, so that a built-in prior about class names would fail the test.
  const createSentence = (topic, number) =>
    `This is line ${number} about ${topic}, written at enough length to count as a paragraph of prose.`;
  const buildHtml = (number) =>
    `<div class="article"><p>${createSentence('apples', number)}</p></div><div class="sidebar"><p>${createSentence('pears', number)}</p></div>`;
  const pages = Array.from({ length: 60 }, (_, number) => ({
    id: `${number}`,
    url: `https://site${number}.example/`,
    set: 'news',
    fold: number % 5,
    text: createSentence('pears', number),
    readHtml: () => buildHtml(number),
  }));
  const file = trainContentModel(pages.map(createContentExample));
  expect(trainContentModel(pages.map(createContentExample))).toEqual(file);
  const models = { ...getBuiltInModels(), content: loadContentModel(file) };
  expect(extractWithModels({ models }, buildHtml(99), {}).content).toBe(createSentence('pears', 99));
});
