import { expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
} from '../../../test/article-page.js';

test.each([
  ['only on narrow screens', '@media (max-width: 600px) { .story { display: none } }'],
  ['until a later rule overrides it', '.story { display: none } .ready .story { display: block }'],
  ['only in print', '@media print { p { color: black } .story { display: none } }'],
])('a class that is hidden %s is treated as visible', (_, css) => {
  const html = buildPage(`${FIRST_PARAGRAPHS}<div class="story">${LAST_PARAGRAPHS}</div>`, {
    head: `<style>${css}</style>`,
  });
  expect(extractText(html)).toBe(ARTICLE_TEXT);
});
