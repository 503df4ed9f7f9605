import { constants, crc32, createGunzip, createInflateRaw, gunzipSync, inflateRawSync } from 'node:zlib';
import { createInputTooLargeError } from '../../core/extract/input.js';
import { ByteReader } from '../streams/byte-reader.js';
import { Decompressor, toDecompressionError } from './decompressor.js';

export const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 0x08]);

const OUTPUT_CHUNK_BYTES = 262_144;
const FIXED_HEADER_BYTES = 10;
/** Enough for the longest extra field, and a file name and comment. */
const MAX_HEADER_BYTES = 131_072;
/** The CRC-32 and the size of a member's data. */
const TRAILER_BYTES = 8;

export function isGzip(bytes: Uint8Array): boolean {
  return GZIP_MAGIC.equals(bytes.subarray(0, GZIP_MAGIC.length));
}

/** Decompresses `bytes` if they are gzip data, and otherwise returns them unchanged. */
export function decompressIfGzip(bytes: Uint8Array, source: string, maxBytes: number): Uint8Array {
  if (!isGzip(bytes)) return bytes;
  // zlib retains its last chunk until the next full garbage collection, so page-sized chunks would
  // accumulate.
  try {
    return gunzipSync(bytes, { maxOutputLength: Math.ceil(maxBytes) });
  } catch (error) {
    throw error instanceof RangeError
      ? createInputTooLargeError(maxBytes)
      : toDecompressionError(error, source, 'gzip');
  }
}

/**
 * Decompresses a prefix of one gzip member, or returns an empty buffer if it is corrupt. Uses raw inflate,
 * because gunzip would continue into the next member.
 */
export function decompressGzipPrefix(bytes: Buffer): Buffer {
  try {
    const options = {
      finishFlush: constants.Z_SYNC_FLUSH,
      chunkSize: 4 * bytes.length + constants.Z_MIN_CHUNK,
    };
    return inflateRawSync(bytes.subarray(getHeaderLength(bytes)), options);
  } catch {
    return Buffer.alloc(0);
  }
}

/** See RFC 1952, section 2.3. */
function getHeaderLength(bytes: Buffer): number {
  const [hasCrc, hasExtra, hasName, hasComment] = [2, 4, 8, 16].map((flag) => bytes[3] & flag);
  let length = hasExtra
    ? FIXED_HEADER_BYTES + 2 + bytes.readUInt16LE(FIXED_HEADER_BYTES)
    : FIXED_HEADER_BYTES;
  if (hasName) length = bytes.indexOf(0, length) + 1;
  if (hasComment) length = bytes.indexOf(0, length) + 1;
  return hasCrc ? length + 2 : length;
}

/** Decompresses a file. It yields all readable data before it reports truncation or damage. */
export async function* decompressGzipStream(
  chunks: AsyncIterable<Uint8Array>,
  source: string,
): AsyncIterable<Uint8Array> {
  using gunzip = new Decompressor(createGunzip({ chunkSize: OUTPUT_CHUNK_BYTES }));
  try {
    yield* gunzip.writeAll(chunks);
    yield* gunzip.end();
  } catch (error) {
    throw toDecompressionError(error, source, 'gzip');
  }
}

/**
 * Decompresses an HTTP body. Like a browser, it tolerates a missing trailer and junk after the last member.
 * zlib's gunzip would fail on the junk, and discard the data before it.
 */
export async function* decompressGzipBody(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = new ByteReader(chunks);
  do {
    const hasOptionalFields = (await reader.peek(FIXED_HEADER_BYTES))[3] > 0;
    await reader.skip(getHeaderLength(await reader.peek(hasOptionalFields ? MAX_HEADER_BYTES : 0)));
    let checksum = 0;
    for await (const chunk of inflateMember(reader)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    const trailer = await reader.peek(TRAILER_BYTES);
    if (trailer.length === TRAILER_BYTES && trailer.readUInt32LE() !== checksum)
      throw Object.assign(new Error('incorrect data check'), { code: 'Z_DATA_ERROR' });
    await reader.skip(TRAILER_BYTES);
  } while (isGzip(await reader.peek(GZIP_MAGIC.length)));
  reader.throwIfFailed();
}

/** Consumes `reader` up to the end of one deflate stream. */
async function* inflateMember(reader: ByteReader): AsyncIterable<Uint8Array> {
  using inflate = new Decompressor(createInflateRaw({ chunkSize: OUTPUT_CHUNK_BYTES }));
  while (!(await reader.isAtEnd())) {
    const chunk = reader.peekBuffered();
    const startOffset = inflate.consumedBytes;
    yield* inflate.write(chunk);
    await reader.skip(inflate.consumedBytes - startOffset);
    if (inflate.consumedBytes - startOffset < chunk.length) return;
  }
}
