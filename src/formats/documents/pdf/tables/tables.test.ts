import { expect, test } from 'vitest';
import { convertToMarkdown, createPdf, readDocumentFixture } from '../../../../../test/documents.js';

const drawLine = (x1, y1, x2, y2) => `${x1} ${800 - y1} m ${x2} ${800 - y2} l S`;
const drawRules = (ys, left = 45, right = 345) => ys.map((y) => drawLine(left, y, right, y));
const drawBorders = (xs, top, bottom) => xs.map((x) => drawLine(x, top, x, bottom));
const createRow = (y, ...cells) =>
  cells.flatMap((text, index) => (text ? [[text, 50 + 100 * index, y]] : []));
const convertPage = (...parts) => convertToMarkdown(createPdf([parts.flat()]));

const WRAPPED_ROWS = [
  ...createRow(112, 'Place', 'Gauge', 'Note'),
  ...createRow(132, 'Old', 'Float', 'Read twice'),
  ...createRow(144, 'Harbour', 'Type B', 'Checked'),
  ...createRow(164, 'Bridge', '', 'New'),
];
const WRAPPED_TABLE = `| Place | Gauge | Note |
| --- | --- | --- |
| Old Harbour | Float Type B | Read twice Checked |
| Bridge |  | New |`;

test.each([
  ['a grid', [...drawRules([100, 120, 152, 172]), ...drawBorders([45, 145, 245, 345], 100, 172)]],
  ['horizontal rulings', drawRules([100, 120, 152, 172])],
  ['rulings between its rows only', drawRules([120, 152])],
  ['shaded rows', ['0.9 g 45 680 300 20 re f 45 628 300 20 re f 0 g']],
  ['no rulings', []],
])('joins the lines of each cell in a table with %s', async (_, graphics) => {
  expect(await convertPage(graphics, WRAPPED_ROWS)).toBe(WRAPPED_TABLE);
});

test('splits the body of a table that rules only its header', async () => {
  const rows = [
    createRow(112, 'Place', 'Metres'),
    createRow(130, 'Pier', '5.2'),
    createRow(142, 'Quay', '3.1'),
  ];
  expect(await convertPage(drawRules([100, 118, 148]), ...rows)).toBe(
    '| Place | Metres |\n| --- | --- |\n| Pier | 5.2 |\n| Quay | 3.1 |',
  );
});

test('merges the cells that no ruling separates', async () => {
  const grid = [
    ...drawRules([100, 120, 160], 45, 245),
    drawLine(145, 140, 245, 140),
    ...drawBorders([45, 145, 245], 100, 160),
  ];
  const rows = [createRow(112, 'Place', 'Tide'), createRow(132, 'Pier', 'High'), createRow(152, '', 'Low')];
  expect(await convertPage(grid, ...rows)).toContain('| Pier | High |\n| Pier | Low |');
});

test('reads a boxed list with a header as a table with one column', async () => {
  const grid = [...drawRules([100, 120, 140, 160, 180]), ...drawBorders([45, 345], 100, 180)];
  const rows = [
    ['Place', 50, 112, 10, 'Bold'],
    ['Pier', 50, 132],
    ['Quay', 50, 152],
    ['Weir', 50, 172],
  ];
  expect(await convertPage(grid, rows)).toBe('| Place |\n| --- |\n| Pier |\n| Quay |\n| Weir |');
});

test('does not treat the gridlines and labels of a chart as a table', async () => {
  const grid = [...drawRules([100, 130, 160, 190, 220]), ...drawBorders([45, 145, 245, 345], 100, 220)];
  expect(await convertPage(grid, createRow(120, '', '', '40'), createRow(210, '12'))).not.toContain('|');
});

test('does not treat text columns between two rulings as a table', async () => {
  const createColumn = (x) =>
    Array.from({ length: 12 }, (_, index) => [
      `this column of text goes on with line ${index}`,
      x,
      115 + 12 * index,
    ]);
  expect(
    await convertPage(drawRules([100, 260], 45, 450), createColumn(50), createColumn(260)),
  ).not.toContain('|');
});

test('does not treat a table of contents as a table', async () => {
  const rows = [
    createRow(100, 'Method', '2'),
    createRow(112, 'Findings', '5'),
    createRow(124, 'Sources', '9'),
  ];
  expect(await convertPage(...rows)).toBe('Method 2\n\nFindings 5\n\nSources 9');
});

test('reads the tables and headings that a tagged PDF declares, where the layout does not show them', async () => {
  expect(await convertToMarkdown(readDocumentFixture('tagged.pdf'))).toContain(
    '# Tides\n\n## Readings\n\n| Place | Note | Metres |\n| --- | --- | --- |\n| Harbour | Read twice Checked once | 5.2 |\n| Bridge |  | 3.1 |\n\n### Method',
  );
});

/** Returns a ruled table whose first row is at `top`. A row that starts with `*` is bold. */
function drawTable(top, rows, xs = [45, 145, 245]) {
  const ys = Array.from({ length: rows.length + 1 }, (_, index) => top + 20 * index);
  const cells = rows.flatMap((row, rowIndex) =>
    row
      .match(/[\w.]+/g)
      .map((text, index) => [text, xs[index] + 5, ys[rowIndex] + 12, 10, row[0] === '*' ? 'Bold' : 'Plain']),
  );
  return [...drawRules(ys, xs[0], xs.at(-1)), ...drawBorders(xs, top, ys.at(-1)), ...cells];
}
const FIRST_PART = ['*Place Metres', 'Pier 5.2', 'Quay 3.1'];
const SECOND_PART = ['Dock 4.4', 'Weir 0.9', 'Ford 1.7'];
const convertPages = (...pages) => convertToMarkdown(createPdf(pages));

test.each([
  ['no header', drawTable(60, SECOND_PART)],
  ['a repeated header', drawTable(60, [FIRST_PART[0], ...SECOND_PART])],
  ['a note', [['Table 1 \\(continued\\)', 50, 50], ...drawTable(70, [FIRST_PART[0], ...SECOND_PART])]],
])('joins a table that continues on the next page with %s', async (_, nextPage) => {
  expect(await convertPages(drawTable(680, FIRST_PART), nextPage)).toBe(
    '| Place | Metres |\n| --- | --- |\n| Pier | 5.2 |\n| Quay | 3.1 |\n| Dock | 4.4 |\n| Weir | 0.9 |\n| Ford | 1.7 |',
  );
});

test.each([
  ['its own header', 680, drawTable(60, ['*Boat Fee', ...SECOND_PART])],
  ['a caption', 680, [['Table 2. Depths upriver', 50, 50], ...drawTable(70, SECOND_PART)]],
  ['other columns', 680, drawTable(60, SECOND_PART, [45, 345, 445])],
  ['room on the previous page', 200, [...drawTable(60, SECOND_PART), ['The survey ends here.', 50, 700]]],
])('does not join a table on the next page with %s', async (_, top, nextPage) => {
  expect((await convertPages(drawTable(top, FIRST_PART), nextPage)).match(/^\| --- /gm)).toHaveLength(2);
});
