import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { createNewsPage, createParagraphs } from '../../../test/news-page.js';
import { startUnmanagedServer } from '../../../test/server.js';
import { createRedirect, serveSite } from '../../../test/site.js';

const server = await startUnmanagedServer({ network: { retries: 0 } });
afterAll(() => server.close());

const PAGE = createNewsPage(createParagraphs('Story'));
const getExtract = (query, accept = '*/*') => server.request('/v1/extract', query, { headers: { accept } });
const postJson = (path, body, signal) =>
  server.request(
    path,
    {},
    { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), signal },
  );
const readStatusAndCode = async (response) => [response.status, (await response.json()).error.code];

test.each([
  ['story.html', PAGE],
  ['notes.md', '# Notes\n\n*   An item\n    on two lines, with __emphasis__\n'],
  ['prices.csv', 'name,price\nTea,2\nCake,3\n'],
])('allFormats gives what a request for each format gives, for %s', async (name, body) => {
  const extractFile = async (query) =>
    (
      await server.request('/v1/extract', { name, ...query }, { method: 'POST', body: Buffer.from(body) })
    ).json();
  const { formats } = await extractFile({ format: 'html', allFormats: 'true' });
  for (const format of ['markdown', 'text', 'html'])
    expect(formats[format]).toBe((await extractFile({ format })).content);
});

test('reads a notebook that is posted with its own media type', async () => {
  const cells = [{ cell_type: 'code', source: ['print(1)'], metadata: {}, outputs: [] }];
  const response = await server.request(
    '/v1/extract',
    {},
    {
      method: 'POST',
      headers: { 'content-type': 'application/x-ipynb+json' },
      body: JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }),
    },
  );
  expect((await response.json()).content).toBe('```\nprint(1)\n```');
});

test("reports the site's HTTP status", async () => {
  const site = await serveSite({ '/': createRedirect('/copy'), '/copy': { status: 203, body: PAGE } });
  expect(await (await getExtract({ url: site.url() })).json()).toMatchObject({
    status: 'ok',
    httpStatus: 203,
  });
  const response = await getExtract({ url: site.url('/missing') });
  expect([response.status, (await response.json()).error]).toMatchObject([
    502,
    { code: 'http_status', httpStatus: 404 },
  ]);
});

test('rejects render unless it is enabled, and for a posted page', async () => {
  const site = await serveSite();
  const url = site.url();
  expect(await readStatusAndCode(await getExtract({ url, render: 'true' }))).toEqual([403, 'forbidden']);
  expect(await readStatusAndCode(await postJson('/v1/extract/batch', { urls: [url], render: true }))).toEqual(
    [403, 'forbidden'],
  );
  expect(await readStatusAndCode(await postJson('/v1/extract', { html: PAGE, render: true }))).toEqual([
    400,
    'bad_option',
  ]);
  expect(site.requests).toEqual([]);
});

describe('Accept', () => {
  test.each([
    ['text/markdown', 'text/markdown; charset=utf-8'],
    ['text/markdown, */*', 'text/markdown; charset=utf-8'],
    ['application/json;q=0.5, text/markdown', 'text/markdown; charset=utf-8'],
    ['application/json, text/markdown;q=0.5', 'application/json'],
    ['application/json, text/plain, */*', 'application/json'],
    ['text/markdown;q=0', 'application/json'],
    ['text/html,*/*;q=0.8', 'application/json'],
  ])('%s selects %s', async (accept, type) => {
    const response = await server.request(
      '/v1/extract',
      {},
      { method: 'POST', headers: { accept }, body: PAGE },
    );
    expect([response.headers.get('content-type'), response.headers.get('vary')]).toEqual([type, 'Accept']);
    expect(await response.text()).toMatch(
      type === 'application/json' ? /^\{/ : /^# The ferry is saved\n\nStory-1/,
    );
  });

  test('text/markdown hides no wall, missing page or option', async () => {
    const site = await serveSite({
      '/error': '<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1>',
      '/paged': createNewsPage(`${createParagraphs('First')}<a href="/paged?page=2">Next page</a>`),
      '/paged?page=2': { status: 500 },
    });
    const getMarkdown = (path, query) => getExtract({ url: site.url(path), ...query }, 'text/markdown');
    expect(Object.fromEntries((await getMarkdown('/paged')).headers)).toMatchObject({
      'unhusk-http-status': '200',
      'unhusk-partial': expect.stringContaining('500'),
    });
    expect(await readStatusAndCode(await getMarkdown('/error'))).toEqual([422, 'unusable_page']);
    for (const query of [{ format: 'html' }, { chunks: '100' }])
      expect(await readStatusAndCode(await getMarkdown('/paged', query))).toEqual([400, 'bad_option']);
  });
});

describe('a batch', () => {
  test('streams each result when it is ready, and a failure affects only its own line', async () => {
    const slowPage = Promise.withResolvers();
    const site = await serveSite({ '/slow': () => slowPage.promise, '/fast': PAGE });
    const urls = [
      site.url('/slow'),
      `http://ann:secret@${site.host}/fast`,
      site.url('/missing'),
      'not a URL',
    ];
    const response = await postJson('/v1/extract/batch', { urls, format: 'html' });
    expect(response.headers.get('content-type')).toBe('application/x-ndjson');
    const rows = [];
    for await (const line of createInterface(Readable.fromWeb(response.body)))
      if (rows.push(JSON.parse(line)) === 3) slowPage.resolve(PAGE);
    expect(rows.at(-1).index).toBe(0);
    expect(rows.toSorted((a, b) => a.index - b.index)).toMatchObject([
      { source: urls[0], status: 'ok', httpStatus: 200 },
      { source: site.url('/fast'), content: expect.stringMatching(/^<p>Story-1/) },
      { error: { code: 'http_status', httpStatus: 404 } },
      { source: 'not a URL', error: { code: 'bad_url' } },
    ]);
  });

  test('fetches four URLs at a time, and stops when its client leaves', async () => {
    const site = await serveSite({ '*': () => {} });
    const controller = new AbortController();
    postJson('/v1/extract/batch', { urls: Array(50).fill(site.url()) }, controller.signal).catch(() => {});
    await vi.waitUntil(() => site.requests.length >= 4, 20_000);
    controller.abort();
    await vi.waitUntil(() => site.sockets.size === 0, 20_000);
    expect(site.requests).toHaveLength(4);
  });

  test.each([{ urls: Array(1001).fill('a') }, { urls: [], selector: '[' }, {}])(
    'is validated first',
    async (body) => {
      expect(await readStatusAndCode(await postJson('/v1/extract/batch', body))).toEqual([400, 'bad_option']);
    },
  );
});
