import { createReadStream, readFileSync, statSync } from 'node:fs';
import { assertMaxBytes } from '../core/extract/input.js';
import { toFileError } from '../runtime/storage/files.js';

const URL_WITHOUT_SCHEME = /^[\w-]+(\.[\w-]+)+\/|^www\./;

/** Reads the file at `path`, or standard input if `path` is `-`. */
export async function readInput(path: string, maxBytes?: number): Promise<Uint8Array> {
  try {
    if (path === '-') return await readStream(process.stdin, maxBytes);
    const stats = statSync(path);
    assertMaxBytes(stats.size, maxBytes);
    // A pipe or device reports no size, so `maxBytes` is checked while it is read.
    const hasSize = stats.isFile() && stats.size > 0;
    return hasSize ? readFileSync(path) : await readStream(createReadStream(path), maxBytes);
  } catch (error) {
    const readError = toFileError('read', path, error);
    if (readError !== error && URL_WITHOUT_SCHEME.test(path))
      (readError as Error).message += ' (a URL must start with http:// or https://)';
    throw readError;
  }
}

async function readStream(stream: AsyncIterable<Buffer>, maxBytes?: number): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of stream) {
    byteCount += chunk.length;
    assertMaxBytes(byteCount, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
