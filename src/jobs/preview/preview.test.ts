import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createIntranetPage, FIRST_PARAGRAPH } from '../../../test/preview.js';
import { previewHtml } from './preview.js';
import { truncateText } from './text.js';

const url = 'https://www.example.org/news/pier';
const createCard = (head, lead = '') => previewHtml(createIntranetPage({ head, lead }), { url });
const createMeta = (name, content) => `<meta property="${name}" content="${content}">`;
const createJsonLd = (data) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'Article', ...data })}</script>`;
const createMicrodata = (inner) => `<div itemscope itemtype="https://schema.org/Article">${inner}</div>`;
const createItemProp = (name, content) => createMicrodata(`<meta itemprop="${name}" content="${content}">`);
const toUrl = (path) => `https://www.example.org/${path}`;

test('a page that declares nothing still gets a card', () => {
  const card = createCard('', '<img src="/pier.jpg" width="640" height="480" alt="New planks">');
  expect(card).toMatchObject({
    title: 'Pier reopens',
    siteName: 'Harbour Wiki',
    author: 'Mara Lindqvist',
    image: { url: toUrl('pier.jpg'), width: 640, height: 480, alt: 'New planks' },
    icon: toUrl('favicon.ico'),
    type: 'website',
    url,
    status: 'ok',
    sources: { description: 'content', image: 'search' },
  });
  expect(card.description.startsWith(FIRST_PARAGRAPH)).toBe(true);
  expect(JSON.parse(JSON.stringify(card))).toEqual(card);
});

/** For each field, the markup of each source in rank order, and its expected value. */
const RANKS = {
  title: [
    [createMeta('og:title', 'A'), 'A'],
    [createMeta('twitter:title', 'B'), 'B'],
    [createJsonLd({ headline: 'C' }), 'C'],
    [createItemProp('headline', 'D'), 'D'],
    [createMeta('citation_title', 'E'), 'E'],
    ['', 'Pier reopens'],
  ],
  description: [
    [createMeta('og:description', 'A'), 'A'],
    [createMeta('twitter:description', 'B'), 'B'],
    [createMeta('description', 'C'), 'C'],
    [createJsonLd({ description: 'D' }), 'D'],
    [createItemProp('description', 'E'), 'E'],
    [createMeta('DC.Description', 'F'), 'F'],
  ],
  siteName: [
    [createMeta('og:site_name', 'A'), 'A'],
    [createJsonLd({ publisher: { name: 'B' } }), 'B'],
    [createMeta('application-name', 'C'), 'C'],
    ['', 'Harbour Wiki'],
  ],
  url: [
    [createMeta('og:url', 'https://example.org/a'), 'https://example.org/a'],
    ['<link rel="canonical" href="/b">', toUrl('b')],
    ['', url],
  ],
  logo: [
    [createMeta('og:logo', '/a'), toUrl('a')],
    [createItemProp('logo', '/b'), toUrl('b')],
    [createJsonLd({ publisher: { logo: { url: '/c' } } }), toUrl('c')],
  ],
  author: [
    [createJsonLd({ author: [{ name: 'Ann Roe' }, { name: 'Bo Li' }] }), 'Ann Roe, Bo Li'],
    [createMeta('author', 'Cy Dunn'), 'Cy Dunn'],
    [createMeta('citation_author', 'Fay, Eve'), 'Eve Fay'],
    [createMeta('article:author', 'https://example.org/ann'), 'Mara Lindqvist'],
  ],
  published: [
    [createJsonLd({ datePublished: '2024-01-01' }), '2024-01-01'],
    [createMeta('article:published_time', '2024-01-02T09:00:00+01:00'), '2024-01-02T09:00:00+01:00'],
    [createItemProp('datePublished', '2024-01-03'), '2024-01-03'],
    [createMeta('citation_date', '2024/01/04'), '2024-01-04'],
  ],
  lang: [
    [createMeta('og:locale', 'de_AT'), 'de-AT'],
    [createJsonLd({ inLanguage: 'fr' }), 'fr'],
  ],
  type: [
    [createMeta('og:type', 'video.movie'), 'video.movie'],
    [createJsonLd({}), 'article'],
    ['', 'website'],
  ],
  image: [
    [createMeta('og:image', '/a'), 'a'],
    [createMeta('twitter:image', '/b'), 'b'],
    [createJsonLd({ image: [{ url: '/c' }] }), 'c'],
    [createItemProp('image', '/d'), 'd'],
    ['<link rel="image_src" href="/e">', 'e'],
    ['<video poster="/f"></video>', 'f'],
    ['<img src="/g">', 'g'],
  ].map(([html, path]) => [html, { url: toUrl(path) }]),
  video: [
    [createMeta('og:video', '/a'), 'a'],
    [createMeta('twitter:player:stream', '/b'), 'b'],
    [createJsonLd({ video: { '@type': 'VideoObject', contentUrl: '/c' } }), 'c'],
    ['<video><source src="/d"></video>', 'd'],
  ].map(([html, path]) => [html, { url: toUrl(path) }]),
  audio: [
    [createMeta('og:audio', '/a'), { url: toUrl('a') }],
    ['<audio src="/b"></audio>', { url: toUrl('b') }],
  ],
  embed: [
    [createMeta('twitter:player', '/a'), { url: toUrl('a') }],
    [createMeta('og:video', '/b') + createMeta('og:video:type', 'text/html'), { url: toUrl('b') }],
  ],
};

