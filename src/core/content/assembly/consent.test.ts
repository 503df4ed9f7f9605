import { expect, test } from 'vitest';
import {
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  PARAGRAPHS,
  renderParagraphs,
} from '../../../../test/article-page.js';

test('a cookie notice longer than the article is dropped, and an article about cookies is kept', () => {
  const notice = renderParagraphs(
    ['Necessary', 'Performance', 'Targeting', 'Social'].map(
      (category) =>
        `${category} cookies are set by us and by others, who use them to count visits and to build a profile of your interests.`,
    ),
  );
  expect(
    extractText(buildPage(FIRST_PARAGRAPHS, { after: `<div>${notice}<button>Agree</button></div>` })),
  ).toBe(PARAGRAPHS.slice(0, 2).join('\n\n'));
  expect(extractText(`<h1>How we use cookies</h1><div>${notice}<button>Print</button></div>`)).toContain(
    'Targeting cookies',
  );
});
