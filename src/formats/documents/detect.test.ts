import { expect, test } from 'vitest';
import { createZip, readDocumentFixture } from '../../../test/documents.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { detectType } from './detect.js';

test.each(['report.pdf', 'report.docx', 'report.odt', 'talk.pptx', 'dues.xlsx'])(
  'detects %s from its bytes',
  (name) => {
    expect(detectType(readDocumentFixture(name), { name: 'page.html', mimeType: 'text/html' })).toBe(
      MEDIA_TYPES[name.split('.')[1]],
    );
  },
);

test.each([
  ['html', '<!DOCTYPE html><p>a', { name: 'a.pdf', mimeType: 'application/pdf' }],
  ['html', '\ufeff\n<!-- saved --><HTML>', { name: 'a.md', mimeType: 'text/plain' }],
  ['html', '<?xml version="1.0"?>\n<html xmlns="">', { mimeType: 'application/xml' }],
  ['html', `<!--${'x'.repeat(20_000)}--><html>`, {}],
  ['html', `${' '.repeat(20_000)}<html>`, {}],
  ['html', '<p>A PDF starts with %PDF-1.7.</p>', {}],
  ['html', '<svg><title>Logo</title></svg><div>Story</div>', {}],
  ['html', 'Warning: no such index<br><div>Story', { mimeType: 'text/html' }],
  ['html', 'Just <em>one</em> line', {}],
  ['html', '', {}],
  ['txt', 'Only words.', { mimeType: 'text/html' }],
  ['txt', 'Close it with </div>.', { mimeType: 'text/plain' }],
  ['txt', '<ines@example.com> wrote:', {}],
  ['txt', '<ines> Hello', { name: 'chat.txt' }],
  ['txt', '<ines> Hello', { mimeType: 'text/plain' }],
  ['html', '<p>Hello</p>', { name: 'page.txt' }],
  ['txt', '[1] A reference', {}],
  ['txt', '# Notes\n\n## More', { name: 'NOTES.TXT' }],
  ['txt', 'a,b\n1,2', {}],
  ['md', '# Notes\n\nText', {}],
  ['md', 'Text', { name: 'https://example.com/README.md?raw=1', mimeType: 'text/plain' }],
  ['md', '<p align="center">Logo</p>\n\nText', { name: 'README.md' }],
  ['md', 'Text', { mimeType: 'text/markdown; charset=utf-8' }],
  ['csv', 'a;b', { name: 'a.CSV', mimeType: 'application/vnd.ms-excel' }],
  ['json', '{"body": "<p>a</p>"}', { mimeType: 'text/html' }],
  ['json', '[true]', { mimeType: 'application/ld+json' }],
  ['xml', '<?xml version="1.0"?><catalog/>', {}],
  ['xml', '<rss version="2.0">', { mimeType: 'text/html' }],
  ['svg', '<?xml version="1.0"?><svg xmlns=""><title>a</title></svg>', {}],
  ['rtf', '{\\rtf1 a}', { name: 'a.doc' }],
  ['bin', '\0\x01\x02\x03', { name: 'a.txt' }],
])('%s: case %#', (extension, text, hints) => {
  expect(detectType(Buffer.from(text), hints)).toBe(MEDIA_TYPES[extension]);
});

test('detects UTF-16 as text', () => {
  expect(detectType(Buffer.from('\ufeff<html><p>a', 'utf16le'))).toBe(MEDIA_TYPES.html);
  expect(detectType(Buffer.from('Some words', 'utf16le'), { charset: 'utf-16le' })).toBe(MEDIA_TYPES.txt);
});

test('detects a PDF after leading garbage', () => {
  expect(
    detectType(Buffer.concat([Buffer.from('Notice: undefined\n'), readDocumentFixture('report.pdf')])),
  ).toBe(MEDIA_TYPES.pdf);
});

test('detects an archive with a document in a subdirectory as zip', () => {
  expect(detectType(createZip({ 'old/word/document.xml': '<a/>' }))).toBe(MEDIA_TYPES.zip);
});
