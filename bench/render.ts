import { parseHtml } from '../src/core/html/parse.js';
import type { Element } from '../src/core/html/tree.js';
import { findElement } from '../src/core/html/walk.js';
import { splitIntoChunks } from '../src/core/render/chunk.js';
import type { Content } from '../src/core/render/content.js';
import { readContent } from '../src/core/render/read.js';
import { FORMAT_NAMES, renderContent } from '../src/core/render/render.js';
import type { LabelledPage } from '../training/corpus.js';
import { PATHOLOGICAL_PAGES, PATHOLOGICAL_SIZE } from './pathological.js';
import { measureMs, median } from './timing.js';

const WRITERS: readonly (readonly [string, (content: Content) => unknown])[] = [
  ...FORMAT_NAMES.map((name) => [name, (content: Content) => renderContent(content, name)] as const),
  ['chunks', (content) => splitIntoChunks(content, { size: 2000 })],
];

function measureStages(root: Element, baseUrl: string): Record<string, number> {
  let content: Content = { blocks: [], footnotes: [] };
  const read = measureMs(() => {
    content = readContent(root, { baseUrl });
  });
  return {
    read,
    ...Object.fromEntries(WRITERS.map(([name, write]) => [name, measureMs(() => write(content))])),
  };
}

const WARM_UP_PAGES = 300;

/** Prints the median time to read a page's `<article>` and to write it in each format. */
export function printRenderSpeed(pages: readonly LabelledPage[]): void {
  const rows = pages.flatMap((page) => {
    const article = findElement(parseHtml(page.readHtml()), ({ tag }) => tag === 'article');
    return article ? [measureStages(article, page.url)] : [];
  });
  const medians = Object.keys(rows[0]).map((stage) => [
    stage,
    Number(median(rows.slice(WARM_UP_PAGES).map((row) => row[stage])).toFixed(3)),
  ]);
  console.table({ 'ms per article': Object.fromEntries(medians) });
}

/** Times pathological inputs that make other converters hang, at a tenth of their size and at full size. */
export function printRenderScaling(): void {
  const rows = Object.entries(PATHOLOGICAL_PAGES).map(([name, buildPage]) => {
    const [tenth, full] = [PATHOLOGICAL_SIZE / 10, PATHOLOGICAL_SIZE].map((count) =>
      measureStages(parseHtml(buildPage(count)).body, 'https://example.com/'),
    );
    return [
      name,
      Object.fromEntries(
        Object.keys(full).map((stage) => [
          stage,
          `${Math.round(tenth[stage])} → ${Math.round(full[stage])} ms`,
        ]),
      ),
    ];
  });
  console.table(Object.fromEntries(rows));
}
