import { expect, test } from 'vitest';
import { readHtmlContent } from '../../../test/render.js';
import { createElement } from '../html/tree.js';
import { splitIntoChunks } from './chunk.js';
import { readContent } from './read.js';
import { FORMAT_NAMES, renderContent } from './render.js';

const COUNT = 5000;
const countWords = (text) => text.split('word').length - 1;

test.each([
  ['nested lists', '<ul><li>word'.repeat(COUNT)],
  ['nested quotes', '<blockquote>word'.repeat(COUNT)],
  ['nested definitions', '<dl><dd>word'.repeat(COUNT)],
  ['nested tables', '<table><tr><th>a<td>word'.repeat(COUNT)],
  ['nested figures and callouts', '<figure><figcaption><div class="note">word'.repeat(COUNT)],
  ['nested fractions', `<math>${'<mfrac><mi>word</mi>'.repeat(COUNT)}`],
  ['huge spans', `<table>${'<tr><td colspan=99999 rowspan=99999>a<td>word'.repeat(COUNT)}`],
  ['one wide row', `<table><tr>${'<th>a'.repeat(COUNT)}${'<tr><td>word'.repeat(COUNT)}`],
  ['a long unclosed link', `<a href="/${'x'.repeat(2000)}">${'<p>word'.repeat(COUNT)}`],
])('%s keep their text, and the output size is linear in the input', (_, html) => {
  const content = readHtmlContent(html);
  for (const format of FORMAT_NAMES) {
    const output = renderContent(content, format);
    expect(countWords(output)).toBe(COUNT);
    expect(output.length).toBeLessThan(html.length * 10);
  }
});

test("an edited tree that exceeds the parser's depth limit keeps its text", () => {
  let root = createElement('p', {}, ['word']);
  for (let depth = 1; depth < 50_000; depth++)
    root = createElement(depth % 2 ? 'blockquote' : 'b', {}, ['word ', root]);
  expect(countWords(renderContent(readContent(root), 'markdown'))).toBe(50_000);
});

test.each(FORMAT_NAMES)(
  '%s chunks keep nested text when its markup alone exceeds the chunk size',
  (format) => {
    const chunks = splitIntoChunks(readHtmlContent('<blockquote><ul><li>word'.repeat(30)), {
      size: 20,
      format,
    });
    expect(countWords(chunks.map(({ content }) => content).join(' '))).toBe(30);
    expect(chunks.filter(({ content }) => content.length > 20)).toEqual([]);
  },
);
