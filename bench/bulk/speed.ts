import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { LabelledPage } from '../../training/corpus.js';
import { measureProcess } from './meter.js';
import { CLI_PATH, withCorpusWarc } from './setup.js';

const REPEAT_COUNT = 10;

/** The baseline neither parses the archive nor writes rows: it receives each page's gzip member. */
const createBaselineScript = (lengths: number[]) => `
  import { readFileSync } from 'node:fs';
  import { gunzipSync } from 'node:zlib';
  import { extract } from '${pathToFileURL(resolve('dist/index.js'))}';
  const members = readFileSync('members');
  for (let round = 0; round < ${REPEAT_COUNT}; round++) {
    let offset = 0;
    for (const length of ${JSON.stringify(lengths)}) {
      const record = gunzipSync(members.subarray(offset, (offset += length)));
      const [, url] = /WARC-Target-URI: (\\S+)/.exec(record.toString('utf8', 0, 4096));
      const body = record.indexOf('\\r\\n\\r\\n', record.indexOf('\\r\\n\\r\\n') + 4) + 4;
      extract(record.subarray(body), { url, charset: 'utf-8' });
    }
  }`;

/**
 * Times `unhusk run` on the corpus as a WARC, and on ten times that, against a plain loop on one core. Linux
 * only.
 */
export function printBulkSpeed(pages: readonly LabelledPage[]): Promise<void> {
  return withCorpusWarc(pages, async (directory, responses) => {
    const resolvePath = (name: string) => join(directory, name);
    const crawl = readFileSync(resolvePath('crawl.warc.gz'));
    for (let round = 0; round < REPEAT_COUNT; round++) appendFileSync(resolvePath('large.warc.gz'), crawl);
    writeFileSync(resolvePath('members'), Buffer.concat(responses));
    writeFileSync(resolvePath('loop.mjs'), createBaselineScript(responses.map(({ length }) => length)));

    const measureCommand = (pageCount: number, args: string[], prefix: string[] = []) => {
      const { seconds, cpuMs, mainCpuMs, megabytes } = measureProcess(directory, args, prefix);
      return {
        seconds,
        'pages/s': pageCount / seconds,
        'CPU ms per page': cpuMs / pageCount,
        'of which main thread': mainCpuMs / pageCount,
        'peak MB': megabytes,
      };
    };
    const pageCount = REPEAT_COUNT * pages.length;
    const small = measureCommand(pages.length, [CLI_PATH, 'run', 'crawl.warc.gz', '-o', 'small.jsonl']);
    const large = measureCommand(pageCount, [CLI_PATH, 'run', 'large.warc.gz', '-o', 'large.jsonl']);
    const gzipped = measureCommand(pageCount, [CLI_PATH, 'run', 'large.warc.gz', '-o', 'large.jsonl.gz']);
    const baseline = measureCommand(pageCount, ['loop.mjs'], ['taskset', '-c', '0']);

    const roundValues = (row: Record<string, number>) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toPrecision(3))]));
    console.table({
      [`run, ${pages.length} pages`]: roundValues(small),
      [`run, ${pageCount} pages`]: roundValues(large),
      'the same, gzipped output': roundValues(gzipped),
      'plain loop, one core': roundValues(baseline),
    });
    console.table(
      roundValues({
        [`rate on ${availableParallelism()} cores ÷ plain loop`]: baseline.seconds / large.seconds,
        [`time for ${REPEAT_COUNT} times the input`]: large.seconds / small.seconds,
        'workers that the main thread could saturate':
          baseline['CPU ms per page'] / large['of which main thread'],
        'KB in per page, gzipped': crawl.length / pages.length / 1000,
        'KB out per page, gzipped': statSync(resolvePath('large.jsonl.gz')).size / pageCount / 1000,
      }),
    );
  });
}
