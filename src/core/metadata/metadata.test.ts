import { describe, expect, it, vi } from 'vitest';
import {
  buildArticle,
  buildJsonLd,
  buildMeta,
  getTexts,
  PARAGRAPHS,
  readFields,
  readPage,
  SENTENCE,
} from '../../../test/metadata-page.js';
import { loadLanguageDetector } from '../../pipeline/language.js';

describe('the byline blocks', () => {
  it('are the blocks that contain only a byline or dateline', () => {
    const top = `<p>By</p><p>Odile Farrant, Political Editor</p><p>Published Tuesday 5 March 2024 · 4 min read</p>
      <p>Odile Farrant watched the count.</p><p>The recount is on 5 March 2024.</p>`;
    const head = buildJsonLd({ '@type': 'Article', author: 'Odile Farrant' });
    expect(getTexts(readPage(buildArticle({ head, top })).bylineBlocks)).toEqual([
      'By',
      'Odile Farrant, Political Editor',
      'Published Tuesday 5 March 2024 · 4 min read',
    ]);
  });

  it("exclude the author of a thread's first post", () => {
    const buildPost = (name) =>
      `<div class="post"><div class="author">${name}</div><p>${SENTENCE.repeat(2)}</p></div>`;
    const html = `${buildMeta('author', 'odile')}<h1>Which glue?</h1>${buildPost('odile')}${buildPost('imre')}`;
    expect(readPage(html).bylineBlocks).toEqual([]);
  });
});

describe('the language', () => {
  it.each([
    ['<html lang="EN_us">', 'en-US'],
    ['<html lang="zh-hant-tw">', 'zh-Hant-TW'],
    [`<html lang="{{lang}}">${buildMeta('og:locale', 'de_AT')}`, 'de-AT'],
    ['<p>古い灯台が図書室になりました。</p>', 'ja'],
    ['<p>旧灯塔变成了图书室。</p>', 'zh'],
    ['<p>낡은 등대가 도서관이 되었습니다.</p>', 'ko'],
    ['<p>Ο παλιός φάρος έγινε βιβλιοθήκη.</p>', 'el'],
    ['<p>Старый маяк стал библиотекой.</p>', null],
  ])('of %s is %s', (html, language) => {
    expect(readPage(html).metadata.language).toBe(language);
  });

  it('is detected only when the markup and the writing system do not determine it', async () => {
    const detectLanguage = vi.fn();
    readPage(buildArticle({}), { detectLanguage });
    expect(detectLanguage).not.toHaveBeenCalled();
    const html = '<p>Le vieux phare est devenu une bibliothèque, et les enfants y viennent lire le soir.</p>';
    const { metadata } = readPage(html, { detectLanguage: await loadLanguageDetector() });
    expect(metadata.language).toBe('fr');
  }, 30_000);
});

describe('the URLs', () => {
  it('are absolute and safe', () => {
    const head = `<link rel="canonical" href="/tie">${buildMeta('og:image', 'javascript:alert(1)')}${buildMeta('twitter:image', 'a.jpg')}`;
    expect(readFields({ head }, { baseUrl: 'https://example.com/img/' })).toMatchObject({
      url: 'https://example.com/tie',
      image: 'https://example.com/img/a.jpg',
    });
  });

  it('ignore a canonical link to the home page, and never contain a password', () => {
    const head = '<link rel="canonical" href="https://example.com/">';
    expect(readFields({ head }, { url: 'https://me:secret@example.com/a' }).url).toBe(
      'https://example.com/a',
    );
  });

  it('use the first large image when none is declared', () => {
    const top =
      '<img src="/avatar/o.jpg"><img src="/s.jpg" width="40"><img data-src="/count.jpg" width="800" height="450">';
    expect(readFields({ top }).image).toBe('https://example.com/count.jpg');
  });
});

describe('supplied candidates', () => {
  it('take precedence when they are valid, and are reported as the source', () => {
    const candidates = [
      { field: 'authors', text: 'By Jun Oda', source: 'pattern' },
      { field: 'authors', text: 'Imre Halloway', source: 'pattern' },
      { field: 'published', text: 'yesterday', source: 'pattern' },
    ];
    const head = buildMeta('author', 'Odile Farrant') + buildMeta('article:published_time', '2024-03-05');
    const { metadata, sources } = readPage(buildArticle({ head }), { candidates });
    expect(metadata).toMatchObject({ authors: ['Jun Oda', 'Imre Halloway'], published: '2024-03-05' });
    expect(sources).toMatchObject({ authors: 'pattern', published: 'article:published_time' });
  });
});

it('returns no metadata for an empty page', () => {
  const { metadata, sources } = readPage('', { url: undefined });
  expect(Object.values(metadata).flat().filter(Boolean)).toEqual([]);
  expect(sources).toEqual({});
});

it.each([
  ['Count ends in a tie after a night of recounts', []],
  ['Count ends', ['Count ends']],
])('the h1 "%s" is omitted only if the title has all of its words', (heading, expected) => {
  const candidates = [{ field: 'title', text: 'Count ends in a tie, again', source: 'pattern' }];
  const { titleBlocks } = readPage(`<h1>${heading}</h1>${PARAGRAPHS}`, { candidates });
  expect(getTexts(titleBlocks)).toEqual(expected);
});
