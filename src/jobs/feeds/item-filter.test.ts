import { expect, test } from 'vitest';
import { createArticlePage, createRssFeed, createRssItem } from '../../../test/feeds.js';
import { serveSite } from '../../../test/site.js';
import { fullTextFeed } from '../../feeds.js';
import { compileItemFilter } from './item-filter.js';

const ITEM = {
  title: 'Night Ferry: C++ für Ärzte',
  content: '<p>Fish &amp; chips by the <em>har</em>bour</p><p>東京都の天気 <a href="/weather">today</a></p>',
  authors: [{ name: 'Ann Lee' }],
  categories: [{ name: 'Travel' }, { name: 'News' }],
};

test.each([
  ['FERRY', true],
  ['title: night  ferry', true],
  ['ferry: c++', true],
  ['ärzte', true],
  ['err', false],
  ['text:ferry', false],
  ['text:fish & chips', true],
  ['harbour', true],
  ['weather', false],
  ['京都', true],
  ['Author:lee', true],
  ['category:news', true],
  ['category:travel news', false],
  ['f.rry', false],
])('the rule %j matches: %s', (rule, isMatch) => {
  expect(compileItemFilter({ keep: ['unrelated', rule] }).accepts(ITEM)).toBe(isMatch);
  expect(compileItemFilter({ drop: rule }).accepts(ITEM)).toBe(!isMatch);
});

test.each(['', 'title: ', 5])('rejects the rule %j', (keep) => {
  expect(() => compileItemFilter({ keep })).toThrow('keep must be a word or phrase');
});

test('drop overrides keep, rules see the full text, and an item that its title excludes is not fetched', async () => {
  const site = await serveSite({
    '/feed': createRssFeed(['/one', '/two', '/three'].map((link) => createRssItem(link))),
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });
  const keep = ['story of one', 'story of two'];
  const { items } = await fullTextFeed(site.url('/feed'), { allow: [site.host], keep, drop: 'title:two' });
  expect(items.map(({ title }) => title)).toEqual(['Item one']);
  expect(site.requests.map(({ path }) => path).sort()).toEqual(['/feed', '/one', '/three']);
});
