import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { expect, test } from 'vitest';
import { runBulk } from '../src/bulk.js';
import { crawl } from '../src/crawl.js';
import { browserTest } from './chromium.js';
import { readDocumentFixture } from './documents.js';
import { createPage, createSitemap, createWorkspace, getRowTitles, UNUSABLE_PAGES } from './runs.js';
import { createRedirect, serveSite } from './site.js';

const FLAGS = '--rate 1000 --retries 0';

const createLinkedPage = (name, hrefs = [], head = '') =>
  `${createPage(name).replace('<article>', `${head}<article>`)}<nav>${hrefs.map((href) => `<a href="${href}">Link</a>`).join('')}</nav>`;
const createText = (body) => ({ headers: { 'content-type': 'text/plain' }, body });

async function crawlSite(site, path = '/', options = {}) {
  const messages = [];
  const defaults = { allow: [site.host], requestsPerSecond: 1000, workers: 1, retries: 0 };
  const iterator = crawl(site.url(path), {
    ...defaults,
    onMessage: (text) => messages.push(text),
    ...options,
  });
  const rows = [];
  for (let step = await iterator.next(); ; step = await iterator.next()) {
    const paths = rows.map(({ source }) => source.replace(site.origin, ''));
    if (step.done) return { rows, paths, messages, ...step.value };
    rows.push(step.value);
  }
}

function expectNoRepeatedRequest(site) {
  const paths = site.requests.map(({ path }) => path);
  expect(paths).toEqual([...new Set(paths)]);
}

test("follows links, sitemaps and llms.txt within the start URL's directory, and fetches each page once", async () => {
  const site = await serveSite({
    '/': createRedirect('/docs/'),
    '/docs/': createLinkedPage('home', [
      ...['a', 'a#part', 'a?utm_source=x', '%61', 'old', 'refresh', 'frames', 'away', 'report.pdf'],
      ...['broken', 'logo.png', 'icon', 'feed', '/blog/', 'mailto:a@site.test', 'q?x=1&y=2', 'q?y=2&x=1'],
    ]),
    '/docs/a': createLinkedPage('a', ['./', 'a;jsessionid=12', 'a?PHPSESSID=0123456789abcdef']),
    '/docs/old': createRedirect('/docs/a', 301),
    '/docs/refresh': '<meta http-equiv="refresh" content="0; url=a">',
    '/docs/frames': '<frameset><frame src="framed"></frameset>',
    '/docs/away': createRedirect('/blog/'),
    '/docs/report.pdf': readDocumentFixture('report.pdf'),
    '/docs/feed': { headers: { 'content-type': 'application/rss+xml' }, body: '<rss><channel/></rss>' },
    '/docs/broken': { status: 404 },
    '/docs/icon': { headers: { 'content-type': 'image/png' }, body: new Uint8Array(8) },
    '/robots.txt': createText('Sitemap: /map.xml'),
    '/map.xml': () => createSitemap(['/docs/mapped', '/blog/post'].map(site.url)),
    '/sitemap.xml': () => createSitemap([site.url('/docs/usual')]),
    '/llms.txt': createText('# Site\n\n- [Listed](/docs/listed)\n- [A](/docs/a.md)'),
    '*': ({ path }) => createPage(path),
  });
  const { rows, paths, skipped } = await crawlSite(site);
  expect(paths.map((path) => path.replace('/docs/', ''))).toEqual([
    '',
    'a',
    'frames',
    'report.pdf',
    'broken',
    'q?x=1&y=2',
    'framed',
    'mapped',
    'usual',
    'listed',
  ]);
  expect(rows[3].method).toBe('document');
  expect(rows[4]).toMatchObject({ error: { code: 'http_status' }, linkedFrom: site.url('/docs/') });
  expect(skipped).toEqual({ redirect: 1, type: 3 });
  expectNoRepeatedRequest(site);
});

test('duplicates get one row, but a wrong canonical link loses no page', async () => {
  const canonical = '<link rel="canonical" href="/a">';
  const home = createLinkedPage('home', ['index.html', 'a', 'print', 'copy', 'other', 'a?page=2']);
  const site = await serveSite({
    '/': home,
    '/index.html': home,
    '/a': createLinkedPage('a'),
    '/print': createLinkedPage('a', [], canonical).replace('</p>', ' Printed today.</p>'),
    '/copy': createLinkedPage('a', ['only-here']),
    '/other': createLinkedPage('other', [], canonical),
    '/a?page=2': createLinkedPage('a', [], canonical).replace('The story', 'More'),
    '/only-here': createPage('only-here'),
  });
  expect((await crawlSite(site)).paths).toEqual(['/', '/a', '/other', '/a?page=2', '/only-here']);
});

