import { expect, test } from 'vitest';
import { extract, extractSource, extractUrl } from '../src/index.js';
import { runUnhusk } from './cli.js';
import { createDocx, createPdf, readDocumentFixture } from './documents.js';
import { serveSite } from './site.js';

const FIXTURES = 'src/formats/documents/fixtures';

test.each(['report.pdf', 'report.docx', 'report.odt', 'talk.pptx'])(
  'the CLI prints all of %s, with its title only once',
  async (name) => {
    const { stdout, stderr, code } = await runUnhusk([`${FIXTURES}/${name}`]);
    expect({ stdout, stderr, code }).toEqual({
      stdout: readDocumentFixture(`${name}.md`).toString(),
      stderr: '',
      code: 0,
    });
  },
);

test('the CLI reports why a document was rejected', async () => {
  const truncated = await runUnhusk(['-'], { input: readDocumentFixture('report.pdf').subarray(0, 5000) });
  expect(truncated).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('is truncated') });
  const oversized = await runUnhusk([`${FIXTURES}/dues.xlsx`, '--max-unpacked-bytes', '100']);
  expect(oversized).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('dues.xlsx decompresses to more than 100'),
  });
});

test('the CLI decodes text with --charset', async () => {
  const { stdout } = await runUnhusk(['-', '--charset', 'shift_jis'], {
    input: Buffer.from('93fa967b', 'hex'),
  });
  expect(stdout).toBe('日本\n');
});

test("a fetched document's type is detected from its bytes, also after a meta refresh", async () => {
  const site = await serveSite({
    '/': '<meta http-equiv="refresh" content="0;url=/file">',
    '/file': { headers: { 'content-type': 'text/html' }, body: readDocumentFixture('report.docx') },
  });
  expect(await extractUrl(site.url('/'), { allow: [site.host] })).toMatchObject({
    content: expect.stringMatching(/^# Method.*Kept since 1953\.$/s),
    title: 'Tides of the estuary',
    authors: ['Ines Okafor'],
    url: site.url('/file'),
    method: 'document',
    status: 'ok',
  });
});

test('no line of a text file is removed as a title, byline or boilerplate', async () => {
  const text =
    'Page not found\n\nBy Ines Okafor\n\nShare this\n\nThe gauge at the harbour mouth has recorded the height of the water.';
  const page = await extractSource({ bytes: Buffer.from(text) }, { format: 'text' });
  expect(page).toMatchObject({ content: text, status: 'ok', language: 'en' });
});

test('strip and selector apply to a document', async () => {
  const bytes = readDocumentFixture('talk.pptx');
  expect((await extractSource({ bytes }, { strip: '.speaker-notes' })).content).not.toContain('flood');
  expect((await extractSource({ bytes }, { selector: '.speaker-notes', format: 'text' })).content).toBe(
    'Mention the flood.',
  );
});

test('raw HTML in Markdown is sanitised', async () => {
  const bytes = Buffer.from('Text <a href="javascript:a()" onclick="b()">here</a><script>c()</script>');
  expect((await extractSource({ bytes, name: 'a.md' }, { format: 'html' })).content).toBe('<p>Text here</p>');
});

test('a document without content has the status empty', async () => {
  expect((await extractSource({ bytes: createDocx('<w:p/>') })).status).toBe('empty');
});

test('the synchronous extract returns no content for a binary document', () => {
  const uncompressedPdf = createPdf([[['Text that is not compressed', 50, 100]]]);
  for (const input of [uncompressedPdf, uncompressedPdf.toString(), readDocumentFixture('report.docx')])
    expect(extract(input)).toMatchObject({ content: '', status: 'empty' });
});
