import type { Element } from '../html/tree.js';
import type { Block, PageRange } from './content.js';
import { listLeaves } from './leaves.js';
import type { SourceMap, TextRange } from './source-map.js';

/** The PDF converter sets this on each block, to a value such as `3-4`. */
export const PAGES_ATTRIBUTE = 'data-pdf-pages';
/** The page limit of a PDF, which also bounds what a web page can claim. */
const PAGE_RANGE = /^(\d{1,4}|10000)-(\d{1,4}|10000)$/;

export function readPageRange(element: Element): PageRange | undefined {
  const value = element.attribute(PAGES_ATTRIBUTE);
  const match = value && PAGE_RANGE.exec(value);
  return match ? { first: Number(match[1]), last: Number(match[2]) } : undefined;
}

/** Sets `pages` on each of `chunks`, which are in output order, from the leaves of `blocks` that it overlaps. */
export function addPageRanges(
  chunks: readonly (TextRange & { pages?: PageRange })[],
  blocks: readonly Block[],
  sourceMap: SourceMap,
): void {
  let firstIndex = 0;
  for (const leaf of listLeaves(blocks)) {
    const pages = 'pages' in leaf ? leaf.pages : undefined;
    const range = pages && sourceMap.getLeafRange(leaf);
    if (!pages || !range) continue;
    while (firstIndex < chunks.length && chunks[firstIndex].end <= range.start) firstIndex++;
    for (let index = firstIndex; index < chunks.length && chunks[index].start < range.end; index++) {
      const { first, last } = chunks[index].pages ?? pages;
      chunks[index].pages = { first: Math.min(first, pages.first), last: Math.max(last, pages.last) };
    }
  }
}
