import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { lintScraper, lintScrapers } from './lint.js';
import { compileScraper } from './load.js';

const lintElement = (element) => lintScraper(compileScraper({ url: '.', elements: { a: element } }));

test.each([
  [{ selector: '//meta[@name="x"]' }, '<meta> has no text'],
  [{ selector: 'head > META[name="a b"]' }, '<meta> has no text'],
  [{ selector: '//p', attribute: 'content' }, '<p> has no "content"'],
  [{ selector: '//p[contains(class, "x")]' }, '<class> is not an HTML element'],
  [{ selector: { type: 'CssSelector', value: 'dvi p' } }, '<dvi> is not an HTML element'],
  [{ selector: '//a/@href', attribute: 'href' }, 'it selects attributes'],
  [{ selector: '/*', download: true }, 'text for a URL'],
  [{ selector: 'p', regex: '\\d+' }, 'no (group)'],
  [{ selector: 'p', atribute: 'id' }, 'did you mean "attribute"'],
  [{ selector: 'p', download: true, b: { selector: 'b' } }, '"download" does nothing'],
  [{ selector: '//p[' }, 'Invalid XPath'],
])('%j', (element, finding) => {
  expect(lintElement(element)).toEqual([expect.stringContaining(finding)]);
});

test('valid rules produce no findings', () => {
  const selector = ['my-card p:not(.a b), li[title="x y"]', '//svg//text | //fb:like', '//meta/@content'];
  expect(lintElement({ selector, comment: 'why' })).toEqual([]);
});

test('a directory is checked for duplicate URL patterns, duplicate keys, unused followables, empty results and invalid files', () => {
  const directory = createTempDirectory();
  const a = '"a": { "selector": "p[title=\\"{\\"]" }';
  mkdirSync(join(directory, 'test'));
  writeFileSync(join(directory, 'a.json'), `{ "url": "x", "elements": { ${a}, ${a} } }`);
  writeFileSync(
    join(directory, 'b.json'),
    `{ "url": "x", "elements": { ${a} }, "followables": { "f": { "selector": "a" } } }`,
  );
  writeFileSync(join(directory, 'test/b.json'), '{ "https://example.org/": { "a": { "value": [] } } }');
  writeFileSync(join(directory, 'c.json'), '{}');
  expect(lintScrapers(directory).map((finding) => finding.replaceAll(`${directory}/`, ''))).toEqual([
    'a.json: "a" is a duplicate key, and only the last value is used',
    'b.json: "url" is the same as in a.json, which is always chosen instead',
    'b.json: f: nothing follows it, and it downloads nothing',
    'b.json: a: it finds nothing on any URL of the test',
    'c.json: "url" must be a regular expression for the URLs to scrape',
  ]);
});
