import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  createArticlePage,
  createRssFeed,
  createRssItem,
  getElementTexts,
  parseXml,
} from '../../../test/feeds.js';
import { startTestServer, startUnmanagedServer } from '../../../test/server.js';
import { createRedirect, startSite } from '../../../test/site.js';
import { normalizeRequestUrl } from './parameters.js';

const RICH_PAGE = createArticlePage('rich', {
  head: `<meta property="og:title" content="Rich"><meta name="twitter:card" content="summary">
    <meta name="author" content="Ann Lee"><meta property="article:published_time" content="2017-02-06T00:34:57+01:00">`,
  body: `<figure><img src="/boat.jpg" alt="A boat" width="800" height="500"><figcaption>The boat at the quay</figcaption></figure>
    <p>The council has put <a href="/plan" onclick="x()">its plan</a> in the library, where anyone may read it until the end of the month.</p>`,
});
const ATOM_FEED = `<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title>
  <entry><id>tag:1</id><title>One</title><link href="/a"/></entry></feed>`;
const EXTRA_ITEM_ELEMENTS = `<guid isPermaLink="false">r&amp;1</guid><category>Boats</category><category>Winter</category>
  <enclosure url="/1.mp3" length="12" type="audio/mpeg"/>`;

let site: Awaited<ReturnType<typeof startSite>>;
let server: Awaited<ReturnType<typeof startUnmanagedServer>>;
beforeAll(async () => {
  server = await startUnmanagedServer();
  site = await startSite({
    '/one': createRssFeed(
      [createRssItem('/moved', EXTRA_ITEM_ELEMENTS)],
      '<link>/</link><description>All the news</description><ttl>30</ttl>',
    ),
    '/many': createRssFeed(Array.from({ length: 12 }, (_, index) => createRssItem(`/p${index}`))),
    '/mixed': createRssFeed(['/rich', '/gone', '/paper'].map((link) => createRssItem(link))),
    '/empty': createRssFeed([]),
    '/atom': ATOM_FEED,
    '/moved': createRedirect('/rich?utm_source=rss&id=1'),
    '/rich': RICH_PAGE,
    '/gone': { status: 404 },
    '/paper': { headers: { 'content-type': 'application/pdf' }, body: Buffer.from('%PDF-') },
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });
});
afterAll(() => Promise.all([server.close(), site.close()]));

const requestFeed = (path, query = {}, targetServer = server) =>
  targetServer.request('/makefulltextfeed.php', { url: site.url(path), ...query });
const fetchChannel = async (path, query = {}, targetServer = server) =>
  (await (await requestFeed(path, { format: 'json', ...query }, targetServer)).json()).rss.channel;
const fetchRecord = async (query) =>
  (await server.request('/extract.php', { url: site.url('/rich'), ...query })).json();

test("writes Full-Text RSS's output format under any path prefix", async () => {
  const response = await server.request('/tools/ftr/makefulltextfeed.php', { url: `${site.host}/one` });
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'text/xml; charset=UTF-8',
    'cache-control': 'public, max-age=600',
    'x-robots-tag': 'noindex, nofollow',
    'x-content-type-options': 'nosniff',
  });
  const xml = await response.text();
  expect(xml).not.toMatch(/CDATA|onclick/);
  const elements = parseXml(xml).querySelector('item').children;
  expect(
    Object.fromEntries(Array.from(elements, (element) => [element.tagName, element.textContent])),
  ).toEqual({
    title: 'Item moved',
    link: site.url('/moved'),
    guid: 'r&1',
    description: expect.stringMatching(/^<p>The story of rich/),
    pubDate: 'Sun, 05 Feb 2017 23:34:57 +0000',
    'dc:creator': 'Ann Lee',
    'dc:language': 'en',
    'dc:format': 'text/html',
    'dc:identifier': site.url('/rich?id=1'),
    category: 'Winter',
    'media:content': '',
    enclosure: '',
  });
  expect(xml).toContain('<guid isPermaLink="false">');
  expect(xml).toContain(`<atom:link rel="self" href="${server.url}/tools/ftr/makefulltextfeed.php?url=`);
});

test('the JSON mirrors the RSS: one item is an object and several are an array', async () => {
  expect(await fetchChannel('/one')).toMatchObject({
    title: 'News',
    link: site.url(),
    description: 'All the news',
    ttl: '30',
    item: {
      guid: 'r&1',
      dc_creator: 'Ann Lee',
      category: ['Boats', 'Winter'],
      media_content: { '@attributes': { url: site.url('/1.mp3'), fileSize: '12', type: 'audio/mpeg' } },
      og_title: 'Rich',
    },
  });
  expect(await (await requestFeed('/one', { format: 'json', callback: 'app.show' })).text()).toMatch(
    /^app\.show\(\{"rss":.*\}\);$/s,
  );
});

