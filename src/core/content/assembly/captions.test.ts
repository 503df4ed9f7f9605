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

test('a long caption is kept with its image', () => {
  const caption =
    'The ferry at the north quay, seen from the roof of the fish market (Photo: Harbour Board archive)';
  const html = buildPage(
    `${FIRST_PARAGRAPHS}<figure><img src="https://example.com/a.jpg" alt="Ferry"><figcaption>${caption}</figcaption></figure>${LAST_PARAGRAPHS}`,
  );
  expect(extract(html).content).toContain(`![Ferry](https://example.com/a.jpg)\n\n${caption}`);
});

describe('images', () => {
  const renderFigures = (count, renderCaption = (_) => '') =>
    Array.from(
      { length: count },
      (_, index) => `<figure><img src="/${index}.jpg" alt="">${renderCaption(index)}</figure>`,
    ).join('');
  const countImages = (body) => extract(buildPage(body)).content.split('![').length - 1;
  const SHARE_LINKS = '<nav><a href="/a">Share</a> <a href="/b">Print</a> <a href="/c">Subscribe</a></nav>';

  test.each([
    ['without captions', () => ''],
    ['with credits', (index) => `<figcaption>Photo ${index}: Harbour Trust</figcaption>`],
    [
      'with captions',
      (index) =>
        `<figcaption><p>Boat ${index} leaves the quay.</p><p><a href="/ann">Ann Lee</a></p></figcaption>`,
    ],
  ])('a photo essay %s keeps every image', (_, renderCaption) => {
    expect(
      countImages(
        `${renderParagraphs(PARAGRAPHS.slice(0, 1))}<div>${renderFigures(56, renderCaption)}</div>${SHARE_LINKS}`,
      ),
    ).toBe(56);
  });

  test('an image after dropped share links is kept', () => {
    expect(
      countImages(`<div>${FIRST_PARAGRAPHS}${SHARE_LINKS}</div>${renderFigures(1)}${LAST_PARAGRAPHS}`),
    ).toBe(1);
  });

  test.each([
    ['an advertisement', '<div><p>Advertisement</p><img src="/ad.jpg" width="600"></div>'],
    ['a linked banner', '<p>Advertisement</p><a href="/offer"><img src="/ad.jpg" width="600"></a>'],
  ])('the image of %s is dropped', (_, fragment) => {
    expect(countImages(FIRST_PARAGRAPHS + fragment + LAST_PARAGRAPHS)).toBe(0);
  });
});

test('a caption that only names the people in an image is kept only if images are output', () => {
  const caption =
    'From left, Ann Lee, Bo Chen and Ida Roy on the north quay in May (Photo: Harbour Trust archive)';
  const html = buildPage(
    `${FIRST_PARAGRAPHS}<figure><img src="/a.jpg"><figcaption>${caption}</figcaption></figure>${LAST_PARAGRAPHS}`,
  );
  expect(extract(html).content).toContain(caption);
  expect(extractText(html)).toBe(ARTICLE_TEXT);
});

test('the caption of a table is kept in output without images', () => {
  const table = '<div class="caption">Fares</div><table><tr><td>Adult<td>4<tr><td>Child<td>2</table>';
  const { explanation } = extract(buildPage(FIRST_PARAGRAPHS + table + LAST_PARAGRAPHS), {
    format: 'text',
    explain: true,
  });
  expect(explanation.blocks.find(({ text }) => text === 'Fares').kept).toBe(true);
});
