import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { createWarcRecord, createWarcResponse, gzipRecords } from '../../test/warc.js';
import type { LabelledPage } from '../../training/corpus.js';

export const CLI_PATH = resolve('dist/cli.js');

/**
 * Calls `callback` with a temporary directory that contains the corpus as `crawl.warc.gz`, in Common Crawl's
 * record layout.
 */
export async function withCorpusWarc(
  pages: readonly LabelledPage[],
  callback: (directory: string, responses: Buffer[]) => Promise<void>,
): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-bulk-'));
  try {
    const urls = pages.map(({ url, id }) => (URL.canParse(url) ? url : `https://corpus.test/${id}`));
    const responses = pages.map((page, index) =>
      gzipRecords([createWarcResponse(urls[index], page.readHtml())]),
    );
    const records = urls.flatMap((url, index) => [
      gzipRecords([createWarcRecord('request', 'GET / HTTP/1.1\r\n\r\n', { 'WARC-Target-URI': url })]),
      responses[index],
      gzipRecords([createWarcRecord('metadata', 'fetchTimeMs: 100\r\n', { 'WARC-Target-URI': url })]),
    ]);
    writeFileSync(join(directory, 'crawl.warc.gz'), Buffer.concat(records));
    await callback(directory, responses);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

export function startUnhusk(directory: string, commandLine: string): ChildProcess {
  return spawn(process.execPath, [CLI_PATH, ...commandLine.split(' ')], {
    cwd: directory,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

export async function waitForExit(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
}

/** Returns the line count of the file at `path`, and an order-independent hash of its lines. */
export async function computeRowDigest(path: string): Promise<string> {
  const computeSha256 = (text: string) => createHash('sha256').update(text).digest('hex');
  const hashes = await Array.fromAsync(createInterface(createReadStream(path)), computeSha256);
  return `${hashes.length} rows, ${computeSha256(hashes.sort().join()).slice(0, 16)}`;
}
