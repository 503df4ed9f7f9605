import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { DiskCache } from './cache.js';

const createLoader = (value, maxAgeMs = 60_000) => ({
  isFresh: (_, ageMs) => ageMs < maxAgeMs,
  load: vi.fn(async () => value),
});
const listCacheFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'CACHEDIR.TAG')
    .map((entry) => join(entry.parentPath, entry.name));

test('a fresh value persists across instances, and its key is not stored', async () => {
  const directory = createTempDirectory();
  await new DiskCache({ folder: directory }).getOrLoad({ login: 'secret' }, createLoader({ a: 1 }));
  expect(
    await new DiskCache({ folder: directory }).getOrLoad({ login: 'secret' }, createLoader('new')),
  ).toEqual({ a: 1 });
  expect(await new DiskCache({ folder: directory }).getOrLoad({ login: 'other' }, createLoader('new'))).toBe(
    'new',
  );
  expect(listCacheFiles(directory).filter((file) => readFileSync(file).includes('secret'))).toEqual([]);
  expect(statSync(join(directory, 'v1')).mode & 0o077).toBe(0);
});

test('a stale value is passed to the next load, and replaced on disk', async () => {
  const directory = createTempDirectory();
  const cache = new DiskCache({ folder: directory });
  await cache.getOrLoad('key', createLoader('old'));
  const loader = createLoader('new', 0);
  expect(await cache.getOrLoad('key', loader)).toBe('new');
  expect(loader.load).toHaveBeenCalledWith('old');
  expect(listCacheFiles(directory)).toHaveLength(2);
});

test('concurrent callers share one load, and a failure is not cached', async () => {
  const cache = new DiskCache();
  const loader = createLoader(1);
  expect(await Promise.all([cache.getOrLoad('key', loader), cache.getOrLoad('key', loader)])).toEqual([1, 1]);
  expect(loader.load).toHaveBeenCalledOnce();
  await expect(cache.getOrLoad('key', { load: () => Promise.reject(new Error('no')) })).rejects.toThrow('no');
  expect(await cache.getOrLoad('key', createLoader(2))).toBe(2);
});

test.each(['content', 'index'])('a corrupt %s file is a cache miss, and is rewritten', async (part) => {
  const directory = createTempDirectory();
  const cache = new DiskCache({ folder: directory });
  await cache.getOrLoad('key', createLoader('old'));
  for (const file of listCacheFiles(directory))
    if (file.includes(`/${part}-`)) writeFileSync(file, '{"value":"cut');
  expect(await cache.getOrLoad('key', createLoader('new'))).toBe('new');
  expect(await cache.getOrLoad('key', createLoader('newer'))).toBe('new');
});

test('the oldest entries are evicted, across instances', async () => {
  const directory = createTempDirectory();
  const options = { folder: directory, maxBytes: 500_000 };
  for (let key = 0; key < 12; key++) {
    const cache = new DiskCache(options);
    await cache.getOrLoad(key, createLoader('x'.repeat(100_000)));
    await cache.waitForEviction();
  }
  expect(listCacheFiles(directory).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(500_000);
  expect(await new DiskCache({ folder: directory }).getOrLoad(11, createLoader('gone'))).not.toBe('gone');
  expect(await new DiskCache({ folder: directory }).getOrLoad(0, createLoader('gone'))).toBe('gone');
});

test('an unwritable directory is reported once, and values are still loaded', async () => {
  const directory = join(createTempDirectory(), 'file');
  writeFileSync(directory, '');
  const onError = vi.fn();
  const cache = new DiskCache({ folder: directory, onError });
  expect([await cache.getOrLoad(1, createLoader('a')), await cache.getOrLoad(2, createLoader('b'))]).toEqual([
    'a',
    'b',
  ]);
  expect(onError).toHaveBeenCalledOnce();
});
