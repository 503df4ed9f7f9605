import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import mammoth from 'mammoth';
import { UnhuskError } from '../../src/core/errors.js';
import { MEDIA_TYPES } from '../../src/core/media-types.js';
import { detectType } from '../../src/formats/documents/detect.js';
import { extractSource } from '../../src/pipeline/read.js';
import { DEFAULT_FETCH_LIMITS } from '../../src/runtime/net/options.js';
import { computeF1, countOverlap, toShingles } from '../metrics.js';
import { runPdftotext } from '../pdf.js';
import { withServer } from '../server/harness.js';
import { measureInterfaces, measureMedianMs } from '../server/latency.js';
import { generateSamples } from './samples.js';

type PeerReader = (path: string) => string | Promise<string>;

const PEERS = new Map<string, readonly [string, PeerReader]>([
  [MEDIA_TYPES.pdf, ['pdftotext', runPdftotext]],
  [MEDIA_TYPES.docx, ['mammoth', async (path) => (await mammoth.extractRawText({ path })).value]],
]);

/** NFKC makes footnote marks comparable: Unhusk writes superscripts, and the peers write plain digits. */
const toNormalizedShingles = (text: string) => toShingles(text.normalize('NFKC'));
const computeShingleF1 = (text: string, other: string) =>
  Number(computeF1(countOverlap(toNormalizedShingles(text), toNormalizedShingles(other))).toFixed(3));

async function compareDocument(path: string, serverUrl: string): Promise<object> {
  const bytes = readFileSync(path);
  const type = detectType(bytes, { name: path });
  const runLibrary = () => extractSource({ bytes, name: path }, { format: 'text' });
  const { title, content } = await runLibrary();
  const interfaceTimes = await measureInterfaces({
    library: runLibrary,
    cli: [path, '--format', 'text'],
    // A body of the type `application/json` would be read as the request's options.
    http: [
      `${serverUrl}/v1/extract?format=text&name=${encodeURIComponent(basename(path))}`,
      bytes,
      'application/octet-stream',
    ],
  });
  const times = {
    KB: Math.ceil(bytes.length / 1000),
    ...interfaceTimes,
    // Comparable across formats and sizes, so that a superlinear converter stands out.
    'library ns/character': Math.round((1e6 * interfaceTimes['library ms']) / content.length),
  };
  const [peer, readWithPeer] = PEERS.get(type) ?? [];
  if (!peer || !readWithPeer) return times;
  const text = `${title ?? ''}\n${content}`;
  const F1 = computeShingleF1(text, await readWithPeer(path));
  const peerMs = await measureMedianMs(() => readWithPeer(path));
  return {
    ...times,
    peer,
    'peer ms': peerMs,
    'peer ÷ library': Number((peerMs / times['library ms']).toFixed(2)),
    F1,
    // By default Poppler reads a table column by column; with -raw it keeps the content stream order.
    ...(type === MEDIA_TYPES.pdf && { 'F1, -raw': computeShingleF1(text, runPdftotext(path, '-raw')) }),
  };
}

/**
 * Prints, for each file in `directory`, the conversion time through each interface, and a peer's time and
 * 4-word shingle F1.
 */
export function compareDocuments(directory: string): Promise<void> {
  if (!existsSync(directory)) generateSamples(directory);
  return withServer(['--max-bytes', String(DEFAULT_FETCH_LIMITS.maxBytes)], async (serverUrl) => {
    const table: Record<string, object> = {};
    for (const name of readdirSync(directory).sort()) {
      table[name] = await compareDocument(join(directory, name), serverUrl).catch((error) => {
        if (error instanceof UnhuskError) return { rejected: error.code };
        throw error;
      });
    }
    console.table(table);
  });
}
