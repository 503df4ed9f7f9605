// Plays random sequences of edits, outages, option changes and kills, and checks the rule on rows: a stored good
// row is replaced only by a newer good row or a 404, and is removed only by --delete.
// For a longer search, set UNHUSK_MODEL_SEEDS to the number of sequences.
import { once } from 'node:events';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createNewsPage, createParagraphs } from './news-page.js';
import { createPage, createSitemap, createWorkspace, UNUSABLE_PAGES } from './runs.js';
import { serveSite } from './site.js';

const OUTPUTS = ['out.jsonl', 'out.jsonl.gz', 'out'];
const SEEDS = Array.from(
  { length: Number(process.env.UNHUSK_MODEL_SEEDS ?? OUTPUTS.length) },
  (_, index) => index,
);
const PATHS = ['/a', '/b', '/c', '/d', '/e', '/f'];
const STEP_COUNT = 10;

const chooseWeighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));

const pageState = chooseWeighted({
  same: 4,
  edited: 4,
  unlisted: 2,
  gone: 1,
  down: 1,
  partial: 1,
  challenge: 1,
  error: 1,
  login: 1,
});
const step = fc.record({
  pages: fc.tuple(...PATHS.map(() => pageState)),
  sitemap: chooseWeighted({ up: 9, maintenance: 1, empty: 1, down: 1 }),
  format: chooseWeighted({ markdown: 2, html: 1 }),
  flag: chooseWeighted({ '--quiet': 3, '--delete': 2, '--full': 1 }),
  /** The run is killed `killDelayMs` after the site receives this request. */
  killIndex: fc.option(fc.nat(PATHS.length), { freq: 2 }),
  killDelayMs: fc.nat(120),
});

function createResponse(path, state, revision) {
  const responses = {
    ...UNUSABLE_PAGES,
    gone: { status: 404 },
    partial: createNewsPage(`${createParagraphs('Start')}<a href="${path}?page=2">Next page</a>`),
  };
  return responses[state] ?? createPage(`revision-${revision}`);
}

const getRevision = (row) => Number(/^revision-(\d+)$/.exec(row?.title ?? '')?.[1] ?? -1);

test.for(SEEDS)('sequence %i never loses or spoils a good row', { timeout: 180_000 }, async (seed) => {
  const output = OUTPUTS[seed % OUTPUTS.length];
  const site = await serveSite();
  const { start, readRows } = createWorkspace();
  /** `storedRevision` is the oldest revision that the output may have, or -1 if it need have none. */
  const pages = PATHS.map((path) => ({ path, revision: 0, storedRevision: -1 }));
  const randomSteps = await fc.sample(fc.noBias(step), { seed, numRuns: STEP_COUNT });
  const cleanStep = {
    pages: PATHS.map(() => 'edited'),
    sitemap: 'up',
    format: 'markdown',
    flag: '--quiet',
    killIndex: null,
  };
  let isResumed = false;

  for (const { pages: states, sitemap, format, flag, killIndex, killDelayMs } of [
    cleanStep,
    ...randomSteps,
    cleanStep,
    cleanStep,
  ]) {
    for (const [index, page] of pages.entries()) if (states[index] === 'edited') page.revision++;
    const listedUrls = PATHS.filter((_, index) => states[index] !== 'unlisted').map(site.url);
    const sitemaps = {
      up: createSitemap(listedUrls),
      empty: createSitemap([]),
      maintenance: createPage('Back soon'),
      down: { status: 500 },
    };
    const child = start(
      `${site.url('/map')} --no-robots --rate 15 --retries 0 --format ${format} ${flag} -o ${output}`,
    );
    let requestIndex = 0;
    site.routes['*'] = ({ path }) => {
      if (requestIndex++ === killIndex) setTimeout(() => child.kill('SIGKILL'), killDelayMs);
      const index = PATHS.indexOf(path);
      if (index < 0) return path === '/map' ? sitemaps[sitemap] : { status: 500 };
      return createResponse(path, states[index], pages[index].revision);
    };
    const [, signal] = await once(child, 'exit');

    const rows = signal ? [] : readRows(output);
    for (const [index, page] of pages.entries()) {
      const state = sitemap === 'up' ? states[index] : 'unread';
      const isDeleted = state === 'unlisted' && flag === '--delete';
      if (state === 'gone' || isDeleted) page.storedRevision = -1;
      if (signal) continue;
      const [row, ...others] = rows.filter(({ source }) => source === site.url(page.path));
      expect(others).toEqual([]);
      expect(getRevision(row)).toBeGreaterThanOrEqual(page.storedRevision);
      page.storedRevision = getRevision(row);
      if (isDeleted) expect(row).toBeUndefined();
      // A resumed run does not check again what the killed run completed.
      if (isResumed) continue;
      if (state === 'gone') expect(row.error.code).toBe('http_status');
      if (state === 'same' || state === 'edited')
        expect([getRevision(row), row.content.startsWith('<p>')]).toEqual([page.revision, format === 'html']);
    }
    isResumed = signal !== null;
  }
  expect(readRows(output)).toHaveLength(PATHS.length);
});
