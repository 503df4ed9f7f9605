import { expect, test } from 'vitest';
import { writeFrontMatter } from './front-matter.js';

test('writes the fields that have a value', () => {
  expect(writeFrontMatter({ title: 'Café life', authors: ['A. Li'], tags: [], image: null, words: 3 })).toBe(
    '---\ntitle: Café life\nauthors:\n  - A. Li\nwords: 3\n---\n\n',
  );
  expect(writeFrontMatter({ title: undefined })).toBe('');
});

test.each(['no', 'Null', '2024-05-01', '1e3', 'a: b', 'a #b', '*a', 'a\n---\nb: c', '"a" ', 'a\u2028b'])(
  '%j is quoted',
  (title) => {
    const [, value] = /^---\ntitle: (".*")\n---\n\n$/.exec(writeFrontMatter({ title }));
    expect(JSON.parse(value)).toBe(title);
  },
);
