import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { normalizeWhitespace } from '../src/core/html/walk.js';
import { extract } from '../src/index.js';

// Small model-written pages, one per failure mode. Each JSON file lists what the result must and must not
// contain.
const CASES_DIRECTORY = new URL('cases/', import.meta.url);
const names = readdirSync(CASES_DIRECTORY).flatMap((file) => file.match(/^(.*)\.json$/)?.[1] ?? []);

test.each(names)('%s', (name) => {
  const expected = JSON.parse(readFileSync(new URL(`${name}.json`, CASES_DIRECTORY), 'utf8'));
  const bytes = readFileSync(new URL(`${name}.html`, CASES_DIRECTORY));
  const page = extract(bytes, { url: expected.url, format: 'text' });
  const markdown = extract(bytes, { url: expected.url }).content;

  for (const substring of expected.text_has ?? [])
    expect(normalizeWhitespace(page.content)).toContain(normalizeWhitespace(substring));
  for (const substring of expected.text_lacks ?? [])
    expect(normalizeWhitespace(page.content)).not.toContain(normalizeWhitespace(substring));
  for (const substring of expected.markdown_has ?? []) expect(markdown).toContain(substring);
  for (const substring of expected.markdown_lacks ?? []) expect(markdown).not.toContain(substring);
  for (const [field, value] of Object.entries(expected.fields ?? {})) {
    // The actual date may be more precise than the expected one, and the language may have a region subtag.
    const isPrefix = field === 'published' || field === 'language';
    expect(isPrefix ? String(page[field]).slice(0, value.length) : page[field]).toEqual(value);
  }
  expect(page.status).toBe('ok');
});