test.each(Object.entries(RANKS))('%s falls back through its sources in rank order', (field, ranks) => {
  ranks.forEach(([, value], first) => {
    const markup = ranks.slice(first).map(([html]) => html);
    expect(createCard('', markup.reverse().join(''))).toMatchObject({ [field]: value });
  });
});

describe('Open Graph', () => {
  test('is used verbatim, and blank values are skipped', () => {
    const card = createCard(
      `<meta NAME="OG:Title" content=" R &amp;amp; A\n wins | Harbour Wiki">${createMeta('og:description', ' ')}`,
    );
    expect(card.title).toBe('R &amp; A wins | Harbour Wiki');
    expect(card.sources.description).toBe('content');
  });

  test('associates each image with the properties that follow it', () => {
    const tags = [
      ['', 'javascript:x'],
      [':alt', 'Bad'],
      ['', '/small'],
      [':width', '16'],
      ['', 'http://example.org/b'],
      [':secure_url', 'https://example.org/b'],
      [':width', '1200'],
      [':type', 'image/png'],
      ['', '/c'],
      [':height', '630'],
    ];
    const { image } = createCard(tags.map(([name, value]) => createMeta(`og:image${name}`, value)).join(''));
    expect(image).toEqual({
      url: 'https://example.org/b',
      width: 1200,
      height: null,
      type: 'image/png',
      alt: null,
    });
  });

  test.each(['https://example.com/', 'https://notexample.org/', 'ftp://example.org/'])(
    'ignores the cross-site or non-HTTP og:url %s',
    (other) => {
      expect(createCard(createMeta('og:url', other)).url).toBe(url);
    },
  );
});

test('resolves URLs against <base>, and accepts only HTTP(S)', () => {
  const card =
    createCard(`<base href="/b/">${createMeta('og:image', 'a.png')}${createMeta('og:logo', 'data:image/png,x')}${createMeta('twitter:player', 'http://example.org/p')}
    <link rel="alternate" type="application/rss+xml" href="comments/feed">
    <link rel="alternate" type="application/atom+xml" href="feed">${createMeta('theme-color', 'red;x:url(y)')}`);
  expect(card).toMatchObject({
    image: { url: toUrl('b/a.png') },
    feed: toUrl('b/feed'),
    logo: null,
    embed: null,
    themeColor: null,
  });
  expect(previewHtml('<p>Hi', { url: 'https://ann:secret@example.org/' }).url).toBe('https://example.org/');
});

