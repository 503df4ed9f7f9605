import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { serveProxy } from '../../../test/proxy.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { compileScraper, ScrapeSession, scrapeUrl } from '../../scrapers.js';

const FAST_OPTIONS = { allow: ['127.0.0.1'], rate: 60_000, retries: 0 };
const links = { selector: 'a', attribute: 'href' };
const createScraper = (elements, overrides = {}, name = undefined) =>
  compileScraper({ url: '.', elements, ...overrides }, name);
const createAnchors = (...urls) => urls.map((url) => `<a href="${url}">x</a>`).join('');
const getRequestedPaths = (site) =>
  site.requests.map(({ path }) => path).filter((path) => path !== '/robots.txt');

test('follows a chain of links in order, fetches each page once and skips one that fails', async () => {
  const site = await serveSite({
    '/': createAnchors('b/', '/gone', 'a/', 'b/#again'),
    '/a/': `<h1>A</h1>${createAnchors('deep')}`,
    '/b/': `<h1>B</h1>${createAnchors('/a/deep')}`,
    '/a/deep': '<h1>Deep</h1>',
  });
  const scrapers = createScraper(
    { name: { selector: 'h1', follow: 'first' }, deep: { selector: 'h1', follow: 'second' } },
    { followables: { first: links, second: { ...links, follow: 'first' } } },
  );
  const { results, problems } = await scrapeUrl(site.url(), { ...FAST_OPTIONS, scrapers });
  expect(results).toEqual({ name: { value: ['B', 'A'] }, deep: { value: ['Deep'] } });
  expect(problems).toEqual([{ level: 'error', element: 'first', message: expect.stringContaining('404') }]);
  expect(getRequestedPaths(site)).toEqual(['/', '/b/', '/gone', '/a/', '/a/deep']);
});

test("a child follows its sibling's link, up to maxLinks", async () => {
  const site = await serveSite({
    '/': ['1', '2', '3'].map((n) => `<li>${createAnchors(n)}`).join(''),
    '*': ({ path }) => `<p>${path}`,
  });
  const scrapers = createScraper({
    item: { selector: 'li', link: links, text: { selector: 'p', follow: 'link' } },
  });
  const { results, problems } = await scrapeUrl(site.url(), { ...FAST_OPTIONS, scrapers, maxLinks: 2 });
  expect(results.item.value.map(({ text }) => text.value)).toEqual([['/1'], ['/2'], []]);
  expect(problems).toMatchObject([{ element: 'item.link', message: expect.stringContaining('--max-links') }]);
});

test('saves only complete 2xx bodies, under safe names', async () => {
  const site = await serveSite({
    '/': `${createAnchors('/x/a.pdf', '/y/a.pdf', '/..%2Fresults.json', '/gone.pdf', '/big.pdf', '/x/a.pdf')}<img src=/i>`,
    '/gone.pdf': { status: 404 },
    '/big.pdf': new Uint8Array(101),
    '*': ({ path }) => path,
  });
  const scrapers = createScraper({
    file: { ...links, download: true },
    image: { selector: '//img/@src', download: { rename: '../results.json' } },
  });
  const directory = join(createTempDirectory(), 'out');
  const { files, problems } = await scrapeUrl(site.url(), {
    ...FAST_OPTIONS,
    scrapers,
    folder: directory,
    maxDownloadBytes: 100,
  });
  expect(files.map(({ name }) => name)).toEqual(['a.pdf', 'a-2.pdf', '_results.json', '_results-2.json']);
  expect(readdirSync(directory)).toHaveLength(4);
  expect(readFileSync(join(directory, 'a-2.pdf'), 'utf8')).toBe('/y/a.pdf');
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('404'),
    expect.stringContaining('over 100 bytes'),
  ]);
});

test('chooses the scraper after redirects, and only warns when a named one does not match', async () => {
  const site = await serveSite({
    '/doi': createRedirect('/article'),
    '/pdf': { headers: { 'content-type': 'application/pdf' } },
    '*': '',
  });
  const [doi, article] = ['doi', 'article'].map((url) => createScraper({ links }, { url }, url));
  const scrapePath = (path, scrapers) => scrapeUrl(site.url(path), { ...FAST_OPTIONS, scrapers });
  expect(await scrapePath('/doi', [doi, article])).toMatchObject({
    scraper: 'article',
    url: site.url('/article'),
  });
  expect(await scrapePath('/other', doi)).toMatchObject({ problems: [{ level: 'warning' }] });
  await expect(scrapePath('/other', [doi])).rejects.toMatchObject({ code: 'no_scraper' });
  await expect(scrapePath('/pdf', doi)).rejects.toMatchObject({ code: 'not_a_page' });
});

