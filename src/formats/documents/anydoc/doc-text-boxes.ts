// anydoc omits the text boxes of a DOC file. Their text is one range of the document's characters; see [MS-DOC] 2.3.6.
import { readRootStreams } from '../../archives/compound-file.js';
import { decodeCodePage } from '../code-pages.js';
import { createDamagedError } from '../errors.js';

/** Offsets in the File Information Block. The lengths of six other ranges precede that of the text boxes. */
const FIB = {
  flags: 0x0a,
  rangeLengths: [0x4c, 0x50, 0x54, 0x58, 0x5c, 0x60],
  textBoxLength: 0x64,
  pieceTable: 0x1a2,
};
const USES_SECOND_TABLE = 0x200;
const PROPERTY_RECORD = 1;
const PIECE_BYTES = 8;
const IS_SINGLE_BYTE = 0x4000_0000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these delimit a field's instruction, which is not text
const FIELD_INSTRUCTION = /\x13[^\x13-\x15]*/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the ends of paragraphs, lines and table cells
const LINE_END = /[\r\v\x07]/;

export function readTextBoxLines(bytes: Uint8Array): string[] {
  try {
    const lines = readTextBoxRange(bytes).replace(FIELD_INSTRUCTION, '').split(LINE_END);
    return lines.map((line) => line.replace(/[^\P{Cc}\t]/gu, '').trim()).filter(Boolean);
  } catch (error) {
    throw error instanceof RangeError ? createDamagedError('its text boxes cannot be read') : error;
  }
}

function readTextBoxRange(bytes: Uint8Array): string {
  const streams = readRootStreams(bytes);
  const document = streams?.get('WordDocument')?.();
  if (!document?.readUInt32LE(FIB.textBoxLength)) return '';
  const table = streams?.get(document.readUInt16LE(FIB.flags) & USES_SECOND_TABLE ? '1Table' : '0Table')?.();
  if (!table) return '';
  const start = FIB.rangeLengths.reduce((sum, offset) => sum + document.readUInt32LE(offset), 0);
  const end = start + document.readUInt32LE(FIB.textBoxLength);

  let offset = document.readUInt32LE(FIB.pieceTable);
  while (table[offset] === PROPERTY_RECORD) offset += 3 + table.readUInt16LE(offset + 1);
  const pieceCount = Math.floor((table.readUInt32LE(offset + 1) - 4) / (4 + PIECE_BYTES));
  // The character position of each piece and of the end, followed by each piece's location in the stream.
  const pieces = table.subarray(offset + 5);
  let text = '';
  for (let index = 0; index < pieceCount && text.length < bytes.length; index++) {
    const pieceStart = pieces.readUInt32LE(4 * index);
    const [from, to] = [Math.max(start, pieceStart), Math.min(end, pieces.readUInt32LE(4 * index + 4))];
    if (from >= to) continue;
    const location = pieces.readUInt32LE(4 * (pieceCount + 1) + PIECE_BYTES * index + 2);
    const [base, width, codePage] =
      location & IS_SINGLE_BYTE ? [(location - IS_SINGLE_BYTE) / 2, 1, 1252] : [location, 2, 1200];
    text += decodeCodePage(
      document.subarray(base + width * (from - pieceStart), base + width * (to - pieceStart)),
      codePage,
    );
  }
  return text;
}
