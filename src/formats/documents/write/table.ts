import type { Element } from '../../../core/html/tree.js';
import { createElement, Text } from '../../../core/html/tree.js';
import { ConversionError } from '../errors.js';

/** Each cell uses about 500 bytes of memory during conversion and rendering. */
const MAX_CELLS = 2_000_000;

export function assertMaxCells(cellCount: number): void {
  if (cellCount > MAX_CELLS) throw new ConversionError('too_large', `has over ${MAX_CELLS} table cells`);
}

export function createCell(isHeader: boolean, columnSpan = 1, rowSpan = 1): Element {
  const cell = createElement(isHeader ? 'th' : 'td');
  if (columnSpan > 1) cell.attributes.set('colspan', String(columnSpan));
  if (rowSpan > 1) cell.attributes.set('rowspan', String(rowSpan));
  return cell;
}

export function createTable(rows: readonly (readonly Element[])[]): Element {
  const body = createElement('tbody');
  for (const cells of rows) body.append(createElement('tr', {}, cells));
  return createElement('table', {}, [body]);
}

/** Appends text, with a `<br>` for each line break. */
export function appendLines(element: Element, text: string): Element {
  if (!text.includes('\n')) {
    if (text) element.append(new Text(text));
    return element;
  }
  text.split(/\r?\n/).forEach((line, index) => {
    if (index > 0) element.append(createElement('br'));
    element.append(new Text(line));
  });
  return element;
}
