import { expect, test } from 'vitest';
import { createPdf, readDocumentFixture } from '../../../test/documents.js';
import { createPng, readImageFixture, withMetadata } from '../../../test/preview.js';
import { serveSite } from '../../../test/site.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { preview } from './preview.js';

async function fetchCard(route, options = {}) {
  const site = await serveSite({ '*': route });
  const card = await preview(site.url('/files/Q3%20report.html'), { allow: [site.host], ...options });
  expect(site.requests).toHaveLength(1);
  return card;
}

const createResponse = (type, body, headers = {}) => ({
  headers: { 'content-type': type, ...headers },
  body,
});
const GIGABYTE = 1e9;
/**
 * Declares 1 GB but sends only `prefix` and padding, so a preview that read the entire body would time out.
 */
const createHugeRoute = (type, prefix) => (_, response) =>
  void response
    .writeHead(200, { 'content-type': type, 'content-length': GIGABYTE })
    .write(Buffer.concat([prefix, Buffer.alloc(5000)]));
const MP4 = Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom', 'latin1');
const MP3 = Buffer.from('fffb9064', 'hex');

test.each(['image/png', 'text/html', 'application/octet-stream'])(
  "an image served as %s is used as the card's image",
  async (type) => {
    const card = await fetchCard(createHugeRoute(type, createPng(40, 30)));
    expect(card).toMatchObject({
      title: 'Q3 report.html',
      type: 'image/png',
      cutShort: null,
      file: { kind: 'image', size: GIGABYTE },
    });
    expect(card.image).toMatchObject({ url: card.finalUrl, width: 40, height: 30 });
  },
);

test('reads the dimensions of a JPEG after long metadata', async () => {
  expect((await fetchCard(withMetadata(readImageFixture('photo.jpg'), 200))).image).toMatchObject({
    width: 480,
    height: 320,
  });
});

test.each([
  ['video', 'video/mp4', 'video/mp4', MP4],
  ['video', 'application/octet-stream', 'video/mp4', MP4],
  ['audio', 'audio/mp4', 'audio/mp4', MP4],
  ['audio', 'application/octet-stream', 'audio/mpeg', MP3],
])('%s served as %s is not downloaded', async (kind, declaredType, type, prefix) => {
  const card = await fetchCard(createHugeRoute(declaredType, prefix));
  expect(card).toMatchObject({
    [kind]: { url: card.finalUrl, type },
    file: { kind, type, size: GIGABYTE },
    cutShort: null,
  });
});

test('uses the first lines of a text file as its description', async () => {
  const card = await fetchCard(
    createResponse('text/plain', Buffer.from('\ufeffRota\r\n\r\nZoë has Monday.', 'utf16le')),
  );
  expect(card).toMatchObject({
    description: 'Rota Zoë has Monday.',
    type: 'text/plain',
    file: { kind: 'text', size: 48 },
  });
});

test('any other file gets a file card', async () => {
  const type = 'application/vnd.oasis.opendocument.spreadsheet';
  const { file, description } = await fetchCard(createHugeRoute(type, Buffer.from('PK\x03\x04')));
  expect([file, description]).toEqual([
    { kind: 'other', name: 'Q3 report.html', type, size: GIGABYTE, pages: null },
    null,
  ]);
});

test('detects HTML regardless of Content-Type', async () => {
  expect(await fetchCard(Buffer.from('<!doctype html><title>Rota</title>'), { probe: false })).toMatchObject({
    title: 'Rota',
    file: null,
  });
});

test.each([
  ['attachment; filename=plan.zip', 'plan.zip'],
  ['attachment; filename="a; \\"b\\".zip"', 'a; "b".zip'],
  ['attachment; filename="e.zip"; filename*=UTF-8\'\'%E2%82%AC.zip', '€.zip'],
  ['inline; filename="../../plan.zip"', 'plan.zip'],
])('reads the file name from %s', async (header, title) => {
  const card = await fetchCard(
    createResponse('application/zip', Buffer.alloc(9), { 'content-disposition': header }),
  );
  expect(card.title).toBe(title);
});

const PDF = Buffer.from(`%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 64>>stream
BT/F 12 Tf 72 600 Td(Sales rose in all three harbours.)Tj ET    
endstream endobj
5 0 obj<</Title(Third quarter)/Author(Ann Roe)>>endobj
trailer<</Root 1 0 R/Info 5 0 R>>
%%EOF`);

test('reads the title, author, page count and first text of a PDF', async () => {
  expect(await fetchCard(PDF)).toMatchObject({
    title: 'Third quarter',
    author: 'Ann Roe',
    description: 'Sales rose in all three harbours.',
    file: { kind: 'pdf', pages: 1, size: PDF.length },
  });
});

test('reads the title and page count of a PDF with no text', async () => {
  const scan = Buffer.from(PDF.toString().replace(/BT.*ET/, (text) => ' '.repeat(text.length)));
  expect(await fetchCard(scan)).toMatchObject({
    title: 'Third quarter',
    description: null,
    file: { pages: 1 },
  });
});

test('only the first pages of a PDF are read', async () => {
  const lateTextPdf = createPdf([[], [], [], [], [['Sales rose in all three harbours.', 50, 100]]]);
  expect(await fetchCard(lateTextPdf)).toMatchObject({ description: null, file: { pages: 5 } });
});

test.each([
  ['larger than maxBytes', createHugeRoute('application/pdf', PDF), 'too_large'],
  ['damaged', PDF.subarray(0, 30), null],
])('a PDF that is %s gets a file card', async (_, route, cutShort) => {
  expect(await fetchCard(route)).toMatchObject({
    title: 'Q3 report.html',
    file: { kind: 'pdf', pages: null },
    cutShort,
  });
});

test.each([
  ['report.docx', 'application/octet-stream'],
  ['talk.pptx', 'application/zip'],
  ['report.doc', 'text/html'],
  ['dues.xlsx', 'application/vnd.ms-excel'],
])('the card of %s served as %s has its real type and title', async (name, declaredType) => {
  expect(await fetchCard(createResponse(declaredType, readDocumentFixture(name)))).toMatchObject({
    title: 'Tides of the estuary',
    file: { type: MEDIA_TYPES[name.split('.')[1]] },
  });
});
