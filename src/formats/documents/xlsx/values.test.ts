import { expect, test } from 'vitest';
import { parseXml } from '../../xml/xml.js';
import { CellFormatter } from './values.js';

function formatCell(cell, format = 0, uses1904Dates = false) {
  const customFormat = typeof format === 'string' ? `<numFmt numFmtId="164" formatCode='${format}'/>` : '';
  const styles = parseXml(
    `<s><numFmts>${customFormat}</numFmts><cellXfs><xf numFmtId="${customFormat ? 164 : format}"/></cellXfs></s>`,
  );
  return new CellFormatter([], styles, uses1904Dates).formatCell(parseXml(cell));
}

test.each([
  ['0.30000000000000004', 0, '0.3'],
  ['4006381333931', 0, '4006381333931'],
  ['45323', 14, '2024-02-01'],
  ['45323.5', 22, '2024-02-01 12:00'],
  ['45323', '[$-407]d. mmmm yy;@', '2024-02-01'],
  ['45323', 'mmm-yy', '2024-02'],
  ['1.5', 46, '36:00:00'],
  ['0.256', 9, '26%'],
  ['-1234.5', '#,##0.00_);[Red](#,##0.00)', '(1,234.50)'],
  ['3', '0 "days"', '3 days'],
  ['3', '[[', '3'],
])('formats %s with format %s as %s', (value, format, expected) => {
  expect(formatCell(`<c><v>${value}</v></c>`, format)).toBe(expected);
});

test('supports the 1904 date system', () => {
  expect(formatCell('<c><v>43861</v></c>', 14, true)).toBe('2024-02-01');
});

test.each([
  ['<c t="b"><v>1</v></c>', 'TRUE'],
  ['<c t="e"><v>#DIV/0!</v></c>', '#DIV/0!'],
  ['<c t="inlineStr"><is><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></is></c>', '東京'],
  ['<c><f>A1+1</f><v/></c>', '=A1+1'],
  ['<c t="str"><f>""</f><v/></c>', ''],
])('formats %s as %s', (cell, expected) => {
  expect(formatCell(cell)).toBe(expected);
});
