import { readRootStreams } from '../../archives/compound-file.js';

const [BOF, EOF] = [0x0809, 0x000a];
const RECORD_HEADER_BYTES = 4;

/**
 * Whether the records of each sheet lead from its BOF record to its EOF record; see [MS-XLS] 2.1.4. anydoc ends a
 * sheet at a corrupt record length without an error.
 */
export function hasIntactRecords(bytes: Uint8Array): boolean {
  const stream = readRootStreams(bytes)?.get('Workbook')?.();
  let depth = 0;
  for (let offset = 0; stream && offset + RECORD_HEADER_BYTES <= stream.length;) {
    const type = stream.readUInt16LE(offset);
    // Padding follows the last sheet.
    if (type === 0 || (depth === 0 && type !== BOF)) break;
    depth += Number(type === BOF) - Number(type === EOF);
    offset += RECORD_HEADER_BYTES + stream.readUInt16LE(offset + 2);
  }
  return depth === 0;
}
