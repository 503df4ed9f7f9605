import { describe, expect, test } from 'vitest';
import { convertToMarkdown } from '../../../test/documents.js';
import { convertDocument } from './convert.js';

const WRAPPED_TEXT = `The gauge at the harbour mouth has recorded the height of the water
every ten minutes since the winter of the great flood, which was in
1953. Its keepers write down the wind.`;

describe('plain text', () => {
  const convertText = (text, charset) => convertToMarkdown(text, { name: 'a.txt', charset });

  test.each([
    ['rejoins wrapped lines', `Tides\n\n${WRAPPED_TEXT}`, `Tides\n\n${WRAPPED_TEXT.replaceAll('\n', ' ')}`],
    ['preserves breaks after short lines', 'Ines Okafor\nPier Road', 'Ines Okafor  \nPier Road'],
    ['detects underlined headings', 'Tides\n=====\nText.', '## Tides\n\nText.'],
    [
      'nests lists',
      'Take:\n* a rope\n  that floats\n  1. long\n* a hook',
      'Take:\n\n- a rope that floats\n  1. long\n- a hook',
    ],
    [
      'preserves column alignment',
      'Place    Metres\nHarbour  5.2\nQuay     3.1',
      '```\nPlace    Metres\nHarbour  5.2\nQuay     3.1\n```',
    ],
    ['treats markup as literal text', 'a <b>c</b>', 'a \\<b>c\\</b>'],
  ])('%s', async (_, text, expected) => {
    expect(await convertText(text)).toBe(expected);
    expect(await convertText(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n`)).toBe(expected);
  });

  test.each([
    [Buffer.from('\ufeffcafé €', 'utf16le'), undefined, 'café €'],
    [Buffer.from('caf\xe9 \x80', 'latin1'), undefined, 'café €'],
    [Buffer.from('93fa967b', 'hex'), 'Shift_JIS', '日本'],
    [Buffer.from('é, not <meta charset=koi8-r>'), undefined, 'é, not \\<meta charset=koi8-r>'],
  ])('decodes the charset: case %#', async (bytes, charset, expected) => {
    expect(await convertText(bytes, charset)).toBe(expected);
  });
});

test('does not join the lines of a log', async () => {
  const log = [1, 2, 3].map(
    (index) => `09:3${index} the gauge at the harbour mouth was read, and showed ${index} metres`,
  );
  expect(await convertToMarkdown(log.join('\n'))).toBe(log.join('  \n'));
});

describe('Markdown', () => {
  const name = 'a.md';

  test("preserves GitHub's extensions", async () => {
    const text =
      '- [x] done\n- [ ] ~~not~~ yet[^1]\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n```js\nx();\n```\n\n[^1]: Soon.';
    expect(await convertToMarkdown(text, { name })).toBe(text);
  });

  test.each([
    ['A List<String> of <your-name>', 'A List\\<String> of \\<your-name>'],
    ['Set the <title> or <script src="a">.', 'Set the \\<title> or \\<script src="a">.'],
    ['<title> names it.', '\\<title> names it.'],
    ['<center><B>One</b><br>two<a name="x"><script>hidden()</script>', '**One**  \ntwo'],
  ])('preserves an unclosed tag and the text after it: %s', async (text, expected) => {
    expect(await convertToMarkdown(`${text}\n\nMore.`, { name })).toBe(`${expected}\n\nMore.`);
  });

  test('does not copy the document once for each footnote', async () => {
    const notes = Array.from(
      { length: 30_000 },
      (_, index) => `See.[^${index}]\n\n[^${index}]: Note ${index + 1}.`,
    );
    const markdown = await convertToMarkdown(notes.join('\n\n'), { name });
    expect(markdown.match(/Note \d+\./g)).toHaveLength(30_000);
  });

  test.each(['- ', '> '])('keeps all text after %j nested 60 deep', async (marker) => {
    const lines = Array.from(
      { length: 60 },
      (_, depth) => `${(marker === '- ' ? '  ' : '> > ').repeat(depth)}${marker}word`,
    );
    const markdown = await convertToMarkdown(`${lines.join('\n')}\n\nThe end.`, { name });
    expect(markdown.match(/word|The end/g)).toHaveLength(61);
  });

  test('reads front matter as metadata', async () => {
    const text =
      '---\r\ntitle: "Tides: a study"\r\nauthors:\r\n  - name: Ines Okafor\r\n  - Li Wei\r\ndate: 2024-03-05\r\n---\r\nText.';
    const expected = { title: 'Tides: a study', authors: ['Ines Okafor', 'Li Wei'], published: '2024-03-05' };
    expect(await convertDocument(Buffer.from(text), { name })).toMatchObject(expected);
    expect(await convertToMarkdown(text, { name })).toBe('Text.');
  });

  test('preserves text between two thematic breaks', async () => {
    expect(await convertToMarkdown('---\nJust words\n---\nMore.', { name })).toContain('Just words');
  });
});

test.each([
  'Boat,Fee\nHeron,"1,5"\nTern,2',
  'Boat;Fee\r\nHeron;1,5\r\nTern;2\r\n;\r\n',
  'Boat\tFee\rHeron\t1,5\r\rTern\t2',
  'Boat,Fee\r\r\nHeron,"1,5"\r\r\nTern,2\r\r\n',
  '\ufeffsep=|\nBoat|Fee\nHeron|1,5\nTern|2',
])('converts CSV to a table: case %#', async (text) => {
  expect(await convertToMarkdown(text, { name: 'a.csv' })).toBe(
    '| Boat | Fee |\n| --- | --- |\n| Heron | 1,5 |\n| Tern | 2 |',
  );
});

test('converts a title above a CSV header to a paragraph', async () => {
  expect(await convertToMarkdown('Dues, 2024\nBoat;Fee\nTern;2', { name: 'a.csv' })).toMatch(
    /^Dues, 2024\n\n\| Boat \| Fee \|/,
  );
});

test('converts JSON to a code block', async () => {
  expect(await convertToMarkdown('{"a": 1}')).toBe('```json\n{"a": 1}\n```');
});
