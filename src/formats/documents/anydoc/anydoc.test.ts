import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { convertToMarkdown, readDocumentFixture } from '../../../../test/documents.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { convertDocument } from '../convert.js';

const readFixture = (name) =>
  name.endsWith('.ppt') ? gunzipSync(readDocumentFixture(`${name}.gz`)) : readDocumentFixture(name);
const listWords = (text) => new Set(text.replace(/<\/?su[bp]>/g, '').match(/\p{L}{3,}/gu));
const FIXTURES = ['report.doc', 'report.rtf', 'dues.xls', 'dues.xlsb', 'dues.ods', 'talk.ppt', 'talk.odp'];

test.each(FIXTURES)('%s is detected from its bytes, and has its title and author', async (name) => {
  expect(await convertDocument(readFixture(name), { name: 'upload.txt' })).toMatchObject({
    type: MEDIA_TYPES[name.split('.')[1]],
    title: 'Tides of the estuary',
    authors: ['Ines Okafor'],
  });
});

test.each([
  ['report.doc', 'report.docx'],
  ['report.rtf', 'report.docx'],
  ['dues.ods', 'dues.xlsx'],
  ['talk.ppt', 'talk.pptx'],
  ['talk.odp', 'talk.pptx'],
])('%s has every word of the %s that it was saved from', async (name, original) => {
  const expected = listWords(String(readDocumentFixture(`${original}.md`)));
  expect([...expected.difference(listWords(await convertToMarkdown(readFixture(name))))]).toEqual([]);
});

test('a sheet has no empty rows, and its title is not a row of the table', async () => {
  expect(await convertToMarkdown(readFixture('dues.xls'))).toContain(
    '## Dues\n\nHarbour dues\n\n| Boat | Day | Time | Fee | Share | Berth |\n| --- |',
  );
});

test('an XLSB with short cell records keeps every column', async () => {
  expect(await convertToMarkdown(readFixture('dues.xlsb'))).toContain(
    '| Boat | Due |\n| --- | --- |\n| Heron | 120.5 |\n| Tern | 80 |',
  );
});

test.each(FIXTURES)('a truncated %s is an error or partial, never a complete document', async (name) => {
  const bytes = readFixture(name);
  const outcome = await convertDocument(bytes.subarray(0, bytes.length / 2)).then(
    ({ partial }) => partial && 'partial',
    ({ code }) => code,
  );
  expect(['partial', 'damaged_document']).toContain(outcome);
});

test('maxUnpackedBytes applies to ODS', async () => {
  await expect(convertDocument(readFixture('dues.ods'), { maxUnpackedBytes: 5000 })).rejects.toMatchObject({
    code: 'too_large',
  });
});

test('an RTF title is decoded in the code page of its file', async () => {
  const rtf = String.raw`{\rtf1\ansi\ansicpg1251{\info{\title \'cc\'e8\'f0 \u8364?}}Text\par}`;
  expect((await convertDocument(Buffer.from(rtf))).title).toBe('Мир €');
});

test('a PPT table keeps its rows and columns', async () => {
  expect(await convertToMarkdown(readFixture('talk.ppt'))).toContain(
    'Readings\n\n| Place | Metres |\n| --- | --- |\n| Harbour | 5.2 |\n| Not read |  |',
  );
});
