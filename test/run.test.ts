import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createPage, createPageNames, createWarc, createWorkspace, getRowTitles, parseRows } from './runs.js';
import { serveSite } from './site.js';
import { createWarcRecord, createWarcResponse, gzipRecords } from './warc.js';

test('reads files, directories, gzip and WARC in order, each only once', async () => {
  const { run, readRows } = createWorkspace({
    'one.html': createPage('one'),
    'in/b.html.gz': gzipSync(createPage('b')),
    'in/a/notes.md': '# notes\n\nSome text.\n',
    'in/c.warc.gz': createWarc(createPageNames(70)),
    'in/.hidden.html': createPage('hidden'),
  });
  const { code, stdout, stderr } = await run('one.html in ./one.html -o in/out.jsonl.gz');
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  expect(stderr).toMatch(/^73 documents in .*: 73 done, 0 failed\n$/);
  const outputRows = readRows('in/out.jsonl.gz');
  expect(getRowTitles(outputRows)).toEqual(['one', 'notes', 'b', ...createPageNames(70)]);
  expect(outputRows[2].source).toBe('in/b.html.gz');
  expect(outputRows[3]).toMatchObject({
    source: 'in/c.warc.gz#1',
    warc: { url: 'https://site.test/page-0' },
  });
});

test('decodes chunked and compressed WARC responses, and skips records that are not documents', async () => {
  const encodeChunked = (bytes) =>
    Buffer.concat([
      Buffer.from('5;x=y\r\n'),
      bytes.subarray(0, 5),
      Buffer.from(`\r\n${(bytes.length - 5).toString(16)}\r\n`),
      bytes.subarray(5),
      Buffer.from('\r\n0\r\n\r\n'),
    ]);
  const url = 'https://site.test/';
  const gzipChunkedHeaders = { 'Content-Encoding': 'gzip', 'Transfer-Encoding': 'chunked' };
  const records = [
    createWarcRecord('warcinfo', 'software: test'),
    createWarcResponse(url, encodeChunked(gzipSync(createPage('both'))), gzipChunkedHeaders),
    createWarcResponse(url, brotliCompressSync(createPage('brotli')), { 'Content-Encoding': 'br' }),
    createWarcResponse(url, zstdCompressSync(createPage('zstd')), { 'Content-Encoding': 'zstd' }),
    createWarcResponse(url, createPage('mislabelled'), gzipChunkedHeaders),
    createWarcResponse(url, Buffer.from(createPage('café'), 'latin1'), {
      'Content-Type': 'text/html; charset=iso-8859-1',
    }),
    createWarcResponse(url, createPage('missing'), {}, 404),
    createWarcResponse(url, 'body {}', { 'Content-Type': 'text/css' }),
    createWarcRecord('resource', createPage('resource'), {
      'WARC-Target-URI': `<${url}>`,
      'WARC-Truncated': 'length',
    }),
    createWarcResponse(url, gzipSync('x'.repeat(20_000)), { 'Content-Encoding': 'gzip' }),
  ];
  const { stdout, stderr } = await createWorkspace().run('- --max-bytes 10000', gzipRecords(records));
  const rows = parseRows(stdout);
  expect(getRowTitles(rows)).toEqual([
    'both',
    'brotli',
    'zstd',
    'mislabelled',
    'café',
    'resource',
    'too_large',
  ]);
  expect(rows[5]).toMatchObject({ url, partial: expect.stringContaining('only the start') });
  expect(stderr).toContain('records with no document: 2');
});

test('a truncated WARC yields its complete records and an error on every run', async () => {
  const { run, readRows } = createWorkspace({ 'a.warc.gz': createWarc(['a', 'b', 'c']).subarray(0, -40) });
  const first = await run('a.warc.gz -o out.jsonl');
  expect(first.stderr).toContain('a.warc.gz is truncated');
  expect([first.code, (await run('a.warc.gz -o out.jsonl')).code]).toEqual([1, 1]);
  expect(getRowTitles(readRows())).toEqual(['a', 'b', 'cut_off']);
});

test('a document that throws, hangs, exhausts memory or exits does not affect the others', async () => {
  const names = ['a', 'throws', 'b', 'hangs', 'c', 'leaks', 'exits', 'd'];
  const hook = `export default (_, { url }) => {
    if (url.endsWith('throws')) throw new Error('No');
    if (url.endsWith('hangs')) for (;;);
    if (url.endsWith('leaks')) for (const all = []; ; ) all.push(new Array(1e5).fill(1));
    if (url.endsWith('exits')) process.exit(3);
  };`;
  const { run, readRows } = createWorkspace({ 'a.warc.gz': createWarc(names), 'hook.mjs': hook });
  const { code } = await run('a.warc.gz --hook hook.mjs --time-limit 5 --memory-limit 100 -o out.jsonl');
  expect(code).toBe(1);
  expect(getRowTitles(readRows())).toEqual([
    'a',
    'filter_failed',
    'b',
    'time_limit',
    'c',
    'memory_limit',
    'crashed',
    'd',
  ]);
});

test('reads JSON Lines of documents and URLs', async () => {
  const site = await serveSite({ '/c': createPage('c') });
  const lines = [
    { id: 7, url: 'https://site.test/a', html: createPage('é') },
    { url: site.url('/c') },
    { other: 1 },
  ];
  const input = `${lines.map((line) => JSON.stringify(line)).join('\r\n')}\n\n{broken\n`;
  const { stdout } = await createWorkspace().run(`- --allow ${site.host} --rate 100`, input);
  const rows = parseRows(stdout).toSorted((a, b) => (a.source < b.source ? -1 : 1));
  expect(rows).toMatchObject([
    { source: '-#1', id: 7, title: 'é', url: 'https://site.test/a' },
    { source: '-#3', error: { code: 'bad_line' } },
    { source: '-#5', error: { code: 'bad_line' } },
    { source: site.url('/c'), title: 'c' },
  ]);
});

