import { readFileSync } from 'node:fs';
import { createParagraphs } from '../../test/news-page.js';
import { startCrawl, startSite } from './site.js';

const CHILD_COUNT = 10;
const MENU_LENGTH = 40;
const SAMPLE_COUNT = 10;

/** Crawls a generated tree of `pageCount` pages, and samples the memory of the process. Linux only. */
export async function printCrawlMemory(pageCount: number): Promise<void> {
  const createLinks = (firstIndex: number, count: number) =>
    Array.from({ length: count }, (_, offset) => firstIndex + offset)
      .filter((index) => index < pageCount)
      .map((index) => `<a href="/${index}.html">Page ${index}</a>`)
      .join(' ');
  await using site = await startSite((path) => {
    if (!path.endsWith('.html')) return undefined;
    const index = Number.parseInt(path.slice(1), 10) || 0;
    const menu = `<nav>${createLinks(1, MENU_LENGTH)}${createLinks(CHILD_COUNT * index + 1, CHILD_COUNT)}</nav>`;
    const article = `<article><h1>Page ${index}</h1>${createParagraphs(`Page${index}`)}</article>`;
    return { body: `<!doctype html><title>Page ${index}</title>${menu}${article}`, etag: '"1"' };
  });
  const { child, exited } = startCrawl(site, 'out.jsonl');
  const startMs = performance.now();
  const samples: Record<string, number>[] = [];
  let fetchedCount = 0;
  site.onResponse = (_, status) => {
    if (status !== 200 || ++fetchedCount % Math.floor(pageCount / SAMPLE_COUNT) !== 0) return;
    const processStatus = readFileSync(`/proc/${child.pid}/status`, 'utf8');
    const readMegabytes = (name: string) =>
      Math.round(Number(new RegExp(`${name}:\\s*(\\d+)`).exec(processStatus)?.[1]) / 1024);
    const seconds = Math.round((performance.now() - startMs) / 1000);
    samples.push({
      pages: fetchedCount,
      seconds,
      MB: readMegabytes('VmRSS'),
      'peak MB': readMegabytes('VmHWM'),
    });
  };
  console.log((await exited).trim());
  console.table(samples);
}
