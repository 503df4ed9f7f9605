import { describe, expect, it } from 'vitest';
import { buildJsonLd, buildMeta, PARAGRAPHS, readFields, readPage } from '../../../test/metadata-page.js';

describe('the dates', () => {
  it('are classified by their labels', () => {
    const top = '<p>Updated 2 November 2024 · First published 17 June 2021</p>';
    expect(readFields({ top })).toMatchObject({ published: '2021-06-17', modified: '2024-11-02' });
  });

  it.each([
    { top: '<p>Last updated on <time datetime="2024-11-02">2 November 2024</time></p>' },
    { top: '<dl><dt>Aktualisiert</dt><dd>02.11.2024</dd></dl>' },
    { head: buildMeta('article:modified_time', '2024-11-02') },
  ])('never report a modification date as the publication date: %j', (parts) => {
    expect(readFields(parts)).toMatchObject({ published: null, modified: '2024-11-02' });
  });

  it("prefer the publisher's offset to UTC", () => {
    const head = buildMeta('article:published_time', '2024-03-06T07:40:00Z');
    const top = '<time datetime="2024-03-05T23:40:00-08:00">March 5, 2024</time>';
    expect(readFields({ head, top }).published).toBe('2024-03-05T23:40:00-08:00');
  });

  it('prefer the original date to a declaration that repeats the modification date', () => {
    const head =
      buildJsonLd({ '@type': 'Article', datePublished: '2024-11-02', dateModified: '2024-11-02' }) +
      buildMeta('article:published_time', '2021-06-17');
    expect(readFields({ head })).toMatchObject({ published: '2021-06-17', modified: '2024-11-02' });
  });

  it('keep the declared publication date if the page displays only the update', () => {
    const head = buildJsonLd({ '@type': 'Article', datePublished: '2021-06-17', dateModified: '2024-11-02' });
    expect(readFields({ head, top: '<p class="date">2 November 2024</p>' }).published).toBe('2021-06-17');
  });

  it('prefer the declared date to the date in a caption', () => {
    const head = buildJsonLd({ '@type': 'NewsArticle', datePublished: '2024-03-05' });
    const top = '<figure><figcaption>The last count (Tarnwick, 6.12.2010)</figcaption></figure>';
    expect(readFields({ head, top }).published).toBe('2024-03-05');
  });

  it('are read from JSON-LD in a meta tag', () => {
    const json = '{"@type":"Article","datePublished":"2024-03-05"}';
    expect(readFields({ head: `<meta name="script:ld+json" content='${json}'>` }).published).toBe(
      '2024-03-05',
    );
  });

  it('are read from the footer of a long manual page', () => {
    const foot = `${'<p>A step.</p>'.repeat(200)}<p>Last updated on 2 November 2024</p>`;
    expect(readFields({ foot }, { url: 'https://example.com/manual' }).modified).toBe('2024-11-02');
  });

  it('prefer the declared date to the dates of teasers', () => {
    const head = buildJsonLd({ '@type': 'NewsArticle', datePublished: '2024-03-05T10:00:00+01:00' });
    const top =
      '<aside class="related"><a href="/x">Board calls an early vote</a><p>2 January 2024</p></aside>';
    expect(readFields({ head, top }).published).toBe('2024-03-05T10:00:00+01:00');
  });

  it('take the order of day and month from the language, the country or other dates', () => {
    const top = '<p class="date">03/04/2024</p>';
    expect(readFields({ top }).published).toBe('2024-03-04');
    expect(readFields({ top, lang: 'fr' }).published).toBe('2024-04-03');
    expect(readFields({ top }, { url: 'https://example.co.uk/news/a' }).published).toBe('2024-04-03');
    expect(readFields({ top: `${top}<p>Updated 25/04/2024</p>` }).published).toBe('2024-04-03');
  });

  it('are read from the URL and from script data', () => {
    expect(readFields({}, { url: 'https://example.com/2024/03/05/tie' }).published).toBe('2024-03-05');
    expect(
      readFields({ head: '<script>data={"post":{"published_at":"2024-03-05"}}</script>' }).published,
    ).toBe('2024-03-05');
  });

  it.each(['11.03.17', '03/11/2017', '17.11.03'])('prefer the declared date to the ambiguous %s', (date) => {
    const head = buildMeta('article:published_time', '2017-11-03T03:01:00-04:00');
    expect(readFields({ head, top: `<p class="date">${date}</p>` }).published).toBe(
      '2017-11-03T03:01:00-04:00',
    );
  });

  it.each([
    '<section><h3>One thought on “Count ends in a tie”</h3><div><b>Jun Oda</b><p><time datetime="2023-03-04">March 4, 2023</time></p><p>Well said.</p></div></section>',
    '<h2>Kommentare (1)</h2><div><p>Von Jun Oda, 4. März 2023</p><p>Gut gesagt.</p></div>',
    buildJsonLd({ '@type': 'Comment', datePublished: '2023-03-04' }),
    '<div itemscope itemtype="https://schema.org/Comment"><meta itemprop="datePublished" content="2023-03-04"></div>',
  ])('are not read from the comment %s', (foot) => {
    expect(readFields({ foot })).toMatchObject({ published: null, authors: [] });
  });

  it.each(['Security update', 'Birthday offers'])('are not labelled by the title "%s"', (title) => {
    const html = `<h1>${title}</h1><p class="date">5 March 2024</p>${PARAGRAPHS}`;
    expect(readPage(html).metadata).toMatchObject({ published: '2024-03-05', modified: null });
  });

  it('are not read from sentences', () => {
    expect(
      readFields({ top: '<p>The festival opens on 12 June 2025 in the square.</p>' }).published,
    ).toBeNull();
  });

  it('are never inferred from relative dates', () => {
    expect(readFields({ top: '<p class="date">3 days ago</p>' }).published).toBeNull();
  });
});
