import { expect, test } from 'vitest';
import { convertToMarkdown, createZip } from '../../../test/documents.js';
import { convertDocument } from './convert.js';

const createChapter = (body) =>
  `<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body>${body}</body></html>`;
const createManifestItem = (id, href, attributes = '') =>
  `<item id="${id}" href="${href}" media-type="application/xhtml+xml" ${attributes}/>`;
const createNoteReference = (file) => `<a epub:type="noteref" href="${file}#n1"><sup>1</sup></a>`;
const createEpub = (parts) =>
  createZip({
    'META-INF/container.xml': '<container><rootfile full-path="OPS/book.opf"/></container>',
    'OPS/book.opf': `<package><metadata><dc:title>Tides</dc:title><dc:language>en</dc:language><dc:date>1953</dc:date>
      <dc:creator>Okafor, Ines</dc:creator><dc:creator opf:role="trl">Li Wei</dc:creator></metadata>
      <manifest>${createManifestItem('b', 'text/b.xhtml')}${createManifestItem('a', 'text/first%20one.xhtml')}${createManifestItem('nav', 'nav.xhtml', 'properties="nav"')}
      ${createManifestItem('notes', 'notes.xhtml')}</manifest>
      <spine>${['nav', 'a', 'b', 'notes'].map((id) => `<itemref idref="${id}"/>`).join('')}</spine></package>`,
    'OPS/nav.xhtml': createChapter('<nav>Contents</nav>'),
    'OPS/text/b.xhtml': createChapter(
      `<h1>Ebb</h1><p>It falls.${createNoteReference('')}</p><aside id="n1"><p>Slowly.</p></aside>`,
    ),
    'OPS/text/first one.xhtml': createChapter(
      `<h1><a id="top"/>Flood</h1><p>It rises.${createNoteReference('../notes.xhtml')}<img src="a.png"/></p>`,
    ),
    'OPS/notes.xhtml': createChapter('<p id="n1">Twice a day.</p>'),
    ...parts,
  });
const createEncryptionPart = (path) => ({
  'META-INF/encryption.xml': `<encryption><CipherReference URI="${path}"/></encryption>`,
});

test('writes chapters in spine order, each with its own notes', async () => {
  expect(await convertToMarkdown(createEpub())).toBe(
    '# Flood\n\nIt rises.[^1]\n\n# Ebb\n\nIt falls.[^2]\n\n[^1]: Twice a day.\n\n[^2]: Slowly.',
  );
});

test('excludes translators from the authors', async () => {
  expect(await convertDocument(createEpub())).toMatchObject({
    title: 'Tides',
    authors: ['Ines Okafor'],
    language: 'en',
  });
});

test('rejects encrypted chapters, but not encrypted fonts', async () => {
  await expect(convertDocument(createEpub(createEncryptionPart('OPS/text/b.xhtml')))).rejects.toThrow('DRM');
  expect(await convertToMarkdown(createEpub(createEncryptionPart('OPS/font.otf')))).toContain('It falls.');
});
