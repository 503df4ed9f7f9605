import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseRows } from '../../src/jobs/batch/store/output.js';
import { readSiteFile, startCrawl, startProcess, startSite } from './site.js';

const PEER_DIRECTORY = 'bench/crawlee';

/** Times whole processes that turn the static site in `root` into Markdown rows. */
export async function printCrawlSpeed(root: string): Promise<void> {
  if (!existsSync(join(PEER_DIRECTORY, 'node_modules')))
    throw new Error(`Install Crawlee first: npm ci --prefix ${PEER_DIRECTORY}`);
  await using site = await startSite((path) => readSiteFile(root, path));
  async function measureCrawl(output: string, start: () => { exited: Promise<string> }) {
    const startMs = performance.now();
    const stderr = await start().exited;
    const seconds = (performance.now() - startMs) / 1000;
    if (!existsSync(join(site.directory, output))) throw new Error(`${output} was not written: ${stderr}`);
    const rows = parseRows(readFileSync(join(site.directory, output), 'utf8'));
    const rowCount = rows.filter(({ error }) => !error).length;
    return {
      rows: rowCount,
      seconds: Number(seconds.toFixed(1)),
      'pages/s': Number((rowCount / seconds).toFixed(1)),
    };
  }
  const peerArguments = [resolve(PEER_DIRECTORY, 'crawl.mjs'), `${site.origin}/index.html`, 'crawlee.jsonl'];
  const unhusk = await measureCrawl('unhusk.jsonl', () => startCrawl(site, 'unhusk.jsonl'));
  const crawlee = await measureCrawl('crawlee.jsonl', () =>
    startProcess(site, process.execPath, peerArguments),
  );
  console.table({ Unhusk: unhusk, 'Crawlee, Readability and Turndown': crawlee });
  console.log(`Unhusk ÷ Crawlee: ${(unhusk['pages/s'] / crawlee['pages/s']).toFixed(1)}`);
}
