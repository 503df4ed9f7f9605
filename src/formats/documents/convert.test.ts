import * as fc from 'fast-check';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import {
  convertToMarkdown,
  createDocx,
  createOfficeFile,
  createPdf,
  createZip,
  readDocumentFixture,
} from '../../../test/documents.js';
import { UnhuskError } from '../../core/errors.js';
import { getOuterHtml } from '../../core/html/serialize.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { convertDocument } from './convert.js';

const FIXTURES = ['report.docx', 'report.odt', 'report.pdf', 'talk.pptx', 'dues.xlsx'];

test.each(FIXTURES)('%s converts to its expected Markdown', async (name) => {
  expect(`${await convertToMarkdown(readDocumentFixture(name))}\n`).toBe(
    readDocumentFixture(`${name}.md`).toString(),
  );
});

test.each([
  ['report.docx', { published: '2024-03-05T09:30:00Z', modified: '2024-04-01T10:00:00Z' }],
  ['report.odt', { published: '2024-03-05T09:30:00', language: 'en-GB', pageCount: 2 }],
  ['report.pdf', { language: 'en-GB', pageCount: 2 }],
  ['talk.pptx', { pageCount: 4 }],
  ['dues.xlsx', { pageCount: 4 }],
])('reads the metadata of %s', async (name, fields) => {
  const expected = { title: 'Tides of the estuary', authors: ['Ines Okafor'], ...fields };
  expect(await convertDocument(readDocumentFixture(name))).toMatchObject(expected);
});

test("ignores an application's default title and author", async () => {
  const text = '---\ntitle: Microsoft Word - a.doc\nauthor: Windows User\n---\n# Tides';
  expect(await convertDocument(Buffer.from(text))).toMatchObject({ title: 'Tides', authors: [] });
});

test('does not use the first of several chapter headings as the title', async () => {
  expect((await convertDocument(Buffer.from('# One\n\n# Two'))).title).toBeNull();
});

test('escapes text in the HTML output', async () => {
  const { document } = await convertDocument(createDocx('<w:p><w:r><w:t>&lt;script>a</w:t></w:r></w:p>'));
  expect(getOuterHtml(document.body)).toBe('<body><p>&lt;script&gt;a</p></body>');
});

test("does not detach the caller's buffer", async () => {
  const bytes = new Uint8Array(readDocumentFixture('report.pdf'));
  await convertDocument(bytes);
  expect(bytes.length).toBe(readDocumentFixture('report.pdf').length);
});

const createCompoundFile = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(`${stream}\0`, 'utf16le')]);
const key = `<${'ab'.repeat(32)}>`;
const encryptionEntries = `/ID[${key}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`;
const createEncryptedPdf = () =>
  Buffer.from(createPdf([[]]).toString().replace('/Root', `${encryptionEntries}/Root`));
const truncateFixture = (name) =>
  readDocumentFixture(name).subarray(0, readDocumentFixture(name).length >> 1);
const createCorruptDocx = () =>
  createDocx('<w:p/>'.repeat(500)).map((byte, index) => (index === 190 ? ~byte : byte));
const createRepeatedStringXlsx = () =>
  createOfficeFile(
    'xl/workbook.xml',
    '<workbook><sheets><sheet name="a" r:id="sheet"/></sheets></workbook>',
    {
      sharedStrings: `<sst><si><t>${'a'.repeat(30_000)}</t></si></sst>`,
      sheet: `<worksheet>${'<row><c t="s"><v>0</v></c></row>'.repeat(4000)}</worksheet>`,
    },
  );

