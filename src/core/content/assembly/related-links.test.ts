import { expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
  PARAGRAPHS,
  renderParagraphs,
} from '../../../../test/article-page.js';

test.each(['Download the', 'Download:'])(
  'steps that start with "%s" and end in a link are kept',
  (prefix) => {
    const steps = PARAGRAPHS.map(
      (text, index) =>
        `<p>${text}</p><p>${prefix} <a href="/files/${index}.pdf">timetable for the crossings of week ${index}</a></p>`,
    );
    expect(
      extractText(
        buildPage(steps.join('') + renderParagraphs(['That is all for this season of the ferry.'])),
      ).split(prefix),
    ).toHaveLength(steps.length + 1);
  },
);

test('related-article links are dropped in any language, but a list of sources is kept', () => {
  const [first, second] = [
    'Harbour fees rise for the third year running',
    'New pier opens after a long delay',
  ].map((headline, index) => `<p>Soma pia: <a href="/${index}">${headline}</a></p>`);
  const [a, b, c, d] = PARAGRAPHS.map((text) => `<p>${text}</p>`);
  expect(extractText(buildPage(a + first + b + c + second + d))).toBe(ARTICLE_TEXT);
  expect(extractText(buildPage(a + b + first + second + c + d))).toContain('New pier opens');
});

test('a linked headline in a panel is not kept as the heading of the next paragraph', () => {
  const panel =
    '<div><div><h3><a href="/b">Harbour fees rise for the third year running</a></h3></div></div>';
  expect(extractText(buildPage(FIRST_PARAGRAPHS + panel + LAST_PARAGRAPHS))).toBe(ARTICLE_TEXT);
});
