import { describe, expect, it } from 'vitest';
import {
  buildArticle,
  buildJsonLd,
  buildMeta,
  getTexts,
  PARAGRAPHS,
  readFields,
  readPage,
} from '../../../test/metadata-page.js';

describe('the title', () => {
  it.each([
    [
      'a heading displays the title',
      '<title>Glue: a defence - and more - Slow Bench</title><h1>Glue: a defence - and more</h1>',
    ],
    [
      'the markup names the site',
      `<title>Glue: a defence - and more - Slow Bench</title>${buildMeta('og:site_name', 'Slow Bench')}`,
    ],
    ['the host names the site', '<title>Example: Glue: a defence - and more</title>'],
    ['a vertical bar separates them', '<title>Glue: a defence - and more | Slow Bench</title>'],
    ['there is no site name', '<title>Glue: a defence - and more</title>'],
    [
      'the first heading is the logo',
      `<title>Glue: a defence - and more - Slow Bench</title><h1><a href="/">Slow Bench</a></h1><h2>Glue: a defence - and more</h2>`,
    ],
    ['a heading has a permalink', '<h1>Glue: a defence - and more<a href="#glue">¶</a></h1>'],
  ])('is separated from the site name when %s', (_, html) => {
    expect(readPage(html + PARAGRAPHS).metadata.title).toBe('Glue: a defence - and more');
  });

  it.each([
    [
      'Boiling | Kettle v2 Documentation',
      '<h1>Kettle v2 Documentation</h1><div><h2>Boiling<a href="#b">#</a></h2>',
    ],
    ['Boiling – Notes from a Shed', '<header><h1>Notes from a Shed</h1></header><div><h3>Boiling</h3>'],
    [
      'Notes from a Shed: Boiling',
      '<header><h1><a href="/x/">Notes from a Shed</a></h1></header><div><h3>Boiling</h3>',
    ],
    ['Boiling (Example 7.3 (draft))', ''],
    [
      'Example: Boiling',
      `<div class="title">Boiling</div><h1>Boiling in example pans</h1>${PARAGRAPHS}<h1>Summary</h1>`,
    ],
  ])('of %s is not the name of the book or of a section', (title, headings) => {
    expect(readPage(`<title>${title}</title>${headings}${PARAGRAPHS}`).metadata.title).toBe('Boiling');
  });

  it('is not the subtitle below it', () => {
    const html = '<title>Boiling water: a short guide</title><h1>Boiling water</h1><h2>A short guide</h2>';
    expect(readPage(html + PARAGRAPHS).metadata.title).toMatch(/^Boiling water/);
  });

  it.each(['<code>json</code> — Encoder and decoder', 'Example files - How to compile them'])(
    'is not cut at the dash in %s',
    (heading) => {
      const title = heading.replace(/<.*?>/g, '');
      const html = `<title>${title} — Kettle 3.1 documentation</title><h1>${heading}</h1>`;
      expect(readPage(html + PARAGRAPHS).metadata.title).toBe(title);
    },
  );

  it('keeps the site name on a home page', () => {
    const html = `<title>Example - Glue for every joint</title><h1>Stick with us</h1>${PARAGRAPHS}`;
    expect(readPage(html, { url: 'https://example.com/' }).metadata.title).toBe(
      'Example - Glue for every joint',
    );
  });

  it('is completed by its heading if the markup truncates it', () => {
    const head =
      buildJsonLd({ '@type': 'NewsArticle', headline: 'Count ends in...' }) +
      buildMeta('og:title', 'A level race');
    expect(readFields({ head }).title).toBe('Count ends in a tie');
  });

  it('is not the banner of a book if it contains the name of the site', () => {
    const html = `<title>The Example admin site — Kettle 3.2 documentation</title>
      <header><h1><a href="/">Kettle 3.2 documentation</a></h1></header><div><h1>The Example admin site</h1>`;
    expect(readPage(html + PARAGRAPHS).metadata.title).toBe('The Example admin site');
  });

  it("of a thread is its headline, without the forum's prefix", () => {
    const head = buildJsonLd({ '@type': 'DiscussionForumPosting', headline: 'Which glue for oak?' });
    const html = `${head}${buildMeta('og:title', 'Solved - Which glue for oak?')}<h1>Solved Which glue for oak?</h1>`;
    expect(readPage(html + PARAGRAPHS).metadata.title).toBe('Which glue for oak?');
  });

  it('supplies the site name from its removed suffix', () => {
    expect(readFields({ title: 'Count ends in a tie – Tarnwick Courier' }).siteName).toBe('Tarnwick Courier');
    expect(readFields({}).siteName).toBeNull();
  });

  it('is decoded, and keeps a literal tag', () => {
    expect(
      readPage(buildJsonLd({ '@type': 'Article', headline: 'Rope &amp;amp; <em>Anchor</em>' })).metadata
        .title,
    ).toBe('Rope & Anchor');
    expect(readPage('<title>The &lt;div&gt; element</title>').metadata.title).toBe('The <div> element');
  });

  it('is returned with the blocks that display it', () => {
    expect(getTexts(readPage(buildArticle({})).titleBlocks)).toEqual(['Count ends in a tie']);
    const candidates = [{ field: 'title', text: 'Water board count ends in a tie', source: 'pattern' }];
    expect(getTexts(readPage(buildArticle({}), { candidates }).titleBlocks)).toEqual(['Count ends in a tie']);
  });
});
