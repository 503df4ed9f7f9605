import { expect, test } from 'vitest';
import { extractText } from '../../../../test/article-page.js';

test('the footer of an empty app shell is not content', () => {
  const links = ['Help', 'Sellers', 'Partners', 'Group sites'].map(
    (name) => `<a href="/${name}">${name}</a>, `,
  );
  expect(
    extractText(
      `<div id="root"></div><div class="site-footer"><dl><dt>Browse<dd>${links.join('')}</dl></div>`,
    ),
  ).toBe('');
});
