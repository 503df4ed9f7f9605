import { expect, test } from 'vitest';
import { createArticlePage, createRssFeed, createRssItem } from '../../../test/feeds.js';
import { serveSite } from '../../../test/site.js';
import { fullTextFeed, readFeed, writeFeed } from '../../feeds.js';
import { mergeFeeds } from './merge.js';

const createItem = (link, guid, day?) =>
  createRssItem(
    link,
    `<guid isPermaLink="false">${guid}</guid>${day ? `<pubDate>2024-03-0${day}</pubDate>` : ''}`,
  );
const parseFeed = (name, ...items) => readFeed(createRssFeed(items), { url: `https://example.com/${name}` });
const getTitles = ({ items }) => items.map(({ title }) => title.replace('Item ', ''));

test('orders by date, and removes duplicates by link or global ID', () => {
  const first = parseFeed(
    'first',
    createItem('/undated', 1),
    createItem('/a', 2, 1),
    createItem('/c', 'tag:c', 3),
  );
  const second = parseFeed(
    'second',
    createItem('/b', 1, 2),
    createItem('/a?utm_source=b', 9, 1),
    createItem('/c2', 'tag:c', 3),
  );
  const merged = mergeFeeds([first, second]);
  expect(getTitles(merged)).toEqual(['c', 'b', 'a', 'undated']);
  expect(mergeFeeds([parseFeed('first'), second]).items.at(-1).id).toBe(merged.items[2].id);
});

test('items that share a link or a local ID are not duplicates', () => {
  const feeds = ['first', 'second'].map((name) =>
    parseFeed(name, createItem('/show', 1), createItem('/show', 2)),
  );
  expect(new Set(mergeFeeds(feeds).items.map(({ id }) => id)).size).toBe(4);
});

test('a source that fails is reported, and only all of them failing is an error', async () => {
  const head = '<meta property="article:published_time" content="2024-03-05T10:00:00Z">';
  const site = await serveSite({
    '/first': createRssFeed([createItem('/a', 1, 1), createItem('/b', 2, 1)]),
    '/second': createRssFeed([createItem('/late', 1)]),
    '/gone': { status: 404 },
    '*': ({ path }) => createArticlePage(path.slice(1), { head }),
  });
  const mergePaths = (...paths) => fullTextFeed(paths.map(site.url), { allow: [site.host], max: 1 });
  const feed = await mergePaths('/first', '/gone', '/second');
  expect(getTitles(feed)).toEqual(['late', 'a']);
  expect(feed.failures).toMatchObject([{ code: 'http_status' }]);
  expect(writeFeed(feed)).toContain(`Cannot fetch ${site.url('/gone')}`);
  await expect(mergePaths('/gone', '/gone')).rejects.toMatchObject({ status: 404 });
});

test('a title that several feeds share is written once', () => {
  const feeds = ['Ferries', 'Storms', 'Ferries'].map((title) => ({ ...parseFeed(title), title }));
  expect(mergeFeeds(feeds).title).toBe('Ferries, Storms');
});