test("a JSON line's text and a WET record are read as plain text, whatever they contain", async () => {
  const texts = [
    '<b>Bold</b> is a tag.',
    '<html> is the root.',
    '%PDF-1.7 starts a PDF.',
    'A List<T> &amp; more',
  ];
  const url = 'https://site.test/page.html';
  const warcHeaders = { 'WARC-Target-URI': url, 'Content-Type': 'text/plain' };
  const { run } = createWorkspace({
    'a.jsonl': texts.map((text) => JSON.stringify({ url, text })).join('\n'),
    'a.wet.gz': gzipRecords(texts.map((text) => createWarcRecord('conversion', text, warcHeaders))),
    'b.jsonl': JSON.stringify({ text: 'In **Markdown**', mimeType: 'text/markdown' }),
  });
  const rows = parseRows((await run('a.jsonl a.wet.gz b.jsonl --format text')).stdout);
  expect(rows.map(({ content }) => content)).toEqual([...texts, ...texts, 'In Markdown']);
});

test('follows sitemap indexes, feeds and lists, obeying robots.txt and --rate', async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nDisallow: /private' });
  const createSitemapEntries = (tag, paths) =>
    paths.map((path) => `<${tag}><loc>${site.url(path)}</loc></${tag}>`).join('');
  Object.assign(site.routes, {
    '/index': `<sitemapindex>${createSitemapEntries('sitemap', ['/map.gz', '/index'])}</sitemapindex>`,
    '/map.gz': gzipSync(`<urlset>${createSitemapEntries('url', ['/a', '/private'])}</urlset>`),
    '/feed': `<rss version="2.0"><channel><title>F</title><item><link>${site.url('/b')}</link></item></channel></rss>`,
    '/crawl.warc.gz': createWarc(['archived']),
    '*': ({ path }) => createPage(path.slice(1)),
  });
  const list = ['/a', '/c', '/crawl.warc.gz'].map(site.url).join('\n');
  const { stdout } = await createWorkspace({ list }).run(
    `${site.url('/index')} ${site.url('/feed')} ${site.url('/d')} list --rate 10`,
  );
  expect(getRowTitles(parseRows(stdout)).sort()).toEqual([
    'a',
    'archived',
    'b',
    'c',
    'd',
    'robots_disallowed',
  ]);
  const rateLimitedRequests = site.requests.filter(({ path }) => path !== '/robots.txt');
  expect(rateLimitedRequests).toHaveLength(8);
  // Measured from the second request, because the first also waits for its connection.
  expect(rateLimitedRequests[7].time - rateLimitedRequests[1].time).toBeGreaterThan(400);
});

test('rejects private addresses in a URL list', async () => {
  const site = await serveSite({ '*': createPage('secret') });
  const { stdout } = await createWorkspace({ list: site.url('/a') }).run('list');
  expect(getRowTitles(parseRows(stdout))).toEqual(['address_refused']);
  expect(site.requests).toEqual([]);
});

test('an output directory has a safe file name for each row and stays in sync with the input', async () => {
  const { run, resolvePath, writeFile } = createWorkspace({
    'in/-a b:.html': createPage('a'),
    'in/-A b:.html': createPage('A'),
    'in/c.html': createPage('c'),
  });
  const listOutputFiles = () => readdirSync(resolvePath('out')).filter((name) => name.endsWith('.json'));
  const readTitles = () =>
    getRowTitles(
      listOutputFiles().map((name) => JSON.parse(readFileSync(resolvePath(`out/${name}`), 'utf8'))),
    ).sort();
  await run('in -o out');
  expect(readTitles()).toEqual(['A', 'a', 'c']);
  for (const name of listOutputFiles()) expect(name).toMatch(/^in-[a-z\d-]+\.json$/i);
  rmSync(resolvePath(`out/${listOutputFiles()[0]}`));
  rmSync(resolvePath('in/c.html'));
  writeFile('out/mine.json', '{"title":"mine"}');
  await run('in -o out --delete');
  expect(readTitles()).toEqual(['A', 'a', 'mine']);
});

test('an invalid chain or path fails before anything is written', async () => {
  const { run, cwd } = createWorkspace({ 'a.html': createPage('a') });
  expect(await run('a.html --chain nonesuch -o out.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nonesuch'),
  });
  expect(await run('b.html -o out.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('b.html'),
  });
  expect(readdirSync(cwd)).toEqual(['a.html']);
});

test('--explain traces each document, and worker threads use --formatter', async () => {
  const { run } = createWorkspace({
    'a.html': createPage('a'),
    'format.mjs': 'export default () => "formatted";',
  });
  const [row] = parseRows((await run('a.html --explain --formatter format.mjs')).stdout);
  expect(row.content).toBe('formatted');
  expect(row.trace.map(({ filter }) => filter)).toEqual(['convert', 'extract']);
});

test("the config's options for extract apply unless a flag overrides them", async () => {
  const { run } = createWorkspace({
    'a.html': '<html lang="en"><p>See <a href="https://site.test/">this link</a> now.',
    'config.json': JSON.stringify({ filters: { options: { extract: { links: false, format: 'html' } } } }),
  });
  const runAndGetContent = async (commandLine) => parseRows((await run(commandLine)).stdout)[0].content;
  expect(await runAndGetContent('a.html --config config.json')).toBe('<p>See this link now.</p>');
  expect(await runAndGetContent('a.html --config config.json --format markdown')).toBe('See this link now.');
});
