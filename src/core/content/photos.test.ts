import { expect, test } from 'vitest';
import { extract } from '../extract/extract.js';

const PHOTO_COUNT = 20;
const INTRODUCTION =
  '<p>The storm reached the harbour shortly after dawn, and our photographer stayed on the quay until it had passed.</p>';
const MENU = `<nav><ul>${['Home', 'News', 'Sport', 'Arts', 'Shop'].map((name) => `<li><a href="/${name}">${name}</a>`).join('')}</ul></nav>`;

const repeatPhoto = (render) => Array.from({ length: PHOTO_COUNT }, (_, index) => render(index)).join('');
const extractArticle = (body, after = '') =>
  extract(`<title>The storm</title>${MENU}<article><h1>The storm</h1>${body}</article>${after}`);
const countPhotos = ({ content }) => content.split('.jpg)').length - 1;

test.each([
  ['in paragraphs', (index) => `<p><img src="/${index}.jpg"></p>`],
  ['without wrappers', (index) => `<img src="/${index}.jpg">`],
  [
    'with an occasional credit',
    (index) =>
      `<div><div><img src="/${index}.jpg"></div>${index % 5 ? '' : '<div>Photo: Ana Ruiz</div>'}</div>`,
  ],
])('a photo essay keeps its photos %s, with or without an introduction', (_, render) => {
  for (const introduction of [INTRODUCTION, '']) {
    const page = extractArticle(introduction + repeatPhoto(render));
    expect([countPhotos(page), page.status]).toEqual([PHOTO_COUNT, 'ok']);
  }
});

test.each([
  [
    'teasers',
    `<div>${repeatPhoto((index) => `<div><a href="/${index}"><img src="/${index}.jpg"></a></div>`)}</div>`,
  ],
  ['avatars', `<div>${repeatPhoto((index) => `<div><img src="/${index}.jpg" width="64"></div>`)}</div>`],
  ['a sidebar', `<aside>${repeatPhoto((index) => `<div><img src="/${index}.jpg"></div>`)}</aside>`],
])('a series of images after the article is dropped if it is %s', (_, after) => {
  expect(countPhotos(extractArticle(INTRODUCTION.repeat(3), after))).toBe(0);
});
