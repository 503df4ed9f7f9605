import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { extract } from '../extract.js';

// Model-written pages. The directory name is the expected status.
const fixtureDirectory = join(import.meta.dirname, 'fixtures');
const fixtureNames = readdirSync(fixtureDirectory, { recursive: true }).filter((name) =>
  name.endsWith('.html'),
);
const readFixture = (name) => readFileSync(join(fixtureDirectory, name), 'utf8');

test.each(fixtureNames)('%s', (name) => {
  expect(extract(readFixture(name)).status).toBe(dirname(name));
});

test('the teaser of a paywalled page is still returned', () => {
  expect(extract(readFixture('paywall/paid-post.html')).content).toContain('The harbour board voted');
});

test('the explanation quotes the evidence', () => {
  const { explanation } = extract(readFixture('error/nginx-502.html'), { explain: true });
  expect(explanation.sources.status).toBe('the page says "502 bad gateway"');
});

test.each(['footer p', 'div a'])(
  'a short text that the selector "%s" matches is not an empty page',
  (selector) => {
    const html = '<div><a href="/x">Go there</a></div><footer><p>Price 5</p></footer>';
    expect(extract(html, { selector }).status).toBe('ok');
  },
);
