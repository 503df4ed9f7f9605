import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ByteReader } from './byte-reader.js';

const BOM_BYTES = 3;

/** Strips the byte order mark and transcodes UTF-16 to UTF-8, so that CR and LF are single bytes. */
export async function withoutBom(reader: ByteReader): Promise<ByteReader> {
  const encoding = getBOMEncoding(await reader.peek(BOM_BYTES));
  if (encoding === 'utf-8') await reader.skip(BOM_BYTES);
  if (!encoding || encoding === 'utf-8') return reader;
  const decoder = new TextDecoder(encoding);
  return new ByteReader(
    (async function* () {
      for await (const chunk of reader.readRemaining())
        yield Buffer.from(decoder.decode(chunk, { stream: true }));
    })(),
  );
}

const SAMPLE_BYTES = 16_384;

/** Yields each line without its terminator, or undefined for a line longer than `maxBytes`. */
export async function* readLines(
  source: ByteReader,
  maxBytes: number,
): AsyncIterable<Uint8Array | undefined> {
  const reader = await withoutBom(source);
  const sample = await reader.peek(SAMPLE_BYTES);
  const lineTerminator = sample.includes('\n') || !sample.includes('\r') ? '\n' : '\r';
  while (!(await reader.isAtEnd())) {
    let length = await reader.find(lineTerminator, maxBytes);
    let isWithinLimit = true;
    while (length < 0) {
      const rest = await reader.peek(maxBytes + 1);
      if (rest.length <= maxBytes) {
        reader.throwIfFailed();
        length = rest.length;
      } else {
        isWithinLimit = false;
        await reader.skip(maxBytes);
        length = await reader.find(lineTerminator, maxBytes);
      }
    }
    const line = await reader.read(length);
    await reader.skip(1);
    yield isWithinLimit ? line : undefined;
  }
}