test('honours robots.txt, Crawl-delay and nofollow, and counts what they exclude', async () => {
  const site = await serveSite({
    '/robots.txt': createText('User-agent: *\nDisallow: /private\nCrawl-delay: 0.2'),
    '/': `${createLinkedPage('home', ['private', 'meta', 'header'])}<a rel="nofollow" href="x">X</a><a rel="nofollow" href="meta">M</a>`,
    '/meta': createLinkedPage('meta', ['y'], '<meta name="robots" content="index, NOFOLLOW">'),
    '/header': { headers: { 'x-robots-tag': 'nofollow' }, body: createLinkedPage('header', ['z']) },
  });
  expect(await crawlSite(site, '/', { sitemaps: false })).toMatchObject({
    paths: ['/', '/meta', '/header'],
    skipped: { robots: 1, nofollow: 3 },
    messages: [],
  });
  expect(site.requests[3].time - site.requests[1].time).toBeGreaterThan(200);
  expect(getRowTitles((await crawlSite(site, '/private', { sitemaps: false })).rows)).toEqual([
    'robots_disallowed',
  ]);
});

test('slows down after 429 and 503', async () => {
  const statuses = [429, 503];
  const site = await serveSite({
    '/': createLinkedPage('home', ['busy']),
    '/busy': () => ({ status: statuses.shift() ?? 200, body: createLinkedPage('busy', ['next']) }),
    '/next': createPage('next'),
  });
  expect(getRowTitles((await crawlSite(site, '/', { retries: 2, sitemaps: false })).rows)).toEqual([
    'home',
    'busy',
    'next',
  ]);
  expect(site.requests.at(-1).time - site.requests.at(-2).time).toBeGreaterThan(200);
});

