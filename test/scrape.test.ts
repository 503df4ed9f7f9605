import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { browserTest } from './chromium.js';
import { createTempDirectory, runUnhusk, startUnhusk } from './cli.js';
import { createRedirect, serveSite } from './site.js';

const SHOP_SCRAPER = {
  url: '.',
  elements: { name: { selector: 'h1' }, manual: { selector: 'a', attribute: 'href', download: true } },
};
const PDF_RESPONSE = { headers: { 'content-type': 'application/pdf' }, body: Buffer.from('%PDF-1.7') };

/** Creates a working directory containing `shop.json` and `urls.txt`. */
function createScrapeWorkspace(urls = [], scraper = SHOP_SCRAPER) {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'shop.json'), JSON.stringify(scraper));
  writeFileSync(join(cwd, 'urls.txt'), `\ufeff# Tea\r\n${urls.join(' \r\n\r\n')}`);
  return {
    cwd,
    readJson: (path) => JSON.parse(readFileSync(join(cwd, path), 'utf8')),
    run: (commandLine) =>
      runUnhusk(['scrape', ...commandLine.split(' '), '-i', '60000', '--allow', '127.0.0.1'], { cwd }),
  };
}

test("without --scraper, an article is saved in quickscrape's directory layout", async () => {
  const site = await serveSite({
    '/articles/1': '<meta name=citation_title content=Lions><meta name=citation_pdf_url content=1.pdf>',
    '/articles/1.pdf': PDF_RESPONSE,
  });
  const { cwd, readJson } = createScrapeWorkspace();
  const args = [
    'scrape',
    '-u',
    site.url('/articles/1'),
    '-f',
    'bibjson',
    '--auth',
    'a:b',
    '--logfile',
    'log.txt',
  ];
  const { code, stdout, stderr } = await runUnhusk(args, { cwd });
  const directory = `output/http_127.0.0.1${site.port}_articles_1`;
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  expect(stderr).toMatch(/1 URL in .*: 1 done, 0 failed/);
  expect(readdirSync(join(cwd, directory))).toEqual(['bib.json', 'fulltext.pdf', 'results.json']);
  expect([readJson(`${directory}/results.json`).title, readJson(`${directory}/bib.json`).title]).toEqual([
    { value: ['Lions'] },
    'Lions',
  ]);
  expect(readFileSync(join(cwd, 'output/log.txt'), 'utf8')).toContain('saved fulltext.pdf (8 bytes)');
  expect(site.requests.at(-1).headers.authorization).toBe(`Basic ${btoa('a:b')}`);
});

test('a URL list continues after failures, and --resume retries only those', async () => {
  const site = await serveSite({ '/a': '<h1>A</h1>', '/c': '<h1>C</h1><a href=c.pdf>' });
  const { readJson, run } = createScrapeWorkspace([...['/a', '/b', '/c'].map(site.url), 'not a url']);
  const first = await run('-r urls.txt -s shop.json -n --json');
  expect(first.code).toBe(1);
  expect(first.stderr).toMatch(/4 URLs in .*: 1 done, 3 failed/);
  const rows = first.stdout.trim().split('\n').map(JSON.parse);
  expect(rows.map((row) => row.error?.code ?? row.folder)).toEqual([
    'bad_url',
    'output/1',
    'http_status',
    'output/3',
  ]);
  expect(readJson('output/3/results.json').name.value).toEqual(['C']);

  Object.assign(site.routes, { '/b': '<h1>B</h1>', '/c.pdf': PDF_RESPONSE });
  site.requests.length = 0;
  const second = await run('-r urls.txt -s shop.json -n --resume --no-robots');
  expect(second.stderr).toContain('2 done, 1 failed, 1 skipped');
  expect(site.requests.map(({ path }) => path)).toEqual(['/b', '/c', '/c.pdf']);
  expect(readJson('output/2/results.json').name.value).toEqual(['B']);
});

