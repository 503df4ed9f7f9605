import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadPipeline } from '../src/filters.js';
import { loadPatterns } from '../src/patterns.js';
import { extractSource } from '../src/pipeline/read.js';
import { loadScraper, scrape } from '../src/scrapers.js';
import type { LabelledPage } from '../training/corpus.js';
import { FIVE_DOM_FILTERS } from './filters.js';
import {
  CLI_PATH,
  DISABLE_DNS_MODULE,
  sendRequest,
  startOrigin,
  toLocalPage,
  withServer,
} from './server/harness.js';
import { measureMsAsync, median } from './timing.js';

type Jobs = Record<'extract' | 'pattern' | 'scraper' | 'chain', (page: Buffer) => Promise<unknown>>;

const [PLAIN_URL, PATTERN_URL] = ['https://plain.test/a', 'https://pattern.test/a'];
const PATTERN = `title: //h1
date: //time/@datetime
body: //article | //main
body: //body
strip: //aside | //form
strip: //div[contains(concat(' ', normalize-space(@class), ' '), ' related ')]
strip_id_or_class: share
strip_id_or_class: comment
prune: yes`;
const FILTERS = { ...FIVE_DOM_FILTERS, chain: 'dom:extract:dedupe:chunk' };
const SCRAPER_PATH = 'scrapers/scholarly.json';
const TINY_PAGE = '<html lang="en"><h1>Title</h1><p>A short page, with one sentence.';
const LARGE_BYTES = 3_000_000;

/** Returns one page per round for each size. The median round is reported. */
function createPagesBySize(corpus: readonly LabelledPage[], roundCount: number): Record<string, Buffer[]> {
  const sample = corpus.filter((_, index) => index % 40 === 0).map(toLocalPage);
  const pagesWithLanguage = sample.filter((page) =>
    /<html[^>]* lang=/.test(page.toString('latin1', 0, 2000)),
  );
  const typical = pagesWithLanguage.toSorted((a, b) => a.length - b.length)[pagesWithLanguage.length >> 1];
  const large = Buffer.concat(pagesWithLanguage, LARGE_BYTES);
  return {
    tiny: Array(roundCount).fill(Buffer.from(TINY_PAGE)),
    [`${Math.round(typical.length / 1000)} KB`]: Array(roundCount).fill(typical),
    [`${LARGE_BYTES / 1e6} MB`]: Array(3).fill(large),
  };
}

async function measureJobs(interfaceName: string, jobs: Jobs, pagesBySize: Record<string, Buffer[]>) {
  const rows: [string, object][] = [];
  for (const [size, pages] of Object.entries(pagesBySize)) {
    const durationsMs = Object.keys(jobs).map((): number[] => []);
    for (const page of pages) {
      for (const [index, job] of Object.values(jobs).entries())
        durationsMs[index].push(await measureMsAsync(() => job(page)));
    }
    const mediansMs = durationsMs.map(median);
    const cells = mediansMs.map(
      (medianMs) => `${medianMs.toFixed(medianMs < 20 ? 2 : 0)} ms, ${(medianMs / mediansMs[0]).toFixed(1)}×`,
    );
    rows.push([
      `${interfaceName}, ${size}`,
      Object.fromEntries(Object.keys(jobs).map((name, index) => [name, cells[index]])),
    ]);
  }
  return rows;
}

async function createLibraryJobs(patternDirectory: string): Promise<Jobs> {
  const [patterns, scraper] = [
    loadPatterns(patternDirectory, { community: false }),
    loadScraper(SCRAPER_PATH),
  ];
  const pipeline = await loadPipeline({ patterns: false }, FILTERS);
  return {
    extract: (bytes) => extractSource({ bytes, url: PLAIN_URL }),
    pattern: (bytes) => extractSource({ bytes, url: PATTERN_URL }, { patterns }),
    scraper: async (bytes) => scrape(bytes, scraper, { url: PLAIN_URL }),
    chain: (bytes) => pipeline.run({ bytes, source: 'page', url: PLAIN_URL }),
  };
}

function createHttpJobs(serverUrl: string): Jobs {
  async function postPage(path: string, body: Buffer, type?: string): Promise<void> {
    const response = await sendRequest(serverUrl + path, body, type);
    if (response.status !== 200)
      throw new Error(`${path} returned HTTP ${response.status}: ${response.body}`);
  }
  const toJsonBody = (page: Buffer) => Buffer.from(JSON.stringify({ url: PLAIN_URL, html: page.toString() }));
  return {
    extract: (page) => postPage(`/v1/extract?url=${PLAIN_URL}`, page),
    pattern: (page) => postPage(`/v1/extract?url=${PATTERN_URL}`, page),
    scraper: (page) => postPage('/v1/scrape', toJsonBody(page), 'application/json'),
    chain: (page) => postPage(`/v1/filter?url=${PLAIN_URL}`, page),
  };
}

async function createCliJobs(directory: string, patterns: string, config: string): Promise<Jobs> {
  const file = join(directory, 'page.html');
  let servedPage: Buffer;
  const origin = await startOrigin((request, response) =>
    response.end(request.url === '/' ? servedPage : ''),
  );
  const createCliJob =
    (...args: string[]) =>
    (page: Buffer) => {
      servedPage = page;
      writeFileSync(file, page);
      return promisify(execFile)(process.execPath, ['--import', DISABLE_DNS_MODULE, CLI_PATH, ...args], {
        maxBuffer: Infinity,
      });
    };
  return {
    extract: createCliJob(file, '--url', PLAIN_URL),
    pattern: createCliJob(file, '--url', PATTERN_URL, '--patterns', patterns),
    scraper: createCliJob(
      'scrape',
      origin,
      '-o',
      join(directory, 'scraped'),
      '--no-downloads',
      '--no-robots',
    ),
    chain: createCliJob('run', file, '--config', config),
  };
}

/**
 * Times a pattern, a scraper and a filter chain against plain extraction, one page at a time, through each
 * interface.
 */
export async function printInterfaces(corpus: readonly LabelledPage[]): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-bench-'));
  const [patterns, config] = [join(directory, 'patterns'), join(directory, 'config.json')];
  try {
    mkdirSync(patterns);
    writeFileSync(join(patterns, 'pattern.test.txt'), PATTERN);
    writeFileSync(config, JSON.stringify({ filters: FILTERS }));
    const [many, few] = [createPagesBySize(corpus, 41), createPagesBySize(corpus, 3)];
    const rows = await measureJobs('library', await createLibraryJobs(patterns), many);
    await withServer(['--threads', '1', '--patterns', patterns, '--config', config], async (serverUrl) => {
      rows.push(...(await measureJobs('HTTP', createHttpJobs(serverUrl), many)));
    });
    rows.push(...(await measureJobs('CLI', await createCliJobs(directory, patterns, config), few)));
    console.table(Object.fromEntries(rows));
  } finally {
    rmSync(directory, { recursive: true });
  }
}
