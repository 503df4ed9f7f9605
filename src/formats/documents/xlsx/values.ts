import { format, getFormatDateInfo, isDateFormat } from 'numfmt';
import type { XmlElement } from '../../xml/xml.js';
import { formatGeneralNumber } from '../office/number.js';

/**
 * Number formats that a workbook references by ID only (ECMA-376, 18.8.30). All date formats map to ISO 8601.
 */
const BUILT_IN_FORMATS: readonly (readonly [pattern: string, ...ids: number[]])[] = [
  ['0', 1],
  ['0.00', 2],
  ['#,##0', 3, 5, 6, 37, 38, 41, 42],
  ['#,##0.00', 4, 7, 8, 39, 40, 43, 44],
  ['0%', 9],
  ['0.00%', 10],
  ['0.00E+00', 11, 48],
  ['# ?/?', 12],
  ['# ??/??', 13],
  ['yyyy-mm-dd', 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58],
  ['hh:mm', 18, 20, 32],
  ['hh:mm:ss', 19, 21, 33],
  ['yyyy-mm-dd hh:mm', 22],
  ['mm:ss', 45],
  ['[h]:mm:ss', 46],
  ['mm:ss.0', 47],
];
/** The offset of the 1904 date system, used by early Mac versions of Excel, from the 1900 system. */
const EPOCH_1904_OFFSET_DAYS = 1462;
/** Excel's own limit. */
const MAX_PATTERN_LENGTH = 255;

type NumberFormatter = (value: number) => string;

/**
 * Formats a cell as the sheet displays it, except that dates are in ISO 8601, which is independent of locale.
 */
export class CellFormatter {
  private readonly sharedStrings: readonly string[];
  private readonly formatters: NumberFormatter[];

  constructor(sharedStrings: readonly string[], styles: XmlElement | undefined, uses1904Dates: boolean) {
    this.sharedStrings = sharedStrings;
    const patterns = new Map<number | undefined, string | undefined>(
      BUILT_IN_FORMATS.flatMap(([pattern, ...ids]) => ids.map((id) => [id, pattern] as const)),
    );
    for (const customFormat of styles?.getChild('numFmts')?.getChildren() ?? [])
      patterns.set(customFormat.getUnsignedInt('numFmtId'), customFormat.getAttribute('formatCode'));
    const formattersById = new Map(
      Array.from(patterns, ([id, pattern]) => [
        id,
        createNumberFormatter(pattern, uses1904Dates ? EPOCH_1904_OFFSET_DAYS : 0),
      ]),
    );
    const cellStyles = styles?.getChild('cellXfs')?.getChildren() ?? [];
    this.formatters = cellStyles.map(
      (style) => formattersById.get(style.getUnsignedInt('numFmtId')) ?? formatGeneralNumber,
    );
  }

  formatCell(cell: XmlElement): string {
    const type = cell.getAttribute('t') ?? 'n';
    if (type === 'inlineStr') return readStringItem(cell.getChild('is'));
    const value = cell.getChild('v')?.text;
    if (!value) {
      // Libraries that write workbooks store formulas without a computed value.
      const formula = value === undefined || type === 'n' ? cell.getChild('f')?.text : '';
      return formula ? `=${formula}` : '';
    }
    if (type === 's') return this.sharedStrings[Number(value)] ?? '';
    if (type === 'b') return value === '0' ? 'FALSE' : 'TRUE';
    if (type !== 'n' || !Number.isFinite(Number(value))) return value;
    return (this.formatters[cell.getUnsignedInt('s') ?? 0] ?? formatGeneralNumber)(Number(value));
  }
}

function createNumberFormatter(pattern: string | undefined, offsetDays: number): NumberFormatter {
  if (!pattern || pattern.length > MAX_PATTERN_LENGTH || /^(?:general|@)$/i.test(pattern))
    return formatGeneralNumber;
  const datePattern = toIsoDatePattern(pattern);
  const options = { throws: false, nbsp: false, invalid: '' };
  return (value) =>
    format(datePattern ?? pattern, datePattern ? value + offsetDays : value, options).trim() ||
    formatGeneralNumber(value);
}

function toIsoDatePattern(pattern: string): string | undefined {
  if (!isDateFormat(pattern)) return undefined;
  const { year, month, day, hours, seconds } = getFormatDateInfo(pattern);
  if (!year && !month) return undefined;
  if (!day) return year && month ? 'yyyy-mm' : pattern;
  return `yyyy-mm-dd${hours ? ' hh:mm' : ''}${hours && seconds ? ':ss' : ''}`;
}

/** Returns the text of a string item, without its phonetic guide. */
export function readStringItem(item: XmlElement | undefined): string {
  let text = item?.getChild('t')?.text ?? '';
  for (const run of item?.getChildren('r') ?? []) text += run.getChild('t')?.text ?? '';
  return text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim();
}
