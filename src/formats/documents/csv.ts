import { decodeTextBytes } from '../../core/html/decode.js';
import type { Element } from '../../core/html/tree.js';
import { readCsv } from '../csv/csv.js';
import type { DocumentProperties, DocumentSource } from './converter.js';
import type { SheetCell } from './write/sheet.js';
import { writeSheet } from './write/sheet.js';
import { assertMaxCells } from './write/table.js';

export function convert({ bytes, charset }: DocumentSource, body: Element): DocumentProperties {
  const rows: SheetCell[][] = [];
  let [row, cellCount] = [0, 0];
  readCsv(decodeTextBytes(bytes, charset), (fields) => {
    cellCount += fields.length;
    assertMaxCells(cellCount);
    const cells = fields.map((text, column) => ({ row, column, text: text.trim() }));
    const nonEmptyCells = cells.every(({ text }) => text) ? cells : cells.filter(({ text }) => text);
    if (nonEmptyCells.length > 0) rows.push(nonEmptyCells);
    row++;
  });
  writeSheet(rows, body);
  return {};
}
