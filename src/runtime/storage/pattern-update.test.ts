import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../test/cli.js';
import { createTar } from '../../../test/tar.js';
import { installPatterns } from './pattern-update.js';

const FILES = {
  'repo/.github/deep.txt': 'x',
  'repo/a.com.txt': 'body: //a',
  'repo/.b.com.txt': 'body: //b',
  'repo/README.md': 'x',
  'repo/LICENSE.txt': 'x',
};

const createZip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(`${text}`)])));

test.each([
  ['tar', createTar(FILES)],
  ['tar.gz', gzipSync(createTar(FILES))],
  ['zip', createZip(FILES)],
])('a %s archive replaces the installed patterns, including dotfiles', (_, archive) => {
  const directory = join(createTempDirectory(), 'patterns');
  installPatterns(createTar({ 'old.com.txt': '' }), 'old', directory);
  expect(installPatterns(archive, 'new', directory)).toBe(2);
  expect(readdirSync(directory).sort()).toEqual(['.b.com.txt', 'a.com.txt']);
  expect(readFileSync(join(directory, '.b.com.txt'), 'utf8')).toBe('body: //b');
});

test.each([
  ['a parent path', createTar({ ...FILES, 'repo/../../out.txt': 'x' }), 'outside its root directory'],
  ['an absolute path', createZip({ '/out.txt': 'x' }), 'outside its root directory'],
  ['a Windows path', createZip({ '..\\out.txt': 'x' }), 'outside its root directory'],
  ['a truncated download', gzipSync(createTar(FILES)).subarray(0, 100), 'Cannot unpack'],
  ['a truncated tar', createTar({ 'a.com.txt': 'x'.repeat(2000) }).subarray(0, 1500), 'Cannot unpack'],
  [
    'a decompression bomb',
    gzipSync(createTar({ 'a.com.txt': 'x'.repeat(100_000_001) }), { level: 1 }),
    'Cannot unpack',
  ],
  ['a web page', Buffer.from('<html>Sign in</html>'), 'Cannot unpack'],
  ['an empty file', Buffer.alloc(0), 'Cannot unpack'],
  ['no patterns', createTar({ 'README.md': 'x' }), 'contains no pattern files'],
])('%s is rejected, and changes nothing', (_, archive, message) => {
  const parentDirectory = createTempDirectory();
  installPatterns(createTar({ 'old.com.txt': '' }), 'old', join(parentDirectory, 'patterns'));
  expect(() => installPatterns(archive, 'new', join(parentDirectory, 'patterns'))).toThrow(message);
  expect(readdirSync(parentDirectory, { recursive: true })).toEqual([
    'patterns',
    join('patterns', 'old.com.txt'),
  ]);
});
