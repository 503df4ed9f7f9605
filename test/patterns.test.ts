import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createTempDirectory, runUnhusk } from './cli.js';
import { createNewsPage, createParagraphs } from './news-page.js';
import { serveSite } from './site.js';
import { createTar } from './tar.js';

const input = createNewsPage(createParagraphs('A'));
const EXTRACT_ARGUMENTS = ['-', '--url', 'https://example.com/a', '--format', 'text'];

function createDirectory(files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(directory, name), content as string);
  return directory;
}

test('after patterns update, every command uses the installed patterns', async () => {
  const site = await serveSite({
    '/p.tar.gz': gzipSync(createTar({ 'repo/example.com.txt': 'strip: //article/p[1]' })),
  });
  const env = { XDG_DATA_HOME: createTempDirectory() };
  const updated = await runUnhusk(['patterns', 'update', '--from', site.url('/p.tar.gz')], { env });
  expect(updated.stdout).toContain('Installed 1 pattern file in');
  expect((await runUnhusk(EXTRACT_ARGUMENTS, { input, env })).stdout).toMatch(/^A-2/);
  expect((await runUnhusk([...EXTRACT_ARGUMENTS, '--no-patterns'], { input, env })).stdout).toMatch(/^A-1/);
  const customDirectory = createDirectory({ 'example.com.txt': '\nbody: //main' });
  expect(
    (await runUnhusk(['patterns', 'show', 'www.example.com', '--patterns', customDirectory], { env })).stdout,
  ).toBe(
    `# ${join(customDirectory, 'example.com.txt')}:2\nbody: //main\n` +
      `# ${join(env.XDG_DATA_HOME, 'unhusk/patterns/example.com.txt')}:1\nstrip: //article/p[1]\n`,
  );
});

test('patterns learn prints a pattern from files and URLs, which extraction then applies', async () => {
  const notice =
    'This story is free to read, because our members pay for the work that goes into every report.';
  const createPage = (label) => createNewsPage(`${createParagraphs(label)}<p>${notice}</p>`);
  const site = await serveSite({ '/b': createPage('B') });
  const directory = createDirectory({
    'a.html': Buffer.from(`\ufeff${createPage('A')}`, 'utf16le'),
    'notes.txt': 'Notes',
  });
  const file = join(directory, 'a.html');
  const learn = (...args) =>
    runUnhusk(['patterns', 'learn', file, ...args, '--url', 'https://example.com/a']);
  const learned = await learn(site.url('/b'), '--keep', 'copyright harbour news');
  expect(learned).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('save this as patterns/example.com.txt'),
  });
  const patterns = createDirectory({ 'example.com.txt': learned.stdout });
  const { stdout } = await runUnhusk([...EXTRACT_ARGUMENTS, '--patterns', patterns], {
    input: createPage('C'),
  });
  expect(stdout).toMatch(/^C-1.*Copyright Harbour News\n$/s);
  expect(stdout).not.toContain(notice);
  for (const [args, message] of [
    [[file], 'The pages have the same content'],
    [['--drop', 'absent'], 'The drop text "absent" is not on any of the pages'],
    [[join(directory, 'notes.txt')], 'it is text/plain, not a web page'],
  ])
    expect(await learn(...args)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
});

test('reports an invalid line and applies the rest of a UTF-16 file', async () => {
  const directory = createDirectory({
    'example.com.txt': Buffer.from('\ufefftitl: //h1\r\nbody: //footer\r\n', 'utf16le'),
  });
  const diagnostic = `${join(directory, 'example.com.txt')}:1: Unknown directive "titl"\n`;
  expect(await runUnhusk([...EXTRACT_ARGUMENTS, '--patterns', directory], { input })).toMatchObject({
    stdout: 'Copyright Harbour News\n',
    stderr: expect.stringContaining(diagnostic),
    code: 0,
  });
  expect(await runUnhusk(['patterns', 'lint', directory])).toEqual({
    stdout: diagnostic,
    stderr: '1 error in 1 file\n',
    code: 1,
  });
});

test('patterns test checks each test_url', async () => {
  const site = await serveSite({ '/a': input, '/b': input });
  const lines = [
    'body: //article',
    `test_url: ${site.url('/a')}`,
    'test_contains: A-2 began',
    `test_url: ${site.url('/b')}`,
    'test_contains: Copyright',
  ];
  const directory = createDirectory({ '127.0.0.1.txt': lines.join('\n') });
  expect(await runUnhusk(['patterns', 'test', directory, '--allow', site.host])).toEqual({
    stdout: `ok   ${site.url('/a')}\nFAIL ${site.url('/b')} (127.0.0.1.txt): the content lacks "Copyright"\n`,
    stderr: '1 of 2 tests passed\n',
    code: 1,
  });
});

test.each([
  [['--selector', '.none'], 1, 'Nothing matches the selector ".none"'],
  [['--strip', 'p['], 2, 'Invalid CSS selector'],
  [['--patterns', 'no-such-directory'], 1, 'Cannot read no-such-directory: no such file or directory'],
])('%j exits with %i', async (flags, code, message) => {
  expect(await runUnhusk([...EXTRACT_ARGUMENTS, ...flags], { input })).toMatchObject({
    code,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
