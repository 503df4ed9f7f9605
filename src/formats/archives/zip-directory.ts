import { decodeLatin1 } from '../../core/bytes.js';
import { decodeTextBytes } from '../../core/html/decode.js';

/** One file in a zip archive. See sections 4.3 and 4.5.3 of PKWARE's APPNOTE. */
export interface ZipEntry {
  name: string;
  /** The compressed bytes. */
  data: Uint8Array;
  method: number;
  crc: number;
  isEncrypted: boolean;
}

export const METHOD_STORED = 0;

const END_RECORD_SIGNATURE = 0x06054b50;
const ZIP64_LOCATOR_SIGNATURE = 0x07064b50;
const DIRECTORY_RECORD_SIGNATURE = 0x02014b50;
/** The end record, its Zip64 form, and a digital signature. */
const DIRECTORY_END_SIGNATURES = [END_RECORD_SIGNATURE, 0x06064b50, 0x05054b50];
const END_RECORD_BYTES = 22;
const MAX_COMMENT_BYTES = 65_535;
/** Indicates that the actual value is in the entry's Zip64 extra field. */
const ZIP64_SENTINEL = 0xffffffff;

/** Normalizes case and slashes, in which entry names may differ from the references to them. */
export const toEntryKey = (name: string) => name.replaceAll('\\', '/').toLowerCase();

/**
 * Returns the entries, keyed by `toEntryKey`, without decompressing them. Returns `undefined` if the central
 * directory is missing or corrupt.
 */
export function readZipDirectory(bytes: Uint8Array): Map<string, ZipEntry> | undefined {
  const entries = listZipEntries(bytes);
  return entries && new Map(entries.map((entry) => [toEntryKey(entry.name), entry]));
}

/** Like `readZipDirectory`, but keeps entries whose names differ only in case. */
export function listZipEntries(bytes: Uint8Array): ZipEntry[] | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const readUint16 = (offset: number) => view.getUint16(offset, true);
  const readUint32 = (offset: number) => view.getUint32(offset, true);
  const readUint64 = (offset: number) => Number(view.getBigUint64(offset, true));
  const entries: ZipEntry[] = [];
  try {
    let endOffset = bytes.length - END_RECORD_BYTES;
    while (readUint32(endOffset) !== END_RECORD_SIGNATURE)
      if (bytes.length - --endOffset > END_RECORD_BYTES + MAX_COMMENT_BYTES) return;
    let recordOffset =
      readUint32(endOffset - 20) === ZIP64_LOCATOR_SIGNATURE
        ? readUint64(readUint64(endOffset - 12) + 48)
        : readUint32(endOffset + 16);
    while (readUint32(recordOffset) === DIRECTORY_RECORD_SIGNATURE) {
      const extraOffset = recordOffset + 46 + readUint16(recordOffset + 28);
      const commentOffset = extraOffset + readUint16(recordOffset + 30);
      let fieldOffset = extraOffset;
      while (fieldOffset < commentOffset && readUint16(fieldOffset) !== 1)
        fieldOffset += 4 + readUint16(fieldOffset + 2);
      let zip64FieldIndex = 0;
      const [, compressedBytes, headerOffset] = [24, 20, 42].map((relativeOffset) =>
        readUint32(recordOffset + relativeOffset) === ZIP64_SENTINEL
          ? readUint64(fieldOffset + 4 + 8 * zip64FieldIndex++)
          : readUint32(recordOffset + relativeOffset),
      );
      const dataOffset = headerOffset + 30 + readUint16(headerOffset + 26) + readUint16(headerOffset + 28);
      entries.push({
        name: decodeTextBytes(bytes.subarray(recordOffset + 46, extraOffset)).replaceAll('\\', '/'),
        data: bytes.subarray(dataOffset, dataOffset + compressedBytes),
        method: readUint16(recordOffset + 10),
        crc: readUint32(recordOffset + 16),
        isEncrypted: (readUint16(recordOffset + 8) & 1) === 1,
      });
      recordOffset = commentOffset + readUint16(recordOffset + 32);
    }
    // Otherwise a corrupt record would hide the entries after it.
    if (!DIRECTORY_END_SIGNATURES.includes(readUint32(recordOffset))) return undefined;
  } catch (error) {
    // An offset points outside the file.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return entries.length > 0 ? entries : undefined;
}

const MAX_MIMETYPE_BYTES = 200;
const MEDIA_TYPE = /^application\/[\w.+-]+/;

/** OpenDocument and EPUB declare their media type in a `mimetype` entry. Some programs compress it. */
export function readMimetypeEntry(entries: ReadonlyMap<string, ZipEntry>): string | undefined {
  const entry = entries.get('mimetype');
  if (!entry || entry.data.length > MAX_MIMETYPE_BYTES) return undefined;
  try {
    // Importing zlib would delay the start of every command.
    return MEDIA_TYPE.exec(
      decodeLatin1(
        entry.method === METHOD_STORED
          ? entry.data
          : process.getBuiltinModule('node:zlib').inflateRawSync(entry.data),
        0,
        MAX_MIMETYPE_BYTES,
      ),
    )?.[0];
  } catch {
    return undefined;
  }
}
