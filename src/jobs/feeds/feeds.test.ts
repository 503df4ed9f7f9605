import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { createArticlePage, createRssFeed, createRssItem } from '../../../test/feeds.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { Feeds, fullTextFeed, readFeed, writeFeed } from '../../feeds.js';

const allow = ['127.0.0.1'];
const serveStory = ({ path }) => createArticlePage(path.slice(1));
const createFeed = (...links) => createRssFeed(links.map((link) => createRssItem(link)));
const getRequestedPaths = (site) => site.requests.map(({ path }) => path);
const getResultCodes = ({ items }) => items.map(({ failure }) => failure?.code ?? 'ok');

function createFeeds(options = {}) {
  const feeds = new Feeds({ allow, ...options });
  onTestFinished(() => feeds.close());
  return feeds;
}

test('items get the content of their pages, and page metadata fills only missing fields', async () => {
  const head =
    '<meta name="author" content="Ann Lee"><meta property="article:published_time" content="2024-03-01T10:00:00Z">';
  const site = await serveSite({
    '/feed': createRssFeed([createRssItem('/a'), createRssItem('/b', '<author>Bo Kim</author>')]),
    '*': ({ path }) => createArticlePage(path.slice(1), { head }),
  });
  const { items } = await fullTextFeed(site.url('/feed'), { allow });
  expect(items).toMatchObject([
    {
      title: 'Item a',
      summary: '<p>Teaser a</p>',
      authors: [{ name: 'Ann Lee' }],
      published: '2024-03-01T10:00:00.000Z',
    },
    { content: expect.stringMatching(/^<p>The story of b began/), authors: [{ name: 'Bo Kim' }] },
  ]);
});

test('a failure affects only its item, which keeps its summary and gets a failure code', async () => {
  const [site, disallowedSite] = await Promise.all([serveSite(), serveSite({ '*': serveStory })]);
  Object.assign(site.routes, {
    '/feed': createRssFeed([
      ...['/a', '/gone', '/login', disallowedSite.url('/b')].map((link) => createRssItem(link)),
      '<item><title>T</title></item>',
    ]),
    '/a': serveStory,
    '/login':
      '<title>Sign in</title><h1>Sign in</h1><form><input name="user"><input type="password"><button>Sign in</button></form>',
  });
  const feed = await fullTextFeed(site.url('/feed'), { allow: [site.host] });
  expect(getResultCodes(feed)).toEqual(['ok', 'http_status', 'login', 'address_refused', 'no_link']);
  expect(disallowedSite.requests).toEqual([]);
  expect(JSON.parse(writeFeed(feed, { format: 'json' })).items[1]).toMatchObject({
    content_html: '<p><em>[unable to retrieve full-text content]</em></p><p>Teaser gone</p>',
    _unhusk: { failure: { code: 'http_status' } },
  });
  expect(
    getResultCodes(await fullTextFeed(site.url('/feed'), { allow: [site.host], dropFailed: true })),
  ).toEqual(['ok']);
});

test('an unresponsive site affects only its items, which are available at the next poll', async () => {
  let resolveResponse: (page: string) => void;
  const delayedResponse = new Promise((resolve) => (resolveResponse = resolve));
  const slowSite = await serveSite({ '*': () => delayedResponse });
  const links = Array.from({ length: 7 }, (_, index) => slowSite.url(`/${index}`));
  const site = await serveSite({ '/feed': createFeed(...links, '/a'), '*': serveStory });
  const feeds = createFeeds({ deadline: 3000, cache: { folder: createTempDirectory() } });
  expect(getResultCodes(await feeds.fullText(site.url('/feed')))).toEqual([
    ...links.map(() => 'timeout'),
    'ok',
  ]);
  expect(slowSite.requests).toHaveLength(5);
  resolveResponse(createArticlePage('late'));
  expect(new Set(getResultCodes(await feeds.fullText(site.url('/feed'))))).toEqual(new Set(['ok']));
  expect(slowSite.requests).toHaveLength(7);
});