test('ignores teasers and images far down the text', () => {
  const teasers = createItemProp('headline', 'Other') + createItemProp('headline', 'Another');
  const text = Array.from({ length: 20 }, (_, index) => `<p>${index}: ${FIRST_PARAGRAPH}</p>`).join('');
  const card = createCard('', `${text}<img src="/a.jpg"><video poster="/b.jpg"></video>${teasers}`);
  expect(card.image).toBeNull();
  expect(card.sources.title).toBe('page');
});

test('ranks icons by squareness, then by size', () => {
  const icons = '<link rel="shortcut icon" href="/a"><link rel="icon" sizes="600x300" href="/b">';
  expect(createCard(icons).icon).toBe(toUrl('a'));
  expect(
    createCard(
      `${icons}<link rel="icon" sizes="16x16 96x96" href="/c"><link rel="apple-touch-icon" href="/d">`,
    ).icon,
  ).toBe(toUrl('d'));
});

test.each([
  [
    'a table layout',
    '<table><tr><td><a href="/">Home</a><br><a href="/hr">HR</a></td><td><h2>Leave</h2>Book leave two weeks ahead, with the form.<br></td></tr></table>',
    'Book leave two weeks ahead, with the form.',
  ],
  [
    'a short wiki page',
    '<div class="breadcrumb">Wiki > Ops</div><h1>Printer</h1><p>The toner is in room 12.</p>',
    'The toner is in room 12.',
  ],
  [
    'Japanese',
    '<h1>休暇</h1><p>休暇は二週間前までに申請してください。申請書は総務部にあります。</p>',
    '休暇は二週間前までに申請してください。申請書は総務部にあります。',
  ],
  [
    'a cookie notice',
    `<div class="cookie-banner"><p>We use cookies to improve your experience. By going on you agree to our use of cookies.</p></div><h1>Pier</h1><p>${FIRST_PARAGRAPH}</p>`,
    FIRST_PARAGRAPH,
  ],
  [
    'an empty app',
    '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="/a.js"></script>',
    null,
  ],
])('extracts the description from %s', (_, html, description) => {
  expect(previewHtml(html, { url }).description).toBe(description);
});

test('derives the title and site name from the URL if the page has none', () => {
  expect(previewHtml('', { url: toUrl('Leave%20policy/') })).toMatchObject({
    title: 'Leave policy',
    siteName: 'example.org',
  });
  expect(previewHtml('', { url: toUrl('') }).title).toBe('example.org');
  expect(previewHtml('')).toMatchObject({ title: null, url: null, icon: null });
});

test('sets only the requested fields', () => {
  expect(previewHtml(createIntranetPage(), { url, fields: ['title'] }).sources).toEqual({ title: 'page' });
  expect(() => previewHtml('', { fields: ['titel'] })).toThrow(/Unknown field "titel"/);
  expect(() => previewHtml('', { descriptionLength: 0 })).toThrow(/descriptionLength/);
});

describe('truncateText', () => {
  test.each([
    ['It rained all day. Then it stopped for good.', 'It rained all day.'],
    ['The pier was opened by Dr. Roe on Monday', 'The pier was opened by Dr. Roe…'],
    ['No. It rained, hailed, snowed, thawed and froze', 'No. It rained, hailed, snowed…'],
    ['👩‍👩‍👧'.repeat(9), `${'👩‍👩‍👧'.repeat(3)}…`],
  ])('%s', (text, expected) => expect(truncateText(text, 32)).toBe(expected));

  test('respects the maximum length and never splits a surrogate pair', async () => {
    const isValidResult = (text, length) => {
      const shortened = truncateText(text, length);
      return shortened.length <= length && shortened.isWellFormed();
    };
    await fc.assert(
      fc.property(
        fc.string({ unit: 'grapheme', maxLength: 80 }),
        fc.integer({ min: 1, max: 60 }),
        isValidResult,
      ),
      { seed: 1 },
    );
  });
});
