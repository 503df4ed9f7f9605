import { expect, test } from 'vitest';
import { preview, previewHtml } from '../src/jobs/preview/preview.js';
import { compileScraper, scrape, scrapeUrl } from '../src/scrapers.js';
import { collectGarbage } from './heap.js';
import { serveSite } from './site.js';

const RESULT_COUNT = 20;
const PAGE_BYTES = 1_000_000;
// V8 copies a short substring, but represents a longer one as a slice that retains the parent string.
const TITLE = 'The-long-title-of-a-story';
const PAGE = Buffer.from(
  `<html lang="en"><script>${'x'.repeat(PAGE_BYTES)}</script><title>${TITLE}</title><a href="mailto:${TITLE}">`,
);

const scrapers = compileScraper({
  url: '.',
  elements: { title: { selector: 'title' }, file: { selector: 'a', attribute: 'href', download: true } },
});
const allow = ['127.0.0.1'];

test.each([
  ['previewHtml', () => previewHtml(PAGE)],
  ['preview', (url) => preview(url, { allow })],
  ['scrape', () => scrape(PAGE, scrapers)],
  ['scrapeUrl', (url) => scrapeUrl(url, { allow, scrapers, robots: false })],
])('a result of %s does not retain its page', async (_, getResult) => {
  const url = (await serveSite({ '/': PAGE })).url();
  const results = [await getResult(url)];
  const initialHeapBytes = await collectGarbage();
  while (results.length <= RESULT_COUNT) results.push(await getResult(url));
  expect((await collectGarbage()) - initialHeapBytes).toBeLessThan((RESULT_COUNT * PAGE_BYTES) / 3);
  expect(JSON.stringify(results[RESULT_COUNT])).toContain(TITLE);
});
