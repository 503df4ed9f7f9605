import { expect, test } from 'vitest';
import { convertToMarkdown, createPdf } from '../../../../test/documents.js';
import { extractSource } from '../../../pipeline/read.js';
import { convertDocument } from '../convert.js';

const createColumn = (lines, x, top = 100) => lines.map((line, index) => [line, x, top + 12 * index]);
const createLines = (side) =>
  Array.from({ length: 8 }, (_, index) => `the ${side} column goes on with line ${index} and`);
const BODY_LINES = [
  'The gauge at the harbour mouth has recorded the height of',
  'the water every ten minutes since the flood.',
];

test('reads columns sequentially, even if the file draws them row by row', async () => {
  const [left, right] = [createColumn(createLines('first'), 50), createColumn(createLines('other'), 260)];
  const expected = [...createLines('first'), ...createLines('other')].join(' ');
  expect(await convertToMarkdown(createPdf([left.flatMap((line, index) => [line, right[index]])]))).toBe(
    expected,
  );
  expect(await convertToMarkdown(createPdf([[...right, ...left]]))).toBe(expected);
});

test('reads a table by rows, even if the file draws it column by column', async () => {
  const page = [
    ...createColumn(['Place', 'Harbour', 'Bridge'], 50),
    ...createColumn(['Metres', '5.2', '3.1'], 150),
  ];
  expect(await convertToMarkdown(createPdf([page]))).toBe(
    '| Place | Metres |\n| --- | --- |\n| Harbour | 5.2 |\n| Bridge | 3.1 |',
  );
});

test('does not mistake rows of a multi-page table for running headers', async () => {
  const createPage = (index) => [
    ...createColumn(['Place', `Pier ${index}`, 'Quay'], 50),
    ...createColumn(['Metres', '5.2', '3.1'], 150),
  ];
  expect((await convertToMarkdown(createPdf([1, 2, 3].map(createPage)))).match(/Place|Pier|Quay/g)).toEqual([
    'Place',
    'Pier',
    'Quay',
    'Pier',
    'Quay',
    'Pier',
    'Quay',
  ]);
});

test('continues a paragraph across footers and headers', async () => {
  const createPage = (text, index) => [
    ['Harbour survey', 50, 40],
    [text, 50, 100],
    [`Page ${index + 7} of 20`, 50, 760],
  ];
  const parts = ['The tide comes in', 'over the meadows', 'twice a day.'];
  expect(await convertToMarkdown(createPdf(parts.map(createPage)))).toBe(parts.join(' '));
});

test.each([
  ['The water at the harbour was meas-', 'ured twice.', 'measured'],
  ['A well-known pilot had a most well-', 'known boat.', 'well-known boat'],
  ['The tide was high at the old Anglo-', 'Saxon ford.', 'Anglo-Saxon'],
  ['The gauge was read in both the pre-', 'and post-war years.', 'pre- and post-war'],
])('preserves a line-end hyphen only if it is part of the word: %s', async (first, second, expected) => {
  expect(await convertToMarkdown(createPdf([createColumn([first, second], 50)]))).toContain(expected);
});

test('detects headings by font size, or by font at body size', async () => {
  const createSection = (heading, top, size) => [
    [heading, 50, top, size, 'Bold'],
    ...createColumn(BODY_LINES, 50, top + 20),
  ];
  const file = createPdf([
    [['Tides', 50, 60, 22], ...createSection('1 Method', 100, 14), ...createSection('1.1 Gauges', 170, 10)],
  ]);
  expect((await convertToMarkdown(file)).match(/^#.*/gm)).toEqual([
    '# Tides',
    '## 1 Method',
    '### 1.1 Gauges',
  ]);
  expect((await convertDocument(file)).title).toBe('Tides');
});

test('does not treat a heading below a table as a row', async () => {
  const createTable = (top) => [
    ...createColumn(['Place', 'Harbour'], 50, top),
    ...createColumn(['Metres', '5.2'], 150, top),
  ];
  const page = [
    ...createTable(100),
    ['2 Neaps', 50, 140, 14, 'Bold'],
    ...createTable(160),
    ...createColumn(BODY_LINES, 50, 220),
  ];
  expect(await convertToMarkdown(createPdf([page]))).toContain('| Harbour | 5.2 |\n\n## 2 Neaps\n\n| Place');
});

test('separates a sidebar from the adjacent text', async () => {
  const page = [
    ...createColumn(['Contact', 'Pier Road', 'Oldport'], 50),
    ...createColumn(BODY_LINES, 200, 104),
  ];
  expect(await convertToMarkdown(createPdf([page]))).toBe(
    `Contact\n\nPier Road\n\nOldport\n\n${BODY_LINES.join(' ')}`,
  );
});

test('does not treat the wide spaces of a justified column as a table', async () => {
  const createJustifiedLine = (y) => ['and', 'one', 'had'].map((word, index) => [word, 50 + 35 * index, y]);
  expect(await convertToMarkdown(createPdf([[100, 112, 124].flatMap(createJustifiedLine)]))).toBe(
    'and one had and one had and one had',
  );
});

test.each([
  ['T I D E S', 'TIDES'],
  ['A B C D', 'A B C D'],
  ['Let a x y stand for the three heights', 'Let a x y stand for the three heights'],
])('removes letter spacing: %s', async (text, expected) => {
  expect(await convertToMarkdown(createPdf([[[text, 50, 100]]]))).toBe(expected);
});

