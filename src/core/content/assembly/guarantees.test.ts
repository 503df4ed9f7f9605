import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPageHints } from '../../extract/prepare.js';
import { parseHtml } from '../../html/parse.js';
import { readMarkup } from '../../metadata/markup.js';
import { readContent } from '../../render/read.js';
import { assembleContent } from '../assemble.js';
import { buildLayout } from '../blocks.js';
import { createNodeFilter } from '../node-filter.js';
import { StructuralFeatures } from '../structure.js';

// The guarantees must hold for any model, so these tests assemble random documents with random scores.

const createText = (name) =>
  `Text ${name} says that the ferry left the north quay an hour late, because the crew had to wait.`;

/**
 * Each part returns its HTML and its implications: if all of the first markers are in the output, the last one is too.
 * A marker is a unique word that ends in `x`.
 */
const PARTS = {
  section: (id) => [
    `<h2>Head${id}x</h2><p>${createText(`a${id}x`)}</p><h3>Sub${id}x</h3><ul><li>Item${id}x</li></ul><pre>code${id}x</pre>`,
    [
      [`a${id}x`, `Head${id}x`],
      [`Item${id}x`, `Sub${id}x`],
      [`code${id}x`, `Sub${id}x`],
      [`code${id}x`, `Head${id}x`],
    ],
  ],
  wrappedSection: (id) => [
    `<section><div><h4><a href="#h${id}">Head${id}x</a></h4><div><a href="/edit">Edit</a></div></div><div><p>${createText(`a${id}x`)}</p></div></section>`,
    [[`a${id}x`, `Head${id}x`]],
  ],
  definitions: (id) => [
    `<dl><dt>Term${id}x</dt><dt>Alias${id}x</dt><dd><p>${createText(`a${id}x`)}</p></dd><dt>Other${id}x</dt><dd>Short${id}x</dd></dl>`,
    [
      [`a${id}x`, `Term${id}x`],
      [`a${id}x`, `Alias${id}x`],
      [`Short${id}x`, `Other${id}x`],
    ],
  ],
  details: (id) => [
    `<details><summary>Label${id}x</summary><p>${createText(`a${id}x`)}</p></details>`,
    [[`a${id}x`, `Label${id}x`]],
  ],
  table: (id) => [
    `<table><thead><tr><th>Column${id}x<th>Fare</thead><tbody><tr><td>Cell${id}x<td>4</tbody></table>`,
    [[`Cell${id}x`, `Column${id}x`]],
  ],
  footnote: (id) => [
    `<p>${createText(`a${id}x`)}<sup><a href="#n${id}">1</a></sup></p><ol><li id="n${id}">Note${id}x</li></ol>`,
    [[`a${id}x`, `Note${id}x`]],
  ],
  figure: (id) => [
    `<figure><div><a href="/zoom"><img src="/image${id}x.jpg"></a></div><figcaption><p>Caption${id}x</p><p>A much longer credit ${id}</p></figcaption></figure>`,
    [[`Caption${id}x`, `image${id}x`]],
  ],
  captionedImage: (id) => [
    `<div><p class="caption">Caption${id}x</p><div><a href="/share">Share this picture now</a></div><img src="/image${id}x.jpg"></div>`,
    [[`Caption${id}x`, `image${id}x`]],
  ],
  siblings: (id) => [
    `<div><p>First${id}x</p><p>“Second${id}x?”</p><hr><p>${createText(`a${id}x`)}</p><p>Last${id}x</p></div>`,
    [
      [`First${id}x`, `Last${id}x`, `Second${id}x`],
      [`First${id}x`, `Last${id}x`, `a${id}x`],
    ],
  ],
};

/** Returns the rendered content as JSON, which has its text and its image URLs. */
function assembleWithScores(html, getScore) {
  const document = parseHtml(html);
  const layout = buildLayout(document.body);
  const structure = new StructuralFeatures(layout, readPageHints(readMarkup(document)));
  const scores = Float32Array.from(layout.blocks, getScore);
  const metadataBlocks = { titleBlocks: [], bylineBlocks: [] };
  const { decisions, expectedF1 } = assembleContent(structure, scores, metadataBlocks, {
    includesImages: true,
  });
  return {
    output: JSON.stringify(readContent(document.body, { filter: createNodeFilter(layout, decisions) })),
    expectedF1,
  };
}