test("an item that links to the feed's home page keeps its summary", async () => {
  const site = await serveSite({
    '/feed': createRssFeed([createRssItem('/show')], '<link>/show/</link>'),
    '*': serveStory,
  });
  expect(getResultCodes(await fullTextFeed(site.url('/feed'), { allow }))).toEqual(['no_link']);
});

test('processes 100 items by default', async () => {
  const site = await serveSite({
    '/feed': createFeed(...Array.from({ length: 120 }, () => '/a')),
    '*': serveStory,
  });
  expect((await fullTextFeed(site.url('/feed'), { allow })).items).toHaveLength(100);
  expect((await fullTextFeed(site.url('/feed'), { allow, max: 110 })).items).toHaveLength(110);
});

test('concurrent callers share requests', async () => {
  const site = await serveSite({ '/feed': createFeed('/a'), '/a': () => sleep(50, createArticlePage('a')) });
  const feeds = createFeeds();
  await Promise.all([1, 2, 3].map(() => feeds.fullText(site.url('/feed'))));
  expect(getRequestedPaths(site)).toEqual(['/feed', '/a']);
});

test('sends conditional requests, revalidates an updated item, and keeps its content if the site fails', async () => {
  const withEtag =
    (body, etag) =>
    ({ headers }) =>
      headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body };
  const createFeedRoute = (day) =>
    withEtag(
      createRssFeed([createRssItem('/a', `<atom:updated>2024-03-0${day}</atom:updated>`)]),
      `"${day}"`,
    );
  const site = await serveSite({
    '/feed': createFeedRoute(1),
    '/a': withEtag(createArticlePage('a'), '"a"'),
  });
  const options = { allow, refresh: 0, cache: { folder: createTempDirectory() } };
  const pollFeed = async () => {
    site.requests.length = 0;
    const { items } = await fullTextFeed(site.url('/feed'), options);
    expect(items[0].content).toContain('story of a');
    return site.requests.map(({ path, headers }) => `${path} ${headers['if-none-match']}`);
  };
  expect(await pollFeed()).toEqual(['/feed undefined', '/a undefined']);
  expect(await pollFeed()).toEqual(['/feed "1"']);
  site.routes['/feed'] = createFeedRoute(2);
  expect(await pollFeed()).toEqual(['/feed "1"', '/a "a"']);
  Object.assign(site.routes, { '/feed': createFeedRoute(3), '/a': { status: 500 } });
  expect(await pollFeed()).toEqual(['/feed "2"', '/a "a"']);
});

test('does not send the validators of a feed to the new target of its redirect', async () => {
  const site = await serveSite({
    '/latest': { status: 302, headers: { location: '/v1' } },
    '/v1': { headers: { etag: '"1"' }, body: createRssFeed([createRssItem('/a')]) },
    '/v2': ({ headers }) =>
      headers['if-none-match'] ? { status: 304 } : createRssFeed([createRssItem('/b')]),
    '/a': createArticlePage('a'),
    '/b': createArticlePage('b'),
  });
  const options = { allow, refresh: 0, cache: { folder: createTempDirectory() } };
  await fullTextFeed(site.url('/latest'), options);
  site.routes['/latest'] = { status: 302, headers: { location: '/v2' } };
  expect((await fullTextFeed(site.url('/latest'), options)).items[0].content).toContain('story of b');
});

test('the cache key includes the options, patterns, credentials and allowed addresses', async () => {
  const pages = await serveSite({
    '/a': createArticlePage('a', { body: '<p class="x">A closing word</p>' }),
  });
  const site = await serveSite({ '/feed': createFeed(pages.url('/a')) });
  const cache = { folder: createTempDirectory() };
  const fetchFirstItem = async (options) =>
    (await fullTextFeed(site.url('/feed'), { allow, cache, ...options })).items[0];
  await fetchFirstItem({});
  await fetchFirstItem({});
  expect(pages.requests).toHaveLength(1);
  expect((await fetchFirstItem({ selector: '.x' })).content).toBe('<p>A closing word</p>');
  expect((await fetchFirstItem({ patterns: { '127.0.0.1': 'body: //p[@class="x"]' } })).content).toBe(
    '<p>A closing word</p>',
  );
  await fetchFirstItem({ cookies: 'id=1' });
  expect(pages.requests).toHaveLength(4);
  expect((await fetchFirstItem({ allow: [site.host] })).failure.code).toBe('address_refused');
});

