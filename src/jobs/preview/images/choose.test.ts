import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import {
  createIntranetPage,
  createPng,
  createRangeRoute,
  readImageFixture,
  withMetadata,
} from '../../../../test/preview.js';
import { serveSite } from '../../../../test/site.js';
import { preview } from '../preview.js';

const PHOTO = readImageFixture('photo.jpg');
const LARGE = createPng(900, 600);

async function fetchImage(parts, routes, options = {}) {
  const site = await serveSite({ '/': createIntranetPage(parts), ...routes });
  const { image } = await preview(site.url(), { allow: [site.host], fields: ['image'], ...options });
  return { image, site, path: image && new URL(image.url).pathname };
}

const INELIGIBLE_FILES = [
  ['a broken link', { status: 404 }],
  ['a forbidden link', { status: 403 }],
  [
    'an HTML page served as an image',
    { headers: { 'content-type': 'image/png' }, body: '<html><body><svg width="900" height="600"></svg>' },
  ],
  ['an SVG', `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">${'<g/>'.repeat(9000)}</svg>`],
  ['a tracking pixel', createPng(1, 1)],
  ['a narrow image', createPng(49, 200, 1)],
  ['a short image', createPng(200, 49, 1)],
  ['a banner', createPng(970, 150)],
  ['a skyscraper', createPng(120, 700)],
  ...[
    [300, 250],
    [336, 280],
    [160, 600],
    [300, 600],
  ].map(([width, height]) => [`an advert of ${width}×${height}`, createPng(width, height)]),
  ['a file under 4,500 bytes', createPng(60, 60)],
  ['a file over 10 MB', createRangeRoute(Buffer.concat([LARGE, Buffer.alloc(10_000_000)]))],
  ['a nearly blank JPEG', readImageFixture('blank.jpg')],
  ['a nearly blank PNG', createPng(1600, 1200, 5000)],
  ['an over-compressed JPEG', readImageFixture('blocky.jpg')],
];

const INELIGIBLE_MARKUP = [
  ...'ad banner sponsor logo icon avatar gravatar sprite spacer pixel emoji badge'
    .split(' ')
    .flatMap((word) => [
      `<img src="/x/${word}-top.png">`,
      `<img src="/x.png" class="site${word[0].toUpperCase()}${word.slice(1)} wide">`,
    ]),
  '<img src="/ads/spring.png">',
  '<img src="/x.png" id="sponsor">',
  '<img src="/x.png" alt="Company logo">',
  '<img src="/x.png" alt="Mara Lindqvist">',
  '<img src="/x.png" width="1" height="1">',
  '<img src="/x.png" hidden>',
  '<img src="/x.png" style="display: none">',
  '<div hidden><img src="/x.png"></div>',
  '<a href="/offer"><img src="/x.png"></a>',
  ...['nav', 'footer', 'aside'].map((tag) => `<${tag}><img src="/x.png"></${tag}>`),
  ...['byline', 'comments', 'ad-slot', 'related'].map(
    (name) => `<div class="${name}"><img src="/x.png"></div>`,
  ),
];

describe('the image search', () => {
  test.each(INELIGIBLE_FILES)('skips %s', async (_, file) => {
    expect((await fetchImage({ lead: '<img src="/a">' }, { '/a': file })).image).toBeNull();
    expect(
      (await fetchImage({ lead: '<img src="/a"><img src="/b">' }, { '/a': file, '/b': PHOTO })).path,
    ).toBe('/b');
  });

  test.each(INELIGIBLE_MARKUP)('does not request %s', async (lead) => {
    const { image, site } = await fetchImage({ lead }, { '*': LARGE });
    expect(image).toBeNull();
    expect(site.requests).toHaveLength(1);
  });

  test.each([
    '<img src="/uploads/road-silicon.png">',
    '<img src="/5ad688/9ad.png">',
    '<img src="/x.png" alt="Workers hang a banner with the new logo over the pier">',
    '<div class="hero"><img src="/pier-banner.png"></div>',
    '<img src="data:image/gif;base64,R0lGOD" data-src="/x.png">',
    '<a href="/full.png"><img src="/x.png"></a>',
    '<picture><source srcset="/x.png 2x"><img></picture>',
    '<img src="/blank.gif"><noscript><img src="/x.png"></noscript>',
    '<noscript><img src="/x.png"></noscript>',
  ])('accepts %s', async (lead) => {
    expect((await fetchImage({ lead }, { '*': LARGE })).image).toMatchObject({ width: 900, height: 600 });
  });

  test.each([
    ['photo.jpg', 'image/jpeg', 480, 320],
    ['photo.webp', 'image/webp', 480, 320],
    ['photo.avif', 'image/avif', 480, 320],
    ['photo.gif', 'image/gif', 320, 200],
    ['sideways.jpg', 'image/jpeg', 320, 480],
  ])('reads the header of %s', async (name, type, width, height) => {
    const { image, site } = await fetchImage(
      { lead: '<img src="/a" alt="The pier">' },
      { '/a': readImageFixture(name) },
    );
    expect(image).toEqual({ url: site.url('/a'), type, width, height, alt: 'The pier' });
  });

  test('allows a standard ad size in a figure', async () => {
    expect(
      (await fetchImage({ lead: '<figure><img src="/a"></figure>' }, { '/a': createPng(300, 250) })).path,
    ).toBe('/a');
  });

  test('prefers a later image only if it is much larger', async () => {
    const lead = '<img src="/a"><img src="/b">';
    expect((await fetchImage({ lead }, { '/a': createPng(200, 150), '/b': LARGE })).path).toBe('/b');
    expect((await fetchImage({ lead }, { '/a': PHOTO, '/b': LARGE })).path).toBe('/a');
  });

  test('searches outside the content last, and only for large images', async () => {
    const before = `<div><img src="/far"></div><ul>${'<li><a href="/s">Section</a>'.repeat(15)}</ul>`;
    expect((await fetchImage({ before }, { '/far': LARGE })).path).toBe('/far');
    expect((await fetchImage({ before }, { '/far': createPng(280, 200) })).path).toBeNull();
    expect(
      (await fetchImage({ before, lead: '<img src="/a">' }, { '/far': LARGE, '/a': createPng(200, 150) }))
        .path,
    ).toBe('/a');
  });
});

