import assert from 'node:assert/strict';
import { join } from 'node:path';
import { computeRowDigest } from '../bulk/setup.js';
import { readSiteFile, startCrawl, startProcess, startSite } from './site.js';

const KILL_COUNT = 10;
const EDIT_COUNT = 3;

/**
 * Crawls the static site in `root`, and throws unless the crawl reaches each page that `wget -r` does exactly
 * once, ends with the same rows after kills, and then downloads only the pages that are edited.
 */
export async function checkCrawlCoverage(root: string): Promise<void> {
  const editedPaths = new Set<string>();
  await using site = await startSite((path) => {
    const file = readSiteFile(root, path);
    if (!file || !editedPaths.has(path)) return file;
    return { body: `${file.body}<p>This page has been edited.</p>`, etag: '"edited"' };
  });
  async function listDownloadedPages(exited: Promise<string>): Promise<string[]> {
    const paths: string[] = [];
    site.onResponse = (path, status) => status === 200 && path.endsWith('.html') && paths.push(path);
    console.log((await exited).trim().split('\n').at(-1));
    return paths;
  }

  const wgetArguments = ['-r', '-l', 'inf', '--no-parent', '--no-proxy', '-nv', `${site.origin}/index.html`];
  const wgetPaths = new Set(await listDownloadedPages(startProcess(site, 'wget', wgetArguments).exited));
  const crawledPaths = await listDownloadedPages(startCrawl(site, 'clean.jsonl').exited);
  assert.deepEqual([...wgetPaths.difference(new Set(crawledPaths))], [], 'Pages that only wget reached');
  assert.equal(new Set(crawledPaths).size, crawledPaths.length, 'A page was fetched twice');

  const requestedPaths = new Set<string>();
  const killPoints = Array.from({ length: KILL_COUNT }, () => 0.9 * Math.random()).sort((a, b) => a - b);
  for (const progress of killPoints) {
    const { child, exited } = startCrawl(site, 'killed.jsonl');
    site.onResponse = (path) => {
      if (requestedPaths.add(path).size >= progress * crawledPaths.length)
        setTimeout(() => child.kill('SIGKILL'), 50 * Math.random());
    };
    await exited;
    assert.equal(child.signalCode, 'SIGKILL', 'The crawl ended before it could be killed');
  }
  await listDownloadedPages(startCrawl(site, 'killed.jsonl').exited);
  const [cleanDigest, killedDigest] = await Promise.all(
    ['clean.jsonl', 'killed.jsonl'].map((name) => computeRowDigest(join(site.directory, name))),
  );
  assert.equal(killedDigest, cleanDigest);

  for (const path of crawledPaths.slice(1, 1 + EDIT_COUNT)) editedPaths.add(path);
  const updatedPaths = await listDownloadedPages(startCrawl(site, 'clean.jsonl').exited);
  assert.deepEqual(updatedPaths.toSorted(), [...editedPaths].sort());
  console.table({
    'pages that wget reaches': wgetPaths.size,
    'pages that the crawl reaches, each once': crawledPaths.length,
    'clean crawl': cleanDigest,
    [`killed ${KILL_COUNT} times`]: killedDigest,
    [`pages downloaded after ${EDIT_COUNT} edits`]: updatedPaths.length,
  });
}
