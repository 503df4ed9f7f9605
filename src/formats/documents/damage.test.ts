import { deflateSync, gunzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createDocx, createPdf, createZip, readDocumentFixture } from '../../../test/documents.js';
import { runTestChain } from '../../../test/filters.js';
import { createEmail, createMailbox, createWebArchive } from '../../../test/mail.js';
import { createNewsPage, createParagraphs } from '../../../test/news-page.js';
import { extractSource } from '../../pipeline/read.js';

const readPage = (content) => extractSource({ bytes: Buffer.from(content), name: 'f' }, { format: 'text' });
const readPartial = async (content) => (await readPage(content)).partial;
const OPERATORS = 'BT /Plain 10 Tf 50 700 Td (Second page) Tj ET';
/** `OPERATORS`, compressed and then encoded. */
const ASCII85_OPERATORS = "Garg^;:#ip8^,CW0JlT38Q.<#:bXg.Z;MAnJl@m)o2680'%9c:'gf2?>XJK*AIN;~>";

/** Creates a PDF whose second page has the content stream `data`. */
function createPdfWithStream(data, filter = '/Filter/FlateDecode') {
  const pdf = Buffer.from(createPdf([[['First page', 50, 100]], []])).toString('latin1');
  const stream = `<</Length ${data.length}${filter}>>stream\n${data.toString('latin1')}\nendstream`;
  return Buffer.from(
    pdf.replace(/(?<=\n9 0 obj\n).*endstream/s, () => stream),
    'latin1',
  );
}

function flipByte(bytes, offset) {
  const copy = Buffer.from(bytes);
  copy[offset] ^= 0x55;
  return copy;
}

function editPart(bytes, path, edit) {
  const { [path]: part, ...others } = unzipSync(bytes);
  return zipSync(edit ? { ...others, [path]: strToU8(edit(strFromU8(part))) } : others);
}
const truncate = (text) => text.slice(0, 0.9 * text.length);

test('a corrupt byte anywhere in a compressed PDF stream is reported, and other pages are kept', async () => {
  const data = deflateSync(OPERATORS);
  for (let offset = 0; offset < data.length; offset += 3) {
    const { content, partial } = await readPage(createPdfWithStream(flipByte(data, offset)));
    expect([content, partial]).toEqual([
      expect.stringContaining('First page'),
      expect.stringContaining('is damaged'),
    ]);
  }
});

test.each([
  ['is truncated', createPdfWithStream(deflateSync(OPERATORS).subarray(0, 20))],
  ['is overwritten', createPdfWithStream(Buffer.from(`${OPERATORS}${'\0'.repeat(64)}`), '')],
  [
    'is missing',
    Buffer.from(createPdfWithStream(OPERATORS, '').toString('latin1').replace('\n9 0 obj', '\n9 0 xxx')),
  ],
  [
    'is corrupt under ASCII85',
    createPdfWithStream(ASCII85_OPERATORS.replace('CW0', 'CW1'), '/Filter[/ASCII85Decode/FlateDecode]'),
  ],
])('a PDF stream that %s is reported', async (_, pdf) => {
  expect(await readPartial(pdf)).toContain('corrupt or missing');
});

test.each([
  ['is intact', createPdfWithStream(deflateSync(OPERATORS))],
  ['lacks only its checksum', createPdfWithStream(deflateSync(OPERATORS).subarray(0, -4))],
  ['is intact under ASCII85', createPdfWithStream(ASCII85_OPERATORS, '/Filter[/ASCII85Decode/FlateDecode]')],
])('a PDF stream that %s is complete', async (_, pdf) => {
  const { content, partial } = await readPage(pdf);
  expect([content, partial]).toEqual([expect.stringContaining('Second page'), undefined]);
});

test('the streams of a PDF with only an owner password are checked after decryption', async () => {
  const pdf = readDocumentFixture('restricted.pdf');
  expect(await readPartial(pdf)).toBeUndefined();
  expect(await readPartial(flipByte(pdf, pdf.indexOf('endstream') - 3))).toContain('is damaged');
});