test.each([
  [undefined, 5],
  ['2', 2],
  ['50', 10],
  ['0', 5],
  ['x', 5],
])('max=%s returns %i items', async (max, expectedCount) => {
  expect((await fetchChannel('/many', max && { max })).item).toHaveLength(expectedCount);
});

test("an Atom entry's guid is its link", async () => {
  expect(await (await requestFeed('/atom')).text()).toContain(
    `<guid isPermaLink="true">${site.url('/a')}</guid>`,
  );
});

test('a failed item keeps its own description and inherits no fields, or is omitted with exc=1', async () => {
  const { item } = await fetchChannel('/mixed');
  expect(item[1]).toEqual({
    title: 'Item gone',
    link: site.url('/gone'),
    guid: site.url('/gone'),
    description: '<p><em>[unable to retrieve full-text content]</em></p><p>Teaser gone</p>',
  });
  expect(item[2].description).toContain(`<a href="${site.url('/paper')}">Download PDF</a>`);
  expect((await fetchChannel('/mixed', { exc: '1' })).item).toHaveLength(2);
});

test('applies summary, use_extracted_title, use_effective_url, lang and content', async () => {
  const { item } = await fetchChannel('/one', {
    summary: '1',
    use_extracted_title: '',
    use_effective_url: '1',
    lang: '0',
  });
  expect(item).toMatchObject({ title: 'All about rich', link: site.url('/rich?id=1'), guid: 'r&1' });
  expect(item.description).toMatch(/^The story of rich began[^<]*would be the last\.$/);
  expect(item.content_encoded).toContain('<figure>');
  expect(item).not.toHaveProperty('dc_language');
  expect((await fetchChannel('/one', { content: '0' })).item).not.toHaveProperty('description');
});

test('a page becomes a single-item feed', async () => {
  const xml = await (await requestFeed('/a')).text();
  expect(getElementTexts(xml, 'title')).toEqual(['All about a', 'All about a']);
  expect(getElementTexts(xml, 'description')[0]).toBe(`Content extracted from ${site.url('/a')}`);
});

test('extract.php returns every key in order', async () => {
  const page = await fetchRecord({ url: site.url('/moved') });
  expect(Object.keys(page).join(' ')).toBe(
    'title excerpt date author language url effective_url domain word_count og_url og_title og_description og_image og_type twitter_card twitter_site twitter_creator twitter_image twitter_title twitter_description content',
  );
  expect(page).toMatchObject({
    date: '2017-02-05T23:34:57+00:00',
    author: 'Ann Lee',
    url: site.url('/moved'),
    effective_url: site.url('/rich?id=1'),
    domain: '127.0.0.1',
    og_url: null,
    twitter_card: 'summary',
  });
  expect(page.word_count).toBeGreaterThan(120);
});

test('applies the links, images and content parameters', async () => {
  expect((await fetchRecord({ xss: '0' })).content).not.toContain('onclick');
  expect((await fetchRecord({ links: 'remove', images: '0' })).content).not.toMatch(/<a|<img|The boat/);
  expect((await fetchRecord({ links: 'footnotes' })).content).toMatch(
    /its plan<\/a><sup>\[1\]<\/sup>.*References.*\/plan/s,
  );
  expect((await fetchRecord({ content: 'text' })).content).toMatch(/^The story of rich[^\n<]{100}/);
  expect((await fetchRecord({ content: 'text80' })).content).not.toMatch(/.{81}/);
  const { content, excerpt } = await fetchRecord({ content: '0' });
  expect(content).toBe(excerpt);
  const longRecord = await fetchRecord({ inputhtml: `<p>${'The ferry sails again tonight. '.repeat(20)}` });
  expect(longRecord.excerpt).toBe(`${'The ferry sails again tonight. '.repeat(11).trim()}…`);
});

