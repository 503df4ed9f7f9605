// Compound File Binary ([MS-CFB]), the container of Office 97–2003 files and Outlook messages. Type detection is
// synchronous and runs at start-up, so it cannot load a library for the little that it needs.

const HEADER_BYTES = 512;
const HEADER_FAT_OFFSET = 76;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
/** Shorter streams are stored in the root entry's mini stream. */
const MINI_STREAM_CUTOFF_BYTES = 4096;
/** Higher values mark the end of a chain, or no entry. */
const MAX_INDEX = 0xffff_fffa;

/** Maps the name of each entry directly under the root to a function that reads it. */
export type RootStreams = ReadonlyMap<string, () => Buffer>;

/** Returns undefined if the header or the directory is corrupt. An embedded document's streams are not listed. */
export function readRootStreams(bytes: Uint8Array): RootStreams | undefined {
  try {
    return listRootStreams(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Whether a chain of sectors continues beyond the end of the file. */
export function isCompoundFileTruncated(bytes: Uint8Array): boolean {
  try {
    const { sectors, sectorBytes, fat } = readSectorLayout(
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    );
    const sectorCount = Math.ceil(sectors.length / sectorBytes);
    for (let index = 0; index < Math.min(sectorCount, fat.length >> 2); index++) {
      const next = fat.readUInt32LE(4 * index);
      if (next >= sectorCount && next <= MAX_INDEX) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof RangeError) return true;
    throw error;
  }
}

function readSectorLayout(file: Buffer) {
  const sectorBytes = file.readUInt16LE(30) === 12 ? 4096 : HEADER_BYTES;
  const sectors = file.subarray(sectorBytes);
  return { sectors, sectorBytes, fat: readFat(file, sectors, sectorBytes) };
}

function listRootStreams(file: Buffer): RootStreams {
  const { sectors, sectorBytes, fat } = readSectorLayout(file);
  const readSectors = (start: number) => readChain(sectors, sectorBytes, fat, start);
  const directory = readSectors(file.readUInt32LE(48));

  function readStream(entry: Buffer): Buffer {
    const [start, size] = [entry.readUInt32LE(116), entry.readUInt32LE(120)];
    if (size >= MINI_STREAM_CUTOFF_BYTES) return readSectors(start).subarray(0, size);
    const miniStream = readSectors(directory.readUInt32LE(116));
    return readChain(miniStream, MINI_SECTOR_BYTES, readSectors(file.readUInt32LE(60)), start).subarray(
      0,
      size,
    );
  }

  const streams = new Map<string, () => Buffer>();
  // The root's children form a binary tree. A set visits each once, even if the links are cyclic.
  const indexes = new Set([directory.readUInt32LE(76)]);
  for (const index of indexes) {
    if (index > MAX_INDEX) continue;
    const entry = directory.subarray(index * ENTRY_BYTES, (index + 1) * ENTRY_BYTES);
    indexes.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
    streams.set(entry.toString('utf16le', 0, entry.readUInt16LE(64) - 2), () => readStream(entry));
  }
  return streams;
}

/** The header lists the first 109 sectors of the allocation table. The others are in a chain of their own. */
function readFat(file: Buffer, sectors: Buffer, sectorBytes: number): Buffer {
  const sectorCount = Math.ceil(sectors.length / sectorBytes);
  const getSector = (index: number) => sectors.subarray(index * sectorBytes, (index + 1) * sectorBytes);
  const lists = [file.subarray(HEADER_FAT_OFFSET, HEADER_BYTES)];
  for (let next = file.readUInt32LE(68); next < sectorCount && lists.length <= sectorCount;) {
    lists.push(getSector(next).subarray(0, -4));
    next = getSector(next).readUInt32LE(sectorBytes - 4);
  }
  const list = Buffer.concat(lists);
  const length = Math.min(list.length / 4, file.readUInt32LE(44), sectorCount);
  return Buffer.concat(Array.from({ length }, (_, index) => getSector(list.readUInt32LE(4 * index))));
}

/** A chain ends early at a sector that is missing or repeated. */
function readChain(sectors: Buffer, sectorBytes: number, table: Buffer, start: number): Buffer {
  const indexes = new Set<number>();
  for (
    let index = start;
    4 * index + 4 <= table.length && !indexes.has(index);
    index = table.readUInt32LE(4 * index)
  )
    indexes.add(index);
  return Buffer.concat(
    [...indexes].map((index) => sectors.subarray(index * sectorBytes, (index + 1) * sectorBytes)),
  );
}
