import { expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
  PARAGRAPHS,
} from '../../../../test/article-page.js';

test('a pull quote is dropped, but a quote with new text is kept', () => {
  const extractWithQuote = (quote) =>
    extractText(buildPage(`${FIRST_PARAGRAPHS}<blockquote><p>“${quote}”</p></blockquote>${LAST_PARAGRAPHS}`));
  expect(extractWithQuote('the winters are rougher than they used to be')).toBe(ARTICLE_TEXT);
  expect(extractWithQuote('The summers are no calmer than they were before')).toContain('The summers');
});

test('a pull quote that duplicates a later paragraph is dropped, and the paragraph is kept', () => {
  const html = buildPage(`${FIRST_PARAGRAPHS}<blockquote>${PARAGRAPHS[3]}</blockquote>${LAST_PARAGRAPHS}`);
  expect(extractText(html)).toBe(ARTICLE_TEXT);
});