test('does not treat a table of contents as a cover', async () => {
  const contents = [
    ['Contents', 50, 60, 14, 'Bold'],
    ...createColumn(['Method', 'Findings'], 50),
    ...createColumn(['2', '3'], 300),
  ];
  const file = createPdf([contents, [['Method', 50, 60, 14, 'Bold'], ...createColumn(BODY_LINES, 50)]]);
  expect((await convertDocument(file)).title).toBeNull();
});

test('reads a page that is rotated by 90 degrees', async () => {
  expect(await convertToMarkdown(createPdf([createColumn(BODY_LINES, 50)], '0 1 -1 0'))).toBe(
    BODY_LINES.join(' '),
  );
});

test('does not treat a page with only diagonal text as a scan', async () => {
  expect(await convertToMarkdown(createPdf([[['Sold out', 300, 700]]], '0.7 0.7 -0.7 0.7'))).toBe('Sold out');
});

test('reads text that requires a predefined character map', async () => {
  expect(await convertToMarkdown(createPdf([[['\x65\xe5\x67\x2c', 50, 200, 10, 'Japanese']]]))).toBe('日本');
});

test('does not repeat a title that follows a letterhead', async () => {
  const bytes = createPdf([
    [['Harbour office', 50, 40], ['Tides', 50, 80, 22], ...createColumn(BODY_LINES, 50)],
  ]);
  expect(await extractSource({ bytes })).toMatchObject({
    title: 'Tides',
    content: `Harbour office\n\n${BODY_LINES.join(' ')}`,
  });
});

test('takes neither a running header nor a later heading for the title', async () => {
  const page = [
    ['Harbour College', 50, 40, 14],
    ['GEO 181', 400, 40, 14],
    ...createColumn(createLines('first'), 50),
    ['Method', 50, 230, 14, 'Bold'],
    ...createColumn(BODY_LINES, 50, 250),
  ];
  const { title, content } = await extractSource({ bytes: createPdf([page]) });
  expect([title, content.match(/^#.*/gm)]).toEqual([null, ['## Method']]);
});

test('separates a bold heading from the paragraph directly below it', async () => {
  const page = [['Method', 50, 88, 10, 'Bold'], ...createColumn(BODY_LINES, 50)];
  expect(await convertToMarkdown(createPdf([page]))).toBe(`## Method\n\n${BODY_LINES.join(' ')}`);
});

test('gives each chunk the range of its pages', async () => {
  const createSection = (heading, line) => [
    [heading, 50, 80, 14, 'Bold'],
    [line, 50, 100],
  ];
  const bytes = createPdf([
    createSection('Springs', 'The highest tides of the month follow the full moon.'),
    createSection('Neaps', BODY_LINES[0]),
    [[BODY_LINES[1], 50, 100]],
    [],
    createSection('Gauges', '- A float in a well, which is read by hand'),
  ]);
  const { chunks } = await extractSource({ bytes }, { chunks: { size: 500 } });
  expect(chunks.map(({ pages }) => pages)).toEqual([
    { first: 1, last: 1 },
    { first: 2, last: 3 },
    { first: 5, last: 5 },
  ]);
});

/** Creates a PDF that draws the glyphs A, B, C… from left to right, which map to `glyphTexts`. */
function createMappedPdf(glyphTexts) {
  const toHex = (text) => Buffer.from(text, 'utf16le').swap16().toString('hex');
  const codes = glyphTexts.map((_, index) => String.fromCharCode(65 + index)).join('');
  const pairs = glyphTexts.map((text, index) => `<${(65 + index).toString(16)}><${toHex(text)}>`);
  const map = `${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar`;
  return Buffer.from(
    createPdf([[[codes, 50, 100]]])
      .toString('latin1')
      .replace('/Helvetica/', '/Helvetica/ToUnicode 99 0 R/')
      .replace('trailer', `99 0 obj\n<</Length ${map.length}>>stream\n${map}\nendstream\nendobj\ntrailer`),
    'latin1',
  );
}

test.each([
  ['two characters', 'لا'],
  ['a presentation form', '\ufefc'],
])('keeps the order of an Arabic ligature that maps to %s', async (_, ligature) => {
  expect(await convertToMarkdown(createMappedPdf(['م', ligature, 'س']))).toBe('سلام');
});

test('reads the value of a form field, and metadata that is only in XMP', async () => {
  const xmp = `<rdf:RDF><rdf:Description xmlns:pdf="http://ns.adobe.com/pdf/1.3/" xmp:CreateDate="2024-01-03">
    <dc:title><rdf:Alt><rdf:li>Mooring permit</rdf:li></rdf:Alt></dc:title></rdf:Description></rdf:RDF>`;
  const objects = `98 0 obj\n<</Type/Annot/Subtype/Widget/FT/Tx/T(boat)/V(Curlew)/Rect[80 698 200 712]>>\nendobj
99 0 obj\n<</Length ${xmp.length}>>stream\n${xmp}\nendstream\nendobj\n`;
  const file = createPdf([[['Boat:', 50, 100]]])
    .toString('latin1')
    .replace('/Catalog', '/Catalog/AcroForm<</Fields[98 0 R]>>/Metadata 99 0 R')
    .replace('/Contents', '/Annots[98 0 R]/Contents')
    .replace('trailer', `${objects}trailer`);
  expect(await extractSource({ bytes: Buffer.from(file) })).toMatchObject({
    title: 'Mooring permit',
    published: '2024-01-03',
    content: 'Boat: Curlew',
  });
});
