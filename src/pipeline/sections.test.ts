import { afterAll, expect, test } from 'vitest';
import { runTestChain } from '../../test/filters.js';
import { createNewsPage, createParagraphs } from '../../test/news-page.js';
import { startSite } from '../../test/site.js';
import { extractUrl } from './article.js';
import { extractSource } from './read.js';
import { countTokens } from './tokens.js';

const createSection = (name) => `<h2 id="${name.toLowerCase()}">${name}</h2>${createParagraphs(name)}`;

const site = await startSite({
  '/paged': createNewsPage(`${createSection('First')}<a href="/paged?page=2">Next page</a>`),
  '/paged?page=2': createNewsPage(createSection('Second'), { after: '<nav><a href="/last">Last</a></nav>' }),
});
afterAll(() => site.close());

const extractPaged = (options) => extractUrl(site.url('/paged'), { ...options, allow: [site.host] });

test('an anchor on a later page comes with the URL of that page', async () => {
  const { outline, chunks, outlinks } = await extractPaged({
    outline: true,
    outlinks: true,
    chunks: { size: 9999 },
  });
  const expected = [
    ['first', undefined],
    ['second', site.url('/paged?page=2')],
  ];
  expect(outline.map(({ anchor, url }) => [anchor, url])).toEqual(expected);
  expect(chunks.map(({ anchor, url }) => [anchor, url])).toEqual(expected);
  expect(outlinks.map(({ url }) => url)).toContain(site.url('/last'));
});

test('a section is found on a later page', async () => {
  const { content } = await extractPaged({ section: 'second' });
  expect(content).toMatch(/^## Second/);
  expect(content).not.toContain('First-1');
});

test('a document has sections, and chunks in tokens', async () => {
  const bytes = Buffer.from(
    `# Title\n\n## A\n\nOne.\n\n## B\n\n${'The tide <|endoftext|> turns. '.repeat(20)}`,
  );
  const { chunks } = await extractSource(
    { bytes, name: 'a.md' },
    { section: 'b', chunks: { size: 40, unit: 'tokens' } },
  );
  expect(new Set(chunks.map(({ headings }) => headings.join()))).toEqual(new Set(['B']));
  expect(Math.max(...chunks.map(({ content }) => countTokens(content)))).toBeLessThanOrEqual(40);
  expect(chunks[0].content.length).toBeGreaterThan(40);
});

test("the chunk filter's URLs end in the page's own anchors", async () => {
  const html = '<p>Intro</p><h2 id="é 1">A</h2><p>One</p><h2>B</h2><p>Two</p>';
  const rows = await runTestChain('chunk', {}, html);
  expect(rows.map(({ url }) => new URL(url).hash)).toEqual(['', '#%C3%A9%201', '']);
});
