import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseHtml } from './parse.js';
import { getBaseUrl, resolveUrl } from './urls.js';

const BASE_URL = 'https://example.com/a/b?q';

test('the fast paths agree with the URL parser', async () => {
  const parts = [
    '/',
    '//',
    '.',
    '..',
    '%2e',
    '%2E',
    'a',
    'B',
    '?',
    '#',
    ':',
    '@',
    "'",
    ' ',
    '\\',
    'é',
    '~',
    '&',
    '^',
  ];
  const tail = fc.array(fc.constantFrom(...parts)).map((chosen) => chosen.join(''));
  await fc.assert(
    fc.property(
      fc.constantFrom(
        '/',
        'https://example.org/',
        'http://Example.org:80/',
        'a',
        'a/',
        '#',
        '../a',
        '../../../a',
      ),
      tail,
      fc.constantFrom(BASE_URL, 'https://example.com', 'https://example.com/a//b/?c/d#e/f'),
      (start, rest, base) => {
        const href = start + rest;
        const url = URL.parse(href, base);
        expect(resolveUrl(href, base)).toBe(url?.protocol.startsWith('http') ? url.href : undefined);
      },
    ),
    { seed: 1, numRuns: 10_000 },
  );
});

test.each([
  'javascript:f()',
  ' JaVa\nScript:f()',
  '\x01javascript:f()',
  'data:text/html,x',
  'file:///etc',
  'vbscript:x',
  'http://[',
])('%j is rejected with or without a base URL', (href) => {
  expect([resolveUrl(href, BASE_URL), resolveUrl(href)]).toEqual([undefined, undefined]);
});

test('without an HTTP base URL, a relative link is unchanged', () => {
  expect([resolveUrl(' ../a.html '), resolveUrl('b#c', 'file:///x/y.html')]).toEqual(['../a.html', 'b#c']);
  expect(resolveUrl('//example.org/a')).toBe('https://example.org/a');
});

test('credentials in the base URL are not copied to links', () => {
  expect(resolveUrl('c', 'https://me:secret@example.com/a/b')).toBe('https://example.com/a/c');
});

test.each([
  ['<base target="_top"><base href="../docs/">', BASE_URL, 'https://example.com/docs/'],
  ['<base href="https://example.org/">', undefined, 'https://example.org/'],
  ['<base href="javascript:f()">', BASE_URL, BASE_URL],
  ['<base href="/docs/">', undefined, undefined],
])('the base of %s at %s', (html, url, base) => {
  expect(getBaseUrl(parseHtml(html), url)).toBe(base);
});
