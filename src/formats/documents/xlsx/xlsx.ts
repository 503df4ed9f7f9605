import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { readShapeLines } from '../office/graphic.js';
import type { PackagePart } from '../office/part.js';
import { openPackage, readCoreProperties } from '../office/part.js';
import type { SheetCell } from '../write/sheet.js';
import { writeSheet } from '../write/sheet.js';
import { assertMaxCells } from '../write/table.js';
import { CellFormatter, readStringItem } from './values.js';

/**
 * Text up to this length is no longer than its cell's markup, which has already been counted against the
 * limit.
 */
const MAX_UNCOUNTED_TEXT_LENGTH = 40;

/** Writes a section for each visible, non-empty sheet. */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const root = openPackage(source);
  const main = root.requireRelated('officeDocument');
  const workbook = main.readXml();
  const sharedStrings: string[] = [];
  main
    .findRelated('sharedStrings')
    ?.readXml((item) => item.name === 'si' && sharedStrings.push(readStringItem(item)) > 0);
  const uses1904Dates = workbook.getChild('workbookPr')?.isTrue('date1904') === true;
  const formatter = new CellFormatter(sharedStrings, main.findRelated('styles')?.readXml(), uses1904Dates);
  const sheets = workbook.getChild('sheets')?.getChildren() ?? [];
  let cellCount = 0;
  for (const sheet of sheets) {
    if (/hidden/i.test(sheet.getAttribute('state') ?? '')) continue;
    const part = main.requireRelated(sheet.getPrefixedAttribute('id'));
    const rows = readSheetRows(part, formatter);
    const textBoxLines = readTextBoxLines(part);
    if (rows.length + textBoxLines.length === 0) continue;
    const section = createElement('section', { class: 'sheet' }, [
      createElement('h2', {}, [sheet.getAttribute('name') ?? '']),
    ]);
    for (const row of rows)
      for (const { text } of row)
        if (text.length > MAX_UNCOUNTED_TEXT_LENGTH) root.archive.countBytes(text.length);
    cellCount = writeSheet(rows, section, cellCount);
    for (const line of textBoxLines) section.append(createElement('p', {}, [line]));
    body.append(section);
  }
  return { ...readCoreProperties(root), pageCount: sheets.length };
}

/** Consumes each row as it is parsed, because the tree of a sheet would be many times larger than its XML. */
function readSheetRows(part: PackagePart, formatter: CellFormatter): SheetCell[][] {
  const rows = new Map<number, SheetCell[]>();
  let row = 0;
  let cellCount = 0;
  const sheet = part.readXml((element) => {
    if (element.name !== 'row') return false;
    row = element.getUnsignedInt('r') ?? row + 1;
    const cells: SheetCell[] = [];
    let column = 0;
    for (const cell of element.getChildren('c')) {
      column = Math.max(parseColumnNumber(cell.getAttribute('r') ?? ''), column + 1);
      const text = formatter.formatCell(cell);
      if (text) cells.push({ row, column, text });
    }
    cellCount += cells.length;
    assertMaxCells(cellCount);
    if (cells.length > 0) rows.set(row, cells);
    return true;
  });
  markMerges(rows, sheet.getChild('mergeCells')?.getChildren() ?? []);
  return [...rows.values()];
}

function readTextBoxLines(sheet: PackagePart): string[] {
  // A fallback is a copy of a shape for older applications.
  const drawing = sheet.findRelated('drawing')?.readXml(({ name }) => name === 'Fallback');
  return (
    drawing
      ?.findAll('txBody')
      .flatMap(readShapeLines)
      .filter((line) => line.trim()) ?? []
  );
}

function markMerges(rows: ReadonlyMap<number, SheetCell[]>, merges: readonly XmlElement[]): void {
  const cellsByRow = new Map<number, Map<number, SheetCell>>();
  for (const merge of merges) {
    const [start, end = start] = (merge.getAttribute('ref') ?? '').split(':').map(parseCellReference);
    const cells = cellsByRow.getOrInsertComputed(
      start.row,
      (row) => new Map(rows.get(row)?.map((cell) => [cell.column, cell])),
    );
    const cell = cells.get(start.column);
    if (cell) cell.end = end;
  }
}

const parseCellReference = (reference: string) => ({
  row: Number(/\d+/.exec(reference)),
  column: parseColumnNumber(reference),
});

/** Returns the 1-based column of a reference such as `AB12`. */
function parseColumnNumber(reference: string): number {
  let column = 0;
  for (let index = 0; index < 3 && reference.charCodeAt(index) > 64; index++)
    column = column * 26 + (reference.charCodeAt(index) & 31);
  return column;
}
