// XLSB has two forms of each cell record. The short form omits the column, which is the previous cell's plus one.
// anydoc skips short records, and so would lose all but the first column of a file that uses them.
import { zipSync } from 'fflate';
import { listZipFiles } from '../../archives/entries.js';

const ROW_HEADER = 0;
/** Record types 1 to 11 are cells that start with their column. Types 12 to 18 are the short forms of 1 to 7. */
const LAST_LONG_CELL = 11;
const LAST_SHORT_CELL = 18;
const COLUMN_BYTES = 4;
const SHEET_PART = /worksheets\/[^/]+\.bin$/i;

/** Returns the workbook with every cell record in the long form. */
export function expandShortCells(workbook: Uint8Array, maxBytes: number): Uint8Array {
  const parts = listZipFiles(workbook).filter(({ name }) => /\.(?:bin|xml|rels)$/i.test(name));
  const entries = parts.map(({ name, read }) => {
    const bytes = read(maxBytes);
    return [
      name,
      SHEET_PART.test(name) ? expandSheet(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)) : bytes,
    ];
  });
  return zipSync(Object.fromEntries(entries), { level: 0 });
}

function expandSheet(sheet: Buffer): Buffer {
  const chunks: Uint8Array[] = [];
  let offset = 0;
  let copiedOffset = 0;
  let column = -1;
  /** A record's type and size have seven bits in each byte, and the high bit set if another follows. */
  const readVarint = () => {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      value |= (sheet[offset] & 0x7f) << shift;
      if (!(sheet[offset++] & 0x80)) break;
    }
    return value;
  };
  while (offset < sheet.length) {
    const start = offset;
    const [type, size] = [readVarint(), readVarint()];
    if (type === ROW_HEADER) column = -1;
    else if (type <= LAST_LONG_CELL && offset + COLUMN_BYTES <= sheet.length)
      column = sheet.readInt32LE(offset);
    else if (type > LAST_LONG_CELL && type <= LAST_SHORT_CELL) {
      chunks.push(
        sheet.subarray(copiedOffset, start),
        createCellHeader(type - LAST_LONG_CELL, size, ++column),
      );
      copiedOffset = offset;
    }
    offset += size;
  }
  return Buffer.concat([...chunks, sheet.subarray(copiedOffset)]);
}

function createCellHeader(type: number, valueBytes: number, column: number): Uint8Array {
  const header = [type];
  let size = valueBytes + COLUMN_BYTES;
  for (; size > 0x7f; size >>= 7) header.push((size & 0x7f) | 0x80);
  return Uint8Array.of(...header, size, column, column >> 8, column >> 16, column >> 24);
}
