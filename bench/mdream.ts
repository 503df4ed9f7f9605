import { pathToFileURL } from 'node:url';
import { htmlToMarkdown } from 'mdream';
import type { LabelledPage } from '../training/corpus.js';
import { measureMs, median } from './timing.js';

const COLD_PAGE_COUNT = 1400;
const ROUND_COUNT = 3;
/** The converters alternate after each batch, so that machine noise affects them equally. */
const BATCH_SIZE = 100;

interface EncodedPage {
  readonly bytes: Buffer;
  readonly url: string | undefined;
}

type Converter = (html: string, url: string | undefined) => unknown;

/** Returns the time of each page. Pages are decoded one at a time, so that the others are not on the heap. */
function timePages(pages: readonly EncodedPage[], convert: Converter): number[] {
  return pages.map(({ bytes, url }) => {
    const html = bytes.toString();
    return measureMs(() => convert(html, url));
  });
}

const computeMean = (values: readonly number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Times the built package against mdream, and the first pages of a process against the same pages warm. */
export async function compareWithMdream(corpus: readonly LabelledPage[]): Promise<void> {
  const pages = corpus.map((page) => ({ bytes: Buffer.from(page.readHtml()), url: page.url || undefined }));
  const { extract }: typeof import('../src/index.js') = await import(pathToFileURL('dist/index.js').href);
  const converters: [name: string, convert: Converter][] = [
    ['Markdown with metadata', (html, url) => extract(html, { url })],
    ['Text without metadata', (html, url) => extract(html, { url, format: 'text', metadata: false })],
    ['mdream', (html, url) => htmlToMarkdown(html, { minimal: true, origin: url })],
  ];
  const timeFirstPages = () => computeMean(timePages(pages.slice(0, COLD_PAGE_COUNT), converters[0][1]));
  const coldMs = timeFirstPages();
  timePages(pages, converters[0][1]);
  const coldRatio = coldMs / median(Array.from({ length: ROUND_COUNT }, timeFirstPages));
  for (const [, convert] of converters.slice(1)) timePages(pages, convert);

  const rounds = Array.from({ length: ROUND_COUNT }, () => {
    const times = converters.map((): number[] => []);
    for (let start = 0; start < pages.length; start += BATCH_SIZE) {
      const batch = pages.slice(start, start + BATCH_SIZE);
      for (const [index, [, convert]] of converters.entries())
        times[index].push(...timePages(batch, convert));
    }
    return times;
  });
  const getWarmMs = (index: number) => median(rounds.map((times) => computeMean(times[index])));
  const rows = converters.map(([name], index) => [
    name,
    {
      'ms per page': Number(getWarmMs(index).toFixed(2)),
      "fraction of mdream's speed": Number((getWarmMs(converters.length - 1) / getWarmMs(index)).toFixed(2)),
    },
  ]);
  console.table(Object.fromEntries(rows));
  console.log(`The first ${COLD_PAGE_COUNT} pages take ${coldRatio.toFixed(2)} times as long as when warm`);
}
