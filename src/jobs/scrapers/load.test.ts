import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { chooseScraper, compileScraper, loadScrapers, scraperSchema } from '../../scrapers.js';

const h1 = { selector: 'h1' };

function createScraperDirectory(files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(directory, name), content.elements ? JSON.stringify(content) : content);
  }
  return directory;
}

test.each([
  ['[]', 'the scraper must be an object with "url" and "elements"'],
  ['{\n"url": ".",\n}', 'is not valid JSON: Expected double-quoted property name on line 3'],
  [{ url: undefined }, '"url" must be a regular expression'],
  [{ url: '(' }, '"url" cannot be used'],
  [{ elements: {} }, '"elements" must contain at least one element'],
  [{ elements: { a: 'h1' } }, '"elements.a" must be an object'],
  [{ elements: { a: { selecter: 'h1' } } }, '"elements.a" needs a "selector"'],
  [{ elements: { a: { b: { ...h1, download: 'yes' } } } }, '"elements.a.b.download" must be true, false or'],
  [{ elements: { a: { selector: { type: 'Css' } } } }, '"elements.a.selector" must be XPath, CSS'],
  [{ elements: { a: { ...h1, follow: 'b' } } }, '"elements.a.follow" names "b", which is not an element'],
  [
    { elements: { a: { ...h1, follow: 'b' } }, followables: { b: { ...h1, follow: 'a' } } },
    'cycle of "follow" references',
  ],
  [{ actions: [{ type: 'script' }] }, '"actions.0.type" must be click, hover'],
  [{ actions: [{ type: 'click', selector: 'a[' }] }, '"actions.0.selector" cannot be used'],
  [{ extends: '../package' }, '"extends" names "../package"'],
  [`{"url":".","elements":${'{"a":'.repeat(5000)}1${'}'.repeat(5001)}`, 'is nested more than 64 levels'],
])('names the file and key in error %#', (definition, message) => {
  const fullDefinition =
    typeof definition === 'string' ? definition : { url: '.', elements: { h1 }, ...definition };
  expect(() => compileScraper(fullDefinition, 'shop.json')).toThrow(/^shop\.json/);
  expect(() => compileScraper(fullDefinition, 'shop.json')).toThrow(message);
});

test('the most specific URL pattern wins, and ties go to the first file', () => {
  const createDefinition = (url) => ({ url, elements: { h1 } });
  const directory = createScraperDirectory({
    'b.json': createDefinition('shop\\.org'),
    'a.json': Buffer.from(`\ufeff${JSON.stringify(createDefinition('shop.org'))}`, 'utf16le'),
    'c.JSON': createDefinition('shop\\.org/tea'),
    '._a.json': 'left by macOS',
  });
  const getChosenName = (url) => chooseScraper(loadScrapers(directory), url)?.name;
  expect(['http://shop.org/', 'http://shop.org/tea', 'http://SHOP.org/'].map(getChosenName)).toEqual([
    'a',
    'c',
    undefined,
  ]);
});

test('a scraper extends one in its directory, or the built-in one of the same name', () => {
  const directory = createScraperDirectory({
    'mine.json': { url: '.', extends: 'plos', elements: { title: h1 } },
    'plos.json': { url: '.', extends: 'plos', elements: { extra: h1 } },
  });
  const [{ elements }] = loadScrapers(directory);
  expect(elements[0].fields).toEqual(h1);
  expect(elements.map(({ name }) => name)).toEqual(expect.arrayContaining(['doi', 'fulltext', 'extra']));
});

test('the published schema is up to date', () => {
  expect(JSON.parse(readFileSync('schemas/scraper.json', 'utf8'))).toEqual(scraperSchema());
});