test('obeys robots.txt and the address guard by default', async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nDisallow: /', '/': '' });
  await expect(scrapeUrl(site.url())).rejects.toMatchObject({ code: 'address_refused' });
  await expect(scrapeUrl(site.url(), FAST_OPTIONS)).rejects.toMatchObject({ code: 'robots_disallowed' });
  expect(await scrapeUrl(site.url(), { ...FAST_OPTIONS, robots: false })).toMatchObject({
    scraper: 'scholarly',
  });
});

test('the proxy is used for every request, and credentials and cookies are sent only to their origin', async () => {
  const [site, other, proxy] = await Promise.all([
    serveSite({ '*': '' }),
    serveSite({ '*': '' }),
    serveProxy(),
  ]);
  site.routes['/'] = { headers: { 'set-cookie': 'id=1' }, body: createAnchors('/own', other.url('/theirs')) };
  const scrapers = createScraper({
    file: { ...links, download: true },
    title: { selector: 'h1', follow: 'file' },
  });
  await scrapeUrl(site.url(), {
    ...FAST_OPTIONS,
    scrapers,
    folder: createTempDirectory(),
    login: 'a:b',
    proxy: `http://${proxy.host}`,
  });
  const sameSiteHeaders = site.requests
    .filter(({ path }) => path === '/own')
    .map(({ headers }) => [headers.authorization, headers.cookie]);
  expect(sameSiteHeaders).toEqual(Array(2).fill([`Basic ${btoa('a:b')}`, 'id=1']));
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(undefined));
  expect(proxy.targets).toHaveLength(site.requests.length + other.requests.length);
});

test('enforces the rate limit per host while scraping hosts concurrently', async () => {
  const intervalMs = 400;
  const requests = [];
  const fetch = (url) => {
    requests.push({ host: new URL(url).host, time: performance.now() });
    return new Response('');
  };
  const session = new ScrapeSession({ fetch, rate: 60_000 / intervalMs, robots: false });
  onTestFinished(() => session.close());
  const startMs = performance.now();
  const hosts = ['a.example', 'b.example', 'c.example'];
  await Promise.all(
    hosts.flatMap((host) => [1, 2, 3].map((page) => session.scrape(`http://${host}/${page}`))),
  );
  expect(requests.slice(0, 3).map(({ host }) => host)).toEqual(hosts);
  for (const host of hosts) {
    const times = requests.filter((request) => request.host === host).map(({ time }) => time);
    for (const [index, time] of times.entries())
      expect(time - startMs).toBeGreaterThanOrEqual(index * intervalMs);
  }
});

test('a low rate delays pages but not their downloads, and close cancels queued scrapes', async () => {
  const site = await serveSite({ '*': createAnchors('/file') });
  const session = new ScrapeSession({
    ...FAST_OPTIONS,
    rate: 0.1,
    scrapers: createScraper({ file: { ...links, download: true } }),
  });
  const [first, second] = ['/1', '/2'].map((path) => session.scrape(site.url(path), createTempDirectory()));
  expect((await first).files).toHaveLength(1);
  await Promise.all([session.close(), expect(second).rejects.toMatchObject({ code: 'aborted' })]);
  expect(getRequestedPaths(site)).toEqual(['/1', '/file']);
});

test('without a browser, headless warns and uses the static HTML, but actions fail', async () => {
  const site = await serveSite({ '/': '<h1>Plain</h1>' });
  const scrapePath = (overrides) =>
    scrapeUrl(site.url(), {
      ...FAST_OPTIONS,
      browserPath: '/no/browser',
      scrapers: createScraper({ h: { selector: 'h1' } }, overrides),
    });
  expect(await scrapePath({ headless: true })).toMatchObject({
    results: { h: { value: ['Plain'] } },
    problems: [{ level: 'warning', message: expect.stringContaining('apt install chromium') }],
  });
  await expect(scrapePath({ actions: [{ type: 'scroll' }] })).rejects.toMatchObject({ code: 'no_browser' });
});
