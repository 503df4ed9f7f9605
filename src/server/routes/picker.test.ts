import { expect, test } from 'vitest';
import { createArticlePage } from '../../../test/feeds.js';
import { createShopRoutes, shareServer } from '../../../test/picker.js';
import { startTestServer } from '../../../test/server.js';
import { serveSite } from '../../../test/site.js';

const server = shareServer();
const callPicker = async (name, body) => (await server.post(`/v1/picker/${name}`, body)).json();
const createFile = (type, body) => ({ headers: { 'content-type': type }, body });
const postJson = (body, headers) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
});

test('the routes are in the OpenAPI document', async () => {
  const { paths } = await (await server.get('/openapi.json')).json();
  const names = Object.keys(paths).flatMap((path) => /^\/v1\/picker\/(.*)/.exec(path)?.[1] ?? []);
  expect(names).toEqual(['open', 'assets', 'search', 'selector', 'matches', 'urls', 'fix', 'feed', 'test']);
});

test('the key, the address guard and the size limit apply, and credentials stay with their site', async () => {
  const [refused, other] = await Promise.all([serveSite({ '*': '<p>' }), serveSite({ '*': '' })]);
  const images = [refused, other].map((target) => `<img src="${target.url('/a.png')}">`).join('');
  const site = await serveSite({ '/': images, '/quotes': `<p>${'"'.repeat(6000)}` });
  const network = {
    allow: [site.host, other.host],
    maxBytes: 10_000,
    headers: { authorization: 'Bearer private' },
    credentialOrigins: [other.origin],
  };
  const guarded = await startTestServer({ keys: ['secret'], network });
  const post = async (name, body, headers = { 'x-api-key': 'secret' }) =>
    (await guarded.request(`/v1/picker/${name}`, {}, postJson(body, headers))).json();

  expect((await post('open', { url: site.url() }, {})).error.code).toBe('key_required');
  expect((await post('open', { url: refused.url() })).error.code).toBe('address_refused');
  expect((await post('open', { url: site.url('/quotes') })).error.code).toBe('too_large');
  const { snapshot } = await post('open', { url: site.url() });
  expect(await post('assets', { snapshot })).toMatchObject({ loadedCount: 0, failedCount: 2 });
  expect(refused.requests).toEqual([]);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);

  const definition = { url: '.', elements: { image: { selector: 'img', attribute: 'src' } } };
  expect((await post('test', { snapshot, definition, name: 'a' })).error.code).toBe('private_pages');
  expect((await post('test', { snapshot, definition, name: '../a' })).error.code).toBe('bad_option');
});

test('a refresh is followed to display or scrape a URL, but not in a posted page', async () => {
  const html = '<meta http-equiv=refresh content="0;url=/new"><h1>Old</h1>';
  const site = await serveSite({ '/': html, '/new': createArticlePage('new') });
  expect((await callPicker('open', { url: site.url() })).snapshot.url).toBe(site.url('/new'));
  const request = { url: site.url(), definition: { url: '.', elements: { heading: { selector: 'h1' } } } };
  const scrapeHeading = async (body) =>
    (await (await server.post('/v1/scrape', body)).json()).results.heading.value;
  expect(await scrapeHeading(request)).toEqual(['All about new']);
  expect(await scrapeHeading({ ...request, html })).toEqual(['Old']);
});

test('a document is not displayed', async () => {
  const site = await serveSite({ '/': createFile('application/pdf', Buffer.from('%PDF-1.4\n')) });
  expect((await callPicker('open', { url: site.url() })).error.code).toBe('not_a_page');
});

test('assets are loaded up to a limit, and only with the expected type', async () => {
  const site = await serveSite({
    '/a.css': createFile('text/css', '@import "b.css" screen; a { color: red }'),
    '/b.css': createFile('text/css', 'p { color: blue }'),
    '/page.png': '<p>Not an image',
    '*': createFile('image/png', Buffer.from('png')),
  });
  const images = Array.from({ length: 200 }, (_, index) => `<img src="/${index}.png">`).join('');
  const html = `<link rel=stylesheet href=/a.css><img src=/page.png>${images}`;
  const { view, ...counts } = await callPicker('assets', { snapshot: { url: site.url(), html } });
  expect(view.stylesheets.map(({ media }) => media)).toEqual(['screen', '']);
  expect(counts).toEqual({ loadedCount: 149, failedCount: 54 });
  expect(site.requests).toHaveLength(150);
});

test('infers records and their fields, and excludes a counter-example', async () => {
  const snapshot = { url: 'http://shop.example/', html: createShopRoutes()['/'] };
  const findIndex = async (value) => (await callPicker('search', { snapshot, value })).matches[0].index;
  const infer = (request) => callPicker('selector', { snapshot, ...request });
  const [price, otherPrice, image] = await Promise.all(['24.50', '18.00', 'A kettle'].map(findIndex));
  const records = await infer({ kind: 'record', examples: [price] });
  expect(records.matches).toHaveLength(3);
  const scopes = records.matches;
  expect(await infer({ kind: 'single', examples: [image], scopes })).toMatchObject({ attribute: 'data-src' });
  expect((await infer({ kind: 'single', examples: [scopes[1]], scopes })).selector).toBe('.');
  for (const kind of ['record', 'repeated']) {
    const request = { kind, examples: [price], excluded: [otherPrice] };
    const { matches } = await infer({ ...request, scopes: kind === 'repeated' ? scopes : undefined });
    expect(matches).toHaveLength(2);
    expect(matches).not.toContain(kind === 'record' ? scopes[1] : otherPrice);
  }
  expect((await infer({ kind: 'single', examples: [9999] })).error.message).toContain('index 9999');
});

test('a feed gets a selector only to add content, and never strips by position', async () => {
  const body = '<p>Subscribe to the Gazette, and read all about the ferry every morning before it sails.</p>';
  const footer = '<footer><p class="credit">Photos by Ann Lee</p></footer>';
  const snapshot = {
    url: 'http://news.example/a',
    html: createArticlePage('a', { body }).replace('</body>', footer),
  };
  const drop = { role: 'drop', selector: 'article > p:nth-of-type(4)' };
  const strip = expect.stringMatching(/^p:contains\("Subscribe to the Gazette[^"]*"\):not\(/);
  expect(await callPicker('feed', { snapshot, corrections: [drop] })).toEqual({
    strip,
    missingCount: 0,
    extraCount: 0,
  });
  expect(
    await callPicker('feed', { snapshot, corrections: [drop, { role: 'keep', selector: '.credit' }] }),
  ).toEqual({ selector: 'article, p.credit', strip, missingCount: 0, extraCount: 0 });
});

test('a feed reports the text that it cannot drop', async () => {
  const snapshot = {
    url: 'http://news.example/a',
    html: createArticlePage('a').replace('<p>', '<p>It snowed.</p><p>'),
  };
  const corrections = [{ role: 'drop', selector: 'h1 + p' }];
  expect(await callPicker('feed', { snapshot, corrections })).toEqual({ missingCount: 0, extraCount: 1 });
});

test('a correction that matches nothing is reported and ignored', async () => {
  const snapshot = { url: 'http://news.example/a', html: createArticlePage('a') };
  const fix = await callPicker('fix', { snapshot, corrections: [{ role: 'drop', selector: '.gone' }] });
  expect(fix).toMatchObject({ matches: [[]], page: { title: 'All about a' } });
  expect(fix.learned).toBeUndefined();
});
