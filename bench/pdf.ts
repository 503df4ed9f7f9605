import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractSource } from '../src/pipeline/read.js';
import { measureMsAsync, median } from './timing.js';

const LONG_FILE_PARTS = 500;

type PdfReader = (path: string) => unknown;

export const runPdftotext = (path: string, ...flags: string[]) =>
  execFileSync('pdftotext', ['-q', ...flags, path, '-'], { encoding: 'utf8', maxBuffer: 1 << 30 });

async function createReaders(): Promise<Record<string, PdfReader>> {
  const { initSync, LiteParse } = await import('@llamaindex/liteparse-wasm');
  const wasmPath = createRequire(import.meta.url).resolve(
    '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm',
  );
  initSync({ module: readFileSync(wasmPath) });
  const liteparse = new LiteParse({ ocrEnabled: false, outputFormat: 'markdown', quiet: true });
  return {
    Unhusk: (path) =>
      extractSource({ bytes: readFileSync(path) }, { ocr: false, maxBytes: Number.MAX_SAFE_INTEGER }),
    pdftotext: (path) => runPdftotext(path),
    'liteparse-wasm': (path) => liteparse.parse(readFileSync(path)),
  };
}

/** Readers alternate, so that a change in the machine's load affects all of them. The first round is a warm-up. */
async function compareReaders(
  readers: Record<string, PdfReader>,
  paths: readonly string[],
  roundCount: number,
): Promise<object> {
  const timesMs = new Map<string, number[]>();
  for (let round = 0; round <= roundCount; round++)
    for (const [name, read] of Object.entries(readers)) {
      const durationMs = await measureMsAsync(async () => {
        for (const path of paths) await read(path);
      });
      if (round > 0) timesMs.getOrInsert(name, []).push(durationMs);
    }
  const [[, ownMs], ...peers] = [...timesMs].map(([name, values]) => [name, median(values)] as const);
  const ratios = peers.map(([name, peerMs]) => [`${name} ÷ Unhusk`, Number((peerMs / ownMs).toFixed(2))]);
  return { 'Unhusk ms': Math.round(ownMs), ...Object.fromEntries(ratios) };
}

/** Prints the warm time for the PDFs in `directory`, and for one PDF that joins 500 of them, against the peers. */
export async function comparePdfSpeed(directory: string, roundCount = 3): Promise<void> {
  const paths = readdirSync(directory)
    .filter((name) => name.endsWith('.pdf'))
    .map((name) => join(directory, name));
  using temporary = mkdtempDisposableSync(join(tmpdir(), 'unhusk-'));
  const longPath = join(temporary.path, 'long.pdf');
  const parts = Array.from({ length: LONG_FILE_PARTS }, (_, index) => paths[index % paths.length]);
  execFileSync('pdfunite', [...parts, longPath], { stdio: 'ignore' });
  const readers = await createReaders();
  console.table({
    [`${paths.length} files`]: await compareReaders(readers, paths, roundCount),
    [`${LONG_FILE_PARTS} joined`]: await compareReaders(readers, [longPath], roundCount),
  });
}