test("does not send a feed's credentials to the sites that it links to", async () => {
  const other = await serveSite({ '*': serveStory });
  const site = await serveSite({ '/feed': createFeed('/a', other.url('/b')), '*': serveStory });
  const feed = await fullTextFeed(`http://ann:secret@${site.host}/feed`, { allow });
  expect(site.requests.map(({ headers }) => Boolean(headers.authorization))).toEqual([true, true]);
  expect(other.requests[0].headers.authorization).toBeUndefined();
  expect(JSON.stringify(feed)).not.toContain('secret');
});

test('joins a multi-page article, and links audio without downloading it', async () => {
  const site = await serveSite({
    '/feed': createFeed('/a', '/talk'),
    '/a': createArticlePage('one', { body: '<a id="on" href="/more">On</a>' }),
    '/more': createArticlePage('two'),
    '/talk': (_, response) => void response.writeHead(200, { 'content-type': 'audio/mpeg' }).write('endless'),
  });
  const patterns = { '127.0.0.1': 'next_page_link: //a[@id="on"]' };
  const { items } = await fullTextFeed(site.url('/feed'), { allow, patterns });
  expect(items[0].content).toMatch(/story of one.*story of two/s);
  expect(items[1].content).toBe(`<p><a href="${site.url('/talk')}">Download Audio</a></p>`);
});

test.each([
  [
    'a declaration, preferred to the comment feed',
    '/posts',
    `<link rel="alternate" type="application/rss+xml" href="/comments/feed">
    <link rel="alternate" type="application/atom+xml" href="/dead"><link rel="alternate" type="application/rss+xml" href="posts">`,
  ],
  ['a link', '/subscribe', '<a href="http://127.0.0.1:1/feed.xml">A friend</a> <a href="/subscribe">RSS</a>'],
  ['a common path', '/index.xml', '<p>Hello'],
])("discovers a site's feed from %s", async (_, path, page) => {
  const site = await serveSite({
    '/': createRedirect('/home'),
    '/home': page,
    [path]: createFeed('/a'),
    '/comments/feed': createFeed(),
    '/a': serveStory,
  });
  expect(await fullTextFeed(site.url(), { allow })).toMatchObject({
    url: site.url(path),
    items: [{ title: 'Item a' }],
  });
});

test('rejects a site with no feed, a private address and an invalid selector', async () => {
  const site = await serveSite({ '/': '<p>Hello' });
  await expect(fullTextFeed(site.url(), { allow })).rejects.toMatchObject({ code: 'not_a_feed' });
  await expect(fullTextFeed(site.url())).rejects.toMatchObject({ code: 'address_refused' });
  await expect(fullTextFeed(site.url(), { allow, selector: 'p[' })).rejects.toMatchObject({
    code: 'bad_option',
  });
});

test("a pattern can select the article URL in the item's summary", async () => {
  const site = await serveSite({
    '/feed': createRssFeed([
      createRssItem('/a').replace('Teaser a', '&lt;a href="/source"&gt;Source&lt;/a&gt;'),
      createRssItem('/b'),
    ]),
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });
  const patterns = { '127.0.0.1': 'single_page_link_in_feed: //a' };
  expect((await fullTextFeed(site.url('/feed'), { allow, patterns })).items).toMatchObject([
    { link: site.url('/a'), content: expect.stringContaining('The story of source began') },
    { content: expect.stringContaining('The story of b began') },
  ]);
});

test("an item keeps the feed's full text if its page has only a teaser", async () => {
  const fullText = `<p>${'The whole story of the night ferry. '.repeat(40).trim()}</p>`;
  const site = await serveSite({
    '/feed': createRssFeed([
      createRssItem('/a', `<content:encoded><![CDATA[${fullText}]]></content:encoded>`),
    ]),
    '*': serveStory,
  });
  const [{ content, failure }] = (await fullTextFeed(site.url('/feed'), { allow })).items;
  expect({ content, failure }).toEqual({ content: fullText });
});

test('by default there is no deadline', () => {
  expect(createFeeds().limits.deadline).toBe(Infinity);
});

