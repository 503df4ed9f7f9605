// Writes a document of each format to the directory in the first argument, for scripts/check-package.sh.
// Node runs this file directly, so it imports only modules that have no imports of their own.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { burn } from '@kenjiuno/msgreader/lib/Burner.js';
import { zipSync } from 'fflate';
import { MEDIA_TYPES } from '../src/core/media-types.ts';
import { createEmail, createMailbox, createWebArchive } from './mail.ts';
import { createTar } from './tar.ts';

const TEXT = 'The gauge at the harbour mouth has recorded the tides of the estuary since 1953.';
const HTML = `<html><title>Tides</title><body><p>${TEXT}</p></body></html>`;
const UNREADABLE_EXTENSIONS = ['cfb', 'svg', 'bin'];

const readFixture = (name) => readFileSync(join('src/formats/documents/fixtures', name));
const zipTexts = (texts) =>
  zipSync(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)])));
const createStream = (name, bytes) => ({
  name,
  type: 2,
  length: bytes.length,
  binaryProvider: () => Uint8Array.from(bytes),
});

const FIXTURE_NAMES = [
  ...['pdf', 'docx', 'odt', 'doc', 'rtf'].map((extension) => `report.${extension}`),
  ...['xlsx', 'ods', 'xls', 'xlsb'].map((extension) => `dues.${extension}`),
  ...['pptx', 'odp'].map((extension) => `talk.${extension}`),
];

const samples = {
  ...Object.fromEntries(FIXTURE_NAMES.map((name) => [name, readFixture(name)])),
  'talk.ppt': gunzipSync(readFixture('talk.ppt.gz')),
  'text.html': HTML,
  'text.txt': TEXT,
  'text.md': `# Tides\n\n${TEXT}`,
  'text.csv': `id,note\n1,${TEXT}\n`,
  'text.json': JSON.stringify({ note: TEXT }),
  'text.xml': `<?xml version="1.0"?><note>${TEXT}</note>`,
  'text.eml': createEmail('Tides', {}, TEXT),
  'text.mbox': createMailbox([createEmail('Tides', {}, TEXT)]),
  'text.msg': burn([
    { name: 'Root Entry', type: 5, length: 0, children: [1, 2] },
    createStream('__properties_version1.0', Buffer.alloc(32)),
    createStream('__substg1.0_1000001F', Buffer.from(TEXT, 'utf16le')),
  ]),
  'text.mhtml': createWebArchive(HTML, 'https://example.com/tides'),
  'text.ipynb': JSON.stringify({ cells: [{ cell_type: 'markdown', source: [TEXT] }], nbformat: 4 }),
  'text.jats': `<article><front><article-meta></article-meta></front><body><p>${TEXT}</p></body></article>`,
  'text.vtt': `WEBVTT\n\n00:01.000 --> 00:04.000\n${TEXT}\n`,
  'text.srt': `1\n00:00:01,000 --> 00:00:04,000\n${TEXT}\n`,
  'text.ssa': `[Script Info]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,${TEXT}\n`,
  'text.epub': zipTexts({
    'META-INF/container.xml': '<container><rootfile full-path="book.opf"/></container>',
    'book.opf': `<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>
      <spine><itemref idref="a"/></spine></package>`,
    'a.xhtml': HTML,
  }),
  'text.zip': zipTexts({ 'a.txt': TEXT }),
  'text.tar': createTar({ 'a.txt': TEXT }),
};

assert.deepEqual(
  [...Object.keys(samples).map((name) => extname(name).slice(1)), ...UNREADABLE_EXTENSIONS].sort(),
  Object.keys(MEDIA_TYPES).sort(),
);
const directory = process.argv[2];
mkdirSync(directory, { recursive: true });
for (const [name, content] of Object.entries(samples)) writeFileSync(join(directory, name), content);
