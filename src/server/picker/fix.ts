import { Extraction } from '../../core/extract/extraction.js';
import type { Element } from '../../core/html/tree.js';
import { findElements } from '../../core/html/walk.js';
import type { Corrections } from '../../core/learn/index.js';
import { learnPattern } from '../../core/learn/index.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import { compileCss } from '../../core/query/css.js';
import { withSiteconfig } from '../../pipeline/tasks.js';
import { IndexedPage } from './indexed-page.js';
import type { Correction, PageSnapshot, PickerRequest, PickerResponse } from './schemas.js';

export type Fix = Omit<PickerResponse<'fix'>, 'page'>;

/** Learns a pattern from `corrections`, and finds the elements that are kept and dropped with it. */
export function learnFix({ snapshot, corrections }: PickerRequest<'fix'>, patterns: PatternsOption): Fix {
  const page = new IndexedPage(snapshot);
  const matches = corrections.map(({ selector }) => page.getIndexes(compileCss(selector).all(page.document)));
  const applicable = corrections.filter((_, position) => matches[position].length > 0);
  const learned = applicable.length > 0 ? learnPattern([snapshot], groupByRole(applicable)) : undefined;
  return {
    ...locateBlocks(page, snapshot, withSiteconfig(patterns, { siteconfig: learned?.pattern })),
    matches,
    // A snapshot always has a URL, and so its pattern has a file name.
    learned: learned && { ...learned, fileName: learned.fileName as string },
  };
}

function groupByRole(corrections: Correction[]): Corrections {
  const byRole = Object.groupBy(corrections, ({ role }) => role);
  const { keep, drop, title, author, date } = byRole;
  return { keep, drop, title: title?.at(-1), author: author?.at(-1), date: date?.at(-1) };
}

/** Extracts `page`, which modifies its tree. */
function locateBlocks(
  page: IndexedPage,
  snapshot: PageSnapshot,
  patterns: PatternsOption,
): Pick<Fix, 'blocks' | 'stripped'> {
  const extraction = new Extraction(page.document, { url: snapshot.url, patterns, explain: true });
  // The next stage applies the patterns, which detaches the elements that they strip.
  const elements = findElements(page.document, () => true);
  const { isRewritten } = extraction.matched;
  const stripped = page.getIndexes(elements.filter(({ parent }) => parent === null));
  const { blocks } = extraction.layout;
  // A pattern that rewrites the source replaces the tree, so its blocks are identified by their text.
  const indexByText = isRewritten ? indexBlocksByText(snapshot) : undefined;
  const findIndex = (element: Element, text: string) => indexByText?.get(text) ?? page.getIndex(element);
  const explained = extraction.toResult().explanation?.blocks ?? [];
  return {
    stripped,
    blocks: blocks.map(({ index, box }) => {
      const { text, kept, fate, reasons } = explained[index];
      return { index: findIndex(box.element, text), text, kept, fate, reasons };
    }),
  };
}

function indexBlocksByText(snapshot: PageSnapshot): Map<string, number | undefined> {
  const page = new IndexedPage(snapshot);
  const { layout } = new Extraction(page.document, { patterns: false });
  return new Map(layout.blocks.map(({ text, box }) => [text, page.getIndex(box.element)]));
}
