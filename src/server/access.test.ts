import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createArticlePage, createRssFeed, createRssItem, getElementTexts } from '../../test/feeds.js';
import { startTestServer } from '../../test/server.js';
import { createRedirect, serveSite } from '../../test/site.js';
import { checkCredentialExposure } from './guards.js';
import { createHttpServer } from './server.js';
import { parseServerSettings } from './settings.js';

const serveNewsSite = () =>
  serveSite({
    '/feed': createRssFeed([createRssItem('/a')]),
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });

test("a feed's password appears nowhere in the response", async () => {
  const [site, server] = await Promise.all([serveNewsSite(), startTestServer()]);
  const url = `http://ann:hunter2@${site.host}/feed`;
  for (const [path, query] of [
    ...['rss', 'atom', 'json'].map((format) => ['/v1/feed', { url, format }]),
    ['/makefulltextfeed.php', { url }],
    ['/makefulltextfeed.php', { url: url.replace('http://', '') }],
  ]) {
    const response = await server.request(path, query);
    const body = await response.text();
    expect(body).toContain('story of a');
    expect(body + [...response.headers]).not.toContain('hunter2');
    expect(response.headers.get('cache-control')).toContain('private');
  }
});

const cookies = 'id=1';
test.each([
  [{ network: { cookies } }, false, true],
  [{ network: { login: 'ann:secret' } }, false, true],
  [{ network: { headers: { 'X-Token': 'secret' } } }, false, true],
  [{ network: { cookies }, keys: ['key'], fullTextRss: { keyRequired: false } }, false, true],
  [{ network: { cookies }, origins: ['*'] }, true, true],
  [{ network: { cookies }, keys: ['key'] }, false, false],
  [{ network: { headers: { 'Accept-Language': 'de' } } }, false, false],
  [{ network: { cookies } }, true, false],
])('the settings %j, on loopback %s, expose credentials: %s', (settings, isOnLoopback, isExposed) => {
  expect(checkCredentialExposure(parseServerSettings(settings), isOnLoopback) !== undefined).toBe(isExposed);
});

test('a server that would expose credentials does not start', async () => {
  const network = { cookies, credentialOrigins: ['https://example.com'] };
  await expect(startTestServer({ publicUrl: 'https://example.org', network })).rejects.toThrow('Set --key');
});

test('allowedUrls restricts every route, redirect and item', async () => {
  const other = await serveNewsSite();
  const site = await serveSite({
    '/feed': createRssFeed([createRssItem(other.url('/a'))]),
    '/moved': createRedirect(other.url('/a')),
  });
  const server = await startTestServer({ fullTextRss: { allowedUrls: [site.url('/')] } });
  for (const path of ['/v1/extract', '/v1/feed', '/v1/preview', '/v1/scrape', '/extract.php'])
    for (const url of [other.url('/feed'), site.url('/moved')])
      expect((await server.request(path, { url })).status, `${path} ${url}`).toBe(403);
  expect(await (await server.request('/v1/feed', { url: site.url('/feed') })).text()).toContain('[unable');
  expect(other.requests).toEqual([]);
});

test('makefulltextfeed.php accepts POST, and both forms of a signature', async () => {
  const [site, server] = await Promise.all([serveNewsSite(), startTestServer({ keys: ['secret'] })]);
  const postForm = (signedUrl) => {
    const hash = createHash('sha1').update(`secret${signedUrl}`).digest('hex');
    const body = new URLSearchParams({ url: site.url('/café menu'), key: '1', hash });
    return server.request('/makefulltextfeed.php', {}, { method: 'POST', body });
  };
  const xml = await (await postForm(site.url('/café menu'))).text();
  expect(xml).toContain('story of caf%C3%A9%20menu');
  const selfUrl = /rel="self" href="([^"]*)"/.exec(xml)[1].replaceAll('&amp;', '&');
  expect(await (await fetch(selfUrl)).text()).toBe(xml);
  // A signature gives access only to the URL that was signed.
  expect(await (await postForm(site.url('/cafmenu'))).text()).toContain('story of cafmenu');
  expect((await postForm(site.url('/cafe'))).status).toBe(401);
});

test.each(['/v1/feed', '/makefulltextfeed.php'])('%s holds a late item for one poll', async (path) => {
  const [site, server] = await Promise.all([serveNewsSite(), startTestServer({ feeds: { deadline: 1500 } })]);
  const latePage = Promise.withResolvers();
  site.routes['/a'] = () => latePage.promise;
  const pollFeed = async () =>
    getElementTexts(await (await server.request(path, { url: site.url('/feed') })).text(), 'item');
  expect(await pollFeed()).toEqual([]);
  latePage.resolve(createArticlePage('a'));
  expect(await pollFeed()).toEqual([expect.stringContaining('story of a')]);
});

test('the tasks of clients that have disconnected are cancelled', async () => {
  const server = await startTestServer({ timeLimit: 600_000 });
  const controller = new AbortController();
  // Matching this regular expression does not end in any practical time.
  const definition = { url: '(a+)+b', elements: { title: { selector: '//title' } } };
  const body = JSON.stringify({ url: `http://example.com/${'a'.repeat(60)}`, html: '<p>', definition });
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
    signal: controller.signal,
  };
  const requests = [1, 2, 3].map(() => server.request('/v1/scrape', {}, init).catch(() => {}));
  await vi.waitUntil(
    async () => /waiting\w* 2/.test(await (await server.request('/metrics')).text()),
    10_000,
  );
  controller.abort();
  await Promise.all(requests);
  expect((await server.request('/v1/extract', {}, { method: 'POST', body: '<p>Hello' })).status).toBe(200);
});

test('a slow client is disconnected at the request timeout', async () => {
  const httpServer = createHttpServer(100);
  onTestFinished(() => void httpServer.close());
  await once(httpServer.listen(0, '127.0.0.1'), 'listening');
  expect(httpServer.connectionsCheckingInterval).toBeLessThanOrEqual(1000);
  const socket = connect(httpServer.address().port, '127.0.0.1');
  socket.write('POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n1');
  expect(await text(socket)).toContain('408');
});
