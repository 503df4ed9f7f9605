// A project that depends on Unhusk. scripts/check-package.sh installs, type-checks and runs it.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { type TestContext, test } from 'node:test';
import { promisify } from 'node:util';
import { convertDocument, extract, type Page, UnhuskError } from 'unhusk';
import { readFeed, writeFeed } from 'unhusk/feeds';
import { defineFilter, loadPipeline } from 'unhusk/filters';
import { parsePattern } from 'unhusk/patterns';
import { chooseScraper, loadScrapers, scrape, valuesIn } from 'unhusk/scrapers';
import { startServer } from 'unhusk/server';

const CLI_PATH = 'node_modules/.bin/unhusk';
const PAGE_TITLE = 'How long is a cubit of shelving';
const PDF_TITLE = 'Tides of the estuary';
const html = readFileSync('footnotes.html');
const pdf = readFileSync('report.pdf');

const runUnhusk = (...args: string[]) => execFileSync(CLI_PATH, args, { encoding: 'utf8' });

const parseRows = (text: string) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];

/** Serves a page that links to the PDF, and returns the page's URL. */
async function serveSite(t: TestContext): Promise<string> {
  const bodies: Record<string, string | Buffer> = {
    '/': `${html}<a href="/report.pdf">Report</a>`,
    '/report.pdf': pdf,
  };
  const site = createServer(({ url = '' }, response) =>
    response.writeHead(url in bodies ? 200 : 404).end(bodies[url]),
  );
  t.after(() => site.close().closeAllConnections());
  await once(site.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
}

test('every import path loads', async () => {
  const { exports } = createRequire(import.meta.url)('unhusk/package.json');
  for (const path of Object.keys(exports).filter((path) => !path.endsWith('.json')))
    assert.notDeepEqual(Object.keys(await import(path.replace('.', 'unhusk'))), []);
});

test('the library reads a page and a PDF', async () => {
  const page: Page = extract(html, { format: 'text' });
  assert.equal(page.title, PAGE_TITLE);
  assert.equal((await convertDocument(pdf)).title, PDF_TITLE);
  assert.ok(extract(html, { chunks: { size: 500 }, url: new URL('https://example.com/') }).chunks.length > 0);
  // @ts-expect-error: there is no such format
  assert.throws(() => extract(html, { format: 'rtf' }), UnhuskError);
});

test('the type of an error code is a union', () => {
  const isMisspelledCode = (error: unknown) =>
    // @ts-expect-error: 'bad_opton' is not an ErrorCode
    error instanceof UnhuskError && error.code === 'bad_opton';
  assert.equal(isMisspelledCode(new UnhuskError('bad_option', 'format is invalid')), false);
});

test('the feeds and patterns entry points work', () => {
  const feed = readFeed('<rss version="2.0"><channel><title>Tides</title></channel></rss>');
  assert.equal(JSON.parse(writeFeed(feed, { format: 'json' })).title, 'Tides');
  assert.equal(parsePattern('body: //main', 'example.com.txt').rules.length, 1);
});

test('a built-in scraper scrapes a page', () => {
  const url = 'https://journal.example/1';
  const scraper = chooseScraper(loadScrapers(), url);
  assert.ok(scraper);
  const { results } = scrape('<meta name="citation_title" content="Tides">', scraper, { url });
  assert.deepEqual(valuesIn(results.title), ['Tides']);
});

test('a custom filter has typed options', async () => {
  const stamp = defineFilter({
    options: (z) => ({ word: z.string().default('seen') }),
    run: (document, { word }) => document.with({ fields: { stamp: word.toUpperCase() } }),
  });
  const pipeline = await loadPipeline({ chain: 'extract:stamp' }, { custom: { stamp } });
  assert.match(JSON.stringify(await pipeline.run({ bytes: html, source: 'page.html' })), /"stamp":"SEEN"/);
});

test('the command line reads a page and a PDF', () => {
  assert.equal(JSON.parse(runUnhusk('footnotes.html', '--json')).title, PAGE_TITLE);
  assert.equal(JSON.parse(runUnhusk('report.pdf', '--json')).title, PDF_TITLE);
});

test('`run` uses worker threads and loads a TypeScript hook', () => {
  writeFileSync('hook.ts', 'export default (document: object): void => {};');
  const rows = runUnhusk('run', 'footnotes.html', 'report.pdf', '--workers', '1', '--hook', 'hook.ts');
  assert.deepEqual(
    parseRows(rows)
      .map(({ title }) => title)
      .sort(),
    [PAGE_TITLE, PDF_TITLE],
  );
});

test('`run` reads every document format', () => {
  const expectedTexts: Record<string, RegExp> = {
    report: /1953/,
    text: /1953/,
    dues: /Heron/,
    talk: /North pier/,
  };
  const rows = parseRows(runUnhusk('run', 'samples'));
  assert.deepEqual(
    rows.map(({ source }) => basename(source)),
    readdirSync('samples').sort(),
  );
  for (const { source, content } of rows)
    assert.match(content, expectedTexts[basename(source).split('.')[0]], source);
});

test('`crawl` follows a link to a PDF', async (t) => {
  const { stdout } = await promisify(execFile)(CLI_PATH, [
    'crawl',
    await serveSite(t),
    '--rate',
    '100',
    '--include',
    '*.pdf',
  ]);
  assert.deepEqual(
    parseRows(stdout).map(({ title }) => title),
    [PAGE_TITLE, PDF_TITLE],
  );
});

test('`mcp` fetches a page', async (t) => {
  const url = await serveSite(t);
  const server = spawn(CLI_PATH, ['mcp', '--allow', '127.0.0.1'], { stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  async function sendRequest(method: string, params: object): Promise<string> {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    return (await replies.next()).value ?? assert.fail(`The server exited during ${method}`);
  }
  await sendRequest('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'consumer', version: '1' },
  });
  assert.match(
    await sendRequest('tools/call', { name: 'fetch', arguments: { url } }),
    new RegExp(PAGE_TITLE),
  );
});

test('`serve` extracts on worker threads and serves its web page', async (t) => {
  const server = spawn(CLI_PATH, ['serve', '--port', '0', '--no-cache'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());
  const [startupOutput] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const [url] = /http:\S+/.exec(startupOutput) ?? assert.fail('The server did not start');
  const response = await fetch(`${url}/v1/extract`, { method: 'POST', body: pdf });
  assert.equal(((await response.json()) as Page).title, PDF_TITLE);
  assert.match(await (await fetch(url)).text(), /<title>/);
});

test('startServer starts the server', async (t) => {
  const server = await startServer({ port: 0, threads: 1, cache: false }, () => {});
  t.after(() => server.close());
  assert.equal((await fetch(`${server.url}/health`)).status, 200);
});
