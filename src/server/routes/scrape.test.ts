import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserTest } from '../../../test/chromium.js';
import { createTempDirectory } from '../../../test/cli.js';
import { startTestServer } from '../../../test/server.js';
import { serveSite } from '../../../test/site.js';

const SCRIPTED_PAGE = '<h1>Plain</h1><script>document.querySelector("h1").append(" and run")</script>';
const heading = { selector: 'h1' };

async function postScrape(server, body) {
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await server.request('/v1/scrape', {}, init);
  return { status: response.status, ...(await response.json()) };
}

test('uses the built-in scrapers by default, and lists downloads without fetching them', async () => {
  const page = '<meta name=citation_title content=Lions><meta name=citation_pdf_url content=1.pdf>';
  const [site, server] = await Promise.all([serveSite({ '/': page }), startTestServer()]);
  expect(await (await server.request('/v1/scrape', { url: site.url() })).json()).toMatchObject({
    scraper: 'scholarly',
    results: { title: { value: ['Lions'] } },
    downloads: [{ element: 'fulltext_pdf', url: site.url('/1.pdf') }],
  });
  expect(await postScrape(server, { url: site.url('/posted'), html: page, scraper: 'plos' })).toMatchObject({
    results: { title: { value: ['Lions'] } },
    problems: [{ level: 'warning', message: expect.stringContaining('does not match') }],
  });
  expect(site.requests).toHaveLength(1);
  expect((await server.request('/v1/scrape', { url: site.url(), scraper: '../x' })).status).toBe(404);
});

test('format selects CSV or a citation format, unless an element has an error', async () => {
  const [site, server] = await Promise.all([
    serveSite({ '/': '<meta name=citation_title content=Lions>' }),
    startTestServer(),
  ]);
  const response = await server.request('/v1/scrape', { url: site.url(), format: 'bibtex' });
  expect(response.headers.get('content-type')).toBe('application/x-bibtex; charset=utf-8');
  expect(await response.text()).toContain('title = {Lions}');
  const definition = { url: '.', elements: { broken: { selector: '//[' } } };
  expect(await postScrape(server, { url: site.url(), definition, format: 'csv' })).toMatchObject({
    error: { message: expect.stringContaining('broken: ') },
  });
});

test('a posted scraper follows links, cannot use the browser, and reuses pages only for the same cacheKey', async () => {
  const [site, server] = await Promise.all([
    serveSite({ '/': '<a href=/next>', '/next': SCRIPTED_PAGE }),
    startTestServer(),
  ]);
  const definition = {
    url: '.',
    actions: [{ type: 'scroll' }],
    followables: { link: { selector: '//a/@href' } },
    elements: { heading: { ...heading, follow: 'link' }, dead: { selector: 'meta' } },
  };
  const cacheKey = 'a'.repeat(16);
  await postScrape(server, { url: site.url(), definition, cacheKey });
  const { results, problems } = await postScrape(server, {
    url: site.url(),
    definition: JSON.stringify(definition),
    cacheKey,
  });
  expect(results.heading.value).toEqual(['Plain']);
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('no browser'),
    expect.stringContaining('dead:'),
  ]);
  expect(site.requests).toHaveLength(2);
  for (const [text, key] of [['Second'], ['Third'], ['Fourth', 'b'.repeat(16)]]) {
    site.routes['/next'] = `<h1>${text}</h1>`;
    const fresh = await postScrape(server, { url: site.url(), definition, cacheKey: key });
    expect(fresh.results.heading.value).toEqual([text]);
  }
  expect(await postScrape(server, { url: site.url(), definition: '{' })).toMatchObject({
    status: 422,
    error: { code: 'invalid_json' },
  });
});

test('catastrophic regex backtracking is stopped by the time limit', async () => {
  const server = await startTestServer({ timeLimit: 3000 });
  const body = { url: 'http://a.example/', html: `<h1>${'a'.repeat(60)}!` };
  const definition = { url: '.', elements: { heading: { ...heading, regex: '^(a+)+$' } } };
  expect(await postScrape(server, { ...body, definition })).toMatchObject({
    error: { message: expect.stringContaining('took over 3 s') },
  });
  expect((await server.request('/health')).status).toBe(200);
});

browserTest('configured scrapers may use the browser, but not on a posted page', async () => {
  const scrapers = createTempDirectory();
  writeFileSync(
    join(scrapers, 'app.json'),
    JSON.stringify({ url: '.', headless: true, elements: { heading } }),
  );
  const [site, server] = await Promise.all([
    serveSite({ '/': SCRIPTED_PAGE }),
    startTestServer({ scrapers }),
  ]);
  expect((await postScrape(server, { url: site.url() })).results.heading.value).toEqual(['Plain and run']);
  expect((await postScrape(server, { url: site.url(), html: SCRIPTED_PAGE })).results.heading.value).toEqual([
    'Plain',
  ]);
});