test('a subscription gets a late item at its next poll, even if the item has left the feed', async () => {
  const latePage = Promise.withResolvers();
  const site = await serveSite({ '/late': () => latePage.promise, '/never': () => {} });
  const feeds = createFeeds({ deadline: 1000 });
  const pollFeed = async (subscription, ...paths) => {
    const { items } = await feeds.fullText(readFeed(createFeed(...paths), { url: site.url() }), {
      subscription,
    });
    return items.map(({ title, failure }) => `${title} ${failure?.code ?? 'ok'}`);
  };
  expect(await Promise.all(['ann', 'bo'].map((name) => pollFeed(name, '/late', '/never')))).toEqual([[], []]);
  latePage.resolve(createArticlePage('late'));
  expect(await pollFeed('ann', '/never')).toEqual(['Item never timeout', 'Item late ok']);
  expect(await pollFeed('bo', '/late')).toEqual(['Item late ok', 'Item never timeout']);
  // The first response may not have reached the reader.
  expect(await pollFeed('ann', '/never')).toEqual(['Item never timeout', 'Item late ok']);
  expect(getRequestedPaths(site).sort()).toEqual(['/late', '/never']);
});

test('a held item survives a restart, and is repeated for a day after it has left the feed', async () => {
  const site = await serveSite({ '/late': () => {} });
  const cache = { folder: createTempDirectory() };
  const pollAfterRestart = async (...paths) => {
    const source = readFeed(createFeed(...paths), { url: site.url() });
    const { items } = await createFeeds({ cache, deadline: 50 }).fullText(source, { subscription: 'ann' });
    return items.map(({ title }) => title);
  };
  expect(await pollAfterRestart('/late')).toEqual([]);
  expect(await pollAfterRestart()).toEqual(['Item late']);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 25 * 60 * 60 * 1000);
  onTestFinished(() => clock.mockRestore());
  expect(await pollAfterRestart()).toEqual([]);
});

test('a late item of a private feed is not held, as it cannot be stored', async () => {
  const feed = { headers: { 'cache-control': 'private' }, body: createFeed('/late') };
  const site = await serveSite({ '/feed': feed, '/late': () => {} });
  const feeds = createFeeds({ deadline: 1000, refresh: 60_000 });
  expect(getResultCodes(await feeds.fullText(site.url('/feed'), { subscription: 'ann' }))).toEqual([
    'timeout',
  ]);
});

test('an item keeps its cached text while its revalidation misses the deadline', async () => {
  const site = await serveSite({ '/a': serveStory });
  const cache = { folder: createTempDirectory() };
  const createSource = (day) =>
    readFeed(createRssFeed([createRssItem(site.url('/a'), `<atom:updated>2024-03-0${day}</atom:updated>`)]));
  await createFeeds({ cache }).fullText(createSource(1));
  site.routes['/a'] = () => {};
  expect(getResultCodes(await createFeeds({ cache, deadline: 50 }).fullText(createSource(2)))).toEqual([
    'ok',
  ]);
});

test('no-store and private responses are cached in memory only', async () => {
  const withCacheControl = (value, body) => ({ headers: { 'cache-control': value }, body });
  const site = await serveSite({
    '/feed': withCacheControl('max-age=0, private', createFeed('/public', '/secret', '/first')),
    '/public': withCacheControl('private="set-cookie"', createArticlePage('public')),
    '/secret': withCacheControl('No-Store', createArticlePage('secret')),
    '/first': createArticlePage('first', { body: '<a id="on" href="/second">On</a>' }),
    '/second': withCacheControl('private', createArticlePage('secret sequel')),
  });
  const folder = createTempDirectory();
  const feeds = createFeeds({
    cache: { folder },
    patterns: { '127.0.0.1': 'next_page_link: //a[@id="on"]' },
  });
  await feeds.fullText(site.url('/feed'));
  expect((await feeds.fullText(site.url('/feed'))).items[2].content).toContain('secret sequel');
  expect(site.requests).toHaveLength(5);
  const storedText = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .join();
  expect(storedText).toContain('story of public');
  expect(storedText).not.toContain('secret');
});
