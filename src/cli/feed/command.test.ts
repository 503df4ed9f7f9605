import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runUnhusk } from '../../../test/cli.js';
import {
  createArticlePage,
  createIndexPage,
  createRssFeed,
  createRssItem,
  getElementTexts,
} from '../../../test/feeds.js';
import { serveSite } from '../../../test/site.js';

test('prints a feed, reports the failed items, and requests only the feed on the next run', async () => {
  const otherSite = await serveSite({ '/b': createArticlePage('b') });
  const site = await serveSite({
    '/feed': createRssFeed([createRssItem('/a'), createRssItem(otherSite.url('/b'))]),
    '/a': createArticlePage('a'),
  });
  const args = ['feed', site.url('/feed'), '--cache', createTempDirectory()];
  const { stdout, stderr, code } = await runUnhusk(args);
  expect(getElementTexts(stdout, 'item')).toEqual([
    expect.stringContaining('story of a'),
    expect.stringContaining('[unable'),
  ]);
  expect({ stderr, code }).toEqual({
    stderr: expect.stringContaining(`Cannot fetch ${otherSite.url('/b')}`),
    code: 0,
  });
  expect(JSON.parse((await runUnhusk([...args, '-f', 'json', '--drop-failed'])).stdout).items).toHaveLength(
    1,
  );
  expect(site.requests.map(({ path }) => path)).toEqual(['/feed', '/a', '/feed']);
  expect(otherSite.requests).toEqual([]);
});

test('reads a feed from a file', async () => {
  const site = await serveSite({ '*': createArticlePage('a') });
  const file = join(createTempDirectory(), 'feed.xml');
  writeFileSync(file, createRssFeed([createRssItem('/a'), createRssItem('/b')]));
  const { stdout } = await runUnhusk([
    'feed',
    file,
    '--url',
    site.url(),
    '--allow',
    site.host,
    '--max',
    '1',
    '-f',
    'atom',
  ]);
  expect(getElementTexts(stdout, 'content')).toEqual([expect.stringContaining('story of a')]);
});

test('rejects an HTML page as input', async () => {
  expect(await runUnhusk(['feed', '-'], { input: createArticlePage('a') })).toEqual({
    code: 1,
    stdout: '',
    stderr: 'unhusk: The input is not an RSS, Atom or JSON feed\n',
  });
});

test('merges and filters a saved page and feeds, and exits with 1 if a source fails', async () => {
  const site = await serveSite({
    '/posts': createRssFeed([createRssItem('/tides')]),
    '/gone': { status: 404 },
    '*': ({ path }) => createArticlePage(path.slice(1)),
  });
  const args = [
    'feed',
    '-',
    site.url('/posts'),
    site.url('/gone'),
    '--url',
    site.url(),
    '--drop',
    'storms',
    '-f',
    'json',
  ];
  const { stdout, stderr, code } = await runUnhusk(args, {
    input: createIndexPage(['ferries', 'storms', 'harvests']),
  });
  expect(JSON.parse(stdout).items.map(({ id }) => id)).toEqual(
    ['/ferries', '/harvests', '/tides'].map(site.url),
  );
  expect({ stderr, code }).toEqual({ stderr: expect.stringContaining('404'), code: 1 });
});
