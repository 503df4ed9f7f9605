import { expect, test } from 'vitest';
import { convertToMarkdown, createDocx, createRelationships, createZip } from '../../../test/documents.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { convertDocument } from './convert.js';

test('a notebook gives its Markdown, code and text output', async () => {
  const outputs = [
    { data: { 'text/plain': ['4'], 'image/png': 'AAAA' } },
    { traceback: ['\x1b[31mError\x1b[0m', 'here'] },
  ];
  const cells = [
    { cell_type: 'markdown', source: ['## Tides\n', 'Twice a *day*.'] },
    { cell_type: 'code', source: 'if high:\n    print(2 + 2)', outputs },
  ];
  expect(
    await convertToMarkdown(JSON.stringify({ cells, metadata: { language_info: { name: 'python' } } })),
  ).toBe(
    '## Tides\n\nTwice a *day*.\n\n```python\nif high:\n    print(2 + 2)\n```\n\n```\n4\n```\n\n```\nError\nhere\n```',
  );
});

test('a truncated notebook is damaged', async () => {
  await expect(convertToMarkdown('{"cells": [{"cell_type": "code", "sou')).rejects.toMatchObject({
    code: 'damaged_document',
  });
});

test('JATS gives its metadata, sections, lists, tables, formulas and references', async () => {
  const xml = `<?xml version="1.0"?><article xml:lang="en"><front><article-meta>
    <title-group><article-title>Tides &ndash; a study</article-title></title-group>
    <contrib-group><contrib><name><surname>Okafor</surname><given-names>Ines</given-names></name></contrib>
    <contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib></contrib-group>
    <pub-date><year>2024</year></pub-date><pub-date><day>5</day><month>3</month><year>2024</year></pub-date>
    <abstract><p>They rise.</p></abstract></article-meta></front>
    <body><sec><label>1</label><title>Method</title><p>We used <italic>gauges</italic>:<list list-type="order">
    <list-item><p>North</p></list-item></list></p><table-wrap><alternatives><graphic xlink:href="t1"/>
    <table><tr><th>Day</th><th>Level</th></tr><tr><td>1</td><td>5.2</td></tr></table></alternatives></table-wrap>
    <p><inline-formula><tex-math>\\begin{document}$h^2$\\end{document}</tex-math></inline-formula></p></sec></body>
    <back><ref-list><ref><element-citation><source>Tide tables</source><year>1990</year></element-citation></ref>
    </ref-list></back></article>`;
  expect(await convertDocument(Buffer.from(xml))).toMatchObject({
    title: 'Tides – a study',
    authors: ['Ines Okafor'],
    published: '2024-03-05',
    description: 'They rise.',
  });
  expect((await convertToMarkdown(xml)).split('\n\n')).toEqual([
    '# Tides – a study',
    '## Abstract',
    'They rise.',
    '## 1 Method',
    'We used *gauges*:',
    '1. North',
    '| Day | Level |\n| --- | --- |\n| 1 | 5.2 |',
    '$h^2$',
    '## References',
    '- Tide tables. 1990',
  ]);
});

test.each([
  [
    'SubRip',
    '1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Go,</i> go,\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\ngo\r\n1984\r\n\r\n3\r\n00:00:09,000 --> 00:00:10,000\r\nLater',
    'Go, go, go 1984\n\nLater',
  ],
  ['SubRip with CR and no-break spaces', '1\r00:00:01,000\xa0-->\xa000:00:02,000\rGo', 'Go'],
  [
    'WebVTT',
    'WEBVTT\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Ann>Yes &amp; no\n\nNOTE a comment\n\n00:02.000 --> 00:03.000\n<v Bo>No',
    '**Ann:** Yes & no\n\n**Bo:** No',
  ],
  [
    'scrolling captions',
    'WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:01.500><c> tide</c>\n\n00:02.000 --> 00:03.000\nthe tide\nis<00:02.500><c> high</c>',
    'the tide is high',
  ],
  [
    'SubStation Alpha',
    '[Script Info]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\\i1}Well,\\Nyes',
    '**Ann:** Well, yes',
  ],
  [
    'SubStation Alpha with its own fields',
    '[Script Info]\n\n[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,Well, yes',
    'Well, yes',
  ],
])('%s becomes a transcript', async (_, subtitles, expected) => {
  expect(await convertToMarkdown(subtitles)).toBe(expected);
});

test.each([
  ['PostScript', '%!PS-Adobe-3.0\n%%Title: a\nshowpage'],
  ['iCalendar', 'BEGIN:VCALENDAR\r\nVERSION:2.0\r\n'],
  ['SYLK', 'ID;PWXL\nC;Y1;X1;K"a"\nE\n'],
  ['flat OpenDocument XML', '<?xml version="1.0"?>\n<office:document xmlns:office="urn:o"/>'],
])('%s is rejected by name', async (name, text) => {
  await expect(convertToMarkdown(text)).rejects.toMatchObject({
    code: 'unsupported_type',
    message: expect.stringContaining(name),
  });
});

test('characters in symbol fonts become the ones that they display', async () => {
  const createRun = (font, text) =>
    `<w:r><w:rPr><w:rFonts w:ascii="${font}"/></w:rPr><w:t>${text}</w:t></w:r>`;
  const runs = `${createRun('Symbol', 'a b \uf070')}<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>${createRun('Arial', 'a')}`;
  expect(await convertToMarkdown(createDocx(`<w:p>${runs}</w:p>`))).toBe('α β π✓a');
});

test('an ODT whose mimetype entry is compressed and last is read', async () => {
  const file = createZip({
    'content.xml': '<d><body><text><p>Tides</p></text></body></d>',
    mimetype: MEDIA_TYPES.odt,
  });
  expect(await convertToMarkdown(file)).toBe('Tides');
});

test('the text boxes of a sheet are read', async () => {
  const file = createZip({
    '_rels/.rels': createRelationships({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': '<workbook><sheets><sheet name="Notes" r:id="sheet"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': createRelationships({ sheet: 'sheet.xml' }),
    'xl/sheet.xml': '<worksheet/>',
    'xl/_rels/sheet.xml.rels': createRelationships({ drawing: 'drawing.xml' }),
    'xl/drawing.xml': '<wsDr><sp><txBody><p><r><t>Check </t></r><r><t>this</t></r></p></txBody></sp></wsDr>',
  });
  expect(await convertToMarkdown(file)).toBe('## Notes\n\nCheck this');
});
