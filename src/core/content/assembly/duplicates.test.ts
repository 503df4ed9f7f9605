import { expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  PARAGRAPHS,
  renderParagraphs,
} from '../../../../test/article-page.js';

test('a passage duplicated for responsive layouts is deduplicated, but a refrain is kept', () => {
  expect(
    extractText(
      buildPage(
        `<div class="wide">${renderParagraphs()}</div><div class="narrow">${renderParagraphs()}</div>`,
      ),
    ),
  ).toBe(ARTICLE_TEXT);
  const refrain = [PARAGRAPHS[0], PARAGRAPHS[1], PARAGRAPHS[0], PARAGRAPHS[2]];
  expect(extractText(buildPage(renderParagraphs(refrain)))).toBe(refrain.join('\n\n'));
});

test.each([
  ['for another screen is output once', 'mobile-only', 1],
  ['without evidence of being a copy is output twice', '', 2],
])('a long passage that is repeated later %s', (_, className, expectedCount) => {
  const passage = PARAGRAPHS.join(' ').repeat(2);
  const separator = '<p>The harbour master would not say when the fares will next rise.</p>';
  const text = extractText(buildPage(`<p>${passage}</p>${separator}<p class="${className}">${passage}</p>`));
  expect(text.split(passage)).toHaveLength(expectedCount + 1);
});

test('a note that the author repeats under each function is kept each time', () => {
  const note = 'This function is not thread-safe, so do not call it while another thread holds the handle.';
  const sections = PARAGRAPHS.map(
    (text, index) =>
      `<h2>call${index}</h2><p>${text}</p><div class="${index % 2 ? 'note' : 'warning'}"><p>${note}</p></div>`,
  );
  expect(extractText(buildPage(sections.join(''))).split(note)).toHaveLength(PARAGRAPHS.length + 1);
});
