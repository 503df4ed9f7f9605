import { expect, test } from 'vitest';
import { createArticlePage, createIndexPage, createRssFeed, createRssItem } from '../../../test/feeds.js';
import { serveSite } from '../../../test/site.js';
import { fullTextFeed, readPageFeed, writeFeed } from '../../feeds.js';

const allow = ['127.0.0.1'];
const NAMES = ['ferries', 'storms', 'harvests'];
const STORIES = Object.fromEntries(NAMES.map((name) => [`/${name}`, createArticlePage(name)]));
const FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/posts">';

test.each([
  [
    'whole posts',
    (title, index) =>
      `<article><h2><a href="/${index}">${title}</a></h2>${`<p>${title} took us the whole of the autumn, but the result should last for thirty years.</p>`.repeat(12)}</article>`,
  ],
  [
    'an archive below a long introduction',
    (title, index) => `<li><a href="/${index}">${title}</a> <span>March ${index + 1}, 2024</span></li>`,
  ],
])('a page of %s gives a feed whatever its page type', (_, createEntry) => {
  const titles = ['Laying a hedge', 'Pruning apple trees', 'Digging a pond'];
  const introduction = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (year) =>
      `<p>In our year ${year} on the farm, we learned that hand tools are slower than machines, but that they leave the soil as they found it.</p>`,
  );
  const html = `<html lang="en"><title>Why we farm by hand</title><h1>Why we farm by hand</h1>${introduction.join('')}<ul>${titles.map(createEntry).join('')}</ul>`;
  const { items } = readPageFeed(html, { url: 'https://example.com/2024/why-we-farm-by-hand' });
  expect(items.map(({ title }) => title)).toEqual(titles);
});

test('the teasers around an article give no feed', () => {
  const paragraphs = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (year) =>
      `<p>In our year ${year} on the farm, we learned that hand tools are slower than machines, but that they leave the soil as they found it.</p>`,
  );
  const teasers = ['Laying a hedge', 'Pruning apple trees', 'Digging a pond'].map(
    (title, index) =>
      `<div class="card"><h3><a href="/${index}">${title}</a></h3><time>March ${index + 1}, 2024</time></div>`,
  );
  const html = `<title>Why we farm by hand</title><meta property="og:type" content="article">
    <article><h1>Why we farm by hand</h1><p>By Ana Ruiz</p>${paragraphs.join('')}</article>
    <div class="related"><h2>Related posts</h2>${teasers.join('')}</div>`;
  expect(() => readPageFeed(html, { url: 'https://example.com/2024/05/why-we-farm-by-hand' })).toThrow(
    expect.objectContaining({ code: 'no_items' }),
  );
});

test('a blog with two posts gives a feed', () => {
  const posts = ['Laying a hedge', 'Digging a pond'].map(
    (title, index) =>
      `<article><h2><a href="/${index}">${title}</a></h2><time>March ${index + 1}, 2024</time></article>`,
  );
  const { items } = readPageFeed(`<h1>Farm notes</h1>${posts.join('')}`, { url: 'https://example.com/' });
  expect(items.map(({ link }) => link)).toEqual(['https://example.com/0', 'https://example.com/1']);
});

test('a page without a feed gives its items, with stable IDs, dates and full text', async () => {
  let sessionId = 0;
  const site = await serveSite({
    '/': () => createIndexPage(NAMES, { query: `?PHPSESSID=${++sessionId}&utm_source=home` }),
    ...STORIES,
  });
  const feed = await fullTextFeed(site.url(), { allow });
  expect(feed).toMatchObject({
    title: 'Island news',
    link: site.url(),
    items: NAMES.map((name, index) => ({
      id: site.url(`/${name}`),
      title: `All the news about ${name}`,
      published: `2024-03-0${9 - index}T10:00:00.000Z`,
      summary: expect.stringContaining(`waited for ${name}`),
      content: expect.stringContaining(`story of ${name} ended`),
    })),
  });
  expect(writeFeed(await fullTextFeed(site.url(), { allow }))).toBe(writeFeed(feed));
});

test("the site's feed takes precedence, unless discover is false or there is a selector", async () => {
  const site = await serveSite({
    '/': createIndexPage(NAMES, { head: FEED_LINK }),
    '/posts': createRssFeed([createRssItem('/ferries')]),
    ...STORIES,
  });
  const countItems = async (options) =>
    (await fullTextFeed(site.url(), { allow, retries: 0, ...options })).items.length;
  expect(await countItems()).toBe(1);
  expect(await countItems({ discover: false })).toBe(3);
  expect(await countItems({ itemSelector: '.card + .card' })).toBe(2);
  site.routes['/posts'] = { status: 503 };
  await expect(countItems()).rejects.toMatchObject({ status: 503 });
  site.routes['/posts'] = { status: 404 };
  expect(await countItems()).toBe(3);
});

test('selected entries without links are complete, and keep their IDs when one is added', async () => {
  const createChangelog = (...versions) =>
    versions
      .map(
        (version) => `<section><h2>Release ${version}</h2><ul><li>Fixed bug ${version}</li></ul></section>`,
      )
      .join('');
  const readEntries = async (html) =>
    (await fullTextFeed(readPageFeed(html, { itemSelector: 'section' }))).items;
  const [entry] = await readEntries(createChangelog('1.1', '1.0'));
  expect(entry).toMatchObject({
    title: 'Release 1.1',
    content: expect.stringContaining('<li>Fixed bug 1.1'),
  });
  expect(entry.failure).toBeUndefined();
  expect((await readEntries(createChangelog('1.2', '1.1')))[1].id).toBe(entry.id);
});

test('a selector may match links, and an item that is matched twice appears once', () => {
  const html =
    '<div class="x"><a class="x" href="/a">First post</a></div><a class="x" href="/b">Second</a><a class="x" href="/a">First</a>';
  const { items } = readPageFeed(html, { itemSelector: '.x', url: 'https://ann:secret@example.com/' });
  expect(items.map(({ id, title }) => `${id} ${title}`)).toEqual([
    'https://example.com/a First post',
    'https://example.com/b Second',
  ]);
});

test.each([
  [
    createArticlePage('a'),
    {},
    'not_a_feed',
    'no list of items was found. To choose its items, set itemSelector',
  ],
  ['<div id="challenge-stage">Checking your browser</div>', {}, 'not_a_feed', 'it is a bot check'],
  [createIndexPage(NAMES), { itemSelector: '.job' }, 'no_items', '".job" matches no item'],
  [createIndexPage(NAMES), { itemSelector: 'p[' }, 'bad_option', 'Invalid CSS selector'],
])('a page with no items is an error (%#)', async (page, options, code, message) => {
  const site = await serveSite({ '/': page });
  await expect(fullTextFeed(site.url(), { allow, ...options })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});
