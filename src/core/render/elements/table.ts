import type { Element } from '../../html/tree.js';
import { findElement } from '../../html/walk.js';
import type { Block, TableCell } from '../content.js';
import { flattenToInlines } from '../inlines.js';
import type { ContentReader } from '../reader.js';
import { toPlainText } from '../text.js';
import { getChildElements, readShortText } from '../traversal.js';
import { readCellIcon } from './cell-icon.js';
import { readCodeTable } from './code.js';
import { layOutGrid } from './grid.js';

/** In a table without header cells, a cell above these limits is a layout column, not a value. */
const MAX_VALUE_BLOCKS = 4;
const MAX_VALUE_LENGTH = 600;
const MIN_LABELLED_ROWS = 3;
const MAX_ROW_LABEL_LENGTH = 60;

/** Reads a data table as a grid, and a layout table as the sequence of its cells. */
export function readTableElement(table: Element, reader: ContentReader): void {
  const rowElements = collectRowElements(table);
  if (readCodeTable(table, rowElements, reader)) return;
  const hasHeaderCells = rowElements.some((row) => getChildElements(row).some(({ tag }) => tag === 'th'));
  if (
    !hasHeaderCells &&
    (table.attribute('role') === 'presentation' ||
      (findElement(table, ({ tag }) => tag === 'table') && !hasRowLabels(rowElements)))
  ) {
    reader.readGeneric(table);
    return;
  }
  const captionElement = getChildElements(table).find(({ tag }) => tag === 'caption');
  const caption = captionElement ? reader.collectBlocks(() => reader.readNode(captionElement)) : [];
  const rows = readRows(rowElements, hasHeaderCells, reader);
  const isDeclaredTable = hasHeaderCells && rows.length > 1 && table.attribute('role') === 'table';
  const columns = isDeclaredTable || isDataTable(rows, hasHeaderCells) ? layOutGrid(rows) : undefined;
  reader.flow.endParagraph();
  if (columns) {
    reader.flow.addBlock({
      type: 'table',
      caption: flattenToInlines(caption),
      columns,
      headerRows: countHeaderRows(rows),
      rows,
    });
  } else {
    for (const block of caption.concat(rows.flat().flatMap((cell) => cell.blocks)))
      reader.flow.addBlock(block);
  }
}

/** Whether each row is a short label and its values. The cells of a layout table are not so regular. */
function hasRowLabels(rows: readonly Element[]): boolean {
  const cellRows = rows.map(getChildElements);
  const isLabelled = (cells: Element[]) =>
    cells.length > 1 &&
    cells.length === cellRows[0].length &&
    /\p{L}/u.test(readShortText(cells[0], MAX_ROW_LABEL_LENGTH) ?? '');
  return rows.length >= MIN_LABELLED_ROWS && cellRows.every(isLabelled);
}

/** Returns the rows in display order: `<thead>` first and `<tfoot>` last, regardless of source order. */
function collectRowElements(table: Element): Element[] {
  const getSectionOrder = ({ tag }: Element) => (tag === 'thead' ? -1 : tag === 'tfoot' ? 1 : 0);
  return getChildElements(table)
    .sort((a, b) => getSectionOrder(a) - getSectionOrder(b))
    .flatMap((section) =>
      section.tag === 'tr' ? section : getChildElements(section).filter(({ tag }) => tag === 'tr'),
    );
}

/** Removes empty and excluded rows, and reduces the `rowSpan` of cells that span them. */
function readRows(
  elements: readonly Element[],
  hasHeaderCells: boolean,
  reader: ContentReader,
): TableCell[][] {
  const rows = elements.map((row) => {
    const isIncluded = reader.isIncluded(row) && reader.isIncluded(row.parent as Element);
    const cellElements = getChildElements(row).filter(({ tag }) => tag === 'td' || tag === 'th');
    const cells = cellElements.map((cell) =>
      readCell(cell, isIncluded && reader.isIncluded(cell) ? reader.readBlocks(cell) : []),
    );
    const firstFilledIndex = cells.findIndex(({ blocks }) => blocks.length > 0);
    for (const [index, cell] of cells.entries()) {
      // Without header cells, an icon before the text is a bullet, and a row of icons is a toolbar.
      const mayBeValue = hasHeaderCells
        ? cell.header || firstFilledIndex >= 0
        : elements.length > 1 && firstFilledIndex >= 0 && index > firstFilledIndex;
      const icon =
        isIncluded && mayBeValue && cell.blocks.length === 0 && readCellIcon(cellElements[index], reader);
      if (icon && (hasHeaderCells || typeof icon === 'string'))
        cell.blocks = [{ type: 'paragraph', content: [icon] }];
    }
    return cells;
  });
  const isFilled = (row: readonly TableCell[]) => row.some((cell) => cell.blocks.length > 0);
  const filledBefore = [0];
  for (const row of rows) filledBefore.push((filledBefore.at(-1) as number) + Number(isFilled(row)));
  let sectionEnd = rows.length;
  for (let y = rows.length - 1; y >= 0; y--) {
    if (elements[y].parent !== elements[y + 1]?.parent) sectionEnd = y + 1;
    for (const cell of rows[y])
      cell.rowSpan = filledBefore[Math.min(y + cell.rowSpan, sectionEnd)] - filledBefore[y];
  }
  return rows.filter(isFilled);
}

function readCell(element: Element, blocks: Block[]): TableCell {
  const header = element.tag === 'th' || element.parent?.parent?.tag === 'thead';
  const columnSpan = Number.parseInt(element.attribute('colspan') ?? '1', 10);
  const rowSpan = Number.parseInt(element.attribute('rowspan') ?? '1', 10);
  return {
    blocks,
    header,
    column: 0,
    columnSpan: columnSpan > 0 ? columnSpan : 1,
    // `rowspan="0"` spans the rest of the section.
    rowSpan: rowSpan > 0 ? rowSpan : rowSpan === 0 ? Number.POSITIVE_INFINITY : 1,
  };
}

function isDataTable(rows: readonly TableCell[][], hasHeaderCells: boolean): boolean {
  const countFilledCells = (row: readonly TableCell[]) => row.filter((cell) => cell.blocks.length > 0).length;
  if (hasHeaderCells)
    return rows.some((row) => row.length > 1) && rows.some((row) => countFilledCells(row) > 0);
  if (rows.length < 2 || !rows.some((row) => countFilledCells(row) > 1)) return false;
  return rows.every((row) => row.every(isDataCell));
}

function isDataCell({ blocks }: TableCell): boolean {
  return (
    blocks.length <= MAX_VALUE_BLOCKS && toPlainText(flattenToInlines(blocks)).length <= MAX_VALUE_LENGTH
  );
}

function countHeaderRows(rows: readonly TableCell[][]): number {
  const count = rows.findIndex((row) => !row.every((cell) => cell.header || cell.blocks.length === 0));
  if (count > 0) return count;
  // Word processors have no header cells, so authors make the first row bold.
  return count < 0 || rows[0].every(isBoldOrEmpty) ? 1 : 0;
}

function isBoldOrEmpty({ blocks, header }: TableCell): boolean {
  return (
    header ||
    flattenToInlines(blocks).every((inline) =>
      typeof inline === 'string' ? inline === ' ' : inline.type === 'strong' || inline.type === 'break',
    )
  );
}
