// The fixtures were written by release 0.3.0, and must never be regenerated.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fullTextFeed } from '../src/feeds.js';
import { ScrapeOutputDirectory } from '../src/jobs/scrapers/output/directory.js';
import { createTempDirectory, runUnhusk } from './cli.js';
import { createArticlePage, createRssFeed, createRssItem } from './feeds.js';
import { createTempProject } from './filters.js';

const FIXTURE_DIRECTORY = join(import.meta.dirname, 'fixtures/0.3.0');

test('a feed cache of 0.3.0 gives its articles until newer ones are fetched', async () => {
  const folder = createTempProject(
    JSON.parse(readFileSync(join(FIXTURE_DIRECTORY, 'feed-cache.json'), 'utf8')),
  );
  const bodies = {
    '/feed': createRssFeed([createRssItem('/a'), createRssItem('/b')]),
    '/b': createArticlePage('new b'),
  };
  const fetch = async (url) => {
    const body = bodies[new URL(url).pathname];
    return new Response(body, { status: body ? 200 : 404 });
  };
  const { items } = await fullTextFeed('https://example.com/feed', { fetch, cache: { folder } });
  expect(items.map(({ content }) => /story of (.*?) began/.exec(content)?.[1])).toEqual(['a', 'new b']);
});

test('a scrape journal of 0.3.0 keeps the state and directory of each URL', () => {
  const directory = createTempDirectory();
  cpSync(join(FIXTURE_DIRECTORY, 'scrape-output'), directory, { recursive: true });
  const { origin } = new URL(
    /http:[^"]+/.exec(readFileSync(join(directory, '.unhusk-scrape.jsonl'), 'utf8'))[0],
  );
  const urls = [`${origin}/a`, `${origin}/gone`];
  const output = new ScrapeOutputDirectory(directory, { numbered: true });
  expect(urls.map((url) => output.isDone(url))).toEqual([true, false]);
  expect(urls.map((url) => output.getDirectoryPath(url))).toEqual([
    join(directory, '1'),
    join(directory, '2'),
  ]);
});

test('a scraper test that 0.3.0 recorded replays, with its download', async () => {
  const { code, stdout } = await runUnhusk(['scrape', 'test', join(FIXTURE_DIRECTORY, 'scrapers/news.json')]);
  expect(code, stdout).toBe(0);
});
