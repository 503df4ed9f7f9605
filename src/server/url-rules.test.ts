import { expect, test } from 'vitest';
import { parseServerSettings } from './settings.js';
import { isUrlBlocked } from './url-rules.js';

test.each([
  ['example.com', 'https://example.com/a', true],
  ['Example.com', 'http://news.example.com:8080/', true],
  ['.example.com', 'https://news.example.com/', true],
  ['example.com', 'https://example.com.other.test/', false],
  ['example.com', 'https://badexample.com/', false],
  ['example.com', 'https://other.test/example.com?example.com#example.com', false],
  ['example.com', 'https://example.com@other.test/', false],
  ['https://example.com', 'https://example.com.other.test/', false],
  ['https://example.com', 'https://news.example.com/', false],
  ['https://example.com', 'http://example.com/', false],
  ['example.com:443', 'https://example.com/', true],
  ['example.com:8080', 'https://example.com/', false],
  ['http://[::1]:8080/', 'http://[::1]:8080/a', true],
  ['example.com/news/', 'https://example.com/News/1', true],
  ['example.com/news/', 'https://example.com/news/../admin', false],
  ['example.com/news/', 'https://example.com/a?/news/', false],
  ['example.com/feed?id=1', 'https://example.com/feed?id=1', true],
  ['bücher.example/café', 'https://bücher.example/café/1', true],
  ['/news/', 'https://other.test/en/news/1', true],
  ['/news/', 'https://other.test/?/news/', false],
  [' ', 'https://other.test/', false],
  ['example.com', 'example.com', false],
])('allowedUrls: [%j] and %s gives %s', (entry, url, isAllowed) => {
  expect(isUrlBlocked(url, parseServerSettings({ fullTextRss: { allowedUrls: [entry] } }))).toBe(!isAllowed);
});
