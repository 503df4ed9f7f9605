// The same sources and options go through every interface, and each must give the library's page.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { CONTENT_OPTION_NAMES, ITEM_OPTION_NAMES } from '../src/core/extract/content-options.js';
import { extractUrl, preview } from '../src/index.js';
import { loadPatterns } from '../src/patterns.js';
import { FIELD_OPTION_NAMES, presentDocument, presentPage } from '../src/pipeline/present.js';
import { runUnhusk } from './cli.js';
import { createRssFeed, createRssItem } from './feeds.js';
import { connectMcp } from './mcp.js';
import { createNewsPage, createParagraph, createParagraphs } from './news-page.js';
import { parseRows } from './runs.js';
import { startUnmanagedServer } from './server.js';
import { startSite } from './site.js';

const PATTERN = "http_header(x-edition): full\ntitle: //span[@class='real-title']";
const FRENCH = 'Le vieux phare est devenu une bibliothèque, et les enfants y viennent lire le soir. '.repeat(
  4,
);

const RICH_BODY = `${createParagraphs('Rich')}
  <figure><img src="/ferry.jpg" alt="The ferry" width="800" height="600"></figure>
  ${createParagraph('Middle')}<h2>Costs</h2><div class="costs">${createParagraph('Cost')}
  <p>The board has published <a href="/report">its full report</a> on the repair, with all of the figures.</p>
  <nav><a href="/a">Share</a> <a href="/b">Print</a> <a href="/c">Subscribe</a></nav></div>
  ${createParagraphs('End')}`;
const COMMENTS = `<section id="comments"><h2>Comments</h2><div class="comment">${createParagraph('Reader')}</div></section>`;

const ROUTES = {
  '/rich': createNewsPage(RICH_BODY, { after: COMMENTS }),
  '/paged': createNewsPage(`${createParagraphs('First')}<a href="/paged?page=2">Next page</a>`),
  '/paged?page=2': createNewsPage(createParagraphs('Second')),
  '/refresh': '<title>Redirecting</title><meta http-equiv="refresh" content="0; url=/paged">Redirecting',
  '/refresh-header': { headers: { refresh: '0; url=/paged', 'content-type': 'text/html' } },
  '/countdown': { headers: { refresh: '5;URL=/paged', 'content-type': 'text/html' }, body: 'Redirecting' },
  '/logout-timer': { headers: { refresh: '20; url=/rich' }, body: createNewsPage(createParagraphs('Own')) },
  '/xhtml': {
    headers: { 'content-type': 'application/xhtml+xml' },
    body: `<html xmlns="http://www.w3.org/1999/xhtml" lang="en"><head><script src="a.js"/><title>Strict</title></head>
      <body><div hidden="hidden"/>${createParagraphs('Strict')}</body></html>`,
  },
  '/framed': '<title>Framed</title><frameset><frame src="/rich"></frameset>',
  '/header': ({ headers }) => createNewsPage(createParagraphs(headers['x-edition'] ?? 'Teaser')),
  '/titled': createNewsPage(
    `<p><span class="real-title">A pattern's title</span></p>${createParagraphs('Titled')}`,
    {
      head: '<meta property="og:title" content="A title for sharing">',
    },
  ),
  '/french': `<title>Le phare</title><p>${FRENCH}</p>`,
  '/scan.pdf': readFileSync('src/formats/documents/fixtures/scan.pdf'),
  '/report.pdf': readFileSync('src/formats/documents/fixtures/report.pdf'),
};

/** Each source, and what proves that the library read it correctly. */
const SOURCES = {
  '/rich': { content: expect.stringContaining('End-3') },
  '/paged': { content: expect.stringMatching(/First-1[\s\S]*Second-3/) },
  '/refresh': { content: expect.stringMatching(/First-1[\s\S]*Second-3/) },
  '/refresh-header': { content: expect.stringMatching(/First-1[\s\S]*Second-3/) },
  '/countdown': { content: expect.stringMatching(/First-1[\s\S]*Second-3/) },
  '/logout-timer': { content: expect.stringContaining('Own-3') },
  '/xhtml': { title: 'Strict', content: expect.stringContaining('Strict-3') },
  '/framed': { content: expect.stringContaining('End-3') },
  '/header': { content: expect.stringContaining('full-1') },
  '/titled': { title: "A pattern's title" },
  '/french': { language: 'fr' },
  '/report.pdf': { method: 'document' },
};

