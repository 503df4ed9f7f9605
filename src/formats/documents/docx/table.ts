import type { Element } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import { createCell, createTable } from '../write/table.js';
import { isEnabled } from './styles.js';

/** The bit of `w:tblLook` that applies header formatting to the first row. */
const FIRST_ROW_FLAG = 0x20;

export function convertDocxTable(
  table: XmlElement,
  fillCell: (source: XmlElement, cell: Element) => void,
): Element {
  const rows = table.findAll('tr').filter((row) => !row.getChild('trPr')?.getChild('del'));
  const tableLook = table.getChild('tblPr')?.getChild('tblLook');
  const hasHeader =
    rows.length > 1 &&
    (tableLook?.isTrue('firstRow') ||
      (Number.parseInt(tableLook?.getAttribute('val') ?? '', 16) & FIRST_ROW_FLAG) > 0);
  /** The most recent cell that starts in each column, which is the target of a vertical merge. */
  const cellsAbove = new Map<number, Element>();
  return createTable(
    rows.map((row, rowIndex) => {
      const isHeader =
        (rowIndex === 0 && hasHeader) || isEnabled(row.getChild('trPr')?.getChild('tblHeader'));
      let columnIndex = row.getChild('trPr')?.getChild('gridBefore')?.getUnsignedInt('val') ?? 0;
      const cells = columnIndex > 0 ? [createCell(isHeader, columnIndex)] : [];
      for (const source of row.findAll('tc')) {
        const columnSpan = source.getChild('tcPr')?.getChild('gridSpan')?.getUnsignedInt('val') || 1;
        const merge = source.getChild('tcPr')?.getChild('vMerge');
        const mergedCell =
          merge && merge.getAttribute('val') !== 'restart' ? cellsAbove.get(columnIndex) : undefined;
        const cell = mergedCell ?? createCell(isHeader, columnSpan);
        if (mergedCell)
          mergedCell.attributes.set('rowspan', String(Number(mergedCell.attribute('rowspan') ?? 1) + 1));
        else cells.push(cell);
        fillCell(source, cell);
        cellsAbove.set(columnIndex, cell);
        columnIndex += columnSpan;
      }
      return cells;
    }),
  );
}
