import { expect, test } from 'vitest';
import { convertToMarkdown, createDocx } from '../../../../test/documents.js';
import { convertDocument } from '../convert.js';

const createRun = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const createParagraph = (content, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
const createFieldChar = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const createMathRun = (text) => `<m:r><m:t>${text}</m:t></m:r>`;

test.each([
  [
    'merges adjacent runs of the same style',
    createRun('ti', '<w:b/>') + createRun('de', '<w:b/>') + createRun('s', '<w:b w:val="0"/>'),
    '**tide**s',
  ],
  ['accepts tracked changes', `<w:del>${createRun('old')}</w:del><w:ins>${createRun('new')}</w:ins>`, 'new'],
  ['reads content controls', `<w:sdt><w:sdtContent>${createRun('typed')}</w:sdtContent></w:sdt>`, 'typed'],
  [
    'converts a HYPERLINK field to a link',
    `${createFieldChar('begin')}<w:r><w:instrText> HYPERLINK "https://example.com/"</w:instrText></w:r>${createFieldChar('separate')}${createRun('here')}${createFieldChar('end')}${createRun(' now')}`,
    '[here](https://example.com/) now',
  ],
  [
    'converts equations to TeX',
    `<m:oMath><m:f><m:num>${createMathRun('a')}</m:num><m:den>${createMathRun('2')}</m:den></m:f></m:oMath>`,
    '$\\frac{a}{2}$',
  ],
])('%s', async (_, content, expected) => {
  expect(await convertToMarkdown(createDocx(createParagraph(content)))).toBe(expected);
});

test('preserves the numbering labels of clauses', async () => {
  const createLevel = (index, format, text) =>
    `<w:lvl w:ilvl="${index}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0">
    ${createLevel(0, 'upperRoman', 'Article %1')}${createLevel(1, 'lowerLetter', '(%2)')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
  const createClause = (index) =>
    createParagraph(createRun('Text'), `<w:numPr><w:ilvl w:val="${index}"/><w:numId w:val="1"/></w:numPr>`);
  const markdown = await convertToMarkdown(
    createDocx([0, 1, 1, 0, 1].map(createClause).join(''), { numbering }),
  );
  expect(markdown.split('\n\n')).toEqual([
    'Article I Text',
    '(a) Text',
    '(b) Text',
    'Article II Text',
    '(a) Text',
  ]);
});

test('detects a heading from its base style, in any language', async () => {
  const styles = `<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
    <w:style w:styleId="Mine"><w:basedOn w:val="berschrift2"/></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>`;
  const body = ['Mine', 'Loop']
    .map((id) => createParagraph(createRun(id), `<w:pStyle w:val="${id}"/>`))
    .join('');
  expect(await convertToMarkdown(createDocx(body, { styles }))).toBe('## Mine\n\nLoop');
});

test('terminates on a footnote that references itself', async () => {
  const text = createParagraph(`${createRun('Text')}<w:r><w:footnoteReference w:id="2"/></w:r>`);
  const footnotes = `<w:footnotes><w:footnote w:id="2">${text}</w:footnote></w:footnotes>`;
  expect(await convertToMarkdown(createDocx(text, { footnotes }))).toBe('Text[^1]\n\n[^1]: Text');
});

test('converts a chart to a table of its data', async () => {
  const createPoints = (...values) =>
    values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join('');
  const chart = `<c:chartSpace><c:chart><c:ser><c:tx>${createPoints('Metres')}</c:tx><c:cat>${createPoints('Spring', 'Neap')}</c:cat>
    <c:val>${createPoints('4.4000000000000004', 3)}</c:val></c:ser></c:chart></c:chartSpace>`;
  const body = createParagraph(
    '<w:r><w:drawing><a:graphicData><c:chart r:id="chart"/></a:graphicData></w:drawing></w:r>',
  );
  expect(await convertToMarkdown(createDocx(body, { chart }))).toBe(
    '|  | Metres |\n| --- | --- |\n| Spring | 4.4 |\n| Neap | 3 |',
  );
});

test('reports an embedded altChunk as partial', async () => {
  expect((await convertDocument(createDocx('<w:altChunk r:id="chunk"/>'))).partial).toContain(
    'save it again',
  );
});