/** For each option, a source whose page it changes. `base` holds the options that it needs beside it. */
const OPTION_CASES = {
  format: { path: '/rich', value: 'text' },
  selector: { path: '/rich', value: '.costs' },
  prune: { path: '/rich', value: true, base: { selector: '.costs' } },
  strip: { path: '/rich', value: ['.costs', 'h2'] },
  links: { path: '/rich', value: false },
  images: { path: '/rich', value: false },
  metadata: { path: '/paged', value: false },
  frontMatter: { path: '/paged', value: true },
  chunks: { path: '/paged', value: { size: 120, overlap: 20, unit: 'tokens' } },
  section: { path: '/rich', value: 'costs' },
  outline: { path: '/rich', value: true },
  outlinks: { path: '/paged', value: true },
  comments: { path: '/rich', value: true },
  structured: { path: '/paged', value: true },
  explain: { path: '/paged', value: true },
  maxPages: { path: '/paged', value: 1 },
  ocr: { path: '/scan.pdf', value: false },
};

const directory = mkdtempSync(join(tmpdir(), 'unhusk-'));
mkdirSync(join(directory, 'patterns'));
writeFileSync(join(directory, 'patterns/127.0.0.1.txt'), PATTERN);
const site = await startSite({
  ...ROUTES,
  '/feed': ({ path }) =>
    createRssFeed([createRssItem(site.url(new URL(site.url(path)).searchParams.get('item')))]),
});
const server = await startUnmanagedServer({ patterns: [join(directory, 'patterns')] });

afterAll(async () => {
  await Promise.all([server.close(), site.close()]);
  rmSync(directory, { recursive: true });
});

const getPatternFlags = () => ['--patterns', join(directory, 'patterns')];

const toText = (value) =>
  value.size
    ? Object.entries(value)
        .map((pair) => pair.join('='))
        .join()
    : value;

const toPairs = (options) =>
  Object.entries(options).flatMap(([name, value]) => [value].flat().map((one) => [name, toText(one)]));

const toFlags = (options) =>
  toPairs(options).flatMap(([name, value]) => {
    const words = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    return value === true ? `--${words}` : value === false ? `--no-${words}` : [`--${words}`, String(value)];
  });

const toQuery = (options) => new URLSearchParams(toPairs(options));

async function runCli(...args) {
  const { stdout, stderr, code } = await runUnhusk([...args, ...getPatternFlags()]);
  expect(code, stderr).toBe(0);
  return stdout;
}

const extractWithLibrary = (url, options) =>
  extractUrl(url, { ...options, allow: [site.host], patterns: loadPatterns([join(directory, 'patterns')]) });

/** Only the server reports the site's own status. */
async function readPageResponse(response) {
  const { httpStatus, ...page } = await response.json();
  expect(httpStatus).toBe(200);
  return page;
}

function postJson(path, body) {
  const headers = { 'content-type': 'application/json' };
  return server.request(path, {}, { method: 'POST', headers, body: JSON.stringify(body) });
}

const PAGE_INTERFACES = {
  CLI: async (url, options) => JSON.parse(await runCli(url, '--json', ...toFlags(options))),
  'HTTP GET': async (url, options) =>
    readPageResponse(await server.request(`/v1/extract?${toQuery({ url, ...options })}`)),
  'HTTP POST': async (url, options) => readPageResponse(await postJson('/v1/extract', { url, ...options })),
  async 'HTTP batch'(url, options) {
    const { index, source, ...page } = await readPageResponse(
      await postJson('/v1/extract/batch', { urls: [url], ...options }),
    );
    return page;
  },
  async run(url, { explain, ...options }) {
    // A run's `--explain` is the trace of its chain, so this option is given to the filter.
    const config = join(directory, 'config.json');
    writeFileSync(config, JSON.stringify({ filters: { options: { extract: { explain } } } }));
    const flags = [...toFlags(options), ...(explain ? ['--config', config] : [])];
    const rows = parseRows(await runCli('run', url, '--rate', '1000', '--workers', '1', ...flags));
    expect(rows.map(({ source }) => source)).toEqual([url]);
    const { source, ...page } = rows[0];
    return page;
  },
};

