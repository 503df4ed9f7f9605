import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runUnhusk } from '../../../test/cli.js';
import { createArticlePage } from '../../../test/feeds.js';
import { serveSite } from '../../../test/site.js';
import { compileScraper, scrapeUrl } from '../../scrapers.js';

const LOGIN =
  '<!DOCTYPE html><title>Sign in</title><h1>Sign in</h1><form><input name="user"><input type="password"><button>Sign in</button></form>';
const CHALLENGE =
  '<!DOCTYPE html><title>Just a moment...</title><div id="challenge-stage">Checking your browser</div>';
const TITLE = { title: { selector: '//title' } };
const LINK_PAGE = createArticlePage('a', { body: '<a id="file" href="/file">File</a>' });
const LINK = { selector: '//a[@id="file"]', attribute: 'href' };

async function scrapeSite(routes, elements, folder?) {
  const site = await serveSite(routes);
  const scrapers = compileScraper({ url: '.', elements });
  return scrapeUrl(site.url(), { allow: [site.host], rate: Infinity, robots: false, scrapers, folder });
}

function writeScraper(directory) {
  writeFileSync(join(directory, 'news.json'), JSON.stringify({ url: '.', elements: TITLE }));
  return join(directory, 'news.json');
}

test.each([LOGIN, CHALLENGE, '<title>Page not found</title><h1>Page not found</h1>'])(
  'rejects %s',
  async (page) => {
    await expect(scrapeSite({ '/': page }, TITLE)).rejects.toMatchObject({ code: 'unusable_page' });
  },
);

test('a page on which the scraper finds most of its elements gets only a warning', async () => {
  const names = ['doi', 'author', 'date'];
  const page = LOGIN.replace(
    '<h1>',
    `${names.map((name) => `<meta name="${name}" content="1">`).join('')}<h1>`,
  );
  const elements = names.map((name) => [name, { selector: `//meta[@name="${name}"]`, attribute: 'content' }]);
  expect((await scrapeSite({ '/': page }, Object.fromEntries(elements))).problems).toMatchObject([
    { level: 'warning' },
  ]);
});

test('a followed bot check is an error, and gives no values', async () => {
  const elements = { link: LINK, heading: { follow: 'link', selector: '//title' } };
  expect(await scrapeSite({ '/': LINK_PAGE, '/file': CHALLENGE }, elements)).toMatchObject({
    results: { heading: { value: [] } },
    problems: [{ level: 'error', element: 'link', message: expect.stringContaining('bot check') }],
  });
});

test.each([
  ['fulltext.pdf', LOGIN, false],
  ['fulltext.pdf', { headers: { 'content-type': 'application/pdf' }, body: createArticlePage('b') }, false],
  ['fulltext.xml', createArticlePage('b'), false],
  ['fulltext.html', LOGIN, false],
  ['fulltext.html', createArticlePage('b'), true],
  ['fulltext.pdf', '%PDF-1.4 sent as text/html', true],
])('a download replaces %s only with the expected file (%#)', async (rename, file, isSaved) => {
  const folder = createTempDirectory();
  writeFileSync(join(folder, rename), 'earlier');
  const { problems } = await scrapeSite(
    { '/': LINK_PAGE, '/file': file },
    { file: { ...LINK, download: { rename } } },
    folder,
  );
  expect(problems.map(({ level }) => level)).toEqual(isSaved ? [] : ['error']);
  expect(readFileSync(join(folder, rename), 'utf8') !== 'earlier').toBe(isSaved);
  expect(readdirSync(folder)).toEqual([rename]);
});

test('--resume retries a bot check', async () => {
  const site = await serveSite({ '/': CHALLENGE });
  const directory = createTempDirectory();
  const args = [
    'scrape',
    site.url(),
    '-s',
    writeScraper(directory),
    '-o',
    directory,
    '-n',
    '-i',
    '6000',
    '--resume',
  ];
  expect(await runUnhusk(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('bot check') });
  site.routes['/'] = createArticlePage('a');
  expect((await runUnhusk(args)).code).toBe(0);
  expect(readFileSync(join(directory, '1/results.json'), 'utf8')).toContain('All about a');
});

test('recording a test with a login requires --save-private', async () => {
  const site = await serveSite({ '/': createArticlePage('a') });
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'urls.txt'), site.url());
  const args = ['scrape', 'test', writeScraper(directory), '-r', join(directory, 'urls.txt'), '-i', '6000'];
  args.push('--allow', site.host, '--login', 'ann:secret');
  expect((await runUnhusk(args)).stderr).toContain('--save-private');
  expect([site.requests.length, existsSync(join(directory, 'test'))]).toEqual([0, false]);
  expect((await runUnhusk([...args, '--save-private'])).code).toBe(0);
});
