import { pipeline, type Transform } from 'node:stream';
import {
  constants,
  createBrotliDecompress,
  createInflateRaw,
  createUnzip,
  createZstdDecompress,
} from 'node:zlib';
import { decompressGzipBody, GZIP_MAGIC } from '../../formats/archives/gzip.js';
import { NetworkError } from './errors.js';

export const ACCEPTED_ENCODINGS = 'gzip, deflate, br, zstd';

/** Misconfigured servers compress twice. More layers than this can only be an attempt to exhaust memory. */
const MAX_ENCODING_LAYERS = 3;
/** Each chunk is one thread pool task, and most pages fit in one or two chunks of this size. */
const CHUNK_BYTES = 128 * 1024;
/** RFC 9659 allows a window of 8 MiB. Without a limit, a few bytes of input could allocate 128 MiB. */
const ZSTD_WINDOW_PARAMS = { [constants.ZSTD_d_windowLogMax]: 23 };

/** Decodes a `Content-Encoding` lazily, so that a decompression bomb expands only as far as it is read. */
export async function* decompressStream(
  body: AsyncIterable<Uint8Array>,
  contentEncoding: string,
  url: URL | string,
): AsyncIterable<Uint8Array> {
  // Like browsers, ignore values that are not compression formats, such as "none" and "utf-8".
  const layers: string[] = contentEncoding.toLowerCase().match(/\b(gzip|deflate|br|zstd)\b/g) ?? [];
  if (layers.length > MAX_ENCODING_LAYERS) {
    throw new NetworkError('bad_response', url, `the encoding "${contentEncoding}" is not supported`);
  }
  yield* layers.reduceRight(decompressLayer, body);
}

async function* decompressLayer(
  source: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncIterable<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* replayChunks(): AsyncIterable<Uint8Array> {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  if (encoding === 'gzip' && first.value[0] === GZIP_MAGIC[0])
    return yield* decompressGzipBody(replayChunks());
  // An error in any stage destroys the last stream, so it reaches the reader.
  yield* pipeline(replayChunks, createDecompressor(encoding, first.value[0]), () => {});
}

/** The decompressor tolerates a missing trailer, as browsers do. */
function createDecompressor(encoding: string, firstByte: number): Transform {
  if (encoding === 'br') {
    return createBrotliDecompress({ chunkSize: CHUNK_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH });
  }
  if (encoding === 'zstd') {
    return createZstdDecompress({
      chunkSize: CHUNK_BYTES,
      finishFlush: constants.ZSTD_e_flush,
      params: ZSTD_WINDOW_PARAMS,
    });
  }
  // "deflate" should have a zlib header, whose low four bits are 8, but some servers omit it.
  const create = encoding === 'deflate' && (firstByte & 0x0f) !== 8 ? createInflateRaw : createUnzip;
  return create({ chunkSize: CHUNK_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
}
