import {
  chownSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory, runUnhusk } from './cli.js';

/** With V8's default lazy compilation, the core's cache file is less than half this size. */
const MIN_EAGER_CACHE_BYTES = 1_700_000;

function setUp() {
  const home = createTempDirectory();
  const directory = join(home, 'unhusk/code');
  const findCoreCacheFile = () =>
    globSync(join(directory, '*/*/*')).find((file) => statSync(file).size > MIN_EAGER_CACHE_BYTES);
  async function runExtract(env = {}) {
    const result = await runUnhusk(['test/cases/footnotes.html'], {
      env: { XDG_CACHE_HOME: home, NODE_COMPILE_CACHE: undefined, ...env },
    });
    expect(result).toMatchObject({ stdout: expect.stringContaining('# How long'), stderr: '', code: 0 });
  }
  return { home, directory, findCoreCacheFile, runExtract };
}

test('caches the fully compiled core once, in a directory private to the user', async () => {
  const { directory, findCoreCacheFile, runExtract } = setUp();
  await runExtract();
  expect(statSync(directory).mode & 0o077).toBe(0);
  const { ino } = statSync(findCoreCacheFile());
  await runExtract();
  expect(statSync(findCoreCacheFile()).ino).toBe(ino);
});

test('replaces a truncated cache file', async () => {
  const { findCoreCacheFile, runExtract } = setUp();
  await runExtract();
  const file = findCoreCacheFile();
  truncateSync(file, 100_000);
  await runExtract();
  expect(findCoreCacheFile()).toBe(file);
});

test('removes the expired caches of other versions', async () => {
  const { directory, runExtract } = setUp();
  const [old, recent] = ['old', 'recent'].map((name) => join(directory, name));
  for (const version of [old, recent]) mkdirSync(join(version, 'code'), { recursive: true });
  utimesSync(old, 0, 0);
  await runExtract();
  expect([old, recent].map((version) => existsSync(version))).toEqual([false, true]);
});

test.skipIf(process.getuid?.() !== 0)('does not use a directory owned by another user', async () => {
  const { directory, runExtract } = setUp();
  mkdirSync(directory, { recursive: true });
  chownSync(directory, 1, 1);
  await runExtract();
  expect(readdirSync(directory)).toEqual([]);
});

test('the command works when the cache is disabled or its directory cannot be created', async () => {
  const { home, directory, runExtract } = setUp();
  await runExtract({ NODE_DISABLE_COMPILE_CACHE: '1' });
  expect(existsSync(directory)).toBe(false);
  writeFileSync(join(home, 'unhusk'), '');
  await runExtract();
});
