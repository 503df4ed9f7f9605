import { describe, expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
  PARAGRAPHS,
  renderParagraphs,
} from '../../../../test/article-page.js';
import { extract } from '../../../index.js';

describe('a gallery with numbered slides', () => {
  const renderGallery = (subject) =>
    `<div class="slideshow">${[1, 2, 3, 4, 5, 6].map((number) => `<div><img src="/${number}.jpg"><h3>${number} of 6</h3><p>This picture shows the ${subject} in year ${number}, when the weather was fine and many visitors came to see it.</p></div>`).join('')}</div>`;

  test('is dropped if it interrupts the article with another subject', () => {
    expect(extractText(buildPage(FIRST_PARAGRAPHS + renderGallery('orchard') + LAST_PARAGRAPHS))).toBe(
      ARTICLE_TEXT,
    );
  });

  test('is not excluded as unrelated if it has the subject of the title, or ends the page', () => {
    for (const body of [
      FIRST_PARAGRAPHS + renderGallery('crossing') + LAST_PARAGRAPHS,
      FIRST_PARAGRAPHS + renderGallery('orchard'),
    ]) {
      const { explanation } = extract(buildPage(body), { explain: true });
      expect(explanation?.blocks.filter(({ fate }) => fate.includes('unrelated gallery'))).toEqual([]);
    }
  });
});

test('chapters with an h1 each are kept, unlike an appended story', () => {
  const renderPage = (tag) =>
    `<title>A late crossing</title><main><${tag}><h1>A late crossing</h1>${renderParagraphs([...PARAGRAPHS, PARAGRAPHS[0]])}</${tag}><${tag}><h1>The orchard</h1>${renderParagraphs(PARAGRAPHS.map((text) => `In the orchard: ${text}`))}</${tag}></main>`;
  expect(extractText(renderPage('section'))).toContain('In the orchard');
  expect(extractText(renderPage('article'))).not.toContain('In the orchard');
});
