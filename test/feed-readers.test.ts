// Real feed readers subscribe to the server. Debian has them as newsboat and python3-feedparser.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createTempDirectory, runUnhusk } from './cli.js';
import { createArticlePage, createIndexPage, createRssFeed, createRssItem, parseXml } from './feeds.js';
import { testIfInstalled } from './programs.js';
import { startUnmanagedServer } from './server.js';
import { startSite } from './site.js';

const PYTHON = '/usr/bin/python3';
const runProgram = promisify(execFile);

let site: Awaited<ReturnType<typeof startSite>>;
let server: Awaited<ReturnType<typeof startUnmanagedServer>>;
const NAMES = ['ferries', 'storms', 'harvests'];
const headers = { authorization: 'Bearer secret' };
beforeAll(async () => {
  server = await startUnmanagedServer({ keys: ['secret'], feeds: { refresh: 0 } });
  site = await startSite({
    '/index': createIndexPage(NAMES),
    '/posts': createRssFeed([
      createRssItem('/tides', '<pubDate>2024-03-08T12:00:00Z</pubDate>'),
      createRssItem('/ferries'),
    ]),
    ...Object.fromEntries(
      [...NAMES, 'tides', 'gales'].map((name) => [`/${name}`, createArticlePage(`${name} & café`)]),
    ),
  });
});
afterAll(() => Promise.all([server.close(), site.close()]));

async function getMergedFeedUrl() {
  const query = new URLSearchParams([
    ['url', site.url('/index')],
    ['url', site.url('/posts')],
    ['drop', 'title:harvests'],
    ['format', 'json'],
  ]);
  return new URL((await (await server.request(`/v1/feed?${query}`, {}, { headers })).json()).feed_url);
}

testIfInstalled(PYTHON, '-c', 'import feedparser').each(['rss', 'atom'])(
  'feedparser reads a merged and filtered %s feed',
  async (format) => {
    const url = await getMergedFeedUrl();
    url.searchParams.set('format', format);
    const script = `import feedparser, json, sys
feed = feedparser.parse(sys.argv[1])
entries = [[entry.id, list(entry.published_parsed[:4]), entry.content[0].value] for entry in feed.entries]
print(json.dumps([bool(feed.bozo), entries, feedparser.parse(sys.argv[1], etag=feed.etag).status]))`;
    const { stdout } = await runProgram(PYTHON, ['-c', script, url.href], { env: {} });
    const createEntry = (name, day, hour) => [
      site.url(`/${name}`),
      [2024, 3, day, hour],
      expect.stringContaining(`${name} &amp; café ended`),
    ];
    expect(JSON.parse(stdout)).toEqual([
      false,
      [createEntry('ferries', 9, 10), createEntry('tides', 8, 12), createEntry('storms', 8, 10)],
      304,
    ]);
  },
);

test('the signature of a merged feed covers all of its URLs', async () => {
  const url = await getMergedFeedUrl();
  url.searchParams.append('url', site.url('/tides'));
  expect((await fetch(url)).status).toBe(401);
  const singleUrl = new URL(
    (
      await (
        await server.request('/v1/feed', { url: site.url('/posts'), format: 'json' }, { headers })
      ).json()
    ).feed_url,
  );
  singleUrl.searchParams.append('url', site.url('/index'));
  expect((await fetch(singleUrl)).status).toBe(401);
});

const createOpml = (path) =>
  `<opml version="2.0"><body><outline type="rss" text="News" xmlUrl="${site.url(path)}"/></body></opml>`;

test('the command and the server write the same OPML, whose URLs work without the key', async () => {
  const input = createOpml('/index');
  const response = await server.request(
    '/v1/opml',
    { itemSelector: '.card', format: 'json' },
    { method: 'POST', headers, body: input },
  );
  const args = [
    'feed',
    '-',
    '--server',
    server.url,
    '--key',
    'secret',
    '--item-selector',
    '.card',
    '-f',
    'json',
  ];
  const { stdout } = await runUnhusk(args, { input });
  expect(await response.text()).toBe(stdout);
  expect(stdout).not.toContain('secret');
  const url = parseXml(stdout).querySelector('outline').getAttribute('xmlUrl');
  expect((await (await fetch(url)).json()).items).toHaveLength(3);
});

testIfInstalled('newsboat', '--version')(
  'newsboat imports the OPML, and sees only a new item as new',
  async () => {
    const home = createTempDirectory();
    const [opmlPath, urlsPath, cachePath] = ['feeds.opml', 'urls', 'cache.db'].map((name) =>
      join(home, name),
    );
    const response = await server.request(
      '/v1/opml',
      {},
      { method: 'POST', headers, body: createOpml('/changing') },
    );
    writeFileSync(opmlPath, await response.text());
    writeFileSync(urlsPath, '');
    const env = { HOME: home, PATH: process.env.PATH, LC_ALL: 'C.UTF-8' };
    const runNewsboat = (...args) =>
      runProgram('newsboat', ['-u', urlsPath, '-c', cachePath, ...args], { env });
    await runNewsboat('-i', opmlPath);
    for (const names of [NAMES, ['gales', ...NAMES]]) {
      site.routes['/changing'] = createIndexPage(names);
      expect((await runNewsboat('-x', 'reload', 'print-unread')).stdout).toContain(`${names.length} unread`);
    }
    using database = new DatabaseSync(cachePath);
    expect(
      database.prepare('SELECT content FROM rss_item WHERE guid = ?').all(site.url('/gales')),
    ).toMatchObject([{ content: expect.stringContaining('gales &amp; café ended') }]);
  },
);
