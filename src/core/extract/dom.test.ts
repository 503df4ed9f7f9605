import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { createNewsPage, createParagraph, createParagraphs } from '../../../test/news-page.js';
import { extract } from './extract.js';

const url = 'https://example.com/news/ferry';
const html = createNewsPage(
  `${createParagraphs('Ferry')}<p>The board has published <a href="report">its report</a> in full.</p>`,
);

test('a DOM document gives the page of its HTML and URL, and is not changed', () => {
  const dom = new JSDOM(html, { url });
  const before = dom.serialize();
  const page = extract(dom.window.document, { strip: 'nav' });
  expect(page).toEqual(extract(html, { url: new URL(url), strip: 'nav' }));
  expect(page.content).toContain('(https://example.com/news/report)');
  expect(dom.serialize()).toBe(before);
});

test('a DOM element is extracted without the rest of its document', () => {
  const { document } = new JSDOM(`${html}<div id="other">${createParagraphs('Other')}</div>`, { url }).window;
  expect(extract(document.querySelector('#other')).content.match(/\w+-\d began/g)).toEqual([
    'Other-1 began',
    'Other-2 began',
    'Other-3 began',
  ]);
});

test('open shadow roots are read, nested ones too', () => {
  const { document } = new JSDOM(createNewsPage(`<x-outer>${createParagraph('Slotted')}</x-outer>`)).window;
  const outer = document.querySelector('x-outer').attachShadow({ mode: 'open' });
  outer.innerHTML = `${createParagraph('Outer')}<slot></slot><x-inner></x-inner>`;
  outer.querySelector('x-inner').attachShadow({ mode: 'open' }).innerHTML = createParagraph('Inner');
  const page = extract(document);
  expect(page.content.match(/\w+(?= began)/g)).toEqual(['Outer', 'Slotted', 'Inner']);
  expect(page.url).toBeNull();
});
