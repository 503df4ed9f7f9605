import { afterAll, beforeAll, expect, test } from 'vitest';
import { createArticlePage, createRssFeed, createRssItem, getElementTexts } from '../../../test/feeds.js';
import { startUnmanagedServer } from '../../../test/server.js';
import { createRedirect, serveSite } from '../../../test/site.js';

let server: Awaited<ReturnType<typeof startUnmanagedServer>>;
beforeAll(async () => {
  server = await startUnmanagedServer({
    network: { maxBytes: 100_000, retries: 0, timeout: 5000 },
    feeds: { max: 3 },
  });
});
afterAll(() => server.close());

const postBody = (body, type, query = {}) =>
  server.request('/v1/extract', query, {
    method: 'POST',
    body,
    duplex: 'half',
    headers: type ? { 'content-type': type } : {},
  });
const postJson = (body) => postBody(JSON.stringify(body), 'application/json');
const readStatusAndCode = async (response) => [response.status, (await response.json()).error.code];

test('extracts a page by URL with GET or POST', async () => {
  const site = await serveSite({
    '/a': createArticlePage('a', { body: '<p class="x">See <a href="/b">more</a></p>' }),
  });
  const url = site.url('/a');
  expect(await (await server.request('/v1/extract', { url })).json()).toMatchObject({
    title: 'All about a',
    content: expect.stringMatching(/^The story of a/),
    status: 'ok',
  });
  const expected = { content: '<p>See more</p>', method: 'selector' };
  const options = { url, selector: '.x', format: 'html' };
  expect(await (await server.request('/v1/extract', { ...options, links: 'false' })).json()).toMatchObject(
    expected,
  );
  expect(await (await postJson({ ...options, links: false })).json()).toMatchObject(expected);
});

test('extracts a posted page in any encoding without fetching', async () => {
  const site = await serveSite();
  const html = createArticlePage('Café', {
    head: `<meta http-equiv="refresh" content="0; url=${site.url('/b')}">`,
  });
  const url = site.url('/a');
  for (const response of [
    await postJson({ html, url }),
    await postBody(html, 'text/html', { url }),
    await postBody(Buffer.from(html, 'utf16le'), 'text/html; charset=utf-16le'),
    await postBody(html, 'application/x-www-form-urlencoded'),
    await postBody(new Blob([html]).stream()),
  ]) {
    expect(await response.json()).toMatchObject({ title: 'All about Café' });
  }
  expect(site.requests).toEqual([]);
});

test('detects the language of a page that declares none', async () => {
  const html =
    '<p>Die Nachtfähre legt ab Februar wieder ab, nachdem die Inselbewohner sechs Jahre darauf gewartet haben.';
  expect(await (await postJson({ html })).json()).toMatchObject({ language: 'de' });
});

test('returns the expected status and code for each error', async () => {
  const site = await serveSite({
    '/big': 'x'.repeat(100_001),
    '/away': createRedirect('http://[::1]:1/'),
    '/a': createArticlePage('a'),
  });
  const requestExtract = (query) => server.request('/v1/extract', query);
  const oversizedBody = 'x'.repeat(100_001);
  for (const [request, expected] of [
    [() => requestExtract({}), [400, 'bad_option']],
    [() => requestExtract({ url: 'file:///etc/hostname' }), [400, 'bad_option']],
    [() => requestExtract({ url: site.url('/a'), format: 'pdf' }), [400, 'bad_option']],
    [() => requestExtract({ url: site.url('/a'), selector: 'p[' }), [400, 'bad_option']],
    [() => requestExtract({ url: site.url('/a'), selector: '.none' }), [422, expect.any(String)]],
    [() => requestExtract({ url: site.url('/away') }), [403, 'address_refused']],
    [() => requestExtract({ url: site.url('/gone') }), [502, 'http_status']],
    [() => requestExtract({ url: site.url('/big') }), [502, 'too_large']],
    [() => postJson({ url: site.url(`/${'a'.repeat(20_000)}`) }), [400, 'bad_option']],
    [() => postBody(), [400, 'bad_option']],
    [() => postBody('{', 'application/json'), [400, 'bad_input']],
    [() => postBody('{"url": "x"}', 'application/x-www-form-urlencoded'), [400, 'bad_option']],
    [() => postJson({ html: '<p>', patterns: '/etc' }), [400, 'bad_option']],
    [() => postJson({ url: site.url('/a'), allow: ['::1'] }), [400, 'bad_option']],
    [() => postBody(oversizedBody, 'text/html'), [413, 'body_too_large']],
    [() => postBody(new Blob([oversizedBody]).stream(), 'text/html'), [413, 'body_too_large']],
    [() => server.request('/v1/nothing'), [404, 'not_found']],
  ]) {
    expect(await readStatusAndCode(await request()), String(request)).toEqual(expected);
  }
});

test('serves a feed in each format, limits its items, and returns 304 for a matching ETag', async () => {
  const site = await serveSite({
    '/': '<link rel="alternate" type="application/rss+xml" href="/news">',
    '/news': createRssFeed(['/a', '/b', '/c', '/d'].map((link) => createRssItem(link))),
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });
  const url = site.url();
  const response = await server.request('/v1/feed', { url, max: '50' });
  expect(response.headers.get('content-type')).toBe('application/rss+xml; charset=utf-8');
  expect(getElementTexts(await response.text(), 'content:encoded')).toEqual(
    ['a', 'b', 'c'].map((name) => expect.stringContaining(`story of ${name}`)),
  );
  const headers = { 'if-none-match': response.headers.get('etag') };
  expect((await server.request('/v1/feed', { url, max: '50' }, { headers })).status).toBe(304);
  const atom = await server.request('/v1/feed', { url, format: 'atom', max: '1' }, { headers });
  expect(getElementTexts(await atom.text(), 'entry')).toHaveLength(1);
  expect((await (await server.request('/v1/feed', { url, format: 'json' })).json()).items).toHaveLength(3);
});

test("previews a link, and never serves a preview created with another client's credentials", async () => {
  const site = await serveSite({
    '/a': ({ headers }) => (headers.authorization ? createArticlePage('secrets') : { status: 401 }),
  });
  const fetchPreview = async (url) =>
    (await server.request('/v1/preview', { url, fields: 'title,description' })).json();
  expect(await fetchPreview(`http://ann:pw@${site.host}/a`)).toMatchObject({
    title: 'All about secrets',
    description: expect.stringMatching(/^The story of secrets/),
    icon: null,
  });
  expect(await fetchPreview(site.url('/a'))).toMatchObject({ status: 'login', description: null });
});

test('serves the OpenAPI document, the health check and request metrics', async () => {
  const { openapi, paths } = await (await server.request('/openapi.json')).json();
  expect(openapi).toBe('3.1.0');
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/v1/extract', '/v1/feed', '/v1/preview']));
  expect(await (await server.request('/health')).json()).toMatchObject({ status: 'ok' });
  const metrics = await (await server.request('/metrics')).text();
  expect(metrics).toContain('unhusk_requests_total{route="/health",status="200"} 1\n');
  expect(metrics).toContain('unhusk_request_seconds_bucket{route="/health",le="+Inf"} 1\n');
});
