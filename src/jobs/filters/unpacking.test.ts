import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createZip, readDocumentFixture } from '../../../test/documents.js';
import { createTempProject, runTestChain } from '../../../test/filters.js';
import { createEmail, createMailbox } from '../../../test/mail.js';
import { createTar } from '../../../test/tar.js';
import { loadPipeline } from './pipeline.js';

const report = readDocumentFixture('report.docx');
const unpack = (content, config = {}) =>
  runTestChain('convert:extract', config, content, { source: 'in', url: undefined });
const summarize = (rows) => rows.map(({ url, title, error }) => [url, error?.code ?? title]);

test('each file of nested archives and emails gets a row, with the type of its own bytes', async () => {
  const email = createEmail('Minutes', { 'report.txt': report });
  const inner = gzipSync(
    createTar({ './a.md': '# Alpha', 'mail/box': createMailbox([email, createEmail('Reply')]) }),
  );
  const systemFiles = { '~$report.docx': report, '__MACOSX/._a': report, 'docs/.DS_Store': report };
  const rows = await unpack(zipSync({ 'docs/report.bin': report, 'inner.tar.gz': inner, ...systemFiles }));
  expect(summarize(rows)).toEqual([
    ['in#docs/report.bin', 'Tides of the estuary'],
    ['in#inner.tar.gz/a.md', 'Alpha'],
    ['in#inner.tar.gz/mail/box/message-1.eml', 'Minutes'],
    ['in#inner.tar.gz/mail/box/message-1.eml/report.txt', 'Tides of the estuary'],
    ['in#inner.tar.gz/mail/box/message-2.eml', 'Reply'],
  ]);
  expect(rows.filter(({ partial }) => partial)).toEqual([]);
  expect(rows[0].file).toEqual({ name: 'docs/report.bin', size: report.length });
});

test('a damaged or unreadable file fails alone', async () => {
  const archive = Buffer.from(createZip({ 'bad.md': '# Corrupt', 'a.ps': '%!PS\n', 'good.md': '# Good' }, 0));
  archive.write('X', archive.indexOf('Corrupt'));
  expect(summarize(await unpack(archive))).toEqual([
    ['in#bad.md', 'damaged_document'],
    ['in#a.ps', 'unsupported_type'],
    ['in#good.md', 'Good'],
  ]);
});

test('a truncated tar gives its complete files, then an error', async () => {
  const archive = createTar({ 'a.md': '# Alpha', 'b.md': 'b'.repeat(5000) }).subarray(0, 2500);
  expect((await unpack(archive)).map(({ title, error }) => title ?? error.code)).toEqual([
    'Alpha',
    'damaged_document',
  ]);
});

test('maxUnpackedBytes applies to all files together, at every depth', async () => {
  const text = `# Title\n\n${'word '.repeat(1200)}`;
  const archive = zipSync({ 'a.md': Buffer.from(text), 'b.zip': createZip({ 'b.md': text }) });
  const rows = await unpack(archive, { options: { convert: { maxUnpackedBytes: 10_000 } } });
  expect(summarize(rows)).toEqual([
    ['in#a.md', 'Title'],
    ['in#b.zip/b.md', 'too_large'],
  ]);
});

test('archives nested past the limit are an error', async () => {
  let archive = createZip({ 'a.md': '# Alpha' });
  for (let depth = 0; depth < 12; depth++) archive = zipSync({ z: archive });
  expect(await unpack(archive)).toMatchObject([
    { error: { message: expect.stringContaining('nested in more than 10') } },
  ]);
});

test('an archive with no documents still gets a row', async () => {
  expect(await unpack(createZip({ '.hidden': 'a' }))).toMatchObject([
    { error: { code: 'unsupported_type' } },
  ]);
});

test('a filter in a subdirectory is named by its path', async () => {
  const directory = createTempProject({
    'com/acme/dept/stamp.ts':
      'export default { run: (document) => document.with({ fields: { stamp: 1 } }) };',
  });
  const pipeline = await loadPipeline({ chain: 'com/acme/dept/stamp' }, { folders: [directory] });
  expect(await pipeline.run({ bytes: Buffer.from('a'), source: 'a' })).toMatchObject([{ stamp: 1 }]);
});
