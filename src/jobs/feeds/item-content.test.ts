import { expect, test } from 'vitest';
import { chooseItemContent } from './item-content.js';

const createText = (topic, count) =>
  Array.from({ length: count }, (_, index) => `<p>${topic} ${index} ${topic} ${topic} went on.</p>`).join('');
const createImage = (name) => `<p><img src="https://example.com/${name}" alt=""></p>`;
const [STORY, TEASER, FOOTER] = [createText('Ferry', 20), createText('Ferry', 2), createText('Imprint', 4)];
const [COMIC, BANNER] = [createImage('comic.png'), createImage('banner.png')];
const chooseContent = (item, content, options) =>
  chooseItemContent(item, { page: { content, method: 'model' } }, options);

test.each([
  ['an article replaces its teaser', { summary: TEASER }, STORY, STORY],
  ['an article replaces a separately written summary', { summary: createText('Boat', 2) }, STORY, STORY],
  ['a teaser does not replace the full text', { content: STORY }, TEASER, STORY],
  ['a footer does not replace a full description', { summary: STORY }, FOOTER, STORY],
  ['a longer footer does not replace a short post', { summary: TEASER }, FOOTER, TEASER + FOOTER],
  ['content that the page lacks is kept', { content: FOOTER }, STORY, FOOTER + STORY],
  ['a comic is kept', { summary: COMIC }, FOOTER + BANNER, COMIC + FOOTER + BANNER],
  [
    'a comic with a caption is kept',
    { summary: COMIC + createText('Boat', 1) },
    STORY + BANNER,
    COMIC + createText('Boat', 1) + STORY + BANNER,
  ],
  [
    'a comic that is also on the page appears once',
    { summary: createImage('comic-150x150.png') },
    COMIC,
    COMIC,
  ],
  ['a comic that is only on the page is added', { summary: TEASER }, COMIC, TEASER + COMIC],
  ['a lead image that the article lacks is kept', { summary: COMIC + TEASER }, STORY, COMIC + STORY],
  ['a thumbnail is not repeated', { summary: COMIC + TEASER }, BANNER + STORY, BANNER + STORY],
])('%s', (_, item, pageContent, expected) => {
  expect(chooseContent(item, pageContent)).toBe(expected);
});

test("the content options also apply to the feed's text", () => {
  const item = { content: `<p><a href="https://example.com/">Map</a></p>${COMIC}${STORY}` };
  expect(chooseContent(item, TEASER, { links: false, images: false })).not.toMatch(/<a |<img/);
  expect(chooseContent(item, TEASER, { selector: '.lead' })).toBe(TEASER);
});

test('an incomplete article says so', () => {
  const page = { content: STORY, method: 'model', partial: 'Page 2 failed' };
  expect(chooseItemContent({}, { page })).toContain('continues on its site');
});