const FEED_INTERFACES = {
  'CLI feed': async (url, options) =>
    JSON.parse(await runCli('feed', url, '--format', 'json', ...toFlags(options))),
  'HTTP feed': async (url, options) =>
    (await server.request(`/v1/feed?${toQuery({ url, format: 'json', ...options })}`)).json(),
};

const withoutTimings = (page) => ({
  ...page,
  explanation: page.explanation && { ...page.explanation, timings: {} },
});

async function expectSamePages(path, options) {
  const url = site.url(path);
  const expected = withoutTimings(await extractWithLibrary(url, options));
  for (const [name, extract] of Object.entries(PAGE_INTERFACES))
    expect(withoutTimings(await extract(url, options)), name).toEqual(expected);
  if (FIELD_OPTION_NAMES.some((name) => name in options)) return;
  const { callTool } = await connectMcp({ url: `${server.url}/mcp` });
  const parameters = Object.entries(options).map(([name, value]) => [
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    value,
  ]);
  const { body } = await callTool('fetch', { url, max_length: 100_000, ...Object.fromEntries(parameters) });
  expect(body.split('\n\n<warning>')[0], 'MCP').toBe(presentDocument(expected, options));
}

async function expectSameItems(path, options) {
  const { content, comments, partial } = await extractWithLibrary(site.url(path), {
    ...options,
    format: 'html',
  });
  // A feed adds the teaser and a notice to a partial page.
  const html = presentPage({ content, comments }, 'html');
  for (const [name, readFeed] of Object.entries(FEED_INTERFACES)) {
    const { items } = await readFeed(site.url(`/feed?item=${path}`), options);
    expect(
      items.map((item) => item.content_html),
      name,
    ).toEqual([partial ? expect.stringContaining(html) : html]);
  }
}

test.each(Object.entries(SOURCES))(
  '%s gives the same page through every interface',
  async (path, expected) => {
    expect(await extractWithLibrary(site.url(path), {})).toMatchObject({ status: 'ok', ...expected });
    await expectSamePages(path, {});
    await expectSameItems(path, {});
  },
);

describe.each(CONTENT_OPTION_NAMES)('the option %s', (name) => {
  const { path, value, base = {} } = OPTION_CASES[name];
  const options = { ...base, [name]: value };

  test('has the same effect through every interface', async () => {
    const url = site.url(path);
    expect(await extractWithLibrary(url, options)).not.toEqual(await extractWithLibrary(url, base));
    await expectSamePages(path, options);
  });

  test('has the same effect on a feed, or is rejected', async () => {
    if (ITEM_OPTION_NAMES.includes(name)) return expectSameItems(path, options);
    const query = toQuery({ url: site.url(`/feed?item=${path}`), ...options });
    const response = await server.request(`/v1/feed?${query}`);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(name)]);
  });
});

test('/v1/filter takes the content options', async () => {
  const url = site.url('/rich');
  const options = { format: 'text', selector: '.costs', chunks: { size: 200 } };
  const posted = { method: 'POST', headers: { 'content-type': 'text/html' }, body: ROUTES['/rich'] };
  const { documents } = await (
    await server.request(`/v1/filter?${toQuery({ url, ...options })}`, {}, posted)
  ).json();
  expect(documents).toEqual([{ source: url, ...(await extractWithLibrary(url, options)) }]);
});

test.each(['/refresh', '/refresh-header', '/xhtml'])(
  'a preview of %s has the title of its page',
  async (path) => {
    const { title } = await extractWithLibrary(site.url(path), {});
    expect(await preview(new URL(site.url(path)), { allow: [site.host] })).toMatchObject({ title });
  },
);

describe.each(['title', 'title,description'])('a preview of the fields %s', (fields) => {
  const patterns = { '127.0.0.1': PATTERN };
  test.each(
    Object.entries({
      library: (url) => preview(new URL(url), { fields: fields.split(','), allow: [site.host], patterns }),
      CLI: async (url) => JSON.parse(await runCli('preview', url, '--json', '--fields', fields)),
      HTTP: async (url) => (await server.request('/v1/preview', { url, fields })).json(),
    }),
  )('applies the site pattern through the %s', async (_, readCard) => {
    expect(await readCard(site.url('/titled'))).toMatchObject({
      title: "A pattern's title",
      sources: { title: 'pattern' },
    });
    expect(site.requests.at(-1).headers['x-edition']).toBe('full');
  });
});
