import { expect, test, vi } from 'vitest';
import { convertToMarkdown, createPdf, readDocumentFixture } from '../../../../../test/documents.js';
import { convertDocument } from '../../convert.js';

const SCANNED_TEXT = 'The harbour gauge was repaired after the spring tide.';
const toSingleLine = (markdown) => markdown.replace(/\s+/g, ' ');
const createImageOperators = (height) =>
  `q 1500 0 0 ${height} -750 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q`;

test.each(['scan.png', 'scan.jpg'])('reads the image %s', async (name) => {
  expect(toSingleLine(await convertToMarkdown(readDocumentFixture(name)))).toBe(SCANNED_TEXT);
});

test('adds the text in a picture to the text of its page, without repeating that', async () => {
  const file = readDocumentFixture('scan.pdf');
  expect(toSingleLine(await convertToMarkdown(file))).toBe(
    `Survey notes from the harbour office ${SCANNED_TEXT}`,
  );
  expect((await convertDocument(file)).partial).toBeUndefined();
});

test('without OCR, names the pages that are mostly pictures', async () => {
  const text = ['Figure', 50, 20];
  const [picturePage, logoPage] = [
    [createImageOperators(700), text],
    [createImageOperators(40), text],
  ];
  const file = createPdf([picturePage, logoPage, picturePage, [createImageOperators(800)], []]);
  expect((await convertDocument(file, { ocr: false })).partial).toBe(
    'The file has mostly pictures on pages 1, 3–4, and any text in them is omitted: OCR is turned off',
  );
});

test('without the packages, says what to install', async () => {
  vi.resetModules();
  vi.doMock('node:module', async (importOriginal) => {
    const { createRequire } = await importOriginal();
    const resolve = (path) => createRequire(import.meta.url).resolve(path.replace('tesseract', 'missing'));
    return { createRequire: () => ({ resolve }) };
  });
  const { convertDocument } = await import('../../convert.js');
  const advice = 'npm install tesseract-wasm @tesseract.js-data/eng';
  expect((await convertDocument(readDocumentFixture('scan.pdf'))).partial).toContain(advice);
  await expect(convertDocument(readDocumentFixture('scan.png'))).rejects.toThrow(advice);
  await expect(convertDocument(createPdf([[createImageOperators(800)]]))).rejects.toMatchObject({
    code: 'scanned_document',
    message: expect.stringContaining(advice),
  });
  vi.doUnmock('node:module');
});