test('include, exclude, maxDepth and limit change the scope', async () => {
  const site = await serveSite({
    '/docs/': createLinkedPage('home', ['a', 'b', '/blog/c', '/blog/c.txt']),
    '/docs/a': createLinkedPage('a', ['deep']),
    '*': ({ path }) => createPage(path),
  });
  const crawlDocs = (options) => crawlSite(site, '/docs/', { sitemaps: false, ...options });
  expect((await crawlDocs({ include: '/blog', exclude: ['*.txt'] })).paths).toEqual(['/docs/', '/blog/c']);
  expect(await crawlDocs({ maxDepth: 1 })).toMatchObject({
    pageCount: 3,
    isLimitReached: false,
    skipped: { depth: 1 },
  });
  site.requests.length = 0;
  expect(await crawlDocs({ limit: 2 })).toMatchObject({
    paths: ['/docs/', '/docs/a'],
    isLimitReached: true,
    messages: [expect.stringContaining('limit of 2 pages')],
  });
  expect(site.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/docs/', '/docs/a']);
});

test('calendars, session IDs, facets, relative links and redirect loops do not trap it', async () => {
  let sessionCount = 0;
  const site = await serveSite({
    '/': createLinkedPage('home', ['calendar?month=500', 'session', 'shop', 'loop/', 'redirect', 'chain-1']),
    '/calendar': ({ path }) => {
      const month = Number(/-?\d+/.exec(path));
      return createLinkedPage(`month ${month}`, [`?month=${month - 1}`, `?month=${month + 1}`]);
    },
    '/session': () =>
      createLinkedPage(
        'session',
        [1, 2, 3].map(() => `?visit=${sessionCount++}`),
      ),
    '/shop': ({ path }) =>
      createLinkedPage(
        path,
        [...'abcdefgh'].map((name) => `${path}${path.includes('?') ? '&' : '?'}${name}=${path.length}`),
      ),
    '/redirect': createRedirect('/redirect-back'),
    '/redirect-back': createRedirect('/redirect'),
    '*': ({ path }) => {
      const index = Number(/^\/chain-(\d+)/.exec(path)?.[1]);
      return createLinkedPage(path, index ? [`chain-${Math.min(index + 1, 30)}`] : ['loop/']);
    },
  });
  const { rows, paths, isLimitReached, skipped } = await crawlSite(site, '/', {
    sitemaps: false,
    limit: 400,
  });
  expect(isLimitReached).toBe(false);
  expect(site.requests.length).toBeLessThan(220);
  expect(skipped.trap).toBeGreaterThan(0);
  expect(paths).toContain('/chain-30');
  expect(rows.flatMap(({ error }) => error?.code ?? [])).toEqual(['too_many_redirects']);
});

test('refuses private addresses without allow, and rejects invalid options', async () => {
  const site = await serveSite({ '*': createPage('secret') });
  expect(getRowTitles((await crawlSite(site, '/', { allow: [] })).rows)).toEqual(['address_refused']);
  for (const options of [{ limit: 0 }, { include: 'blog' }, { render: 'yes' }, { workers: 0 }])
    await expect(crawlSite(site, '/', options)).rejects.toMatchObject({ code: 'bad_option' });
  expect(site.requests).toEqual([]);
});

test('an abort signal or leaving the loop stops it, and an idle consumer holds it back', async () => {
  const site = await serveSite({ '*': ({ path }) => createLinkedPage(path, [`${path}a`, `${path}b`]) });
  const controller = new AbortController();
  const options = { allow: [site.host], requestsPerSecond: 1000, workers: 1, signal: controller.signal };
  for await (const _ of crawl(site.url(), options)) break;
  const iterator = crawl(site.url(), options);
  await iterator.next();
  await expect.poll(() => site.requests.length, { timeout: 30_000 }).toBeGreaterThan(15);
  controller.abort();
  await expect(iterator.next()).rejects.toMatchObject({ code: 'aborted' });
  await expect(crawl(site.url(), options).next()).rejects.toMatchObject({ code: 'aborted' });
  await expect.poll(() => site.sockets.size, { timeout: 30_000 }).toBe(0);
  expect(site.requests.length).toBeLessThan(60);
});

test('runBulk yields the rows of files and URLs', async () => {
  const site = await serveSite({ '/b': createPage('b') });
  const { resolvePath } = createWorkspace({ 'in/a.html': createPage('a') });
  const options = { allow: [site.host], requestsPerSecond: 1000, workers: 1, format: 'html' };
  const rows = await Array.fromAsync(runBulk([resolvePath('in'), new URL(site.url('/b'))], options));
  expect(getRowTitles(rows).sort()).toEqual(['a', 'b']);
  expect(rows[0].content).toMatch(/^<p>/);
  await expect(runBulk(resolvePath('missing')).next()).rejects.toMatchObject({ code: 'unreadable_file' });
});

browserTest('render: auto uses the browser only for pages that need it', async () => {
  const script = (html) => `<script>document.body.innerHTML = ${JSON.stringify(html)}</script>`;
  const site = await serveSite({
    '/': createLinkedPage('home', ['app']) + script(createLinkedPage('rendered home')),
    '/app': `<body><noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>${script(createLinkedPage('app', ['last']))}`,
    '/last': createPage('last'),
  });
  expect(getRowTitles((await crawlSite(site, '/', { render: 'auto' })).rows)).toEqual([
    'home',
    'app',
    'last',
  ]);
  expectNoRepeatedRequest(site);
  expect((await crawlSite(site, '/', { render: true })).rows).toMatchObject([
    { content: expect.stringContaining('rendered home') },
  ]);
});

test('a killed crawl resumes to the same rows, and a later one redoes only what has changed', async () => {
  const site = await serveSite({
    '*': ({ path }) => {
      const index = Number(path.slice(1));
      return createLinkedPage(
        `page-${index}`,
        [1, 2, 3].map((step) => Math.min(3 * index + step, 59)),
      );
    },
  });
  const { run, start, readRows } = createWorkspace({}, 'crawl');
  const commandLine = `${site.url('/0')} --no-sitemaps --no-robots --retries 0 -o out.jsonl`;
  const child = start(`${commandLine} --rate 40`);
  await expect.poll(() => site.requests.length, { timeout: 30_000, interval: 5 }).toBeGreaterThan(40);
  child.kill('SIGKILL');
  await once(child, 'exit');
  const runAgain = async (flags = '') => (await run(`${commandLine} --rate 1000${flags}`)).stderr;
  expect(await runAgain()).toContain('skipped');
  const titles = Array.from({ length: 60 }, (_, index) => `page-${index}`);
  expect(getRowTitles(readRows())).toEqual(titles);

  // The pages below a wall are still reached, by its stored links.
  Object.assign(site.routes, { '/1': UNUSABLE_PAGES.challenge, '/19': createPage('edited') });
  expect(await runAgain(' --delete')).toMatch(/1 done, 1 failed, 57 skipped; .* removed: 1\n$/);
  expect(getRowTitles(readRows())).toEqual([...titles.filter((title) => !/-(19|58)$/.test(title)), 'edited']);
  site.routes['/0'] = createPage('Back soon');
  expect(await runAgain(' --delete')).toContain('no rows were removed');
  expect(readRows()).toHaveLength(59);
});

test('--markdown-dir writes a tree with relative links, and --list prints URLs', async () => {
  const links = ['guide/a.html#part', 'old', 'missing', '..%2F..%2Fx', 'Guide/A'].map(
    (href, index) => `<a href="${href}">link ${index}</a>`,
  );
  const site = await serveSite({
    '/': () =>
      createPage('home').replace(
        '</p>',
        ` See ${links.join(', and then read ')}. <code>[a](${site.url('/old')})</code></p>`,
      ),
    '/guide/a.html': createPage('a [draft]').replace('</p>', ' Go <a href="/">home</a>.</p>'),
    '/old': createRedirect('/guide/a.html'),
    '/..%2F..%2Fx': createPage('x'),
    '/Guide/A': createPage('upper'),
  });
  const { run, resolvePath } = createWorkspace({ 'mine/notes.md': 'Mine' }, 'crawl');
  const readFile = (name) => readFileSync(resolvePath(`site/${name}`), 'utf8');
  expect((await run(`${site.url()} --markdown-dir mine`)).stderr).toContain('is not empty');
  await run(`${site.url()} --markdown-dir site ${FLAGS}`);
  const names = readdirSync(resolvePath('site'), { recursive: true }).filter((name) => name.endsWith('.md'));
  expect(names.map((name) => name.replaceAll(sep, '/').toLowerCase()).sort()).toEqual([
    '_._.._x.md',
    expect.stringMatching(/^guide\/a-\w{8}\.md$/),
    'guide/a.md',
    'index.md',
  ]);
  const home = readFile('index.md');
  expect(home).toContain(`---\ntitle: home\nurl: "${site.url()}"\n`);
  for (const link of [
    '[link 0](guide/a.md#part)',
    '[link 1](guide/a.md)',
    `[link 2](${site.url('/missing')})`,
    `\`[a](${site.url('/old')})\``,
  ])
    expect(home).toContain(link);
  expect(readFile('guide/a.md')).toContain('[home](../index.md)');
  expect(readFile('llms.txt')).toMatch(/^# home\n.*- \[a \\\[draft\\\]\]\(guide\/a\.md\)/s);
  expect(readFile('llms-full.txt').match(/The story of/g)).toHaveLength(4);

  const { stdout } = await run(`--render auto ${site.url()} --list ${FLAGS}`);
  expect(stdout).toBe(
    ['/', '/guide/a.html', '/..%2F..%2Fx', '/Guide/A'].map((path) => `${site.url(path)}\n`).join(''),
  );
  site.routes['*'] = site.routes['/'] = site.routes['/guide/a.html'] = UNUSABLE_PAGES.down;
  await run(`${site.url()} --markdown-dir site ${FLAGS}`);
  expect(readFile('index.md')).toBe(home);
});

test.for(['/', '/index.html'])(
  'follows every frame of the frameset at %s, and the links of its menu',
  async (path) => {
    const site = await serveSite({
      [path]: `<html><head><title>Manual</title></head><frameset rows="50,*"><frame src="top.html" noresize>
      <frameset cols="150,*"><frame name="menu" src="menu.html"><frame name="main" src="main.html"></frameset>
      <noframes><body>This site uses frames.</body></noframes></frameset></html>`,
      '/top.html': createPage('top'),
      '/menu.html': '<base target="main"><a href="main.html">Home</a><br><a href="second.html">Second</a>',
      '/main.html': createPage('main'),
      '/second.html': createPage('second'),
    });
    const { paths } = await crawlSite(site, path);
    expect(paths).toEqual([path, '/top.html', '/menu.html', '/main.html', '/second.html']);
  },
);