test('a killed run resumes, and URLs with the same directory name get separate directories', async () => {
  const site = await serveSite({ '/a/b': '<h1>1</h1>', '/a_b': () => {} });
  const { cwd, readJson, run } = createScrapeWorkspace(['/a/b', '/a_b'].map(site.url));
  const child = startUnhusk('scrape -r urls.txt -s shop.json -i 60000 --allow 127.0.0.1'.split(' '), { cwd });
  const readJournal = () => readFileSync(join(cwd, 'output/.unhusk-scrape.jsonl'), 'utf8');
  await vi.waitFor(() => expect(readJournal()).toContain('"done":true'), 30_000);
  child.kill('SIGKILL');
  site.routes['/a_b'] = '<h1>2</h1>';
  expect(await run('-r urls.txt -s shop.json --resume')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('1 skipped'),
  });
  const directories = readdirSync(join(cwd, 'output')).slice(1);
  expect(directories.map((directory) => readJson(`output/${directory}/results.json`).name.value)).toEqual([
    ['1'],
    ['2'],
  ]);
});

test('a long URL list starts with a small heap, and one host does not block the next', async () => {
  const sites = [await serveSite({ '*': '<h1>A</h1>' }), await serveSite({ '*': '<h1>B</h1>' })];
  const { cwd, readJson } = createScrapeWorkspace([
    ...Array.from({ length: 50_000 }, (_, index) => sites[0].url(`/${index}`)),
    sites[1].url(),
  ]);
  const env = { NODE_OPTIONS: '--max-old-space-size=100' };
  startUnhusk('scrape -r urls.txt -s shop.json -n --allow 127.0.0.1'.split(' '), { cwd, env });
  const readNames = () =>
    [1, 50_001].flatMap((directory) => readJson(`output/${directory}/results.json`).name.value);
  await vi.waitFor(() => expect(readNames()).toEqual(['A', 'B']), 30_000);
});

test('a usage error exits with 2, and -h alone prints help', async () => {
  const { run } = createScrapeWorkspace(['http://a.example/', 'http://b.example/']);
  expect(await run('-r urls.txt -s shop.json -d .')).toMatchObject({ code: 2 });
  expect(await run('-r urls.txt --auth a:b')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--credential-origin'),
  });
  expect(await runUnhusk(['scrape'])).toMatchObject({ code: 2 });
  expect(await runUnhusk(['scrape', '-h'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--scraperdir'),
  });
});

test('a recorded test replays offline, and fails when the site or the scraper changes', async () => {
  const page = {
    headers: { 'set-cookie': 'session=secret' },
    body: '<h1>Tea</h1><h1>Cake</h1><a href=m.pdf>',
  };
  const site = await serveSite({ '/': page, '/m.pdf': PDF_RESPONSE });
  const { cwd, readJson, run } = createScrapeWorkspace([site.url()]);
  expect(await run('test shop.json')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no test'),
  });
  expect(await run('test shop.json -r urls.txt')).toMatchObject({ code: 0 });
  expect(readJson('test/shop.json')[site.url()]).toMatchObject({
    name: { value: ['Tea', 'Cake'] },
    file_sizes: [{ 'm.pdf': 8 }],
  });
  expect(String(gunzipSync(readFileSync(join(cwd, 'test/shop_responses.json.gz'))))).not.toContain('secret');

  site.routes['/'] = '<h1>Tea</h1><a href=m.pdf>';
  site.requests.length = 0;
  expect(await run('test .')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 of 1 URLs unchanged'),
  });
  expect(site.requests).toEqual([]);
  const live = await run('test . --live');
  expect(live.code).toBe(1);
  expect(live.stdout).toMatch(/name +1\.000 +0\.500.*name: lost "Cake"/s);

  writeFileSync(
    join(cwd, 'shop.json'),
    JSON.stringify({ ...SHOP_SCRAPER, elements: { name: SHOP_SCRAPER.elements.name } }),
  );
  expect(await run('test .')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('(files): lost "m.pdf"'),
  });
  expect(await run('test . --update')).toMatchObject({ code: 0 });
  expect(await run('test .')).toMatchObject({ code: 0 });
});

test('no test is recorded from a page that fails', async () => {
  const { cwd, run } = createScrapeWorkspace([(await serveSite()).url()]);
  expect(await run('test shop.json -r urls.txt')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('404'),
  });
  expect(existsSync(join(cwd, 'test'))).toBe(false);
});

