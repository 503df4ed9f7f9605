import { describe, expect, it } from 'vitest';
import {
  buildArticle,
  buildJsonLd,
  buildMeta,
  PARAGRAPHS,
  readFields,
  readPage,
} from '../../../test/metadata-page.js';

describe('the authors', () => {
  it.each([
    '<p>By Odile Farrant and Imre Halloway</p>',
    '<div class="byline"><span>By</span><a href="/o">Odile Farrant</a>, <a href="/i">Imre Halloway</a> | 5 March 2024</div>',
    '<p>Posted on 5 March 2024 by Odile Farrant &amp; Imre Halloway</p>',
    '<div><p>Written by</p><p>Odile Farrant, Imre Halloway</p></div>',
    '<ul><li><a href="/author/o">Odile Farrant</a><li><a href="/author/i">Imre Halloway</a></ul>',
    '<p>Von Odile Farrant und Imre Halloway</p><p>Foto: Jun Oda</p>',
  ])('are read from %s', (top) => {
    expect(readFields({ top }).authors).toEqual(['Odile Farrant', 'Imre Halloway']);
  });

  it.each([
    ['<p class="byline">Odile Farrant, Tarnwick Courier</p>', 'Odile Farrant'],
    ['<p>By Odile Farrant; Tarnwick Institute</p>', 'Odile Farrant'],
    ['<p>文：山田太郎</p>', '山田太郎'],
    ['<p>2024-03-05 10:00 来源：晨报 作者：李明</p>', '李明'],
    ['<p>김하늘 기자</p>', '김하늘'],
  ])('are read from %s', (top, name) => {
    expect(readFields({ top }).authors).toEqual([name]);
  });

  // Lines are first filtered by word hashes, which must accept every form of a label.
  it.each([
    'Author:',
    'Author(s):',
    'About the authors',
    'Contributor:',
    'Autorin:',
    'Autor*in:',
    'Über den Autor',
    'Auteure :',
    'Авторы:',
    'Tác giả:',
    'A cura di',
    'Text:',
    'Ein Gastbeitrag von',
    'بقلم',
  ])('are read after and under the label %s', (label) => {
    for (const top of [`<p>${label} Odile Farrant</p>`, `<p>${label}</p><p>Odile Farrant</p>`])
      expect(readPage(buildArticle({ top })).getField('authors')).toMatchObject({
        value: ['Odile Farrant'],
        source: expect.stringContaining('"By"'),
      });
  });

  it('are not searched for if the header displays the declared author', () => {
    const head = buildMeta('author', 'Odile Farrant');
    const top = '<p>Odile Farrant, Lead Reviewer</p><p class="author">Jun Oda</p>';
    expect(readFields({ head, top }).authors).toEqual(['Odile Farrant']);
  });

  it('are read with the date from the byline of a very short page', () => {
    const html = '<h1>Otter am Wehr</h1><p>Von Jelka Durr und Imre Halloway, 5. März 2024 um 14:05 Uhr</p>';
    expect(readPage(html, { url: undefined }).metadata).toMatchObject({
      authors: ['Jelka Durr', 'Imre Halloway'],
      published: '2024-03-05T14:05',
    });
  });

  const buildNames = (count) =>
    Array.from(
      { length: count },
      (_, index) => `Odile ${'BCDFGHJK'[index % 8]}${'aeiouyáé'[index >> 3]}rrant`,
    );
  it.each([
    ['a byline', 15, (names) => `<p>By ${names.slice(0, -1).join(', ')} and ${names.at(-1)}</p>`],
    ['a line without a label', 15, (names) => `<p>${names.join(', ')}</p>`],
    [
      'profile links',
      40,
      (names) => `<p class="byline">${names.map((name) => `<a href="/author/x">${name}</a>`).join(', ')}</p>`,
    ],
    [
      'microdata',
      60,
      (names) =>
        `<p itemscope itemtype="https://schema.org/Article">${names.map((name) => `<span itemprop="author">${name}</span>`).join(', ')}</p>`,
    ],
  ])('are all read from %s with %i names', (_, count, buildByline) => {
    const names = buildNames(count);
    expect(readFields({ top: buildByline(names) }).authors).toEqual(names);
  });

  it.each([
    '<div><div>edited Mar 3, 2020</div><div><a href="/users/2">Jun Oda</a></div></div>',
    '<p>Last edited 3 March 2020 by <a href="/users/2">Jun Oda</a></p>',
  ])('do not include the editor in %s', (signature) => {
    const top = `${signature}<div><div>asked Mar 1, 2020</div><div><a href="/users/1">Odile Farrant</a></div></div>`;
    expect(readFields({ top })).toMatchObject({ authors: ['Odile Farrant'], published: '2020-03-01' });
  });

  it('include the coauthors in the byline when the markup has only the first author', () => {
    const head = buildJsonLd({ '@type': 'Article', author: 'Odile Farrant' });
    const readAuthors = (top) => readFields({ head, top }).authors;
    expect(readAuthors('<p>By Odile Farrant and Imre Halloway</p>')).toEqual([
      'Odile Farrant',
      'Imre Halloway',
    ]);
    expect(readAuthors('<p>By Odile Farrant, Political Editor</p>')).toEqual(['Odile Farrant']);
  });

  it('do not include the microdata authors of replies', () => {
    const buildPost = (name) => `<div>${PARAGRAPHS}<p itemprop="author">${name}</p></div>`;
    const html = `<h1>Which glue?</h1>${buildPost('Odile Farrant')}${buildPost('Jun Oda')}`;
    expect(readPage(html).metadata.authors).toEqual(['Odile Farrant']);
  });

  it('keep a declared pen name that ends with a role word', () => {
    const head = buildJsonLd({ '@type': 'Article', author: 'Family Travel Expert' });
    expect(readFields({ head }).authors).toEqual(['Family Travel Expert']);
  });

  it('are read from markup', () => {
    expect(readFields({ head: buildMeta('author', 'By Odile Farrant') }).authors).toEqual(['Odile Farrant']);
    const head =
      buildMeta('citation_author', 'Farrant, Odile') + buildMeta('citation_author', 'Halloway, Imre');
    expect(readFields({ head }).authors).toEqual(['Odile Farrant', 'Imre Halloway']);
  });

  it.each([
    [
      'a photographer',
      { top: '<figure><img src="a.jpg"><figcaption>Photo by Jun Oda</figcaption></figure>' },
    ],
    ['a reviewer', { top: '<p>Medically reviewed by Jun Oda</p>' }],
    ['a label', { top: '<p>Press Release</p><p>5 March 2024</p>' }],
    ['a sentence', { top: '<p>By Tuesday the clerk had counted every box twice.</p>' }],
    ['a name in a standfirst', { top: '<p>Los vecinos votaron ayer por Jun Oda</p>' }],
    ['a clause', { top: '<p>Por eso conviene escuchar sus razones</p>' }],
    ['the author of a comment', { head: buildJsonLd({ '@type': 'Comment', author: 'Jun Oda' }) }],
    ['a URL', { head: buildMeta('article:author', 'https://example.com/odile') }],
    [
      'a commenter',
      {
        foot: `<ol class="comments">${'<li class="comment"><b class="comment-author">Jun Oda</b><p>Well said.</p>'.repeat(3)}</ol>`,
      },
    ],
  ])('do not include %s', (_, parts) => {
    expect(readFields(parts).authors).toEqual([]);
  });
});
