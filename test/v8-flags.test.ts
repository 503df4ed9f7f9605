import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startUnhusk } from './cli.js';
import { createPage, createWorkspace, getRowTitles, parseRows } from './runs.js';

const SERVER_MODULE_URL = new URL('../dist/server.js', import.meta.url);
/** Extracting this page allocates enough to make `trimHeap` attempt a collection. */
const LARGE_PAGE = createPage('large') + '<p>One more sentence of <b>filler</b> text.</p>'.repeat(10_000);
const REQUIRE_GC = `if (typeof gc !== 'function') throw new Error('gc is not exposed in this thread');`;

test('startServer leaves the V8 flags of its host process unchanged', async () => {
  // `cachedDataVersionTag` is a hash of the V8 version and flags.
  const script = `
    import { readFileSync } from 'node:fs';
    import { cachedDataVersionTag } from 'node:v8';
    import { runInNewContext } from 'node:vm';
    const initialTag = cachedDataVersionTag();
    const { startServer } = await import('${SERVER_MODULE_URL}');
    const server = await startServer({ port: 0, threads: 1, cache: false }, () => {});
    const request = { method: 'POST', headers: { 'content-type': 'text/html' }, body: readFileSync('large.html') };
    const statuses = [];
    while (statuses.length < 3) statuses.push((await fetch(server.url + '/v1/extract', request)).status);
    await server.close();
    const hasSameFlags = cachedDataVersionTag() === initialTag;
    console.log(JSON.stringify({ statuses, hasSameFlags, gcType: runInNewContext('typeof gc') }));`;
  const { cwd } = createWorkspace({ 'host.mjs': script, 'large.html': LARGE_PAGE });
  const { stdout } = await promisify(execFile)(process.execPath, ['host.mjs'], { cwd });
  expect(JSON.parse(stdout)).toEqual({ statuses: [200, 200, 200], hasSameFlags: true, gcType: 'undefined' });
});

test('unhusk run exposes gc to its worker threads', async () => {
  const { run } = createWorkspace({
    'a.html': createPage('a'),
    'hook.mjs': `export default () => { ${REQUIRE_GC} };`,
  });
  expect(getRowTitles(parseRows((await run('a.html --hook hook.mjs')).stdout))).toEqual(['a']);
});

test('unhusk serve exposes gc to its worker threads', async () => {
  const config = `export default { filters: { chain: 'extract:probe', custom: { probe: { run(document) { ${REQUIRE_GC} return document; } } } } };`;
  const { cwd } = createWorkspace({ 'config.mjs': config });
  const server = startUnhusk(['serve', '--port', '0', '--threads', '1', '--config', 'config.mjs'], { cwd });
  const [url] = /http\S+/.exec(String(await once(server.stdout, 'data')));
  const request = { method: 'POST', headers: { 'content-type': 'text/html' }, body: createPage('a') };
  expect(await (await fetch(`${url}/v1/filter`, request)).json()).toMatchObject({
    documents: [{ title: 'a' }],
  });
});