test('a PDF with a wrong offset in its cross-reference table is read whole', async () => {
  const pdf = readDocumentFixture('report.pdf');
  const corrupt = Buffer.from(
    pdf.toString('latin1').replace('0000001215 00000', '0000001300 00000'),
    'latin1',
  );
  expect(corrupt).not.toEqual(pdf);
  expect(await readPage(corrupt)).toEqual(await readPage(pdf));
});

test.each([
  ['report.docx', 'word/document.xml', truncate],
  ['report.docx', 'word/footnotes.xml', undefined],
  ['report.odt', 'content.xml', truncate],
  ['dues.xlsx', 'xl/sharedStrings.xml', undefined],
  ['dues.xlsx', 'xl/worksheets/sheet1.xml', truncate],
  ['talk.pptx', 'ppt/slides/slide2.xml', truncate],
])('%s names its truncated or missing part %s', async (name, path, edit) => {
  expect(await readPartial(editPart(readDocumentFixture(name), path, edit))).toContain(path);
});

test('a DOCX whose footnotes cannot be found is partial', async () => {
  const docx = createDocx('<w:p><w:r><w:t>Tides</w:t><w:footnoteReference w:id="2"/></w:r></w:p>');
  expect(await readPartial(docx)).toContain('note is missing');
});

test('a corrupt record in a zip directory does not hide the parts after it', async () => {
  const docx = readDocumentFixture('report.docx');
  await expect(readPage(flipByte(docx, docx.lastIndexOf('PK\x01\x02')))).rejects.toMatchObject({
    code: 'damaged_document',
  });
});

test('an EPUB reports a truncated chapter and one that its manifest lacks', async () => {
  const epub = createZip({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': '<container><rootfile full-path="book.opf"/></container>',
    'book.opf':
      '<package><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/><itemref idref="a"/><itemref idref="b"/></package>',
    'a.xhtml': '<?xml version="1.0"?><!DOCTYPE html><html><body><p>The tide com',
  });
  expect(await readPartial(epub)).toMatch(/lacks the chapter b.*a\.xhtml is truncated/);
});

test('an XLS with a corrupt record length is partial, and an intact compound file is not', async () => {
  const xls = readDocumentFixture('dues.xls');
  expect(await readPartial(flipByte(xls, 3768))).toContain('corrupt record');
  for (const bytes of [
    xls,
    readDocumentFixture('report.doc'),
    gunzipSync(readDocumentFixture('talk.ppt.gz')),
  ])
    expect(await readPartial(bytes)).toBeUndefined();
});

const HEADERS = 'From: a@example.com\nMIME-Version: 1.0\nContent-Type: text/plain\n';
test.each([
  ['multipart email', createEmail('Dues', { 'dues.csv': 'a,b' }).slice(0, -20)],
  ['Base64 email', `${HEADERS}Content-Transfer-Encoding: base64\n\nVGlkZXMgY29`],
  ['email header', `${HEADERS}Subject: Du`],
  ['mailbox', createMailbox([createEmail('One'), createEmail('Two', { 'a.csv': 'a,b' }).slice(0, -20)])],
  [
    'JATS article',
    '<?xml version="1.0"?><article><front><article-meta></article-meta></front><body><p>The ti',
  ],
])('a truncated %s is partial', async (_, content) => {
  expect(await readPartial(content)).toContain('is truncated');
});

test('an MHTML file that ends within its page is partial, alone and in a chain', async () => {
  const archive = Buffer.from(
    createWebArchive(createNewsPage(createParagraphs('Tide')), 'https://example.com/'),
  );
  const bytes = archive.subarray(0, archive.indexOf('</html>') - 30);
  expect(await readPartial(bytes)).toContain('is truncated');
  expect(await runTestChain('convert:extract', {}, bytes)).toMatchObject([
    { partial: expect.stringContaining('is truncated') },
  ]);
});
