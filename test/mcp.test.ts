import { readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { browserTest } from './chromium.js';
import { runUnhusk } from './cli.js';
import { connectMcp } from './mcp.js';
import { createNewsPage, createParagraphs } from './news-page.js';
import { createPage, createSitemap, createWorkspace, parseRows } from './runs.js';
import { startTestServer } from './server.js';
import { createRedirect, serveSite } from './site.js';

const PRODUCT = { '@context': 'https://schema.org', '@type': 'Product', name: 'Ferry ticket' };
const GUIDE = createNewsPage(
  `${createParagraphs('Intro')}<h2 id="costs">Costs</h2>${createParagraphs('Cost')}
  <h3 id="paint">Paint</h3><p>The hull needs vermilion paint, as <a href="/report">the report</a> of the board says.</p>
  <h2 id="end">Timetable</h2>${createParagraphs('End')}`,
  { head: `<script type="application/ld+json">${JSON.stringify(PRODUCT)}</script>` },
);
const PDF = readFileSync('src/formats/documents/fixtures/report.pdf');
const ALLOW_LOOPBACK = ['--allow', '127.0.0.1'];

const countRequests = (site, path) => site.requests.filter((request) => request.path === path).length;
const matchError = (text) => ({ isError: true, text: expect.stringContaining(text) });

describe.each([1, 2])('a client on SDK %i', (sdkVersion) => {
  test.each(['stdio', 'HTTP'])('runs every tool over %s', async (transport) => {
    const site = await serveSite({ '/': GUIDE, '/report': createNewsPage(createParagraphs('Report')) });
    const url = site.url();
    const server = transport === 'HTTP' && (await startTestServer());
    const { client, callTool } = await connectMcp({
      sdkVersion,
      flags: ALLOW_LOOPBACK,
      url: server && `${server.url}/mcp`,
    });
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(['fetch', 'outline', 'links', 'structured_data', 'crawl']);
    expect(tools[0].inputSchema).toMatchObject({
      required: ['url'],
      properties: { max_length: { default: 5000 }, start_index: { default: 0 }, raw: { default: false } },
    });
    expect(tools[0].inputSchema.properties.render).toBeUndefined();

    const { text } = await callTool('fetch', { url });
    expect(text).toContain(`Contents of ${url}:\n# The ferry is saved\n\nIntro-1`);
    expect(text).not.toContain('Copyright');
    expect((await callTool('fetch', { url, section: 'paint' })).body).toMatch(
      /### Paint\n\nThe hull.*says\.$/,
    );
    expect((await callTool('fetch', { url, query: 'vermilion hull' })).body).toMatch(
      /^\[Passage in Costs > Paint \(#paint\)\]\n/,
    );
    expect(parseRows((await callTool('outline', { url, max_level: 2 })).body)).toMatchObject([
      { level: 2, text: 'Costs', anchor: 'costs', length: expect.any(Number) },
      { text: 'Timetable' },
    ]);
    expect(parseRows((await callTool('links', { url, in_content: true })).body)).toEqual([
      { url: site.url('/report'), text: 'the report', inContent: true },
    ]);
    expect(JSON.parse((await callTool('structured_data', { url })).body)).toMatchObject({
      language: 'en',
      structured: { schemaOrg: [{ name: 'Ferry ticket' }] },
    });
    expect(countRequests(site, '/')).toBe(1);
    expect((await callTool('fetch', { url, raw: true })).body).toBe(GUIDE);
    const { text: crawlText } = await callTool('crawl', { url, limit: 3, exclude: ['/sport'] });
    expect(crawlText).toContain(`[Page ${url}]\n# The ferry is saved\n\nIntro-1`);
    expect(crawlText).toContain(`[Page ${site.url('/news')}]\nhttp_status: Cannot fetch`);
    expect(crawlText).toMatch(/Report-3[\s\S]*<warning>1 of 3 pages could not be read/);
  });
});

test('fetch serves later parts without another request, and reloads for the first', async () => {
  const site = await serveSite({ '/': GUIDE });
  const { callTool } = await connectMcp({ flags: ALLOW_LOOPBACK });
  const url = site.url();
  const { body: expected } = await callTool('fetch', { url });
  const parts = [];
  for (let index = 0; index !== undefined;) {
    const { body, nextIndex } = await callTool('fetch', { url, max_length: 500, start_index: index });
    site.routes['/'] = createNewsPage(createParagraphs('Edited'));
    parts.push(body);
    index = nextIndex;
  }
  expect(parts.join('')).toBe(expected);
  expect(parts.filter((part) => part.length > 500 || !part.endsWith('.\n\n'))).toEqual([parts.at(-1)]);
  expect(countRequests(site, '/')).toBe(2);
  expect((await callTool('fetch', { url, start_index: 1e6 })).text).toContain('No more content');
  expect((await callTool('fetch', { url })).body).toContain('Edited-1');
});

test('walls, errors and incomplete articles are reported as such', async () => {
  const privateSite = await serveSite({ '/': GUIDE });
  const site = await serveSite({
    '/robots.txt': 'User-agent: *\nDisallow: /closed',
    '/soft-error': '<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1>',
    '/moved': createRedirect(privateSite.url()),
    '/paged': createNewsPage(`${createParagraphs('First')}<a href="/paged?page=2">Next page</a>`),
    '/paged?page=2': { status: 500 },
    '/report.pdf': PDF,
  });
  const { callTool } = await connectMcp({ flags: ['--allow', site.host] });
  for (const [name, path, options, expected] of [
    ['fetch', '/missing', {}, 'http_status: Cannot fetch'],
    ['fetch', '/closed', {}, 'robots_disallowed'],
    ['fetch', '/moved', {}, 'address_refused'],
    ['fetch', '/soft-error', {}, 'unusable_page'],
    ['fetch', '/soft-error', { query: 'gateway' }, 'unusable_page'],
    ['fetch', '/soft-error', { raw: true }, 'an error page'],
    ['links', '/soft-error', {}, 'unusable_page'],
    ['fetch', '/report.pdf', { raw: true }, 'not_text'],
    ['fetch', '/paged', { section: 'Absent' }, 'no_match'],
    ['fetch', '/paged', { query: 'absent' }, 'no_match'],
    ['fetch', '/paged', { selector: '[' }, 'bad_option'],
    ['fetch', '/paged', { max_length: 0 }, 'max_length'],
  ])
    expect(await callTool(name, { url: site.url(path), ...options }), path).toMatchObject(
      matchError(expected),
    );
  expect(await callTool('fetch', { url: privateSite.url() })).toMatchObject(matchError('address_refused'));
  expect(privateSite.requests).toEqual([]);
  const { text, isError } = await callTool('fetch', { url: `http://ann:secret@${site.host}/paged` });
  expect([isError, text.includes('secret')]).toEqual([false, false]);
  expect(text).toMatch(/First-3[\s\S]*<warning>The content is incomplete/);
});

test('a crawl keeps to its limit, the address guard and the scope of credentials', async () => {
  const [site, otherSite] = [await serveSite({ '*': GUIDE }), await serveSite()];
  const flags = ['--allow', site.host, '--login', 'ann:secret', '--credential-origin', otherSite.origin];
  const { callTool } = await connectMcp({ flags });
  expect((await callTool('crawl', { url: site.url(), limit: 1 })).text).toContain(
    'stopped at its limit of 1',
  );
  expect(site.requests.map(({ path, headers }) => [path, headers.authorization])).toEqual([
    ['/robots.txt', undefined],
    ['/', undefined],
  ]);
  expect(await callTool('crawl', { url: otherSite.url() })).toMatchObject(matchError('address_refused'));
  expect(otherSite.requests).toEqual([]);
  expect(await callTool('crawl', { url: 'package.json' })).toMatchObject(matchError('bad_url'));
});

test('a crawl reads the pages that only a sitemap lists', async () => {
  const site = await serveSite({ '/': createPage('home'), '/unlinked': createPage('unlinked') });
  site.routes['/sitemap.xml'] = createSitemap([site.url('/unlinked')]);
  const { callTool } = await connectMcp({ flags: ALLOW_LOOPBACK });
  expect((await callTool('crawl', { url: site.url() })).text).toContain('# unlinked');
});

test('files are readable only under --root', async () => {
  const { resolvePath } = createWorkspace({
    'root/a b.html': GUIDE,
    'root/report.pdf': PDF,
    'root-2/secret.html': GUIDE,
  });
  symlinkSync(resolvePath('root-2'), resolvePath('root/link'));
  const { callTool } = await connectMcp({ flags: ['--root', resolvePath('root')] });
  const inside = resolvePath('root/a b.html');
  for (const url of [inside, pathToFileURL(inside).href, 'a b.html'])
    expect((await callTool('fetch', { url })).body).toContain('Intro-1');
  expect(await callTool('fetch', { url: 'report.pdf' })).toMatchObject({
    isError: false,
    body: expect.stringMatching(/^# /),
  });
  for (const url of [
    resolvePath('root-2/secret.html'),
    '../root-2/secret.html',
    '../root-2/absent',
    'link/secret.html',
  ])
    expect(await callTool('fetch', { url, raw: true }), url).toMatchObject(matchError('forbidden'));
  expect(await callTool('fetch', { url: '.' })).toMatchObject(matchError('not a regular file'));
  expect(await (await connectMcp()).callTool('fetch', { url: inside })).toMatchObject(matchError('--root'));
});

test('the command exits when its input ends, and rejects a missing root', async () => {
  expect(await runUnhusk(['mcp'])).toEqual({ code: 0, stdout: '', stderr: '' });
  const { resolvePath } = createWorkspace();
  expect(await runUnhusk(['mcp', '--root', resolvePath('absent')])).toMatchObject({ code: 1, stdout: '' });
});

browserTest('render works over both transports where the operator allows it', async () => {
  const script = `<script>document.body.innerHTML = ${JSON.stringify(createParagraphs('Scripted'))}</script>`;
  const site = await serveSite({ '/': `<body>${script}` });
  const server = await startTestServer({ enable: ['render'] });
  for (const options of [{ flags: [...ALLOW_LOOPBACK, '--allow-render'] }, { url: `${server.url}/mcp` }]) {
    const { callTool } = await connectMcp(options);
    expect((await callTool('fetch', { url: site.url(), render: true })).body).toContain('Scripted-3');
  }
  const response = await server.request('/v1/extract', { url: site.url(), render: 'true' });
  expect((await response.json()).content).toContain('Scripted-3');
});

describe('/mcp', () => {
  const postMessage = (server, body, headers = {}) =>
    server.request(
      '/mcp',
      {},
      {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
          ...headers,
        },
        body: JSON.stringify(body),
      },
    );
  const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

  test('requires the API key, and reads no file', async () => {
    const server = await startTestServer({ keys: ['secret'] });
    expect((await postMessage(server, PING)).status).toBe(401);
    const { callTool } = await connectMcp({
      url: `${server.url}/mcp`,
      headers: { authorization: 'Bearer secret' },
    });
    const url = pathToFileURL(createWorkspace({ 'a.html': GUIDE }).resolvePath('a.html')).href;
    expect(await callTool('fetch', { url })).toMatchObject(matchError('bad_url'));
  });

  test('rejects other origins, batches and large bodies', async () => {
    const server = await startTestServer({ network: { maxBytes: 1000 } });
    const response = await postMessage(server, PING);
    expect([response.status, response.headers.get('x-content-type-options')]).toEqual([200, 'nosniff']);
    expect((await postMessage(server, PING, { origin: 'https://other.invalid' })).status).toBe(403);
    expect((await postMessage(server, [PING])).status).toBe(400);
    expect((await postMessage(server, 'x'.repeat(1000))).status).toBe(413);
  });

  test('extracts in the worker pool, under its time limit', async () => {
    const site = await serveSite({ '/': createNewsPage(createParagraphs('Long', 20_000)) });
    const server = await startTestServer({ timeLimit: 1 });
    const { callTool } = await connectMcp({ url: `${server.url}/mcp` });
    for (const name of ['fetch', 'crawl'])
      expect(await callTool(name, { url: site.url() })).toMatchObject(matchError('time_limit'));
  });

  test('applies blockedUrls to every tool', async () => {
    const site = await serveSite({ '*': GUIDE });
    const server = await startTestServer({ fullTextRss: { blockedUrls: [site.url('/news')] } });
    const { callTool } = await connectMcp({ url: `${server.url}/mcp` });
    expect(await callTool('fetch', { url: site.url('/news') })).toMatchObject(matchError('address_refused'));
    expect((await callTool('crawl', { url: site.url(), limit: 2 })).text).toContain('address_refused');
    expect(countRequests(site, '/news')).toBe(0);
  });

  test.each([1, 2])(
    'counts a call from SDK %i toward maxRequests until its client leaves',
    async (sdkVersion) => {
      const site = await serveSite({ '/': () => {} });
      const server = await startTestServer({ maxRequests: 2 });
      const { client, callTool } = await connectMcp({ sdkVersion, url: `${server.url}/mcp` });
      for (const count of [1, 2]) {
        callTool('fetch', { url: site.url() }).catch(() => {});
        await vi.waitUntil(() => site.requests.length === count, 20_000);
      }
      expect((await postMessage(server, PING)).status).toBe(503);
      await client.close();
      await vi.waitUntil(() => site.sockets.size === 0, 20_000);
      expect((await postMessage(server, PING)).status).toBe(200);
    },
  );
});
