// Reads `.warc.zst`, as the IIPC's "Zstandard Compression for WARC Files 1.0" specifies it.
import { createZstdDecompress, zstdDecompressSync } from 'node:zlib';
import { UnhuskError } from '../../core/errors.js';
import { Decompressor, toDecompressionError } from '../archives/decompressor.js';
import type { ByteReader } from '../streams/byte-reader.js';

const FRAME_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** A skippable frame at the start of the file, which holds the dictionary for all records. */
const DICTIONARY_FRAME_MAGIC = Buffer.from([0x5d, 0x2a, 0x4d, 0x18]);
export const ZSTD_MAGIC_BYTES = 4;
/** The magic number and the length of the content. */
const SKIPPABLE_HEADER_BYTES = 8;
const MAX_DICTIONARY_BYTES = 32 * 1024 * 1024;
const OUTPUT_CHUNK_BYTES = 262_144;

const startsWith = (bytes: Uint8Array, magic: Buffer) => magic.equals(bytes.subarray(0, magic.length));

export function isZstd(bytes: Uint8Array): boolean {
  return startsWith(bytes, FRAME_MAGIC) || startsWith(bytes, DICTIONARY_FRAME_MAGIC);
}

export async function* decompressZstdWarc(reader: ByteReader, source: string): AsyncIterable<Uint8Array> {
  try {
    const dictionary = await readDictionary(reader, source);
    using decompressor = new Decompressor(
      createZstdDecompress({ dictionary, chunkSize: OUTPUT_CHUNK_BYTES }),
    );
    let tail = Buffer.alloc(0);
    async function* readChunks(): AsyncIterable<Uint8Array> {
      for await (const chunk of reader.readRemaining()) {
        tail = Buffer.concat([tail, chunk.subarray(-ZSTD_MAGIC_BYTES)]).subarray(1 - ZSTD_MAGIC_BYTES);
        yield chunk;
      }
    }
    yield* decompressor.writeAll(readChunks());
    // Node reports a truncated frame only once its magic number is complete. After a complete frame, it
    // ignores these bytes.
    const magicOffset = tail.lastIndexOf(FRAME_MAGIC[0]);
    if (magicOffset >= 0) yield* decompressor.write(FRAME_MAGIC.subarray(tail.length - magicOffset));
    yield* decompressor.end();
  } catch (error) {
    throw toDecompressionError(error, source, 'Zstandard');
  }
}

async function readDictionary(reader: ByteReader, source: string): Promise<Uint8Array | undefined> {
  const header = await reader.peek(SKIPPABLE_HEADER_BYTES);
  if (!startsWith(header, DICTIONARY_FRAME_MAGIC)) return undefined;
  const contentBytes = header.length === SKIPPABLE_HEADER_BYTES ? header.readUInt32LE(ZSTD_MAGIC_BYTES) : 0;
  if (contentBytes > MAX_DICTIONARY_BYTES)
    throw new UnhuskError('too_large', `${source} has a dictionary of over ${MAX_DICTIONARY_BYTES} bytes`);
  const frame = await reader.read(SKIPPABLE_HEADER_BYTES + contentBytes);
  if (await reader.isAtEnd())
    throw new UnhuskError('cut_off', `${source} is cut off before its first record`);
  const content = frame.subarray(SKIPPABLE_HEADER_BYTES);
  return startsWith(content, FRAME_MAGIC)
    ? zstdDecompressSync(content, { maxOutputLength: MAX_DICTIONARY_BYTES })
    : content;
}
