import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../test/cli.js';
import { createArticlePage, createRssFeed, createRssItem } from '../../test/feeds.js';
import { startTestServer } from '../../test/server.js';
import { serveSite } from '../../test/site.js';
import { startServer } from '../server.js';

/** Unlike `fetch`, this can send any header. */
async function getStatusWithHeaders(url, headers) {
  const [response] = await once(get(url, { headers }), 'response');
  return response.resume().statusCode;
}

test('listens on loopback and rejects private addresses by default', async () => {
  const site = await serveSite({ '/': createArticlePage('a') });
  const server = await startTestServer({ network: { allow: [] } });
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const path of ['/v1/extract', '/v1/feed', '/v1/preview', '/extract.php', '/makefulltextfeed.php']) {
    expect((await server.request(path, { url: site.url() })).status, path).toBe(403);
  }
  expect(site.requests).toEqual([]);
});

test('without an API key, rejects other origins and Host headers', async () => {
  const server = await startTestServer({
    publicUrl: 'https://read.example/unhusk',
    origins: ['https://app.example'],
  });
  for (const [headers, status] of [
    [{ host: 'localhost:8080' }, 200],
    [{ host: 'read.example', origin: 'https://read.example' }, 200],
    [{ origin: server.url }, 200],
    [{ origin: 'https://app.example', 'sec-fetch-site': 'cross-site' }, 200],
    [{ host: 'rebound.example' }, 403],
    [{ host: '127.0.0.1.rebound.example' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
  ]) {
    expect(await getStatusWithHeaders(`${server.url}/health`, headers), JSON.stringify(headers)).toBe(status);
  }
  expect(await getStatusWithHeaders(server.url, { 'sec-fetch-site': 'cross-site' })).toBe(200);
  const { headers } = await server.request('/health', {}, { headers: { origin: 'https://app.example' } });
  expect(headers.get('access-control-allow-origin')).toBe('https://app.example');
});

test('a key authorizes the API, a signed feed URL authorizes only that feed, and neither is logged', async () => {
  const site = await serveSite({
    '/feed': createRssFeed([createRssItem('/a')]),
    '/a': createArticlePage('a'),
  });
  const server = await startTestServer({ keys: ['first', 'secret-key'] });
  const url = site.url('/feed?token=secret-token');
  const getStatus = async (path, query, headers) => (await server.request(path, query, { headers })).status;
  expect(await getStatus('/health')).toBe(200);
  expect(await getStatus('/metrics')).toBe(401);
  expect(await getStatus('/v1/feed', { url })).toBe(401);
  expect(await getStatus('/v1/feed', { url, key: 'wrong' })).toBe(401);
  expect(await getStatus('/v1/feed', { url }, { authorization: 'Bearer secret-key' })).toBe(200);
  expect(await getStatus('/v1/feed', { url }, { 'x-api-key': 'first' })).toBe(200);

  const { feed_url } = await (
    await server.request('/v1/feed', { url, key: 'secret-key', format: 'json' })
  ).json();
  expect(feed_url).not.toContain('secret-key');
  const signedQuery = Object.fromEntries(new URL(feed_url).searchParams);
  expect(await getStatus('/v1/feed', signedQuery)).toBe(200);
  expect(await getStatus('/v1/feed', { ...signedQuery, url: site.url('/feed') })).toBe(401);
  expect(await getStatus('/v1/extract', { ...signedQuery, format: 'text' })).toBe(401);
  await getStatus('/secret-directory/extract.php', { url });

  expect(server.log).toHaveLength(11);
  expect(JSON.parse(server.log[4])).toMatchObject({
    method: 'GET',
    route: '/v1/feed',
    status: 200,
    target: site.host,
  });
  expect(JSON.parse(server.log[10])).toMatchObject({ route: '/extract.php', error: 'key_required' });
  expect(server.log.join()).not.toMatch(/secret|hash/);
});

test('returns 503 beyond maxRequests while /health still returns 200', async () => {
  let sendResponse: (page: string) => void;
  const site = await serveSite({ '/': () => new Promise((resolve) => (sendResponse = resolve)) });
  const server = await startTestServer({ maxRequests: 1 });
  const pendingResponse = server.request('/v1/extract', { url: site.url() });
  await vi.waitUntil(() => sendResponse, 30_000);
  for (const path of ['/v1/extract', '/extract.php']) {
    const { status, headers } = await server.request(path, { url: site.url() });
    expect([status, headers.get('retry-after')]).toEqual([503, '2']);
  }
  expect((await server.request('/health')).status).toBe(200);
  sendResponse(createArticlePage('a'));
  expect((await pendingResponse).status).toBe(200);
});

test('a task that exceeds the time limit does not affect later requests', async () => {
  const server = await startTestServer({ timeLimit: 5000 });
  const postPage = (body) => server.request('/v1/extract', {}, { method: 'POST', body });
  const definition = { url: '.', elements: { a: { selector: '//p', regex: '^(a+)+$' } } };
  const slowResponse = server.request(
    '/v1/scrape',
    {},
    {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ url: 'https://example.com/', html: `<p>${'a'.repeat(60)}!`, definition }),
    },
  );
  expect((await (await slowResponse).json()).error.code).toBe('time_limit');
  expect((await postPage(createArticlePage('a'))).status).toBe(200);
});

test('configured patterns apply to extraction in workers and to request headers', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, '127.0.0.1.txt'), 'body: //nav\nhttp_header(user-agent): Ferry');
  const site = await serveSite({ '/': createArticlePage('a') });
  const server = await startTestServer({ patterns: [directory] });
  const page = await (await server.request('/v1/extract', { url: site.url(), format: 'text' })).json();
  expect(page).toMatchObject({ method: 'pattern', content: 'Home Shop' });
  expect(site.requests[0].headers['user-agent']).toBe('Ferry');
});

test.each([
  [{ port: 70_000 }, 'port'],
  [{ prot: 80 }, 'prot'],
  [{ keys: [''] }, 'keys'],
  [{ origins: ['app.example'] }, 'origins'],
  [{ network: { allow: ['10.0.0.0/99'] } }, '10.0.0.0/99'],
  [{ patterns: ['no/such/directory'] }, 'no/such/directory'],
])('rejects the settings %j at startup', async (settings, expectedMessage) => {
  await expect(startServer({ port: 0, ...settings })).rejects.toThrow(expectedMessage);
});

test('a port in use fails with cannot_listen', async () => {
  const { port } = await serveSite();
  await expect(startServer({ port, threads: 1 })).rejects.toMatchObject({ code: 'cannot_listen' });
});
