// anydoc gives the cells of a PPT table as paragraphs. A table is a group of shapes; see [MS-ODRAW] 2.2.16 and 2.3.4.36.
import type * as anydoc from '@firecrawl/anydoc-wasm';
import { readRootStreams } from '../../archives/compound-file.js';
import { assertMaxCells } from '../write/table.js';
import { readBlockText } from './writer.js';

const RECORD = {
  group: 0xf003,
  shape: 0xf004,
  textBox: 0xf00d,
  childAnchor: 0xf00f,
  tertiaryOptions: 0xf122,
  wideText: 0x0fa0,
  narrowText: 0x0fa8,
};
const RECORD_HEADER_BYTES = 8;
const CONTAINER_VERSION = 0xf;
const PROPERTY_BYTES = 6;
const TABLE_PROPERTY = 0x039f;
const MAX_DEPTH = 32;

interface PptRecord {
  type: number;
  isContainer: boolean;
  instance: number;
  data: Buffer;
}

interface CellShape {
  left: number;
  top: number;
  right: number;
  bottom: number;
  /** The cell's text, as returned by `toMatchText`. */
  text: string;
}

const toMatchText = (text: string) => text.replace(/[\s\p{C}]/gu, '');

/** Replaces each run of `blocks` that has exactly the text of a table in the file with that table. */
export function restoreTables(blocks: anydoc.Block[], bytes: Uint8Array): anydoc.Block[] {
  const stream = readRootStreams(bytes)?.get('PowerPoint Document')?.();
  const tables = stream ? [...findTables(stream, 0)] : [];
  if (tables.length === 0) return blocks;
  const texts = blocks.map((block) => toMatchText(readBlockText([block])));
  const indexByOffset = new Map<number, number>();
  let documentText = '';
  for (const [index, text] of texts.entries()) {
    indexByOffset.set(documentText.length, index);
    documentText += text;
  }
  indexByOffset.set(documentText.length, blocks.length);

  const replacements: (anydoc.Block | anydoc.Block[])[] = [...blocks];
  let searchOffset = 0;
  for (const cells of tables) {
    const tableText = cells.map(({ text }) => text).join('');
    /** Returns the index of each cell's first block and of the block after the table, if all are unused. */
    const findBoundaries = (fromOffset: number) => {
      for (let start = fromOffset - 1; tableText;) {
        start = documentText.indexOf(tableText, start + 1);
        if (start < 0) break;
        let offset = start;
        const indexes = [{ text: '' }, ...cells].map(({ text }) => {
          offset += text.length;
          return indexByOffset.get(offset) ?? -1;
        });
        const [first, end] = [indexes[0], indexes[cells.length]];
        if (
          indexes.includes(-1) ||
          replacements.slice(first, end).some((block, index) => block !== blocks[first + index])
        )
          continue;
        searchOffset = offset;
        return indexes;
      }
      return undefined;
    };
    // Slides are usually stored in the order in which they are shown.
    const indexes = findBoundaries(searchOffset) ?? findBoundaries(0);
    const table = indexes && buildTable(cells, (index) => blocks.slice(indexes[index], indexes[index + 1]));
    if (!table) continue;
    replacements.fill([], indexes[0], indexes[cells.length]);
    replacements[indexes[0]] = { kind: 'table', table };
  }
  return replacements.flat();
}

/** Returns undefined if two cells start at the same position. */
function buildTable(
  cells: CellShape[],
  getBlocks: (index: number) => anydoc.Block[],
): anydoc.Table | undefined {
  const [tops, lefts] = (['top', 'left'] as const).map((side) =>
    [...new Set(cells.map((cell) => cell[side]))].sort((a, b) => a - b),
  );
  assertMaxCells(tops.length * lefts.length);
  const createSlot = (blocks: anydoc.Block[], rowSpan = 1, colSpan = 1): anydoc.CellSlot => ({
    kind: 'origin',
    cell: { blocks, rowSpan, colSpan },
  });
  const emptySlot = createSlot([]);
  const grid = tops.map(() => lefts.map(() => emptySlot));
  // Adjacent cells may overlap by a rounding error, but a row that fits its text may be only one unit high.
  const countSpanned = (edges: number[], start: number, end: number) =>
    Math.max(1, edges.filter((edge) => edge >= start && edge < end - Math.min(2, (end - start) / 4)).length);
  for (const [index, { left, top, right, bottom, text }] of cells.entries()) {
    const [row, column] = [tops.indexOf(top), lefts.indexOf(left)];
    const [rowSpan, colSpan] = [countSpanned(tops, top, bottom), countSpanned(lefts, left, right)];
    const spannedRows = grid.slice(row, row + rowSpan);
    if (
      spannedRows.some((slots) => slots.slice(column, column + colSpan).some((slot) => slot !== emptySlot))
    ) {
      if (text) return undefined;
      continue;
    }
    for (const slots of spannedRows) slots.fill({ kind: 'covered' }, column, column + colSpan);
    grid[row][column] = createSlot(getBlocks(index), rowSpan, colSpan);
  }
  return { kind: 'data', headerRows: 1, grid };
}

function* findTables(container: Buffer, depth: number): Iterable<CellShape[]> {
  for (const { type, isContainer, data } of readRecords(container)) {
    if (!isContainer || depth > MAX_DEPTH) continue;
    // The first shape of a group has the properties of the group.
    const [groupShape, ...shapes] = type === RECORD.group ? readRecords(data) : [];
    if (groupShape && isTable(groupShape)) yield shapes.flatMap(readCell);
    else yield* findTables(data, depth + 1);
  }
}

function isTable(shape: PptRecord): boolean {
  const { data, instance: propertyCount = 0 } = findChild(shape, RECORD.tertiaryOptions) ?? {};
  for (
    let index = 0;
    data && index < Math.min(propertyCount, Math.floor(data.length / PROPERTY_BYTES));
    index++
  )
    if (data.readUInt16LE(index * PROPERTY_BYTES) === TABLE_PROPERTY)
      return (data[index * PROPERTY_BYTES + 2] & 1) === 1;
  return false;
}

/** The borders of a table are shapes too, but have no area. */
function readCell(shape: PptRecord): CellShape[] {
  const anchor = findChild(shape, RECORD.childAnchor)?.data;
  if (!anchor || anchor.length < 16) return [];
  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => anchor.readInt32LE(offset));
  const textBox = findChild(shape, RECORD.textBox);
  const text =
    findChild(textBox, RECORD.wideText)?.data.toString('utf16le') ??
    findChild(textBox, RECORD.narrowText)?.data.toString('latin1');
  return right > left && bottom > top ? [{ left, top, right, bottom, text: toMatchText(text ?? '') }] : [];
}

function findChild(parent: PptRecord | undefined, type: number): PptRecord | undefined {
  return parent && readRecords(parent.data).find((record) => record.type === type);
}

function* readRecords(container: Buffer): Generator<PptRecord> {
  for (let offset = 0; offset + RECORD_HEADER_BYTES <= container.length;) {
    const options = container.readUInt16LE(offset);
    const type = container.readUInt16LE(offset + 2);
    const start = offset + RECORD_HEADER_BYTES;
    offset = start + container.readUInt32LE(offset + 4);
    const isContainer = (options & 0xf) === CONTAINER_VERSION;
    yield { type, isContainer, instance: options >> 4, data: container.subarray(start, offset) };
  }
}