describe('probes', () => {
  test('request the first 64 KB, and read further only for a JPEG with long metadata', async () => {
    const { image, site } = await fetchImage(
      { lead: '<img src="/a">' },
      { '/a': createRangeRoute(withMetadata(PHOTO, 100)) },
    );
    expect(image).toMatchObject({ width: 480, height: 320 });
    expect(site.requests.slice(1).map(({ headers }) => headers.range)).toEqual([
      'bytes=0-65535',
      'bytes=0-524287',
    ]);
  });

  test('close the connection if the server ignores the range', async () => {
    const streamEndlessly = (_, response) => void response.write(LARGE);
    expect((await fetchImage({ lead: '<img src="/a">' }, { '/a': streamEndlessly })).path).toBe('/a');
  });

  test('are limited to eight, with four concurrent requests including the icon', async () => {
    let [activeCount, maxActiveCount] = [0, 0];
    const respondSlowly = async () => {
      maxActiveCount = Math.max(maxActiveCount, ++activeCount);
      await sleep(20);
      activeCount--;
      return { status: 404 };
    };
    const lead = Array.from({ length: 20 }, (_, index) => `<img src="/p${index}.jpg">`).join('');
    const { site } = await fetchImage({ lead }, { '*': respondSlowly }, { fields: ['image', 'icon'] });
    expect(site.requests.filter(({ path }) => path.startsWith('/p'))).toHaveLength(8);
    expect(maxActiveCount).toBeLessThanOrEqual(4);
  });

  test('stop once no remaining candidate can score higher', async () => {
    const lead = Array.from({ length: 8 }, (_, index) => `<img src="/p${index}.jpg">`).join('');
    const { path, site } = await fetchImage({ lead }, { '*': PHOTO });
    expect([path, site.requests.length]).toEqual(['/p0.jpg', 4]);
  });

  test('can be disabled', async () => {
    const { path, site } = await fetchImage(
      { lead: '<img src="/a">' },
      {},
      { probe: false, fields: ['image', 'icon'] },
    );
    expect([path, site.requests.length]).toEqual(['/a', 1]);
  });
});

describe('a declared image', () => {
  const parts = { head: '<meta property="og:image" content="/og">', lead: '<img src="/a">' };

  test.each([
    ['has the aspect ratio of a banner', createPng(970, 150)],
    ['is nearly blank', readImageFixture('blank.jpg')],
    ['responds with 403', { status: 403 }],
  ])('takes precedence over the search even if it %s', async (_, file) => {
    expect((await fetchImage(parts, { '/og': file, '/a': LARGE })).path).toBe('/og');
  });

  test.each([
    ['missing', { status: 404 }],
    ['not an image', '<p>Gone'],
    ['under 50 pixels', createPng(32, 32)],
  ])('is skipped if it is %s', async (_, file) => {
    expect((await fetchImage(parts, { '/og': file, '/a': LARGE })).path).toBe('/a');
  });

  test('falls back to the next declared image before the search', async () => {
    const head = `${parts.head}<meta name="twitter:image" content="/t">`;
    const { path, site } = await fetchImage({ ...parts, head }, { '/t': PHOTO, '/a': LARGE });
    expect(path).toBe('/t');
    expect(site.requests.map((request) => request.path)).toEqual(['/', '/og', '/t']);
  });
});
