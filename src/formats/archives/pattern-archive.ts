import { unzipSync } from 'fflate';
import { entriesSync } from 'tar';
import { UnhuskError } from '../../core/errors.js';

/** The community pattern archive decompresses to about 3 MB. */
const MAX_DECOMPRESSED_BYTES = 100_000_000;

/** Returns the regular files of a tar, compressed tar or zip archive, keyed by path. Links are skipped. */
export function readArchive(bytes: Buffer, name: string): Map<string, Uint8Array> {
  try {
    return bytes.toString('latin1', 0, 2) === 'PK' ? readZip(bytes) : readTar(bytes);
  } catch (cause) {
    const message = `Cannot unpack ${name} as .tar.gz or .zip: ${(cause as Error).message}`;
    throw new UnhuskError('bad_archive', message, { cause });
  }
}

function readZip(bytes: Buffer): Map<string, Uint8Array> {
  let totalBytes = 0;
  const filter = ({ originalSize }: { originalSize: number }) => {
    totalBytes += originalSize;
    if (totalBytes > MAX_DECOMPRESSED_BYTES)
      throw new Error(`its decompressed size exceeds ${MAX_DECOMPRESSED_BYTES} bytes`);
    return true;
  };
  return new Map(Object.entries(unzipSync(bytes, { filter })));
}

function readTar(bytes: Buffer): Map<string, Uint8Array> {
  const files = entriesSync(bytes, {
    strict: true,
    filter: (_, { type }) => type === 'File',
    maxDecompressionRatio: MAX_DECOMPRESSED_BYTES / bytes.length,
  });
  return new Map(Iterator.from(files).map((file) => [file.path, file.bytes()]));
}
