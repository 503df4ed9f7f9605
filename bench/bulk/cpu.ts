import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { LabelledPage } from '../../training/corpus.js';
import { measureProcess } from './meter.js';
import { CLI_PATH, withCorpusWarc } from './setup.js';

const FILE_COUNT = 1400;

/** Prints the CPU time of each of four passes over the files. The process includes V8's helper threads. */
const BASELINE_SCRIPT = `
  import { readdirSync, readFileSync } from 'node:fs';
  import { extract } from '${pathToFileURL(resolve('dist/index.js'))}';
  const pages = readdirSync('files').map((name) => readFileSync('files/' + name));
  for (let pass = 0; pass < 4; pass++) {
    const start = process.cpuUsage();
    for (const page of pages) extract(page);
    const { user, system } = process.cpuUsage(start);
    console.log((user + system) / 1e3);
  }`;

/** Compares the CPU time per page of `unhusk run` with that of the warm library, on the same pages. */
export function printBulkCpu(corpus: readonly LabelledPage[], warcPageCount: number): Promise<void> {
  const fileCount = Math.min(FILE_COUNT, corpus.length);
  const pages = Array.from(
    { length: fileCount },
    (_, index) => corpus[Math.floor((index * corpus.length) / fileCount)],
  );
  return withCorpusWarc(pages, async (directory) => {
    mkdirSync(join(directory, 'files'));
    for (const [index, page] of pages.entries())
      writeFileSync(join(directory, `files/${index}.html`), page.readHtml());
    const crawl = readFileSync(join(directory, 'crawl.warc.gz'));
    const repeatCount = Math.ceil(warcPageCount / fileCount);
    for (let round = 0; round < repeatCount; round++) appendFileSync(join(directory, 'large.warc.gz'), crawl);
    writeFileSync(join(directory, 'baseline.mjs'), BASELINE_SCRIPT);

    const passesMs = measureProcess(directory, ['baseline.mjs']).lines.map(Number);
    const warmMs = Math.min(...passesMs) / fileCount;
    const measureRun = (input: string, pageCount: number) => {
      const { cpuMs, seconds, megabytes } = measureProcess(directory, [
        CLI_PATH,
        'run',
        input,
        '-o',
        `${input}.jsonl`,
      ]);
      return {
        'CPU ms per page': Number((cpuMs / pageCount).toFixed(2)),
        '÷ warm library': Number((cpuMs / pageCount / warmMs).toFixed(2)),
        'pages/s': Math.round(pageCount / seconds),
        'peak MB': Math.round(megabytes),
      };
    };
    const recordCount = repeatCount * fileCount;
    console.table({
      'warm library': { 'CPU ms per page': Number(warmMs.toFixed(2)) },
      [`run, ${fileCount} files`]: measureRun('files', fileCount),
      [`run, ${recordCount} pages in a WARC`]: measureRun('large.warc.gz', recordCount),
    });
  });
}
