import { expect, test } from 'vitest';
import { extract } from '../extract/extract.js';
import { parseHtml } from '../html/parse.js';
import { compileCss } from '../query/css.js';
import { readItem } from './item.js';

const url = 'https://example.com/blog/';
const TOPICS = ['Laying a hedge', 'Pruning old apple trees', 'Building a dry stone wall', 'Digging a pond'];

const createLinks = (path) =>
  TOPICS.map((topic, index) => `<li><a href="/${path}/${index}">${path}: ${topic}</a></li>`).join('');
const createPage = (main) => `<html lang="en"><title>Blog</title>
  <nav><ul>${createLinks('menu')}</ul></nav><main><h1>Blog</h1>${main}</main>
  <aside><ul>${createLinks('popular')}</ul></aside><footer><ul>${createLinks('footer')}</ul></footer>`;
const createTeaser = (topic, index) => `<article class="post-${index} post">
  <a href="/category/garden/">Garden</a><a href="/posts/${index}"><img src="/${index}.jpg" alt=""></a>
  <h2><a href="/posts/${index}">${topic}</a></h2><span class="date">March ${index + 1}, 2024</span>
  <p>${topic} takes a weekend, a few hand tools and $20 of materials.</p><a href="/posts/${index}">Read more</a></article>`;
const extractItems = (html) => extract(html, { url, structured: true }).structured.items;

test('reads the teasers of a blog index, and not its menu, sidebar or footer', () => {
  expect(extractItems(createPage(TOPICS.map(createTeaser).join('')))).toEqual(
    TOPICS.map((title, index) => ({
      title,
      url: `https://example.com/posts/${index}`,
      summary: `${title} takes a weekend, a few hand tools and $20 of materials.`,
      image: `https://example.com/${index}.jpg`,
      published: `2024-03-0${index + 1}`,
      price: null,
      currency: null,
    })),
  );
});

test('reads a grid across its rows, with the reduced prices', () => {
  const createCard = (index) => `<div class="col"><a class="card" href="/p/${index}"><img src="/${index}.jpg">
    <span class="product-name">Steel spade no. ${index}</span><del>€30,00</del> <span>€2${index},50</span></a></div>`;
  const rows = [0, 2, 4].map(
    (index) => `<div class="row">${createCard(index)}${createCard(index + 1)}</div>`,
  );
  expect(
    extractItems(createPage(rows.join(''))).map(({ title, price, currency }) => [title, price, currency]),
  ).toEqual([0, 1, 2, 3, 4, 5].map((index) => [`Steel spade no. ${index}`, 20.5 + index, 'EUR']));
});

test('a wrapper that is named after its pagination holds the items', () => {
  const html = createPage(`<div class="grid-pagination">${TOPICS.map(createTeaser).join('')}</div>
    ${TOPICS.map((topic) => `<p>${topic} is one of the skills that we teach on our courses, which run from the first frost until the hedges come into leaf in the spring.</p>`).join('')}`);
  expect(extractItems(html).map(({ title }) => title)).toEqual(TOPICS);
});

test('an article with links in its text and a list of related articles has no items', () => {
  const paragraphs = TOPICS.map(
    (topic, index) =>
      `<p>We spent the autumn on the land, and wrote about <a href="/posts/${index}">${topic}</a> while the rain kept us indoors. It was slow work, but the result should last for thirty years.</p>`,
  );
  const related = `<div class="related">${TOPICS.map(createTeaser).join('')}</div>`;
  expect(extractItems(createPage(`<article>${paragraphs.join('')}</article>${related}`))).toBeUndefined();
});

test.each([
  [
    'a link',
    '<a id="item" href="/a">Laying a hedge</a>',
    { title: 'Laying a hedge', url: 'https://example.com/a' },
  ],
  [
    'a heading in a link',
    '<a href="/a"><h3 id="item">Hedges</h3></a>',
    { title: 'Hedges', url: 'https://example.com/a' },
  ],
  ['a record without a link', '<div id="item"><h3>Hedges</h3></div>', { title: 'Hedges', url: null }],
  [
    'a script URL',
    '<div id="item"><a href="javascript:open()">Hedges</a></div>',
    { title: 'Hedges', url: null },
  ],
  [
    'an image link',
    '<a id="item" href="/a"><img src="/a.jpg" alt="A hedge"></a>',
    { title: 'A hedge', image: 'https://example.com/a.jpg' },
  ],
  [
    'a relative date',
    '<li id="item"><a href="/a">Hedges</a> <span>2 days ago</span></li>',
    { published: null },
  ],
  [
    'a date beside the link',
    '<li id="item">2024-03-05 <a href="/a">Hedges</a></li>',
    { title: 'Hedges', published: '2024-03-05' },
  ],
  [
    'a time element',
    '<li id="item"><a href="/a">Hedges</a> <time datetime="2024-03-05T10:00Z">today</time></li>',
    { published: '2024-03-05T10:00Z' },
  ],
  [
    'a date in the title',
    '<li id="item"><a href="/a">The storm of 5 March 1987</a></li>',
    { published: null },
  ],
])('readItem reads %s', (_, html, expected) => {
  const [element] = compileCss('#item').all(parseHtml(html));
  expect(readItem(element, { baseUrl: url, language: 'en' })).toMatchObject(expected);
});

test('reads a flat list of headings, dates and summaries', () => {
  const entries = TOPICS.map(
    (topic, index) =>
      `<h2><a href="/posts/${index}">${topic}</a></h2><p>March ${index + 1}, 2024</p><p>${topic} takes a weekend and a few hand tools, and then lasts for years.</p>`,
  );
  expect(extractItems(createPage(entries.join('')))).toMatchObject(
    TOPICS.map((title, index) => ({
      title,
      published: `2024-03-0${index + 1}`,
      summary: expect.stringContaining(`${title} takes`),
    })),
  );
});
