import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runUnhusk, startUnhusk } from './cli.js';
import { createRedirect, serveSite } from './site.js';

const FILE = 'test/cases/lede-outside-body.html';
const PAGE = readFileSync(FILE, 'utf8');

test('prints the title above the Markdown of a file', async () => {
  const { stdout, stderr, code } = await runUnhusk([FILE]);
  expect(stdout).toMatch(/^# Night ferry returns after six years\n\nIslanders will .*February\.\n$/s);
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
});

test('reads standard input and prints JSON', async () => {
  const { stdout } = await runUnhusk(['-', '--json', '--url', 'https://example.com/a/b'], { input: PAGE });
  expect(JSON.parse(stdout)).toMatchObject({
    title: 'Night ferry returns after six years',
    content: expect.stringContaining('(https://example.com/img/ferry.jpg)'),
    method: 'model',
    status: 'ok',
  });
});

test('fetches the URL on the command line, but no other private address', async () => {
  const otherSite = await serveSite({ '/': PAGE });
  const site = await serveSite({ '/': PAGE, '/away': createRedirect(otherSite.url()) });
  expect((await runUnhusk([site.url(), '--format', 'text'])).stdout).toMatch(/^Islanders will/);
  expect(await runUnhusk([site.url('/away')])).toMatchObject({ code: 1, stdout: '' });
  expect(otherSite.requests).toEqual([]);
  expect((await runUnhusk([site.url('/away'), '--allow', otherSite.host])).code).toBe(0);
});

test('a 404 is an error, not an article', async () => {
  const site = await serveSite({ '/': { status: 404, body: PAGE } });
  expect(await runUnhusk([site.url()])).toEqual({
    code: 1,
    stdout: '',
    stderr: `unhusk: Cannot fetch ${site.url()}: the server responded with 404 Not Found\n`,
  });
});

test.each([
  [['missing.html'], 1, 'Cannot read missing.html: no such file or directory'],
  [['test'], 1, 'Cannot read test: illegal operation on a directory'],
  [[FILE, '--max-bytes', '100'], 1, 'over 100 bytes'],
  [[FILE, '--format', 'pdf'], 2, 'markdown, text, html'],
  [[FILE, '--url', 'story'], 2, 'must be absolute'],
  [[FILE, '--nonsense'], 2, "unknown option '--nonsense'"],
  [[], 2, 'Usage: unhusk <url|file|->'],
])('%j exits with %i and no stack trace', async (args, code, message) => {
  const result = await runUnhusk(args);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/\n\s+at /);
});

test('a closed pipe is not an error', async () => {
  const child = startUnhusk(['-']);
  child.stdout.destroy();
  child.stdin.end(PAGE);
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
});