test('lint exits with 1 on a dead rule', async () => {
  const { cwd } = createScrapeWorkspace([], { url: '.', elements: { a: { selector: 'meta' } } });
  expect(await runUnhusk(['scrape', 'lint', '.'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('shop.json: a:'),
  });
});

browserTest('scrapes what appears only after a scroll and a click, and replays that offline', async () => {
  const site = await serveSite({
    '/more': '<h1>Found</h1>',
    '/': `<div style="height: 5000px"></div><script>onscroll = () => {
      onscroll = null;
      const button = document.body.appendChild(document.createElement('button'));
      button.textContent = 'More';
      button.onclick = async () => { button.outerHTML = await (await fetch('/more')).text() };
    }</script>`,
  });
  const actions = [
    { type: 'scroll' },
    { type: 'click', selector: 'button' },
    { type: 'waitFor', selector: '//h1' },
  ];
  const { readJson, run } = createScrapeWorkspace([site.url()], { ...SHOP_SCRAPER, actions });
  expect(await run('test shop.json -r urls.txt')).toMatchObject({ code: 0 });
  expect(readJson('test/shop.json')[site.url()].name.value).toEqual(['Found']);
  await site.close();
  expect(await run('test shop.json')).toMatchObject({ code: 0 });
});

test('DOIs and saved pages go into one file per format, also across a resumed run', async () => {
  const createPage = (title) =>
    `<meta name=citation_title content=${title}><meta name=citation_author content="A. One">`;
  const site = await serveSite({ '/10.1234/a': createRedirect('/lions'), '/lions': createPage('Lions') });
  const { cwd, readJson, run } = createScrapeWorkspace([
    '10.1234/A',
    'doi:10.1234/a',
    '10.1234/b',
    'my page.html',
  ]);
  writeFileSync(join(cwd, 'my page.html'), createPage('Pumas'));
  const readTitles = () => readJson('output/citations.json').map(({ title }) => title);
  const command = `-r urls.txt --doi-resolver ${site.url()} --resume --no-robots -f csl-json`;
  expect(await run(command)).toMatchObject({ code: 1, stderr: expect.stringContaining('2 done, 1 failed') });
  expect(readTitles()).toEqual(['Lions', 'Pumas']);
  expect(readJson('output/file_my page.html/results.json').title.value).toEqual(['Pumas']);

  site.routes['/10.1234/b'] = createPage('Tigers');
  expect(await run(`${command},csv -f bibtex,ris`)).toMatchObject({ code: 0 });
  expect(readTitles()).toEqual(['Lions', 'Tigers', 'Pumas']);
  expect(readJson('output/citations.json')[0].URL).toBe(site.url('/lions'));
  for (const name of ['results.csv', 'citations.bib', 'citations.ris'])
    expect(readFileSync(join(cwd, 'output', name), 'utf8')).toMatch(/Lions.*Tigers.*Pumas/s);

  writeFileSync(join(cwd, 'output/file_my page.html/results.json'), '{');
  expect(await run(command)).toMatchObject({ code: 1, stderr: expect.stringContaining('omits a page') });
});

test('an incomplete scrape keeps earlier values, and a complete one replaces them', async () => {
  const createList = (name) => `<h1>${name}</h1><li><a href=/a></a><li><a href=/b></a>`;
  const site = await serveSite({ '/': createList('Old'), '/a': '<h2>A</h2>', '/b': '<h2>B</h2>' });
  const item = { selector: 'li', link: { selector: '//a/@href' }, text: { selector: 'h2', follow: 'link' } };
  const scraper = { url: '.', elements: { name: { selector: 'h1' }, item } };
  const { readJson, run } = createScrapeWorkspace([site.url()], scraper);
  const scrapeAgain = async (routes) => {
    Object.assign(site.routes, routes);
    const { code } = await run('-r urls.txt -s shop.json -n');
    const { name, item } = readJson('output/1/results.json');
    return [code, ...name.value, ...item.value.flatMap(({ text }) => text.value)];
  };
  expect(await scrapeAgain({})).toEqual([0, 'Old', 'A', 'B']);
  expect(await scrapeAgain({ '/': createList('New'), '/b': { status: 404 } })).toEqual([1, 'New', 'A', 'B']);
  expect(await scrapeAgain({ '/': '<div id=app></div>' })).toEqual([0, 'New', 'A', 'B']);
  expect(await scrapeAgain({ '/': '<h1>Sold out</h1>' })).toEqual([0, 'Sold out']);
});