test('extract.php accepts an unencoded URL and a posted page', async () => {
  const link = site.url('/a?id=1&q=a%26b+c');
  expect(await (await fetch(`${server.url}/extract.php?url=${link}&links=remove`)).json()).toMatchObject({
    effective_url: link,
  });
  const halfEncoded = await fetch(`${server.url}/extract.php?url=${site.url('/a%3Fid%3D1')}`);
  expect(await halfEncoded.json()).toMatchObject({ effective_url: site.url('/a?id=1') });
  const body = new URLSearchParams({ url: site.url('/never'), inputhtml: RICH_PAGE });
  const response = await server.request('/extract.php', { url: site.url('/a') }, { method: 'POST', body });
  expect(await response.json()).toMatchObject({
    og_title: 'Rich',
    content: expect.stringContaining(site.url('/plan')),
  });
  const form = new FormData();
  form.set('inputhtml', new Blob([RICH_PAGE]));
  const uploaded = await server.request(
    '/extract.php',
    { url: site.url('/never') },
    { method: 'POST', body: form },
  );
  expect(await uploaded.json()).toMatchObject({ og_title: 'Rich' });
  expect(site.requests.map(({ path }) => path)).not.toContain('/never');
});

test.each([
  ['/one', { url: '' }, 400, 'No URL supplied'],
  ['/one', { url: 'file:///etc/hostname' }, 400, 'Invalid URL supplied'],
  ['/one', { format: 'json', callback: 'x()' }, 400, 'Invalid JSONP callback'],
  ['/one', { debug: '' }, 403, 'debug is disabled'],
  ['/one', { siteconfig: 'body: //nav' }, 403, 'siteconfig is disabled'],
  ['/empty', {}, 422, 'Sorry, no feed items found'],
  ['/a', { accept: 'feed' }, 422, "Sorry, couldn't parse as feed"],
  ['/gone', {}, 502, '404 Not Found'],
])('%s with %j returns %i', async (path, query, status, message) => {
  const response = await requestFeed(path, query);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(message)]);
});

test.each([
  [' example.com/Feed ', 'http://example.com/Feed'],
  ['sec://Example.com', 'https://Example.com'],
  ['feed://example.com:81/a b', 'http://example.com:81/a b'],
  ['https://bücher.example/ü', 'https://xn--bcher-kva.example/ü'],
])('%s is normalized to %s for signing', (input, expected) =>
  expect(normalizeRequestUrl(input)).toBe(expected),
);

test('accepts signed URLs, and redirects a URL with a secret to a signed one', async () => {
  const serverWithKeys = await startTestServer({
    keys: { 7: 'secret' },
    fullTextRss: { maxItemsWithKey: 11 },
  });
  const hash = createHash('sha1')
    .update(`secret${site.url('/many')}`)
    .digest('hex');
  expect((await fetchChannel('/many', { key: '7', hash, max: '20' }, serverWithKeys)).item).toHaveLength(11);
  expect(await (await requestFeed('/many', {}, serverWithKeys)).text()).toBe('A valid key must be supplied');
  expect(await (await requestFeed('/one', { key: '7', hash }, serverWithKeys)).text()).toBe(
    'The entered key is invalid',
  );

  const followed = await requestFeed('/many', { key: 'secret', max: '1' }, serverWithKeys);
  expect(followed.status).toBe(200);
  expect(Object.fromEntries(new URL(followed.url).searchParams)).toEqual({
    url: `${site.host}/many`,
    max: '1',
    key: '7',
    hash,
  });
  const direct = await requestFeed('/many', { key: 'secret', key_redirect: '0' }, serverWithKeys);
  expect(direct.redirected).toBe(false);
  expect(await direct.text()).not.toContain('secret');
});

test('applies the fullTextRss and enable settings', async () => {
  const customServer = await startTestServer({
    enable: ['debug', 'siteconfig'],
    keys: ['secret'],
    fullTextRss: {
      keyRequired: false,
      blockedUrls: ['/GONE', 'id=1'],
      append: '<p>From {url}</p>',
      failureMessage: 'No text. ',
      pinned: { links: 'remove' },
    },
  });
  const { item } = await fetchChannel(
    '/mixed',
    { links: 'preserve', siteconfig: 'body: //nav' },
    customServer,
  );
  expect(item[0].description).toBe(`<p>Home Shop</p><p>From ${site.url('/rich')}</p>`);
  expect(item[1].description).toBe('No text. <p>Teaser gone</p>');
  expect(await fetchChannel('/one', {}, customServer)).not.toHaveProperty('item');
  expect(await (await requestFeed('/gone', {}, customServer)).text()).toBe('URL blocked');
  expect(await (await requestFeed('/a', { debug: '' }, customServer)).text()).toMatch(
    /^200 .*\nkeep .*The story of a/s,
  );
  expect(await (await requestFeed('/a', { debug: 'rawhtml' }, customServer)).text()).toContain(
    createArticlePage('a'),
  );
});
