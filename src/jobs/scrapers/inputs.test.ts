import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { parseUrlList } from '../../formats/url-list/url-list.js';
import { compileScraper, scrapeFile, scrapeUrl } from '../../scrapers.js';
import { SCRAPE_LIST_SYNTAX, toDoiUrl } from './inputs.js';

const OPTIONS = { allow: ['127.0.0.1'], rate: 60_000, retries: 0, robots: false };
const SICI = '10.1002/(sici)1096(1996)99:1<67::aid-a4>3.0.co;2-#';
const heading = { selector: 'h1' };
const createRefresh = (content) => `<meta http-equiv="refresh" content="${content}">`;
const readList = (text, onEmptyRow?) =>
  Array.fromAsync(parseUrlList(text, 'list', { syntax: SCRAPE_LIST_SYNTAX, onEmptyRow }));

function savePage(content, name = 'page.html') {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

test.each(['10.1234/a.b', 'doi:10.1234/A.B', 'DOI: 10.1234/a.b', 'doi.org/10.1234/a.b', '10.1234%2Fa.b'])(
  '%s is a DOI',
  (text) => {
    expect(toDoiUrl(text)).toBe('https://doi.org/10.1234/a.b');
  },
);

test.each([SICI, '10.1234/a?b=c&d', '10.1234/../a', '10.1234/5%é\\'])(
  '%s reaches the resolver whole',
  (doi) => {
    expect(decodeURIComponent(new URL(toDoiUrl(doi, 'http://resolver.example/doi')).pathname)).toBe(
      `/doi/${doi}`,
    );
  },
);

test.each(['10.0.0.1/a', '10.1234', 'https://a.example/10.1234/a'])('%s is not a DOI', (text) => {
  expect(toDoiUrl(text)).toBeUndefined();
});

test('a list may mix paths, DOIs and URLs', async () => {
  const entries = ['saved/A, B.html', SICI, 'doi:10.1234/x', 'https://a.example/'];
  expect(await readList(`Reading list\n${entries.join('\n')}`)).toEqual(entries);
  expect(await readList(`${SICI}\n${SICI}`)).toEqual([SICI, SICI]);
});

test('a table gives the URL or else the DOI of each row, and reports the other rows', async () => {
  const emptyRows = [];
  const table = `Title,DOI,Url\nNone,,\nA,${SICI},\n"B, C",10.1234/b,https://a.example/b\n`;
  expect(await readList(table, (row) => emptyRows.push(row[0]))).toEqual([SICI, 'https://a.example/b']);
  expect(emptyRows).toEqual(['None']);
});

test('stray quotes, quoted lines and an unclosed quote in a table', async () => {
  const table = 'Title,URL\n"A"b,https://a.example/1\n"C,\n""d""\ne"f,https://a.example/2\n';
  expect(await readList(table)).toEqual(['https://a.example/1', 'https://a.example/2']);
  await expect(readList(`${table}"G,https://a.example/3`)).rejects.toMatchObject({ code: 'damaged' });
});

test('a DOI is followed through redirects and refreshes, and the last URL selects the scraper', async () => {
  const site = await serveSite({
    '/10.1234/x': createRedirect('/hub'),
    '/hub': createRefresh("2; url='/wait'"),
    '/wait': { headers: { refresh: '0; url=/article' }, body: '<p>Redirecting' },
    '/article': `${createRefresh('300; url=/logout')}<h1>Lions</h1>`,
  });
  const scrapers = [compileScraper({ url: '/article', elements: { heading } })];
  expect(await scrapeUrl('doi:10.1234/X', { ...OPTIONS, scrapers, doiResolver: site.url() })).toMatchObject({
    url: site.url('/article'),
    results: { heading: { value: ['Lions'] } },
    problems: [],
  });
});

test('a failed refresh is an error, unless the page has its own text', async () => {
  const site = await serveSite({
    '/a': createRefresh('0; url=/b'),
    '/b': createRefresh('0; url=/a'),
    '/text': `${createRefresh('0; url=/gone')}<p>${'Lions roam the plains at dusk. '.repeat(20)}`,
  });
  await expect(scrapeUrl(site.url('/a'), OPTIONS)).rejects.toMatchObject({ code: 'too_many_redirects' });
  expect(await scrapeUrl(site.url('/text'), OPTIONS)).toMatchObject({
    isIncomplete: true,
    problems: [{ level: 'warning', message: expect.stringContaining('404') }],
  });
});

test.each([
  '<!-- saved from url=(0025)https://peerj.com/1 --><link rel=canonical href=https://other.example/1>',
  '<!--\n Page saved with SingleFile \n url: https://peerj.com/1 \n saved date: today -->',
  '<link rel=canonical href=https://peerj.com/1>',
  '<meta name=citation_fulltext_html_url content=https://peerj.com/1>',
  'MIME-Version: 1.0\r\nSnapshot-Content-Location: https://peerj.com/1\r\nContent-Type: multipart/related; type="text/html"; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\nContent-Location: https://peerj.com/1\r\n\r\n<p>A\r\n--b--',
])('a saved page declares its URL: %j', async (content) => {
  expect(await scrapeFile(savePage(content))).toMatchObject({ url: 'https://peerj.com/1', scraper: 'peerj' });
});

test('a saved page makes no request without fetchLinks', async () => {
  const site = await serveSite({ '/next': '<h1>Next</h1>', '/a.txt': 'text' });
  const path = savePage(`<link rel=canonical href=${site.url('/page')}><a href=next></a><img src=a.txt>`);
  const scrapers = compileScraper({
    url: '.',
    followables: { link: { selector: '//a/@href' } },
    elements: { heading: { ...heading, follow: 'link' }, image: { selector: '//img/@src', download: true } },
  });
  const options = { ...OPTIONS, scrapers, folder: createTempDirectory() };
  const { problems } = await scrapeFile(path, { ...options, headless: true });
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('link were not followed'),
    expect.stringContaining('image were not downloaded'),
  ]);
  expect(site.requests).toEqual([]);
  expect(await scrapeFile(path, { ...options, fetchLinks: true })).toMatchObject({
    results: { heading: { value: ['Next'] } },
    files: [{ name: 'a.txt' }],
  });
});

test.each([
  ['%PDF-1.7', 'not_a_page'],
  [gzipSync('<h1>Lions</h1>'), 'not_a_page'],
  ['', 'empty_input'],
  [createRefresh('0; url=https://a.example/'), 'unusable_page'],
])('unusable saved file %# fails', async (content, code) => {
  await expect(scrapeFile(savePage(content))).rejects.toMatchObject({ code });
});
