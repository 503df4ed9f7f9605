import { describe, expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
} from '../../../../test/article-page.js';

describe('between two paragraphs', () => {
  test.each([
    [
      'a related-article link',
      '<p><b>READ MORE: <a href="/b">Harbour fees rise for the third year running</a></b></p>',
    ],
    [
      'a related-article link in German',
      '<p>Lesen Sie auch: <a href="/b">Die Hafengebühren steigen zum dritten Mal</a></p>',
    ],
    ['a label', '<p>Advertisement</p>'],
    [
      'a sign-up box',
      '<div><h3>The morning post</h3><p>Sign up for our free newsletter.</p><input><button>Go</button></div>',
    ],
    [
      'text hidden by a CSS rule',
      '<p class="x9">Cheap watches, the best cheap watches, delivered to your door by the end of the week.</p>',
    ],
    [
      'text with font-size 0',
      '<p style="font-size:0">This sentence was planted for machines, and no visitor can ever see it.</p>',
    ],
    [
      'a hidden span',
      '<p><span style="display:none">A draft note for the editor, which should not have been published.</span></p>',
    ],
  ])('%s is dropped', (_, fragment) => {
    expect(
      extractText(
        buildPage(FIRST_PARAGRAPHS + fragment + LAST_PARAGRAPHS, {
          head: '<style>.x9 { display: none }</style>',
        }),
      ),
    ).toBe(ARTICLE_TEXT);
  });
});

test('a manual keeps its cross-references and remarks', () => {
  const remarks = [
    '<p>Read more about timetables in <a href="guide.html">the guide</a>.</p>',
    '<div class="deprecation-comment">This method has been replaced by another, which also books the return crossing.</div>',
  ];
  const text = extractText(
    buildPage(`${FIRST_PARAGRAPHS}<pre>book(1)</pre>${remarks.join('')}<pre>book(2)</pre>${LAST_PARAGRAPHS}`),
  );
  expect(text).toContain('Read more about timetables');
  expect(text).toContain('has been replaced');
});