test.each([
  ['encrypted_document', 'is encrypted', createEncryptedPdf],
  ['encrypted_document', 'is encrypted', () => createCompoundFile('EncryptedPackage')],
  [
    'encrypted_document',
    'is encrypted',
    () => createZip({ mimetype: MEDIA_TYPES.odt, 'META-INF/manifest.xml': '<m><encryption-data/></m>' }, 0),
  ],
  ['scanned_document', 'needs OCR', () => createPdf([[]])],
  ['damaged_document', 'is truncated', () => truncateFixture('report.pdf')],
  ['damaged_document', 'is truncated', () => truncateFixture('report.docx')],
  ['damaged_document', 'cannot be decompressed', createCorruptDocx],
  ['damaged_document', 'is missing', () => createZip({ 'word/document.xml': '<a/>' })],
  ['damaged_document', 'directory of streams', () => createCompoundFile('WordDocument')],
  ['unsupported_type', 'zip archive', () => createZip({ 'a.txt': 'a' })],
  ['unsupported_type', 'image (image/png)', () => Buffer.from('89504e470d0a1a0a', 'hex')],
  ['unsupported_type', 'application/gzip', () => Buffer.from('1f8b08000000000000', 'hex')],
  ['too_large', 'levels deep', () => createDocx('<w:sdt>'.repeat(100_000))],
  ['too_large', 'maxUnpackedBytes', createRepeatedStringXlsx],
])('%s: %s', async (code, cause, createFile) => {
  const error = await convertDocument(createFile(), { name: 'upload' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UnhuskError);
  expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
  expect(error.message).toMatch(/^upload /);
});

test('limits the decompressed size of an archive', async () => {
  const file = createDocx(' '.repeat(1_000_000));
  await expect(convertDocument(file, { maxUnpackedBytes: 500_000 })).rejects.toMatchObject({
    code: 'too_large',
  });
  await expect(convertToMarkdown(file, { maxUnpackedBytes: 1_100_000 })).resolves.toBe('');
});

describe('a mutated file converts or throws an UnhuskError', () => {
  const runOptions = { seed: 8, numRuns: 30 };
  const createEditsArbitrary = (value) =>
    fc.array(
      fc.tuple(
        fc.nat().map((index) => Math.imul(index, 2654435761) >>> 0),
        value,
      ),
      { minLength: 1, maxLength: 12 },
    );
  const convertsOrRejectsCleanly = (bytes, name) =>
    convertToMarkdown(bytes, { name }).then(
      (markdown) => typeof markdown === 'string',
      (error) => error instanceof UnhuskError || Promise.reject(error),
    );

  test.each([...FIXTURES, 'report.docx.md'])('bytes of %s', async (name) => {
    const property = fc.property(createEditsArbitrary(fc.nat(255)), (changes) => {
      const bytes = readDocumentFixture(name);
      for (const [index, byte] of changes) bytes[index % bytes.length] = byte;
      return convertsOrRejectsCleanly(bytes, name);
    });
    await fc.assert(property, runOptions);
  });

  // Mutated bytes rarely pass an archive's checksums, so these cases mutate the XML parts instead.
  test.each(FIXTURES.filter((name) => !name.endsWith('.pdf')))('markup of %s', async (name) => {
    const replacements = fc.constantFrom(
      '',
      '"0"',
      '"-1"',
      '"4294967296"',
      '"1e999"',
      '"__proto__"',
      '"A1:XFD1048576"',
      '<',
      '/>',
    );
    const parts = Object.entries(unzipSync(readDocumentFixture(name))).filter(
      ([path]) => !/theme|Layout|Thumb|settings/.test(path),
    );
    const property = fc.property(createEditsArbitrary(replacements), (changes) => {
      const mutated = parts.map(([path, bytes]) => {
        const tokens = strFromU8(bytes).split(/("[^"]*"|<\/[^>]*>)/);
        for (const [index, replacement] of /\.xml$/.test(path) ? changes : [])
          tokens[(index % tokens.length) | 1] = replacement;
        return [path, Buffer.from(tokens.join(''))];
      });
      return convertsOrRejectsCleanly(zipSync(Object.fromEntries(mutated), { level: 0 }), name);
    });
    await fc.assert(property, runOptions);
  });
});
