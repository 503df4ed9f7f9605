import { expect, test } from 'vitest';
import { rewriteOpml } from '../../feeds.js';

const server = 'https://example.org/unhusk/';
const createOpml = (attribute) => `<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title>Café</title></head><body>
  <!-- <outline xmlUrl="https://example.com/old"/> -->
  <outline text="Folder"><outline text="a > xmlUrl='x'" ${attribute} reader:sort="3"/></outline>
</body></opml>`;
const toRewritten = (url) => `xmlUrl="https://example.org/unhusk/v1/feed?url=${encodeURIComponent(url)}"`;

test.each([
  ['xmlUrl="https://example.com/?a=1&amp;b=2"', 'https://example.com/?a=1&b=2'],
  ["xmlUrl = ' https://example.com/?a=1&copy=2 '", 'https://example.com/?a=1&copy=2'],
  ['xmlUrl="feed://example.com/rss"', 'http://example.com/rss'],
])('changes only %s, and only once', (attribute, url) => {
  const { opml } = rewriteOpml(createOpml(attribute), { server });
  expect(opml).toBe(createOpml(toRewritten(url)));
  expect(rewriteOpml(opml, { server }).opml).toBe(opml);
});

test('converts the encoding to UTF-8', () => {
  const url = 'https://example.com/rss';
  const bytes = Buffer.from(createOpml(`xmlUrl="${url}"`).replace('UTF-8', 'ISO-8859-1'), 'latin1');
  expect(rewriteOpml(bytes, { server }).opml).toBe(createOpml(toRewritten(url)));
});

test('adds the options to each URL, and reports the URLs that it cannot rewrite', () => {
  const options = { server, format: 'atom', images: false, drop: ['a b', 'c'] };
  expect(rewriteOpml(createOpml('xmlurl="http://a.example"'), options).opml).toContain(
    '&amp;images=false&amp;format=atom&amp;drop=a+b&amp;drop=c"',
  );
  const opml = createOpml('xmlUrl="file:///feed.xml"');
  expect(rewriteOpml(opml, options)).toEqual({ opml, skippedUrls: ['file:///feed.xml'] });
});

test('rejects other input, and a truncated file', () => {
  expect(() => rewriteOpml('<rss></rss>', { server })).toThrow('not an OPML file');
  expect(() => rewriteOpml(createOpml('').slice(0, -20), { server })).toThrow('no closing </opml>');
});
