// Node's own environment variables must not override the user's flags, nor be overridden by them.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { makeCertificate } from './certificate.js';
import { runUnhusk } from './cli.js';
import { createPage, createWorkspace, getRowTitles, parseRows } from './runs.js';
import { serveSite } from './site.js';

test('--ca adds to NODE_EXTRA_CA_CERTS', async () => {
  const { ca, ...tls } = makeCertificate();
  const site = await serveSite({ '/': createPage('secure') }, tls);
  const { cwd } = createWorkspace({ 'extra.pem': ca, 'other.pem': makeCertificate().ca });
  const env = { NODE_EXTRA_CA_CERTS: 'extra.pem' };
  expect((await runUnhusk([site.url(), '--ca', 'other.pem'], { cwd, env })).stdout).toContain('# secure');
});

test('NODE_USE_ENV_PROXY does not send requests to a proxy', async () => {
  const [site, proxy] = [await serveSite({ '/': createPage('direct') }), await serveSite()];
  const env = { NODE_USE_ENV_PROXY: '1', HTTP_PROXY: proxy.origin, NO_PROXY: '', no_proxy: '' };
  expect((await runUnhusk([site.url()], { env })).stdout).toContain('# direct');
  expect(proxy.requests).toEqual([]);
});

test('--memory-limit takes precedence over NODE_OPTIONS', async () => {
  const { cwd } = createWorkspace({
    'a.html': createPage('a'),
    'hook.mjs': 'export default () => void Array.from({ length: 300 }, () => new Array(1e5).fill(0.5));',
  });
  const env = { NODE_OPTIONS: '--max-old-space-size=4096' };
  const { stdout } = await runUnhusk('run a.html --workers 1 --hook hook.mjs --memory-limit 64'.split(' '), {
    cwd,
    env,
  });
  expect(getRowTitles(parseRows(stdout))).toEqual(['memory_limit']);
});

test("startServer's memoryLimit takes precedence over NODE_OPTIONS", async () => {
  // The filter holds 240 MB until its thread is stopped.
  const run = `run() { globalThis.arrays = Array.from({ length: 300 }, () => new Array(1e5).fill(0.5)); for (;;); }`;
  const script = `
    import { startServer } from '${new URL('../dist/server.js', import.meta.url)}';
    const settings = { port: 0, threads: 1, cache: false, memoryLimit: 64, filterConfig: 'config.mjs' };
    const server = await startServer(settings, () => {});
    console.log(await (await fetch(server.url + '/v1/filter', { method: 'POST', body: '<p>Text' })).text());
    await server.close();`;
  const { cwd } = createWorkspace({
    'config.mjs': `export default { filters: { chain: 'hold', custom: { hold: { ${run} } } } };`,
    'host.mjs': script,
  });
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=4096' };
  expect((await promisify(execFile)(process.execPath, ['host.mjs'], { cwd, env })).stdout).toContain(
    'memory_limit',
  );
});