const randomScores = fc.array(fc.integer({ min: -9, max: 5 }), { minLength: 60, maxLength: 60 });
const randomParts = fc.array(fc.constantFrom(...Object.keys(PARTS)), { maxLength: 3 });
const FAST_CHECK_OPTIONS = { seed: 16, numRuns: 80 };

test.each(Object.keys(PARTS))('the parts of a kept %s stay together', async (name) => {
  let checkedCount = 0;
  const property = fc.property(randomParts, randomParts, randomScores, (before, after, scores) => {
    const parts = [...before, name, ...after].map((part, id) => PARTS[part](id));
    const { output } = assembleWithScores(
      `<main>${parts.map(([html]) => html).join('')}</main>`,
      ({ index }) => scores[index],
    );
    for (const markers of parts[before.length][1]) {
      if (!markers.slice(0, -1).every((marker) => output.includes(marker))) continue;
      checkedCount++;
      expect(output).toContain(markers.at(-1));
    }
  });
  await fc.assert(property, FAST_CHECK_OPTIONS);
  expect(checkedCount).toBeGreaterThan(5);
});

test('of the copies for several screens, at least one stays', async () => {
  const texts = ['a', 'b', 'c'].map(createText);
  const html = ['desktop', 'tablet', 'mobile']
    .map((screen) => `<div class="${screen}">${texts.map((text) => `<p>${text}</p>`).join('')}</div>`)
    .join('');
  const property = fc.property(randomScores, (scores) => {
    const { output } = assembleWithScores(html, ({ index }) => scores[index]);
    for (const [index, text] of texts.entries())
      if ([0, 3, 6].some((offset) => scores[offset + index] > 0)) expect(output).toContain(text);
  });
  await fc.assert(property, FAST_CHECK_OPTIONS);
});

test('text that is repeated in several sections is kept each time', async () => {
  const containers = fc.array(
    fc.constantFrom('<p>$</p>', '<ul><li>$</li></ul>', '<div class="note"><p>$</p></div>', '<pre>$</pre>'),
    { minLength: 2 },
  );
  const property = fc.property(containers, fc.integer({ min: 1, max: 10 }), (templates, sentenceCount) => {
    const note = `Start ${createText('note').repeat(sentenceCount)}`;
    const html = templates
      .map((template, index) => `<h2>Step ${index}</h2>${template.replace('$', note)}`)
      .join('');
    expect(assembleWithScores(html, () => 3).output.split(note)).toHaveLength(templates.length + 1);
  });
  await fc.assert(property, FAST_CHECK_OPTIONS);
});

test('the confidence falls when a rule includes an unlikely block', () => {
  const [first, second, third] = ['a', 'b', 'c'].map((name) => `<p>${createText(name)}</p>`);
  const getScore = ({ text }) => (text.includes('Text b') ? -9 : 9);
  expect(assembleWithScores(`<div>${first}${third}</div>${second}`, getScore).expectedF1).toBeCloseTo(1);
  expect(assembleWithScores(`<div>${first}${second}${third}</div>`, getScore).expectedF1).toBeCloseTo(0.8);
});

test('an uncertain ending is kept if its path is largely kept', () => {
  const html = `<div>${[1, 2, 3, 4, 5, 6].map((name) => `<p>${createText(name)}</p>`).join('')}<aside>Advertisement</aside><p>The end.</p></div>`;
  const assembleWithEnding = (score) =>
    assembleWithScores(html, ({ index }) => [9, 9, 9, 9, 9, 9, -9, score][index]).output;
  expect(assembleWithEnding(-1)).toContain('The end.');
  expect(assembleWithEnding(-3)).not.toContain('The end.');
});
