import { describe, expect, test } from 'vitest';
import {
  ARTICLE_TEXT,
  buildPage,
  extractText,
  FIRST_PARAGRAPHS,
  LAST_PARAGRAPHS,
  MENU,
  PARAGRAPHS,
  renderParagraphs,
} from '../../../../test/article-page.js';

test('a low-scoring heading under the title is kept as the summary, unless it repeats the title', () => {
  const title = 'Island ferry makes a late crossing in rough weather';
  const extractWithSubheading = (heading) =>
    extractText(
      `<title>${title}</title>${MENU}<header><h1>${title}</h1><div class="meta"><h2>${heading}</h2><a href="/s">Share</a></div></header><div>${renderParagraphs()}</div>`,
    );
  expect(extractWithSubheading('Passengers waited for medicines, and then for the wind to drop')).toContain(
    'Passengers waited',
  );
  expect(extractWithSubheading('Transport: Island ferry makes late crossing in the rough weather')).toBe(
    ARTICLE_TEXT,
  );
});

describe('between two paragraphs', () => {
  test.each([
    [
      'a caption',
      '<figure><img src="/a.jpg"><figcaption>The quay at dawn.</figcaption></figure>',
      'The quay at dawn.',
    ],
    [
      'a call-out',
      '<div class="alert alert-info">Sailings stop in a gale.</div>',
      'Sailings stop in a gale.',
    ],
    ['code', '<pre>book --date 3</pre>', 'book --date 3'],
    [
      'code in a styled element',
      '<div class="line-numbers"><div style="white-space: pre; font-family: monospace">a = 1\nb = 2</div></div>',
      'a = 1\nb = 2',
    ],
    [
      'the file name of a listing',
      '<figure class="frame"><figcaption class="header"><span>app.js</span></figcaption><pre>let a;\nlet b;</pre></figure>',
      'app.js',
    ],
    ['a quoted post', '<blockquote class="twitter-tweet"><p>At last!</p></blockquote>', 'At last!'],
    [
      'verse',
      '<div class="poem"><div>Grey water</div><div>grey stone</div></div>',
      'Grey water\n\ngrey stone',
    ],
    [
      'a checklist',
      '<ul><li><label><input type="checkbox"> boots</label></li><li><label><input type="checkbox"> rope</label></li></ul>',
      'boots\nrope',
    ],
    ['a question', '<div class="question">Why now?</div>', 'Why now?'],
    ['a one-line paragraph', '<p>Nobody minded.</p>', 'Nobody minded.'],
    [
      'a collapsed panel',
      '<button aria-expanded="false">Are dogs allowed?</button><div hidden><p>Dogs travel free of charge, if they stay on the open deck.</p></div>',
      'Dogs travel free',
    ],
    [
      'a panel with aria-labelledby',
      '<h3 id="dogs">Are dogs allowed?</h3><div hidden aria-labelledby="dogs"><p>Dogs travel free of charge, if they stay on the open deck.</p></div>',
      'Dogs travel free',
    ],
  ])('%s is kept', (_, fragment, text) => {
    expect(extractText(buildPage(FIRST_PARAGRAPHS + fragment + LAST_PARAGRAPHS))).toContain(text);
  });
});

test('a closing "See also" section keeps its links', () => {
  const links = '<ul><li><a href="/stat">stat(2)</a></li><li><a href="/open">open(2)</a></li></ul>';
  const body = `${renderParagraphs()}<h2>Example</h2><pre>run()</pre><h2>See also</h2>${links}`;
  expect(
    extractText(`<title>Ferry</title>${MENU}<main><article><h1>Ferry</h1>${body}</article></main>`),
  ).toMatch(/See also\s+stat\(2\)\s+open\(2\)$/);
});

test.each([
  ['a version', (index) => `2.${9 - index}.0 (2024-0${9 - index}-01)`],
  ['only a date', (index) => `1 March 202${4 - index}`],
])('the first heading of a changelog is no byline if it has %s', (_, renderHeading) => {
  const entries = PARAGRAPHS.map((text, index) => `<h2>${renderHeading(index)}</h2><p>${text}</p>`);
  expect(extractText(buildPage(entries.join('')))).toContain(renderHeading(0));
});

test('a verse that ends the article is kept', () => {
  const verse = '<div class="poem"><div>Grey water</div><div>grey stone</div></div>';
  const html = `<title>Ferry</title>${MENU}<main><article><h1>Ferry</h1>${renderParagraphs()}${verse}</article></main>`;
  expect(extractText(html)).toBe(`${ARTICLE_TEXT}\n\nGrey water\n\ngrey stone`);
});
